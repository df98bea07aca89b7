"""The paper's world and its ladder, on kicks worked out by hand. A ball rolls 1 / 0.06 times its first step."""

import numpy as np
import pytest
from builders import any_scene
from hypothesis import given
from pytest import approx

from soccerlab import Scene
from soccerlab.passing.paper import PaperPlanner, teaching_scene
from soccerlab.trials.judge.paper_world import ASSUMPTIONS, PaperWorld, paper_world
from soccerlab.world import player_index

RUNGS = [PaperWorld(dropped) for dropped in range(len(ASSUMPTIONS) + 1)]


def staged(kicker=(-0.7, 0, 0), **others):
    """The ball at rest on the centre spot. Players are x, y and body; two far opponents keep everyone onside."""
    players = np.full((22, 5), np.nan)
    for name, (x, y, body) in ({"l10": kicker, "r1": (52, 33, 180), "r2": (52, -33, 180)} | others).items():
        players[player_index(name)] = x, y, 0, 0, body
    return Scene(np.zeros(4), players, "l10")


def kept_by_rung(scene, speed):
    return [int(world(scene, (speed, 0), repeats=20).kept.mean() > 0.5) for world in RUNGS]


@pytest.mark.parametrize(
    ("speed", "outcome", "first"),
    [
        (0.3, "unreached", -1),
        (1.0, "lost", "r6"),
        (1.82, "lost", "r6"),
        (1.84, "kept", "l9"),
        (1.98, "kept", "l9"),
        (2.0, "lost", "r3"),
    ],
)
def test_the_teaching_scene_straight_ahead(speed, outcome, first):
    for scene, way in ((teaching_scene(), 1), (teaching_scene().turned(), -1)):
        played = paper_world(scene, (way * speed, 0), repeats=3)
        assert played.outcome.tolist() == [outcome] * 3
        assert played.first[0] == (-1 if first == -1 else (player_index(first) + 11 * (way < 0)) % 22)
        assert played.gain[0] == approx(speed / 0.06 * (outcome == "kept"))


@given(any_scene)
def test_what_the_papers_planner_calls_safe_against_all_interceptors_is_kept_in_its_world(scene):
    scene = scene.replace(ball=(*scene.ball[:2], 0, 0))
    graph = PaperPlanner(assessment=False, offside=False, power_share=0.5).graph(scene)
    if graph.chosen and graph.chosen.power.safe_zone > 0.01:
        assert paper_world(scene, graph.plan.velocity).kept.all()


@pytest.mark.parametrize(
    ("scene", "speed", "kept"),
    [
        (staged(l9=(10, 0, 180), r5=(50, 0, 180)), 2.3, [0, 1, 1, 1, 1, 1, 1, 1]),  # It would roll past him.
        (staged(l9=(25, 0, 180), r5=(-1, 2, 0)), 0.9, [1, 1, 0, 0, 0, 0, 0, 0]),  # Chased from behind.
        (staged(l9=(15, 12, -90), r5=(19.5, 0, 180)), 0.1, [0, 1, 1, 0, 0, 0, 0, 0]),  # Met from beyond.
        (staged((0.6, 0, 180), l9=(15, 0, 180), r5=(0, 13, -90)), 0.6, [1, 1, 1, 1, 0, 0, 0, 0]),  # Into the kicker.
        (staged(l9=(20, 0, 180), r5=(8, 5, 90)), 2.2, [0, 0, 0, 0, 0, 1, 1, 1]),  # He faces away.
        (staged(l9=(20, 0, 180), r2=(10, -33, 180)), 1.5, [1, 1, 1, 1, 1, 1, 1, 0]),  # Offside.
    ],
)
def test_each_rung_changes_what_it_names(scene, speed, kept):
    assert kept_by_rung(scene, speed) == kept


def test_only_the_noisy_rungs_vary_and_a_seed_repeats_them():
    scene, kicks = staged(l9=(20, 0, 180)), [(1.5, 0), (2, 0.1)]
    spreads = [world(scene, kicks, repeats=30).end.std(axis=1).max() > 1e-6 for world in RUNGS]
    assert spreads == [False] * 6 + [True] * 2
    assert np.array_equal(*(RUNGS[-1](scene, kicks, repeats=5, seed=3).end for _ in range(2)))


def test_a_ball_that_leaves_the_pitch_is_out():
    assert {world(staged(l9=(-50, -30, 0)), (0, 2.3)).outcome[0] for world in RUNGS} == {"out"}


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: PaperWorld(8), "from 0 to 7"),
        (lambda: paper_world(teaching_scene(), [1, 2, 3]), "shape"),
        (lambda: paper_world(teaching_scene(), [1, 0], repeats=0), "repeats"),
        (lambda: paper_world(teaching_scene().replace(mode="goal_l"), [1, 0]), "stopped"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
