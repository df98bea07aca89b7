"""What the papers' figures show is true, and they agree with each other."""

import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Annotation

import soccerlab as sl
from soccerlab.experiments import logged_pass_scenes, stored_result
from soccerlab.passing.paper import STAGES, PaperPlanner, RepairedPlanner, figure_scene, teaching_scene
from soccerlab.plots import messages_figure, pass_figure, play_figure, symbols_figure
from soccerlab.plots.pass_graph import LIMITS
from soccerlab.trials import paper_world
from soccerlab.world import player_name

PLANNER = PaperPlanner()


def labels(drawn):
    return [text.get_text() for text in drawn.figure.axes[0].texts]


def key(drawn):
    return [text.get_text() for text in drawn.figure.legends[0].get_texts()]


def test_one_receiver_and_one_trajectory_lead_through_all_stages():
    graphs = [PLANNER.graph(figure_scene(), until=stage) for stage in STAGES]
    assert {player_name(graph.plan.receiver) for graph in graphs} == {"l9"}
    assert graphs[2].chosen.heading == graphs[3].chosen.heading
    assert all(each.utility > 0 for receiver in graphs[1].receivers for each in receiver.interceptors)


def test_an_interceptor_really_limits_the_chosen_power():
    scene = figure_scene()
    chosen = PLANNER.graph(scene).chosen
    assert player_name(chosen.limit.player) == "r5"
    unhindered = 0.06 * chosen.power.enters
    assert chosen.power.slowest > unhindered + 0.3
    direction = np.array([np.cos(np.radians(chosen.heading)), np.sin(np.radians(chosen.heading))])
    too_soft, just_enough = (paper_world(scene, (chosen.power.slowest + more) * direction) for more in (-0.02, 0.02))
    assert (player_name(too_soft.first.item()), just_enough.outcome.item()) == ("r5", "kept")


@pytest.mark.parametrize("which", ["staged", "teaching", "logged"])
def test_figures_4_to_8_follow_the_final_choice(which, sample):
    scenes = {"staged": None, "teaching": teaching_scene().turned(), "logged": logged_pass_scenes(sample, 1).scene[0]}
    four, six, seven, eight = (pass_figure(number, scenes[which]) for number in (4, 6, 7, 8))
    chosen = eight.data.query("chosen and vertex == 'P'").iloc[0]
    assert four.data.query("role == 'receiver'").player.item() == chosen.receiver
    assert seven.data[["heading", "slowest"]].iloc[0].tolist() == [chosen.heading, chosen.speed_min]
    for drawn in (six, eight):
        assert any(label.startswith(f"T {chosen.heading:.1f}°") for label in labels(drawn))
        assert not re.search(r"\b[lr]\d", " ".join(labels(drawn)))


@pytest.mark.parametrize(("scene", "links"), [(figure_scene(), 2), (teaching_scene(), 0)])
def test_figure_8_links_an_interceptor_only_to_a_power_that_he_limits(scene, links):
    drawn = pass_figure(8, scene)
    assert sum(line.get_label() == LIMITS for line in drawn.figure.axes[0].lines) == links
    assert (LIMITS in key(drawn)) == bool(links)
    for each in PLANNER.graph(scene).trajectories:
        assert (each.limit is not None) == (each.power.slowest > 0.06 * each.power.enters + 1e-9)


def test_figure_5_explains_a_lone_interceptor_where_there_is_one():
    assert ["lone" in pass_figure(5, scene).caption for scene in (figure_scene(), teaching_scene())] == [False, True]


def test_figure_9_starts_with_no_budget_and_its_one_situation_only_gets_better():
    curves = stored_result("pass-paper", "curves")
    assert (curves.groupby(["experiment", "planner"]).paper_ms.min() == 0).all()
    curve = curves.query("experiment.str.endswith('one situation') and planner == 'with assessment'").efficiency
    assert curve.is_monotonic_increasing and (curve.iloc[0], curve.iloc[-1]) == (0, 100)


@pytest.mark.parametrize("planner", [PLANNER, replace(PLANNER, assessment=False), RepairedPlanner()])
@pytest.mark.parametrize(("number", "steps"), [(1, 5), (3, 0), (4, 17), (7, 0), (7, 150), (7, 350), (8, 250)])
def test_a_half_built_graph_is_drawn_and_its_caption_says_so(planner, number, steps):
    graph = planner.graph(figure_scene(), sl.Budget(steps=steps))
    drawn = pass_figure(number, planner=planner, budget=sl.Budget(steps=steps))
    assert f"ran out after {graph.steps} steps" in drawn.caption
    assert number != 8 or len(drawn.data) == len(graph.table()) < len(planner.graph(figure_scene()).table())


def test_the_key_of_a_play_has_the_colours_of_its_picture():
    (symbols,), (picture, _) = symbols_figure().figure.axes, play_figure().figure.axes
    player = symbols.get_legend().legend_handles[0]
    assert {line.get_color() for line in picture.lines if line.get_markersize() == player.get_markersize()} == {
        player.get_color()
    }


def test_the_messages_include_an_alert_and_the_round_that_it_starts():
    drawn = messages_figure()
    alert = drawn.data.query("event == 'alert'").iloc[0]
    assert drawn.data.query("event == 'report' and round == 2").frame.unique().tolist() == [alert.heard]
    heads = [text.arrow_patch for text in drawn.figure.axes[0].texts if isinstance(text, Annotation)]
    assert len(heads) == drawn.data.event.isin(["report", "order"]).sum() + 10
    assert {head.get_linestyle() for head in heads} == {"solid"}
