"""Orders, beliefs and the records of decisions, against bytes that the proxy's own schema gives."""

import math
import threading
from dataclasses import replace

import numpy as np
import proxy_vectors
import pytest
from test_live_decisions import belief_of

from soccerlab import team
from soccerlab.team.answers import Answers
from soccerlab.team.decision_records import read_columns, write_columns
from soccerlab.team.host_search import FIRST_SEARCHES
from soccerlab.team.orders import HOST_DRIBBLE, chase_ball
from soccerlab.team.protocol import COACH_CALL, PLAYER_CALL
from soccerlab.team.records import load_messages
from soccerlab.team.service import SAMPLE_MESSAGES

VECTORS = proxy_vectors.stored()
COMMANDS = (
    *({"dash": {"power": 80, "direction": -45}}, {"turn": {"moment": 30}}),
    *({"kick": {"power": 10, "direction": 90}}, {"tackle": {"direction": -20}}),
    *(
        {"clear": {}},
        {"look_at_ball": {}},
        {"look_at_goalkeeper_or_scan": {"if_older_than": 1}},
        {"look_for_mates": {}},
    ),
)
RARER_COMMANDS = (
    *({"move": {"x": -40, "y": 3}}, {"tackle": {"direction": 15, "foul": True}}, team.look_at([4, 12, 0, 0, 90])),
    {"say": {"ask_for_pass": {"target": {"x": 1, "y": 2}}}},
    {"say": {"dribble": {"target": {"x": 1, "y": 2}, "cycles": 3}}},
)


def state(*names):
    return b"".join(VECTORS[name] for name in names)


def passing(belief):
    return team.kick_to(belief, (1.35, 0), 6, probability=0.9) if belief.can_kick else None


def holding(**changes):
    return lambda belief: replace(team.hold_ball(belief), **changes)


def setting_up(belief):
    belief.ball[2] = -1.0
    return team.kick_to(belief, (3, 0), 6)


def turning_on_the_run(belief):
    """At this speed the server turns him by half the moment, and the proxy wants that angle."""
    belief.players[belief.me, 2:4] = 1 / belief.kind.inertia_moment, 0
    return team.Orders((COMMANDS[0], {"turn": {"moment": 60}}, *COMMANDS[2:]))


def decisions(policy, folder, *states, deadline_ms=None):
    answers = Answers(policy, deadline_ms)
    for each in states:
        answers(PLAYER_CALL, each)
    answers.records.save(folder)
    return team.load_decisions(folder)


def believed(*names):
    seen = []
    Answers(seen.append, None)(PLAYER_CALL, state(*names))
    return seen[0]


@pytest.mark.parametrize(
    ("expected", "policy", "situation"),
    [
        ("pass", passing, ["on the ball"]),
        ("setting up", setting_up, ["on the ball"]),
        ("hold", holding(), ["on the ball"]),
        ("hold after the host's shot", holding(host_shot=True), ["on the ball"]),
        ("hold in a scramble", holding(host_scramble=False), ["on the ball", "scramble"]),
        ("host's kick", passing, ["on the ball", "scramble"]),
        ("host's dribble", lambda _: team.Orders((HOST_DRIBBLE,)), ["on the ball"]),
        ("run", lambda belief: team.run_to(replace(belief, opponent_cycles=9), (5, -6), 70, 0.5, face=(1, 2)), []),
        ("chase", chase_ball, []),
        ("commands", lambda _: team.Orders(COMMANDS), []),
        ("commands", turning_on_the_run, []),
        ("catch", lambda belief: team.catch_ball(belief).also(*RARER_COMMANDS), []),
        ("host's set play from afar", lambda _: None, ["at a kick-in", "far from the ball"]),
        ("host's kick", lambda _: None, ["on the ball"]),
        ("host's move from afar", lambda _: None, ["far from the ball"]),
        ("host's move", lambda _: None, []),
        ("host's goalkeeper", lambda _: None, ["as the goalkeeper"]),
        ("host's set play", lambda _: None, ["at a kick-in"]),
        ("host's penalty", lambda _: None, ["in a shoot-out"]),
    ],
)
def test_an_answer_is_the_bytes_that_the_proxys_schema_gives(expected, policy, situation):
    answers = Answers(policy, None)
    *_, settled = (answers(PLAYER_CALL, state("off the ball", *situation)) for _ in range(FIRST_SEARCHES + 1))
    assert settled == VECTORS[expected]


