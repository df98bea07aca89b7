import base64
import io
from dataclasses import replace

import numpy as np
import pytest
from builders import random_scene
from matplotlib.figure import Figure
from PIL import Image, ImageSequence

import soccerlab as sl
from soccerlab.attacks import trace_attack
from soccerlab.passing.paper import PaperPlanner, RepairedPlanner, figure_scene
from soccerlab.plots import attack_animation, draw_search, search_animation
from soccerlab.plots.anytime import search_budgets

ARMS = [PaperPlanner(), PaperPlanner(assessment=False)]


def pictures(animation):
    return [np.array(one.convert("RGB")) for one in ImageSequence.Iterator(Image.open(io.BytesIO(animation.gif)))]


@pytest.mark.parametrize("count", [2, 4, 6, 36])
def test_the_budgets_run_from_nothing_until_both_planners_have_finished(count):
    budgets = search_budgets(figure_scene(), ARMS, count)
    assert budgets[0] == 0 and budgets == sorted(set(budgets)) and len(budgets) <= count
    graphs = [[arm.graph(figure_scene(), sl.Budget(steps=steps)) for arm in ARMS] for steps in budgets]
    assert all(graph.finished for graph in graphs[-1])
    assert count < 6 or {assessed.stages_done for assessed, _ in graphs} == {0, 1, 2, 3, 4}


@pytest.mark.parametrize("steps", [0, 150, 250, None])
def test_each_trajectory_found_so_far_is_drawn_once(steps):
    graph = ARMS[0].graph(figure_scene().turned(), sl.Budget(steps=steps))
    waiting, unsafe, safe = (
        len(lines.get_segments()) for lines in draw_search(Figure().subplots(), graph).collections[-3:]
    )
    assert waiting + unsafe + safe == len(graph.trajectories)
    assert (safe, unsafe + safe) == (sum(len(fan.safe) for fan in graph.fans), sum(fan.powered for fan in graph.fans))


def test_both_sides_start_alike_and_end_apart_in_a_file_and_in_a_notebook(tmp_path):
    film = search_animation(pictures=2, width=400)
    first, last = (picture[40:150].astype(int) for picture in pictures(film))  # the two pitches
    assert np.abs(first[:, :200] - first[:, 200:]).mean() < 0.5 < 5 < np.abs(last[:, :200] - last[:, 200:]).mean()
    film.save(tmp_path / "search.gif")
    assert (tmp_path / "search.gif").read_bytes() == base64.b64decode(film._repr_mimebundle_()["image/gif"])
    with pytest.raises(ValueError, match=r"must end in \.gif"):
        film.save(tmp_path / "search.mp4")


@pytest.mark.parametrize(
    ("scene", "planner"),
    [
        (random_scene(1, "one spot"), PaperPlanner()),
        (figure_scene().replace(active=[player == 9 for player in range(22)]), PaperPlanner()),
        (figure_scene().turned(), RepairedPlanner()),
    ],
)
def test_any_scene_can_be_watched(scene, planner):
    assert len(pictures(search_animation(scene, planner, pictures=2, width=200))) == 2


def test_an_attack_is_shown_to_its_last_frame():
    trace = trace_attack(figure_scene(), "pass-paper", "cover-sppm")
    stride = min(100, len(trace.match) // 2)
    expected = len(range(0, len(trace.match) - 1, stride)) + 1
    for attack in (trace, replace(trace.match, teams=("a $\\long", "b$"))):
        assert len(pictures(attack_animation(attack, stride=stride, width=300))) == expected


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: search_animation(pictures=1), "pictures must be"),
        (lambda: search_animation(width=10**6), "width must be"),
        (lambda: search_animation(planner="paper"), "needs a PaperPlanner"),
        (lambda: search_animation(figure_scene().replace(mode="goal_l")), "stopped"),
        (lambda: attack_animation(figure_scene()), "not a Scene"),
        (lambda: attack_animation(sl.sample_match(), stride=0), "stride must be"),
        (lambda: attack_animation(sl.sample_match()), "at most 500 pictures"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
