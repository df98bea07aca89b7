"""What each kind of finding says, for a log that is edited to show it; and how findings are chosen and ranked."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from builders import turned_match

from soccerlab.analysis import HABITS, OPENINGS
from soccerlab.analysis.counts import detailed_actions
from soccerlab.analysis.findings import Comparison, find
from soccerlab.analysis.habit_samples import STRETCHES
from soccerlab.analysis.norms import shipped_norms
from soccerlab.analysis.openings import find_openings
from soccerlab.analysis.tallies import GROUPS, Squad, line_up, rough_timeline, tallies_of, tally_match
from soccerlab.data import corpus_match, held_out_matches
from soccerlab.experiments.report.flaws import FLAWS
from soccerlab.experiments.report.scores import planted_row, repeating_summary, repeating_table
from soccerlab.logs import flags
from soccerlab.models import SHIPPED_MODELS

KEEPER, BACK, MIDFIELDER, STRIKER = [0], [3], [6], [10]  # of helios-base, which plays on the left
BACKS, FORWARDS, ALL = [1, 2, 3, 4], [8, 9, 10], list(range(1, 11))
EVENTS = ("_control", "_actions_and_losses", "can_kick", "follows", "unbroken")


@cache
def original():
    match = held_out_matches("seen")[0]
    actions = detailed_actions(match)
    return match, actions, find_openings(match, actions, SHIPPED_MODELS), rough_timeline(match, SHIPPED_MODELS)


class Log:
    """A match to edit. What happened on the ball stays as it was, unless the actions are edited too."""

    def __init__(self):
        self.match, actions, self.openings, self.timeline = original()
        self.actions, self.play = actions.copy(), self.match.play_on
        names = ("players", "ball", "stamina", "neck", "state", "tackle_count")
        self.arrays = {name: getattr(self.match, name).copy() for name in names}
        self.places, self.ball = self.arrays["players"][..., :2], self.arrays["ball"][:, :2]

    def put(self, name, who, values):
        self.arrays[name][:, who] = values

    def move(self, who, x=0.0, y=0.0):
        self.places[:, who] += (x, y)

    def scale(self, who, x=1.0, y=1.0, about=None):
        about = self.places[self.play][:, who].mean(axis=0) if about is None else np.array(about)
        self.places[:, who] = about + (self.places[:, who] - about) * (x, y)

    def stand(self, who, places):
        self.places[:, who] = np.reshape(places, (-1, 1, 2))

    def keep_goal(self, share):
        """So far along the way from the goal to the ball."""
        self.stand(KEEPER, (-52.5, 0) + share * (self.ball - (-52.5, 0)))

    def shake(self, who):
        self.places[::2, who, 1] += 0.8

    def act(self, types, side=0, **columns):
        rows = self.actions.type.isin(types.split()) & (self.actions.side == side)
        for name, value in columns.items():
            self.actions.loc[rows, name] = value(self.actions[rows]) if callable(value) else value

    def tackle(self, flag):
        self.arrays["tackle_count"][:, ALL] = np.arange(len(self.match))[:, None] // 40
        self.arrays["state"][:, ALL] |= np.where(np.arange(len(self.match))[:, None] % 40 < 10, flag, 0).astype(
            np.int32
        )

    def attacks(self, side, **fields):
        self.openings = [replace(each, side=side, **fields) for each in self.openings]

    def tallies(self):
        edited = replace(self.match, **self.arrays)
        edited.__dict__.update({name: getattr(self.match, name) for name in EVENTS})
        return tally_match(edited, self.actions, self.openings, self.timeline)


def own_passes_become(log, kind, **columns):
    log.act("pass", kind=None, type=kind, **columns)


def shots(log, side=0, **columns):
    """Every pass is a shot too, so that there are many."""
    log.act("pass shot", side, **({"at_goal": True, "chance": 0.5} | columns))


# The habit, what is done to the log, and the words that must follow; with a + in front, as a strength.
# fmt: off
CASES = [
    ("tired", lambda log: log.put("stamina", FORWARDS, 900), "Our forwards (9, 10, 11) run out of stamina."),
    ("stamina", lambda log: log.put("stamina", BACKS, 2600), "Our backs (2, 3, 4, 5) are short of stamina."),
    ("top_speed", lambda log: log.scale(KEEPER, 0.2, 0.2), "Our number 1 (goalkeeper) sprints slowly."),
    ("pace", lambda log: log.scale(BACK, 0.5, 0.5), "number 4 (left back) moves slowly"),
    ("pace", lambda log: log.shake(ALL), "+moves fast"),
    ("running", lambda log: log.scale(MIDFIELDER, 0.3, 0.3), "number 7 (left midfielder) covers little ground"),
    ("running", lambda log: log.shake(BACKS), "+backs (2, 3, 4, 5) cover much ground"),
    ("tracking_back", lambda log: log.scale(ALL, x=0.1), "is slow to get back"),
    ("tracking_back", lambda log: log.scale(ALL, x=1.8), "+back quickly"),
    ("reaction", lambda log: log.scale(ALL, 0.4, 0.4), "reacts late"),
    ("reaction", lambda log: log.shake(ALL), "+reacts early"),
    ("depth_defending", lambda log: log.move(BACK, x=30), "number 4 (left back) stays far upfield"),
    ("depth_defending", lambda log: log.move(FORWARDS, x=-28), "forwards (9, 10, 11) drop very deep"),
    ("depth_attacking", lambda log: log.move(BACKS, x=20), "backs (2, 3, 4, 5) push far up in attack"),
    ("depth_attacking", lambda log: log.move(STRIKER, x=-30), "number 11 (centre forward) stays far back"),
    ("width_defending", lambda log: log.move(BACK, y=-14), "number 4 (left back) stays very wide"),
    ("width_defending", lambda log: log.stand(BACKS, log.ball * 0.3 - (25, 0)), "defend very narrowly"),
    ("width_attacking", lambda log: log.move(BACK, y=-14), "stays very wide in attack"),
    ("width_attacking", lambda log: log.scale([8, 9], y=0.3, about=(0, 0)), "wingers (9, 10) crowd the middle"),
    ("lean", lambda log: log.move(ALL, y=12), "Our team stands far to the right."),
    ("lean", lambda log: log.move(ALL, y=-14), "Our team stands far to the left."),
    ("shift", lambda log: log.scale(ALL, y=2.2), "is drawn far across"),
    ("shift", lambda log: log.scale(BACKS, y=0.0), "do not shift across"),
    ("ball_distance", lambda log: log.stand(STRIKER, (45, 30)), "stays far from the ball"),
    ("ball_distance", lambda log: log.stand([6, 7], log.ball + 2), "round the ball"),
    ("marking", lambda log: log.stand(BACKS, (-52, 28)), "backs (2, 3, 4, 5) leave opponents unmarked"),
    ("marking", lambda log: log.stand(BACK, log.places[:, 21] - 0.5), "+number 4 (left back) marks closely"),
    ("pressing", lambda log: log.move(ALL, y=45), "the man on the ball room"),
    ("pressing", lambda log: log.stand([5], log.ball - 1), "+closes down the man on the ball"),
    ("space", lambda log: log.move(FORWARDS, y=45), "+space in attack"),
    ("space", lambda log: log.stand(STRIKER, log.places[:, 12] - 0.2), "does not get free"),
    ("offside", lambda log: log.stand(STRIKER, (52, 0)), "number 11 (centre forward) stands offside"),
    ("off_line", lambda log: log.move(KEEPER, x=10), "stands far off his line"),
    ("off_line", lambda log: log.stand(KEEPER, (-52.5, 0)), "stays on his line"),
    ("sweeping", lambda log: log.keep_goal(0.75), "roams far from his goal"),
    ("angle", lambda log: log.stand(KEEPER, (-45, 7)), "leaves one side of the goal open"),
    ("angle", lambda log: log.keep_goal(0.1), "+covers the angle well"),
    ("dive", lambda log: (shots(log, 1, on_target=True), log.scale(KEEPER, 0, 0)), "is slow to go for shots"),
    ("saves", lambda log: shots(log, 1, result="goal"), "lets in stoppable shots"),
    ("saves", lambda log: shots(log, 1, result="fail"), "+stops more shots than expected"),
    ("tackling", lambda log: log.put("tackle_count", ALL, 0), "seldom tackles"),
    ("grounded", lambda log: log.tackle(flags.TACKLE), "goes to ground in tackles too often"),
    ("missed_tackles", lambda log: log.tackle(flags.TACKLE_FAILED), "misses tackles"),
    ("fouls", lambda log: log.act("tackle interception", type="foul"), "commits many fouls"),
    ("dribbled_past", lambda log: log.act("dribble pass", 1, type="dribble", result="success"), "lets dribblers go by"),
    ("dribbled_past", lambda log: log.act("dribble", 1, result="fail"), "+stops dribblers"),
    ("looking", lambda log: (log.put("neck", ALL, -log.match.players[:, ALL, 4]), log.act("pass", lost=True)),
     "seldom looks around"),
    ("pass_speed", lambda log: log.act("pass", vx=0.8, vy=0.0, lost=True), "hits its passes softly"),
    ("pass_speed", lambda log: log.act("pass", vx=3.0, vy=0.0, lost=True), "hits its passes very hard"),
    ("pass_length", lambda log: log.act("pass", end_x=lambda a: a.x + 35, lost=True), "plays long passes"),
    ("pass_length", lambda log: log.act("pass", end_x=lambda a: a.x + 3, end_y=lambda a: a.y, lost=True), "very short"),
    ("pass_direction", lambda log: log.act("pass", vx=-2.0, lost=True), "team passes backwards"),
    ("pass_direction", lambda log: log.act("pass cross", vx=2.0, lost=True), "hardly pass"),
    ("holding", lambda log: log.act("pass", value_from=lambda a: a.frame - 50, lost=True), "keeps the ball long"),
    ("holding", lambda log: log.act("pass dribble cross shot", type="pass", value_from=lambda a: a.frame, lost=True),
     "parts with the ball at once"),
    ("carrying", lambda log: own_passes_become(log, "dribble", end_x=lambda a: a.x + 30, lost=True), "dribbles far"),
    ("carrying", lambda log: log.act("dribble pass", type="pass", lost=True), "hardly dribble"),
    ("clearing", lambda log: own_passes_become(log, "clearance"), "kicks the ball away"),
    ("risky_passes", lambda log: log.act("pass", expected=0.5), "plays risky or inaccurate passes"),
    ("risky_passes", lambda log: log.act("pass cross", expected=1.0), "+chooses safe passes"),
    ("failed_passes", lambda log: log.act("pass", result="fail"), "loses passes that should arrive"),
    ("failed_passes", lambda log: log.act("pass", result="success", expected=0.5), "+completes more passes"),
    ("offside_passes", lambda log: log.act("pass", result="offside"), "passes to players who are offside"),
    ("receiving", lambda log: log.act("pass", result=lambda a: a.result.mask(a.receiver == 6, "fail")),
     "number 7 (left midfielder) fails to collect passes"),
    ("failed_dribbles", lambda log: log.act("dribble", lost=True), "loses the ball when dribbling"),
    ("failed_dribbles", lambda log: log.act("pass dribble", type="dribble", lost=False), "+keeps the ball when"),
    ("losses", lambda log: log.act("pass", lost=lambda a: a.player == 6), "number 7 (left midfielder) loses the ball"),
    ("losses", lambda log: log.act("pass cross dribble shot clearance", lost=False), "+seldom loses the ball"),
    ("restarts", lambda log: log.act("kick_in free_kick corner_kick", lost=True), "gives the ball away at restarts"),
    ("shot_distance", lambda log: shots(log, x=15.0, value_added=-0.1), "shoots from far out"),
    ("shot_speed", lambda log: shots(log, vx=1.3, vy=0.0, value_added=-0.1), "shoots softly"),
    ("shooting", lambda log: (log.put("ball", [0, 1], (42, 0)), log.act("pass", lost=True)), "hesitates to shoot"),
    ("finishing", lambda log: shots(log, result="fail"), "wastes its chances"),
    ("finishing", lambda log: shots(log, result="goal"), "+scores more than its chances promise"),
    ("wing", lambda log: (log.put("ball", 1, 30), log.act("pass", lost=True)), "attacks mostly down its right"),
    ("wing", lambda log: (log.put("ball", 1, -33), log.act("pass", lost=True)), "attacks mostly down its left"),
]
# fmt: on
WAYS = {kind.replace(" ", "_"): ({"kind": kind}, f"from a {kind}") for kind in OPENINGS} | {
    "pass": ({"kind": "pass"}, "from plain passes"),
    "left": ({"kind": "dribble", "end": np.array([0, -25])}, "down its left"),  # The top is this team's left.
    "middle": ({"kind": "dribble", "end": np.array([0, 0])}, "through the middle"),
    "right": ({"kind": "cross", "start": np.array([0, 25])}, "down its right"),
    "first_half": ({"frame": 300}, "in the first half"),
    "second_half": ({"frame": 4000}, "in the second half"),
    "late": ({"frame": 3000}, "late in each half"),
}
CASES += [
    (f"{role}_{way}", lambda log, side=side, fields=fields: log.attacks(side, **fields), f"{verb} {words}")
    for role, side, verb in (("made", 0, "+makes its chances"), ("allowed", 1, "concedes chances"))
    for way, (fields, words) in WAYS.items()
]


def told(habit, tally):
    findings = Comparison(Squad.of([tally] * 6), None, shipped_norms()).findings_of(habit)
    return [(finding.strength, finding.headline()) for finding in findings]


@pytest.mark.parametrize(("habit", "edit", "words"), CASES, ids=[words for _, _, words in CASES])
def test_a_finding_says_what_the_log_shows(habit, edit, words):
    log = Log()
    edit(log)
    found = told(habit, log.tallies()[0])
    assert any(strength == words.startswith("+") and words.lstrip("+") in text for strength, text in found), found


def test_a_long_shot_counts_although_the_actions_call_it_a_failed_pass():
    log = Log()
    log.act("pass", x=18.0, y=10.0, vx=2.5, vy=-0.7, lost=True, value_added=-0.1)
    assert told("shot_distance", log.tallies()[0]) == [(False, "Our team shoots from far out.")]


def test_every_kind_of_finding_has_its_case():
    kinds = [name for name, habit in HABITS.items() for words in (habit.more, habit.less) if words]
    assert sorted(kinds) == sorted(habit for habit, _, _ in CASES)


def usual(matches=6, seed=0, **changes):
    """Tallies of a team that is typical but for the corpus's own noise. A change is (shirts, difference, stretches)."""
    tally, norms, rng = Log().tallies()[0], shipped_norms(), np.random.default_rng(seed)
    slots = list(GROUPS).index("goalkeeper") + np.argsort(line_up([tally]))
    of_team = np.array([[habit.who == "team"] for habit in HABITS.values()])
    typical, noise = (np.where(of_team, each[:, :1], each[:, slots]) for each in (norms.typical, norms.noise))
    noise = np.nan_to_num(noise)
    counts = tally.counts * ~np.isnan(typical)
    means = np.repeat(np.nan_to_num(typical)[None], STRETCHES, axis=0)
    for habit, (who, difference, *stretches) in changes.items():
        means[np.ix_(stretches or range(STRETCHES), [list(HABITS).index(habit)], who)] += difference
    luck = (noise * np.sqrt(counts) * rng.standard_normal(counts.shape) for _ in range(matches))
    return [tally._replace(sums=means * counts + each, counts=counts) for each in luck]