def test_the_proxy_has_searched_for_kicks_before_it_is_first_spared_that():
    answers, far = Answers(lambda _: None, None), state("off the ball", "far from the ball")
    for _ in range(2 * FIRST_SEARCHES):
        answers(PLAYER_CALL, far + VECTORS["before the kick-off"])
    assert answers(PLAYER_CALL, far) == VECTORS["host's move"]


def test_the_coach_deals_out_the_types_and_says_them():
    assert Answers(passing, None)(COACH_CALL, b"") == VECTORS["coach"]


def test_a_body_that_was_not_seen_of_late_is_unknown_and_faces_the_ball_in_a_scene():
    belief, fresh, stale, never = believed("on the ball"), 6, 12, 13
    assert belief.players[fresh, 4] == 30 and np.isnan(belief.players[[stale, never], 4]).all()
    assert belief.known[[stale, never]].all() and belief.body_ages[[fresh, stale]].tolist() == [5, 6]
    for players in (belief.scene.players, belief.as_match().players[0]):
        assert players[[fresh, stale, never], 4] == pytest.approx([30, 90, 180])


def test_he_knows_the_score_his_card_and_who_kicked_last():
    early, late = believed("off the ball"), believed("off the ball", "late in a hard match")
    assert (early.score, early.booked, early.back_pass, early.restart_cycles) == ((0, 0), False, False, 0)
    assert (late.score, late.booked, late.back_pass, late.restart_cycles) == ((2, 1), True, True, 7)
    assert not believed("off the ball", "late in a hard match", "on the right").back_pass


def test_only_a_goalkeeper_in_his_area_and_in_open_play_can_catch():
    def chance(*names):
        return believed("off the ball", "able to catch", *names).catch_chance

    assert chance("as the goalkeeper", "in our area") == 0.5
    assert chance("as the goalkeeper") == chance("in our area") == 0
    holding = believed("off the ball", "able to catch", "as the goalkeeper", "in our area", "after a catch")
    assert (holding.mode, holding.caught, holding.catch_chance) == ("free_kick_l", True, 0)


def test_the_length_of_the_match_and_of_a_players_breath_are_the_servers():
    assert believed("on the ball", "unlimited stamina").stamina_capacity == math.inf
    answers = Answers((seen := []).append, None)
    sent = next(request for call, request in load_messages(SAMPLE_MESSAGES) if call == "SendServerParams")
    answers("SendServerParams", sent + VECTORS["a long extra time"])
    agent = sent[: 2 + sent[1]]  # field 1 of both messages
    answers(PLAYER_CALL, agent + state("on the ball"))
    assert (seen[0].halves, seen[0].full_capacity, seen[0].physics.server.extra_half_time) == ((1, 3), 70000, 150)


@pytest.mark.parametrize("side", [0, 1])
def test_a_record_has_what_he_believed_and_the_kick_that_he_made(side, tmp_path):
    first = state("on the ball", *["on the right"] * side)
    (row,) = decisions(passing, tmp_path, first, state("off the ball", "a cycle later", "having kicked")).itertuples()
    own, other, way = 11 * side, 11 - 11 * side, 1 - 2 * side
    assert (row.cycle, row.player, row.kind, row.receiver) == (100, own + 8, "pass", own + 6)
    assert (row.called, row.kicked, row.ball_age, row.probability) == (True, True, 2, pytest.approx(0.9))
    assert (row.vx, row.vy, row.target_x, row.target_y) == pytest.approx((1.35 * way, 0, 4 * way, 12 * way))
    assert (row.scene.stamina[row.player], row.scene.ages[other + 1], row.scene.grounded[other + 2]) == (6000, 1, 4)
    assert row.body_ages[own + 6] == 5 and np.isnan(row.body_ages[other + 1])
    assert row.scene.players[other + 1, 4] == pytest.approx(90 * way, abs=1)


