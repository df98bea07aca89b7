import io
import itertools

import numpy as np
import pytest
from builders import random_scene
from matplotlib.figure import Figure
from PIL import Image

from soccerlab.experiments.efficiency import efficiency_curves, efficiency_trials
from soccerlab.experiments.pass_paper.utilities import utility_terms, weight_sweep
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.passing.paper import PaperPlanner, teaching_scene
from soccerlab.passing.plan import Budget
from soccerlab.plots import paper_stages
from soccerlab.plots.efficiency import draw_efficiency, draw_play_out
from soccerlab.plots.pass_graph import draw_pass_graph, draw_utility_terms, draw_weight_sweep, pass_graph_height
from soccerlab.plots.style import palette_png
from soccerlab.trials import trace_play_out

LAYERS = [layer for name, layer in vars(paper_stages).items() if name.startswith("draw_")]


def new_axes(height=5):
    return Figure(figsize=(8, height)).add_axes((0, 0, 1, 1))


@pytest.mark.parametrize("steps", [0, 30, 150, None])
@pytest.mark.parametrize(
    ("scene", "assessment"),
    [
        (teaching_scene().turned(), True),
        (random_scene(1, "one spot"), False),
        (random_scene(2, absent="no opponents"), True),
    ],
)
def test_every_layer_draws_a_graph_of_any_age(scene, assessment, steps):
    graph, ax = PaperPlanner(assessment=assessment).graph(scene, Budget(steps=steps)), new_axes()
    for layer in [*LAYERS, draw_pass_graph]:
        layer(ax, graph)
    assert sum(text.get_text().startswith("R #") for text in ax.texts) == len(graph.receivers)


def test_safe_zones_and_interceptors_are_drawn_where_the_graph_has_them():
    graph, ax = PaperPlanner(power_share=0.5).graph(teaching_scene().turned()), new_axes()
    best = paper_stages.draw_interceptions(new_axes(), graph).collections[-1].get_segments()[0]
    assert best.mean(axis=0) == pytest.approx(graph.plan.velocity / 0.06)
    paper_stages.draw_cone(ax, graph, "r9")
    assert sorted(text.xy for text in ax.texts if text.get_text() == "I") == [(-8, -6), (9, 12)]


def test_no_two_labels_of_a_full_scenes_graph_overlap(sample):
    for scene in logged_pass_scenes(sample, 3).scene:
        graph = PaperPlanner().graph(scene)
        ax = draw_pass_graph(new_axes(pass_graph_height(graph)), graph)
        boxes = [text.get_window_extent() for text in ax.texts]
        assert len(boxes) > 50
        assert not any(first.fully_overlaps(second) for first, second in itertools.combinations(boxes, 2))


def test_charts_show_their_tables():
    scene = teaching_scene()
    terms = utility_terms(scene)
    bars = draw_utility_terms(new_axes(), terms).patches
    assert [bar.get_height() for bar in bars] == pytest.approx(terms.term.tolist())
    assert (
        len(draw_weight_sweep(new_axes(), weight_sweep(scene, "trajectory", "receiver_angle", weights=[0, 1])).lines)
        <= 8
    )
    curves = efficiency_curves(efficiency_trials(scene, attempts=2))
    lines = draw_efficiency(new_axes(), curves).lines
    assert np.concatenate([line.get_ydata() for line in lines]).tolist() == curves.efficiency.tolist()
    trace = trace_play_out(scene, PaperPlanner()(scene).velocity)
    assert np.array_equal(draw_play_out(new_axes(), trace).lines[0].get_xydata(), trace.ball[:, :2])


def test_charts_of_a_receiver_without_interceptors_are_empty():
    scene = random_scene(2, absent="no opponents")
    assert not draw_utility_terms(new_axes(), utility_terms(scene, "interceptor")).patches
    assert not draw_weight_sweep(new_axes(), weight_sweep(scene, "interceptor", "speed", weights=[0, 1])).lines


def test_a_compact_picture_is_smaller_and_looks_the_same():
    ax, full = new_axes(), io.BytesIO()
    draw_utility_terms(ax, utility_terms(teaching_scene()))
    ax.figure.savefig(full, bbox_inches="tight")
    compact = io.BytesIO(palette_png(ax.figure))
    assert len(compact.getvalue()) < len(full.getvalue()) / 2
    before, after = (np.asarray(Image.open(each).convert("RGB"), dtype=float) for each in (full, compact))
    assert np.abs(before - after).mean() < 2