def test_luck_alone_seldom_gives_a_finding():
    assert sum(len(find(usual(seed=seed), [])) for seed in range(5)) <= 2


def test_a_cause_stands_above_its_symptoms_and_takes_their_price():
    changes = {"tired": (FORWARDS, 0.6), "pace": (FORWARDS, -0.15), "running": (FORWARDS, -20)}
    first, *others = find(usual(**changes), [])
    assert (first.habit, first.shirts) == ("tired", (9, 10, 11))
    assert {each.habit for each in first.symptoms} == {"pace", "running"}.difference(each.habit for each in others)
    assert first.goals <= min(each.goals for each in first.symptoms) < 0


def test_a_mild_habit_of_the_team_does_not_hide_one_players_flaw():
    found = find(usual(top_speed=(ALL, -0.2), depth_defending=(BACK, 20)), [])
    assert {("top_speed", ()), ("depth_defending", (4,))} <= {(each.habit, each.shirts) for each in found}


def test_a_choice_on_the_ball_is_a_weakness_only_by_its_results():
    soft = {"pass_speed": (MIDFIELDER, -1.2)}
    assert find(usual(**soft, losses=(MIDFIELDER, 0.4)), [])[0].headline().endswith("hits his passes softly.")
    best = find(usual(**soft, losses=(MIDFIELDER, -0.08), value=(MIDFIELDER, 0.1)), [])[-1]
    assert (best.habit, best.strength) == ("pass_speed", True)


