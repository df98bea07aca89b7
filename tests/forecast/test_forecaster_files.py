"""Saved forecasters, and the layout that docs/forecaster-format.md promises."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path

import by_the_manual
import numpy as np
import pandas as pd
import pytest
from builders import excerpt, random_scene

import soccerlab as sl
from soccerlab.forecast import Markov, MixtureForecaster, storage
from soccerlab.forecast.mixture.features import inputs_of
from soccerlab.forecast.mixture.model_file import STORED
from soccerlab.forecast.mixture.situations import situation_of


@pytest.fixture(scope="module")
def adapted(sample):
    shipped = sl.load_forecaster()
    renamed = replace(excerpt(sample, 0, 1500), teams=("Ünï $x$", 'a"b'))
    return replace(shipped, networks=shipped.networks[:2]).adapt(renamed, steps=2)


@pytest.fixture(scope="module")
def arrays(adapted, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.npz"
    adapted.save(path)
    with np.load(path) as stored:
        return dict(stored)


def test_a_saved_model_answers_as_before_under_any_name(adapted, sample, tmp_path):
    for model in (Markov.fit(sample), adapted.frame_only(), adapted):
        model.save(tmp_path / "model.xml")
        loaded = sl.load_forecaster(tmp_path / "model.xml")
        np.testing.assert_array_equal(loaded.predict(sample, [100, 900]), model.predict(sample, [100, 900]))
        assert loaded.learned_from == model.learned_from != frozenset()
    assert loaded.plays.patterns == adapted.plays.patterns
    pd.testing.assert_frame_equal(loaded.similar_plays(sample, 900), adapted.similar_plays(sample, 900))


def test_the_shipped_model_is_small():
    assert MixtureForecaster.SHIPPED.stat().st_size < 2.5e6


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("version", lambda _: 4, "version 4"),
        ("format", lambda _: "a scene", "no forecaster"),
        ("pool", lambda layer: layer[:, 1:], "pool has shape"),
        ("pool", lambda layer: layer * np.nan, "not finite"),
        ("pool", lambda layer: layer.astype(float) * 1e30, "pool"),
        ("pool", lambda layer: layer.astype(object), "damaged"),
        ("pool", None, "pool is missing"),
        ("learned_from", lambda _: np.zeros(2), "learned_from has the wrong type"),
        ("play_heads", lambda heads: -heads, "impossible play"),
        ("play_steps", lambda steps: steps[1:], "play_steps has shape"),
        ("play_labels", lambda text: text[:-3], "play_labels"),
    ],
)
def test_a_wrong_array_is_named(arrays, tmp_path, name, change, message):
    changed = {key: value for key, value in arrays.items() if key != name}
    np.savez(tmp_path / "wrong.npz", **changed, **({name: change(arrays[name])} if change else {}))
    with pytest.raises(ValueError, match=rf"wrong\.npz.*{message}"):
        sl.load_forecaster(tmp_path / "wrong.npz")


def test_damaged_foreign_and_missing_files_are_named(tmp_path, monkeypatch):
    whole, foreign = MixtureForecaster.SHIPPED.read_bytes(), io.BytesIO()
    with zipfile.ZipFile(foreign, "w") as archive:
        archive.writestr("notes.txt", "hello")
    path = tmp_path / "bad.npz"
    for content in (b"", b"ULG6\n", whole[:-100], whole[:9000] + bytes(50) + whole[9050:], foreign.getvalue()):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"bad\.npz: this is not a soccerlab model"):
            sl.load_forecaster(path)
    with pytest.raises(ValueError, match="cannot read the model"):
        sl.load_forecaster(tmp_path / "absent.npz")
    monkeypatch.setattr(storage, "LARGEST_MODEL", 1000)
    with pytest.raises(ValueError, match="unpacks to more"):
        sl.load_forecaster()


def test_the_documented_steps_give_the_models_maps(sample):
    stored = storage.read_arrays(MixtureForecaster.SHIPPED, STORED)
    stacks = {name: stored[name].astype(float) for name in stored if stored[name].ndim == 3}
    model, kicks = sl.load_forecaster(), sample.passes
    networks = [{name: stack[index] for name, stack in stacks.items()} for index in range(len(model.networks))]
    moments = [(kicks.iloc[5], 0), (kicks.iloc[40], 2), (kicks[~kicks.kept].iloc[3], 2)]
    scenes = [sample.scene(kick.frame + later, kicker=kick.player) for kick, later in moments]
    for scene in (each.attacking_right() for each in (*scenes, random_scene(3, absent="some"))):
        players, features, routes, view = by_the_manual.inputs(scene)
        own = inputs_of(situation_of(scene))
        np.testing.assert_allclose(own.players[:, 0], players, atol=5e-3)
        np.testing.assert_allclose(own.scene[0], features, atol=5e-3)
        outputs = [by_the_manual.outputs(layers, players, features) for layers in networks]
        maps = [
            np.mean([by_the_manual.zone_map(each, routes, view, h) for each in outputs], axis=0) for h in (3, 17, 50)
        ]
        np.testing.assert_allclose(model.predict_scene(scene, (3, 17, 50)), maps, atol=2e-3)


def test_a_first_model_that_the_last_release_saved_again_keeps_its_answers(sample, tmp_path):
    first = sl.load_forecaster(Path(__file__).parents[1] / "released/forecaster.npz")
    first.save(tmp_path / "new.npz")
    arrays = dict(np.load(tmp_path / "new.npz"))
    no_attention = {"attention_in": arrays["attention_in"][..., :32], "attention_out": arrays["attention_out"][:, :1]}
    np.savez(tmp_path / "old.npz", **arrays | no_attention | {"version": 2, "live": arrays.pop("reads_past")})
    maps = sl.load_forecaster(tmp_path / "old.npz").predict(sample, [900])
    np.testing.assert_array_equal(maps, first.predict(sample, [900]))
