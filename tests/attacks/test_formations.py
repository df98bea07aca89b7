from dataclasses import replace

import numpy as np
import pytest
from builders import turned_match

import soccerlab as sl
from soccerlab.attacks import Formation, draw_scenes, learn_formation, load_formation
from soccerlab.experiments.attack_scores import MovementTrials


@pytest.fixture(scope="module")
def learned(sample):
    return tuple(learn_formation(sample, team) for team in sample.teams)


def test_one_match_gives_the_formation_that_many_gave(sample, learned):
    balls = sample.ball[sample.play_on, :2][::20]
    helios, cyrus = (
        np.linalg.norm(each.homes(balls) - load_formation().homes(balls), axis=-1).mean() for each in learned
    )
    assert helios < 2.5 < cyrus
    assert learned[0].learned_from == (sample.fingerprint,)


def test_the_side_on_which_a_team_played_does_not_matter(sample, learned):
    other_side = learn_formation(turned_match(sample), sample.teams[0])
    assert np.abs(other_side.places - learned[0].places).mean() < 0.3


def test_the_host_follows_the_logged_players_far_better_than_standing_still(sample):
    trials = MovementTrials.of(sample, every=40)
    assert trials.errors().mean() < 0.4 * trials.errors_of(trials.start).mean()


def test_the_defenders_hold_the_formation_that_they_are_given():
    deep = replace(load_formation(), places=np.minimum(load_formation().places, (-45, 99)))
    scene = next(scene for scene in draw_scenes(50) if scene.ball[0] < 5)
    usual, parked = (sl.play_attack(scene, "host", formations=(None, each)).match() for each in (None, deep))
    frame = min(len(usual), len(parked), 20) - 1
    assert parked.players[frame, 11:, 0].mean() > usual.players[frame, 11:, 0].mean() + 0.2 * frame > 0


def test_a_formation_is_saved_whole(learned, tmp_path):
    learned[1].save(tmp_path / "theirs.json")
    loaded = load_formation(tmp_path / "theirs.json")
    np.testing.assert_array_equal(loaded.places, learned[1].places)
    assert (loaded.team, loaded.learned_from) == (learned[1].team, learned[1].learned_from)


@pytest.mark.parametrize("text", ["", "[]", '{"format": "soccerlab formation", "version": 1, "team": 3}'])
def test_a_damaged_file_is_named(tmp_path, text):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(ValueError, match=r"bad\.json"):
        load_formation(tmp_path / "bad.json")


def test_slips_are_named(sample):
    with pytest.raises(ValueError, match=r"no team is called 'Nobody'.*HELIOS_base"):
        learn_formation(sample, "Nobody")
    with pytest.raises(ValueError, match="too little open play"):
        learn_formation(sample.until(300), sample.teams[0])
    with pytest.raises(ValueError, match="shape"):
        Formation("flat", np.zeros((11, 2)))