def test_one_players_costly_habit_is_not_lost_in_his_lines_mild_one():
    lower = np.zeros((len(HABITS), 11))
    lower[list(HABITS).index("pass_speed"), [5, 6, 7]] = 0.35, 0.85, 0.35
    lower[list(HABITS).index("losses"), [5, 6, 7]] = 0.15, -0.4, 0.15
    first, *_ = find([each._replace(sums=each.sums - lower * each.counts) for each in usual(60)], [])
    assert (first.habit, first.shirts) == ("pass_speed", (7,))


def test_extra_failures_are_priced_by_the_cost_of_a_loss():
    tallies = usual(60, losses=(MIDFIELDER, 0.5))
    (finding,) = (each for each in find(tallies, []) if each.habit == "losses")
    extra = (finding.value - max(finding.high, finding.typical + 0.02) - finding.error) * finding.events / 60
    assert finding.goals == pytest.approx(-extra * tallies[0].loss)


def test_no_finding_costs_more_than_a_match_has_at_stake():
    tallies = [each._replace(made=0.5, allowed=1.5, loss=1.0) for each in usual(losses=(ALL, 0.6))]
    assert find(tallies, [])[0].goals == pytest.approx(-2.0)


def test_a_larger_flaw_costs_more_and_comes_first():
    found = find(usual(depth_defending=(BACK, 25), offside=(STRIKER, 0.25)), [])
    assert [each.habit for each in found[:2]] == ["depth_defending", "offside"]
    assert found[0].goals < find(usual(depth_defending=(BACK, 10)), [])[0].goals < 0


