"""Tuning the team's playbook."""

from types import SimpleNamespace

import numpy as np
import pytest

import soccerlab as sl
from soccerlab.attacks import in_our_roles, playbooks, tune_playbook
from soccerlab.team import Playbook


@pytest.fixture(scope="module")
def scene():
    return sl.sample_match().scene(cycle=2081).attacking_right()


@pytest.mark.parametrize("defending", [True, False])
def test_roles_follow_from_the_places_whatever_the_shirts(scene, defending):
    ours = np.arange(1, 11) + 11 * defending
    order = np.arange(22)
    order[ours] = np.random.default_rng(0).permutation(ours)
    shuffled = scene.replace(players=scene.players[order], kicker=int(np.argsort(order)[scene.kicker]))
    dealt, again = in_our_roles(scene, defending), in_our_roles(shuffled, defending)
    assert np.array_equal(dealt.players, again.players) and dealt.kicker == again.kicker
    assert np.array_equal(dealt.players[dealt.kicker], scene.players[scene.kicker])
    assert np.array_equal(np.delete(dealt.players, ours, 0), np.delete(scene.players, ours, 0))


@pytest.mark.parametrize(("defending", "best"), [(True, 14), (False, 20)])
def test_it_lowers_their_value_or_raises_ours(scene, monkeypatch, defending, best):
    def play(scenes, attack, defence, *_, **__):
        book = (defence if defending else attack).playbook
        value = (book.step_out - 14) ** 2 + (book.block_gap - 1) ** 2 * defending
        return SimpleNamespace(value=np.array([value]), outcome=np.array(["lost"]))

    monkeypatch.setattr(playbooks, "play_attack", play)
    start = Playbook(pace=1.5, step_out=18)
    tuned = tune_playbook([scene], names=["step_out", "block_gap"], start=start, defending=defending, rounds=30)
    assert tuned.step_out == pytest.approx(best, abs=0.5) and tuned.pace == 1.5


def test_it_plays_real_attacks_and_refuses_an_unknown_setting(scene):
    tuned = tune_playbook([scene], ["host"], ["step_out", "keeper_out"], rounds=1, attacks=1)
    assert tuned != Playbook() and tuned._replace(step_out=0, keeper_out=0) == Playbook(step_out=0, keeper_out=0)
    with pytest.raises(ValueError, match="no setting 'gap'"):
        tune_playbook([scene], names=["gap", "pace"])
