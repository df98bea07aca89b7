import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import soccerlab as sl
from soccerlab.attacks import trace_attack
from soccerlab.plots import draw_attack
from soccerlab.plots.studies import goal_rates_figure
from soccerlab.team import Orders, Tactics, load_policy, run_to
from soccerlab.team.decisions.blocking import CoverZones
from soccerlab.world import ZONES
from soccerlab.world.pitch import swap_player

ZONE = 37  # (25, 5)


class OneZone:
    """Sure that the ball will be 25 m into the defenders' half, a little to the attackers' right."""

    def predict(self, match, frames, horizons):
        maps = np.zeros((len(frames), len(horizons), ZONES.size))
        maps[..., ZONES.size - 1 - ZONE] = 1.0  # A defender's own goal is the left one.
        return maps.reshape(len(frames), len(horizons), *ZONES.shape)


@pytest.fixture(scope="module")
def scene(sample):
    return sample.scene(cycle=2081)


@pytest.fixture(scope="module")
def sppm():
    return load_policy("cover-sppm")


@pytest.fixture(scope="module")
def trace(scene, sppm):
    return trace_attack(scene, "pass-paper", sppm, seed=3)


def test_a_trace_is_the_first_attack_of_its_seed(scene, sppm, trace):
    played = sl.play_attack(scene, "pass-paper", sppm, repeats=2, seed=3)
    assert trace.outcome == played.outcome[0, 0]
    np.testing.assert_array_equal(trace.match.players, played.match().players)
    assert trace.ending.endswith(f"after {played.cycles[0, 0]} cycles.")


def test_built_in_players_have_no_orders_and_no_forecast(scene):
    trace = trace_attack(scene, seed=1)
    np.testing.assert_array_equal(trace.match.ball, sl.play_attack(scene, seed=1).match().ball)
    assert trace.orders.empty and trace.orders_at(0).empty and trace.forecast_at(0) is None


def test_orders_are_in_the_scenes_frame(scene):
    def to_own_corner(belief):
        return run_to(belief, (-50, -30), kind="flee") if belief.me == 4 else None

    orders = trace_attack(scene, to_own_corner, to_own_corner).orders_at(0)
    assert orders.to_numpy().tolist() == [[0, 4, 0, "flee", -50, -30, -1], [0, 15, 1, "flee", 50, 30, -1]]


def test_the_forecast_is_the_one_that_the_defenders_got(scene):
    forecast = trace_attack(scene, defence=Tactics(block=CoverZones(OneZone()))).forecast_at(0)
    assert [each.argmax() for each in forecast.maps.values()] == [ZONE] * 4
    assert forecast.frame == 0 and forecast.zones == [ZONE + 1]


def test_every_defender_who_covers_runs_to_a_zone_in_force(trace):
    covering = trace.orders[trace.orders.kind == "cover"]
    assert covering.frame.nunique() > 10
    for order in covering.itertuples():
        forecast = trace.forecast_at(order.frame)
        assert ZONES.zone_of((order.x, order.y)) in forecast.zones and 0 <= order.frame - forecast.frame < 5


def test_a_turned_scene_gives_the_turned_trace(scene, sppm, trace):
    turned = trace_attack(scene.turned(), "pass-paper", sppm, seed=3)
    orders = turned.orders
    back = orders.assign(
        player=swap_player(orders.player), receiver=swap_player(orders.receiver), side=1 - orders.side,
        x=-orders.x, y=-orders.y,
    )  # fmt: skip
    pd.testing.assert_frame_equal(back.sort_values(["frame", "player"], ignore_index=True), trace.orders)
    assert {59 - zone for zone in turned.forecast_at(0).zones} == set(trace.forecast_at(0).zones)
    np.testing.assert_array_equal(turned.forecast_at(0).maps[10][::-1, ::-1], trace.forecast_at(0).maps[10])


def test_a_picture_has_every_run_or_one_frames_zones_and_orders(trace):
    whole, moment = Figure().subplots(2)
    assert len(draw_attack(whole, trace.match).collections[0].get_segments()) == 22
    np.testing.assert_array_equal(whole.collections[1].get_offsets(), trace.match.touches[["x", "y"]])
    draw_attack(moment, trace, 0)
    hatched = [patch.get_center() for patch in moment.patches if patch.get_hatch() and hasattr(patch, "get_center")]
    assert ZONES.zone_of(hatched).tolist() == trace.forecast_at(0).zones
    arrows = {tuple(text.xy) for text in moment.texts if hasattr(text, "xy")}
    assert arrows and arrows <= set(zip(trace.orders_at(0).x, trace.orders_at(0).y, strict=True))


def test_each_goal_rate_stands_in_its_attacks_row_and_its_defences_panel():
    rows = [("a", "x", 0.1), ("b", "x", 0.2), ("b", "y", 0.3)]
    table = pd.DataFrame(rows, columns=["attack", "defence", "goal_rate"]).assign(goal_rate_low=0, goal_rate_high=0.5)
    panels = goal_rates_figure({"one": table}).axes
    assert [ax.lines[0].get_xydata().tolist() for ax in panels] == [[[0.1, 0], [0.2, 1]], [[0.3, 1]]]


def test_mistakes_are_named(scene, trace):
    ax = Figure().subplots()
    for call, message in (
        (lambda: trace_attack([scene]), "needs a Scene"),
        (lambda: trace_attack(scene, "nobody"), "no policy 'nobody'"),
        (lambda: trace.orders_at(999), "no frame 999"),
        (lambda: draw_attack(ax, trace, 0, horizon=7), "5, 10, 20, 30 cycles"),
        (lambda: draw_attack(ax, scene), "not a Scene"),
    ):
        with pytest.raises(ValueError, match=message):
            call()


def test_orders_without_a_target_have_none(scene):
    orders = trace_attack(scene, lambda belief: Orders(({"turn": {"moment": 10}},))).orders_at(0)
    assert len(orders) == 11 and orders.x.isna().all()