def test_a_flaw_of_one_period_says_so():
    assert find(usual(tired=(FORWARDS, 0.9, 2, 5)), [])[0].headline().endswith("mostly late in each half.")
    assert find(usual(tired=(FORWARDS, 0.9, 3, 4, 5)), [])[0].headline().endswith("mostly in the second half.")


def test_a_team_within_the_usual_range_may_still_differ_from_its_opponents():
    norms = shipped_norms()
    cell = list(HABITS).index("pressing"), list(GROUPS).index("outfield players")
    wide = norms._replace(high=norms.high + 5.0 * (np.arange(len(HABITS)) == cell[0])[:, None])
    team, opponents = usual(pressing=(ALL, 3.0)), usual(seed=1, pressing=(ALL, -1.0))
    assert "pressing" not in [each.habit for each in find(team, team, wide)]
    finding = find(team, opponents, wide)[0]
    assert (finding.habit, finding.against) == ("pressing", "opponents")
    assert f": {finding.value:.1f} m." in finding.evidence and f"matches {finding.opponents:.1f} m." in finding.evidence


def test_a_way_of_conceding_costs_less_where_the_opponents_share_it():
    team = usual(allowed_dribble=(KEEPER, 0.6))  # A team's samples stand in its first column.
    alone, shared = (find(team, opponents)[0] for opponents in (usual(seed=1), team))
    assert alone.habit == shared.habit == "allowed_dribble" and alone.goals == pytest.approx(4 * shared.goals)


