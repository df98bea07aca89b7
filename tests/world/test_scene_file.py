import json

import pytest
from builders import any_scene, random_scene
from hypothesis import given

import soccerlab as sl
from soccerlab.world.scene_file import LARGEST_FILE


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "scene.json"
    random_scene(1).save(path)
    return path


@given(any_scene)
def test_a_loaded_scene_equals_the_saved_one(tmp_path, scene):
    scene.save(tmp_path / "scene.json")
    assert sl.load_scene(tmp_path / "scene.json") == scene


def test_physics_types_and_keepers_survive(sample, tmp_path):
    scene = sample.scene(int(sample.passes.frame[5])).replace(goalkeepers=["l3"])
    assert len(set(scene.types)) > 5
    scene.save(tmp_path / "scene.json")
    assert sl.load_scene(tmp_path / "scene.json") == scene


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_a_windows_editor_is_the_same_scene(saved, encoding):
    saved.write_text(saved.read_text(), encoding=encoding, newline="\r\n")
    assert sl.load_scene(saved) == random_scene(1)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda file: file.update(version=3), "version 3.*upgrade"),
        (lambda file: file.update(format="other"), "not a soccerlab scene"),
        (lambda file: file.pop("ball"), "lacks ball"),
        (lambda file: file.update(ball=[0, 0]), "ball must be an object"),
        (lambda file: file.update(kicker=None), "kicker must be a name"),
        (lambda file: file.update(goalkeepers=3), "goalkeepers must be a list"),
        (lambda file: file.update(goalkeepers=["l12"]), "'l12' is no player"),
        (lambda file: file.update(types=[]), "has type 0"),
        (lambda file: file["players"].pop("r4"), "players lacks r4"),
        (lambda file: file["players"]["l7"].update(x="3"), "x of l7 must be a number"),
        (lambda file: file["players"]["l7"].update(x=float("nan")), "l7 needs ordinary numbers"),
        (lambda file: file["players"]["l7"].update(x=10**400), "too large"),
        (lambda file: file["players"]["l7"].update(active="no"), "active of l7"),
        (lambda file: file["server"].update(ball_decai=0.9), "unknown entry 'ball_decai'"),
        (lambda file: file["server"].update(ball_decay=1.5), "ball_decay cannot be 1.5"),
    ],
)
def test_a_wrong_entry_is_named(saved, edit, cause):
    content = json.loads(saved.read_text())
    edit(content)
    saved.write_text(json.dumps(content))
    with pytest.raises(ValueError, match=f"scene.json: .*{cause}"):
        sl.load_scene(saved)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:900], "damaged.*line"),
        (lambda data: b"", "damaged"),
        (lambda data: b"\xfd7zXZ\x00\xff", "damaged"),
        (lambda data: b"[" * 100_000, "damaged"),
        (lambda data: data.replace(b'"l3"', b'"l2"'), "'l2' stands twice"),
        (lambda data: data + b" " * LARGEST_FILE, "larger than 1 MB"),
    ],
)
def test_a_damaged_file_is_refused(saved, damage, cause):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(ValueError, match=f"scene.json: .*{cause}"):
        sl.load_scene(saved)


def test_a_missing_file_or_folder_is_named(tmp_path):
    with pytest.raises(ValueError, match="none: cannot read the scene"):
        sl.load_scene(tmp_path / "none")
    with pytest.raises(ValueError, match="cannot write in its folder"):
        random_scene(1).save(tmp_path / "none" / "scene.json")


def test_a_failed_save_leaves_the_old_file(saved):
    broken = random_scene(2)
    broken.ball[0] = float("nan")
    with pytest.raises(ValueError):
        broken.save(saved)
    assert sl.load_scene(saved) == random_scene(1)
    assert list(saved.parent.iterdir()) == [saved]