@pytest.mark.parametrize(
    ("policy", "changes", "then", "kind"),
    [
        (passing, ["scramble"], [], "host"),
        (holding(host_scramble=False), ["scramble"], [], "hold"),
        (holding(host_shot=True), [], [], "hold"),
        (holding(host_shot=True), ["near their goal"], [], "host's shot or hold"),
        (passing, [], ["a cycle later"], "missed pass"),
        (passing, [], ["two cycles later"], "pass"),
        (lambda _: 1 / 0, [], [], "host"),
        (holding(actions=({"fly": {}},)), [], [], "host"),
        (holding(probability=np.array([0.5])), [], [], "hold"),
        (holding(probability=[0.5, 0.6]), [], [], "host"),
        (holding(target=[1, 2]), [], [], "hold"),
        (holding(target=3), [], [], "host"),
        (holding(receiver="l7"), [], [], "host"),
        (holding(kind=None), [], [], "host"),
    ],
)
def test_a_record_has_our_orders_only_if_they_were_played(policy, changes, then, kind, tmp_path):
    table = decisions(policy, tmp_path, state("on the ball", *changes), state("off the ball", *then))
    assert table.kind.tolist() == [kind]


def test_orders_that_come_late_are_not_recorded(tmp_path):
    release, threads = threading.Event(), []

    def slow(belief):
        threads.append(threading.current_thread())
        return release.wait() and passing(belief)

    answers = Answers(slow, deadline_ms=300)
    assert answers(PLAYER_CALL, state("on the ball")) == VECTORS["host's kick"]
    release.set()
    for thread in threads:
        thread.join()
    answers.records.save(tmp_path)
    assert team.load_decisions(tmp_path).kind.tolist() == ["host"]


def test_a_stuck_policy_is_named_once(caplog):
    def loops_for_ever(_):
        release.wait()

    release, answers = threading.Event(), Answers(loops_for_ever, deadline_ms=100)
    while "have not returned" not in caplog.text and answers.records.answers["late"] < 50:
        answers(PLAYER_CALL, state("off the ball"))
    answers(PLAYER_CALL, state("off the ball"))
    release.set()
    assert caplog.text.count("have not returned") == 1 and "loops_for_ever" in caplog.text


def test_a_service_that_missed_the_parameters_says_so(caplog):
    believed("on the ball")
    assert "joined before this service started" in caplog.text
    caplog.clear()
    assert not team.replay(passing)["errors"] and not caplog.text


def test_a_file_keeps_its_numbers_to_their_steps(tmp_path):
    answers, generator = Answers(passing, None), np.random.default_rng(0)
    answers(PLAYER_CALL, state("on the ball"))
    answers.records.save(tmp_path)
    columns = {name: each.repeat(50, axis=0) for name, each in read_columns(tmp_path / "decisions.npz").items()}
    columns["ball"] = generator.uniform(-57, 57, (50, 4))
    columns["players"] = np.where(generator.random((50, 22, 1)) < 0.3, np.nan, generator.uniform(-57, 57, (50, 22, 5)))
    write_columns(tmp_path / "other.npz", columns)
    read = read_columns(tmp_path / "other.npz")
    np.testing.assert_allclose(read["ball"], columns["ball"], rtol=0, atol=0.001)
    np.testing.assert_allclose(read["players"][..., :4], columns["players"][..., :4], rtol=0, atol=0.05)


def test_a_kick_leaves_only_by_our_own_command_and_with_its_call():
    """`smart_kick` lets the ball go if one kick gives its least speed. A grid of all kicks says whether one does."""
    generator, kinds = np.random.default_rng(0), set()
    for _ in range(200):
        (angle, roll, heading), speed = generator.uniform(-np.pi, np.pi, 3), generator.uniform(0.3, 3.2)
        belief = belief_of("l9", (0.9 * np.cos(angle), 0.9 * np.sin(angle)), l9=(0, 0), l7=(9, 9))
        belief.ball[2:] = generator.uniform(0, 2.7) * np.array([np.cos(roll), np.sin(roll)])
        way = np.array([np.cos(heading), np.sin(heading)])
        orders = team.kick_to(belief, speed * way, 6, probability=0.9)
        [(name, first)] = orders.actions[0].items()
        kinds.add((name, orders.kind, orders.probability))
        if name == "kick":
            step, call = belief.scene.kicked_velocity(**first), orders.actions[1]["say"]["call"]
            assert step == pytest.approx(min(speed, 3) * way, abs=1e-6 if orders.probability else 0.11 * speed)
            assert list(call["velocity"].values()) == pytest.approx(0.94 * step)
        elif name == "smart_kick":
            leaving = np.linspace(first["least_speed"], 3.0)[:, None] * way
            assert np.linalg.norm(leaving - belief.ball[2:], axis=1).min() > 100 * belief.scene.kick_rate
    assert kinds >= {("kick", "pass", 0.9), ("kick", "pass", None), ("smart_kick", "preparing a pass", 0.9)}