def test_a_back_who_stays_upfield_is_named_with_moments_that_show_him_there():
    log = Log()
    log.stand(BACK, (10, -16))
    # One match taken six times shows more for certain than six would.
    finding = next(each for each in find([log.tallies()[0]] * 6, []) if each.habit.startswith("depth"))
    assert (finding.group, finding.shirts) == ("left back", (4,)) and len(finding.moments) == 3
    for moment in finding.moments:
        assert moment.shirt == 4 and moment.positions[3].tolist() == [10, -16]
        assert np.abs(log.ball[log.match.cycle == moment.cycle] - moment.positions[-1]).max(axis=1).min() < 0.1


def test_alice_is_known_by_her_through_passes():
    files = ("023-Alice-HELIOS_base", "024-Alice-Cyrus2D_base")
    alice, others = zip(*(tallies_of(corpus_match(f"matches/{file}.npz.xz")) for file in files), strict=True)
    assert find(alice, others)[-1].headline("opponent") == "Their team makes its chances from a through pass."
    assert find(others[:1], alice[:1])[0].headline() == "Our team concedes chances from a through pass."


def test_habits_are_the_same_from_either_end():
    (left, _), (_, turned) = Log().tallies(), tallies_of(turned_match(original()[0]))
    np.testing.assert_allclose(turned.sums, left.sums, rtol=1e-3, atol=1e-2)


def test_what_a_log_cannot_show_gives_no_finding():
    log = Log()
    log.put("stamina", ALL, 0)
    log.match = replace(log.match, derived=("stamina",))
    assert told("tired", log.tallies()[0]) == told("stamina", log.tallies()[0]) == []
    log.put("state", [7, 8, 9], 0)
    assert log.tallies() == []


def test_a_planted_flaw_counts_only_if_it_is_named_and_was_not_there_before():
    def matches(count=6, **changes):
        return list(zip(usual(count, **changes), usual(count, 1), strict=True))

    flaw, upfield = FLAWS["back_upfield"], {"depth_defending": (BACK, 25)}
    assert planted_row(flaw, matches(**upfield), matches(12))["found"]
    assert not planted_row(flaw, matches(depth_defending=([4], 25)), matches(12))["found"]
    assert not planted_row(flaw, matches(**upfield), matches() + matches(**upfield))["found"]
    again, gone = (matches(**upfield) + then for then in (matches(**upfield), matches(depth_defending=(BACK, 9))))
    held = repeating_table({("a", "b"): again, ("c", "d"): gone}).query("report == 0 and habit == 'depth_defending'")
    assert held.held.tolist() == [True, False]
    summary = repeating_summary(repeating_table({("a", "b"): matches(**upfield) + matches()})).iloc[0]
    assert (summary.reports, summary.fewest, summary.share) == (2, 0, 0)
