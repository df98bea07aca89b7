"""The replays of the corpus, and the limit that is estimated from them."""

import numpy as np
import pytest

from soccerlab.data import held_out_matches
from soccerlab.data.corpus import CORPUS_VARIABLE
from soccerlab.experiments.forecast_scores import MEAN, log_loss
from soccerlab.experiments.forecaster import replays as stored
from soccerlab.experiments.forecaster.limit import BLEND, FORECASTER, REPLAYS, limit_table
from soccerlab.world.zones import ZONES

UNIFORM = np.full((30, 5, *ZONES.shape), 1 / ZONES.size)


def coin_tosses(seed=0):
    """Each scene has two zones of its own, and a coin decides in which the ball lies."""
    generator = np.random.default_rng(seed)
    pairs = np.array([generator.choice(ZONES.size, 2, replace=False) for _ in UNIFORM])
    zones = np.take_along_axis(pairs, generator.integers(2, size=(len(pairs), 20)), axis=1)
    return pairs, np.repeat(ZONES.centres[zones][:, :, None], 51, axis=2)


def mean_losses(paths, maps, counts):
    table = limit_table(paths, maps, counts)
    return table[table.horizon == MEAN].set_index(["by", "others"])


def test_the_limit_falls_towards_the_known_entropy_and_not_below_it():
    pairs, paths = coin_tosses()
    truth = np.zeros((*UNIFORM.shape[:2], ZONES.size))
    np.put_along_axis(truth, pairs[:, None], 0.5, axis=2)
    loss, entropy = mean_losses(paths, truth.reshape(UNIFORM.shape), (4, 20)).log_loss, log_loss(0.5)
    assert loss[FORECASTER, 0] == pytest.approx(entropy)
    assert loss[REPLAYS, 3] > entropy + 0.3 and entropy < loss[REPLAYS, 19] < entropy + 0.05
    assert loss[BLEND, 3] == pytest.approx(entropy, abs=0.01)


def test_a_replay_does_not_foretell_itself():
    zones = np.random.default_rng(0).integers(ZONES.size, size=(30, 20))
    table = mean_losses(np.repeat(ZONES.centres[zones][:, :, None], 51, axis=2), UNIFORM, (20,))
    assert table.gap[REPLAYS, 19] < 0


def test_a_replay_counts_only_until_play_stops():
    _, paths = coin_tosses()
    paths[:, :5, 25:] = paths[0, :, 8:] = np.nan
    table = limit_table(paths, UNIFORM, (20,))
    assert table[table.by == REPLAYS].replays.tolist()[:5] == [600, 580, 580, 435, 435]
    assert np.isfinite(table.log_loss).all()
    with pytest.raises(ValueError, match="cannot be split"):
        limit_table(paths, UNIFORM, (7,))


def test_replays_come_back_to_the_centimetre_and_other_scenes_are_not_joined(tmp_path, monkeypatch):
    paths = np.random.default_rng(0).uniform(-52, 52, (2, 3, 51, 2))
    paths[0, 1, 1:] = paths[1, 2, 50:] = np.nan
    replays = stored.Replays(np.array(["a", "b"]), np.array([10, 20]), paths)
    (tmp_path / "replays").mkdir()
    (tmp_path / "matches.csv").touch()
    monkeypatch.setenv(CORPUS_VARIABLE, str(tmp_path))
    with pytest.raises(ValueError, match="there are no replays"):
        stored.corpus_replays()
    for number in (1, 2):
        stored.save_replays(replays, tmp_path / f"replays/seen-{number}.npz", {"rcssserver": "abc"})
    np.testing.assert_allclose(stored.corpus_replays().paths, np.hstack([paths, paths]), atol=0.005)
    with pytest.raises(ValueError, match="not among those given"):
        replays.scenes([])
    stored.save_replays(replays._replace(frames=np.array([10, 30])), tmp_path / "replays/seen-3.npz", {})
    with pytest.raises(ValueError, match=r"seen-3\.npz: its scenes are not those of seen-1"):
        stored.corpus_replays()


def test_nobody_has_the_ball_while_the_players_are_led_in(sample):
    frames = stored.replayable_frames(sample)
    assert len(frames) > 100 and sample.can_kick[frames].any()
    assert not sample.can_kick[frames[:, None] - np.arange(1, stored.LEAD_IN + 1)].any()
    assert [stored.staged(sample, frame).side for frame in frames] == sample.attacking_side[frames].tolist()


def test_the_stored_replays_begin_as_the_logged_play_did():
    replays, matches = stored.corpus_replays(), {match.fingerprint: match for match in held_out_matches("seen")}
    logged = np.array([matches[name].ball[frame : frame + 6, :2] for name, frame in zip(*replays[:2], strict=True)])
    gaps = np.linalg.norm(replays.paths[:, :, :6] - logged[:, None], axis=-1)
    assert gaps[..., 0].max() < 0.01 and np.nanmedian(gaps[..., 5]) < 1.0
    apart = np.linalg.norm(np.diff(replays.paths[:, :, 30], axis=1), axis=-1)
    assert np.nanmedian(apart) > 2.0  # They are no copies of each other.
