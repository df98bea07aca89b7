"""The ways in which a team clearly differs from the corpus's teams or from its opponents, and what each costs.

1. The norm. Each team of the corpus counts once against each opponent, and its mean is drawn towards the others' as
   far as it rests on few matches. The *usual range* holds the middle 70 % of them. Positions are dealt by the players'
   mean places, with a preference for the usual shirts, so a back who stays upfield still counts as a back.
2. Clear of luck. The team must lie `CLEAR` standard errors from the median. The error is the larger of that between
   its own matches and that of as many samples in the corpus.
3. Different enough. Where more is plainly better or worse, the team must lie beyond the usual range, or as clearly
   beyond its opponents. In a matter of style, such as a place, it must lie beyond every team, and in a share of the
   attacks, halfway to the end of the usual range. One standard error is taken off the difference, and half of a lead
   over the opponents.
4. Whose it is. It is told of the largest group that shares it, or of a line that has much more of it than the team.
5. Causes first. Findings about the same players on the same topic become one, led by the costliest. A cause such as
   stamina counts four times as much in that as an outcome such as lost passes. A finding that lies far out also takes
   in the attacks that it can explain. A mild finding never takes in a glaring one. The leader gets the largest price.

The price, in goals a match:

finishing, saving        the difference, times the shots
a rate of failure        the extra failures, times what a loss costs this team on average, by position value
a share of the attacks   the extra share, times the attackers' chances; a quarter if the opponents' is much the same
a choice on the ball     what these players lose or gain on the ball beside the corpus's median, which also decides
                         whether it is a weakness
running, place, marking  a part of what the player's absence would cost: 15 m out of place is about three quarters

No price exceeds the sum of both sides' chances. A team that gives the ball away often also gets it back often, so its
losses add up to more than a match has at stake.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.analysis.habit_samples import PERIODS, STRETCHES
from soccerlab.analysis.habits import HABITS, WAYS, Habit
from soccerlab.analysis.norms import Norms, shipped_norms
from soccerlab.analysis.openings import OPENINGS
from soccerlab.analysis.tallies import GOALKEEPER, GROUPS, LINES, OUTFIELD, TEAM, Squad, Tally, groups_of
from soccerlab.world.numeric import Floats

VIEWS = {"ours": "our", "opponent": "their"}
# Standard errors. The more there are of a kind of habit, the more luck has to choose from.
CLEAR = {"openings": 2.5, "team": 3.25, "players": 4.5}
FEWEST_EVENTS = 5
LEAST_PRICE = 0.0005  # as a share of the goals that both sides' chances add up to
MOMENTS = 3
SHOWN = 5  # weaknesses on the page, and strengths
_FEWEST_MATCHES = 3  # for the spread between them to be of use; with fewer it is that between their stretches
_SHARED = 0.3  # the share of a group's samples that may come from players who do not have half its difference
_CARRIES = 1.3  # times the team's difference, and as many times as unusual, for a line to be named in its place
_STANDS_OUT = 2.5  # times his group's difference or its price, for a player to be told apart from it
_FAR_OUT = 2.0  # usual ranges from the typical, for a finding to explain those of other players
_EXTREME = 6.0  # usual ranges, beyond which one finding is no more glaring than another
_TRADED = 0.25  # the weight of a difference that some team of the corpus has too, and may have chosen
_PART = 1 / 3  # of a symptom's price, that a cause must have on its own to explain attacks
# How much of a player's worth in attack and in defence a habit touches. Where he is in one phase, he starts the next.
_PHASES = {"attack": (1.0, 0.5), "defence": (0.5, 1.0), "both": (1.0, 1.0)}
_MANY = 1000  # samples, from which their number is not worth telling
_MOSTLY = 3.0  # times the difference in the rest of the match, for a finding to be about one period
_OPENINGS = {f"{role}_{kind.replace(' ', '_')}" for role in ("made", "allowed") for kind in OPENINGS}
_NAMES, _GROUP_NAMES = list(HABITS), list(GROUPS)
_GRAMMAR = {
    "one": {"s": "s", "es": "es", "is": "is", "does": "does", "his": "his"},
    "many": {"s": "", "es": "", "is": "are", "does": "do", "his": "their"},
    TEAM: {"s": "s", "es": "es", "is": "is", "does": "does", "his": "its"},
}


class Moment(NamedTuple):
    match: str
    cycle: int
    shirt: int  # 0 if it is about the team
    positions: Floats  # (23, 2), the team attacking +x: its players by shirt, the opponents, and the ball


@dataclass(frozen=True, eq=False)
class Finding:
    """One habit of one player, line or team."""

    habit: str  # its name in `HABITS`
    group: str  # "team", "outfield players", a line, or one position
    shirts: tuple[int, ...]
    period: str  # "first_half", "second_half" or "late", if the difference is mostly there; else empty
    value: float
    error: float  # its standard error
    events: int
    typical: float  # among the corpus's teams, in these positions
    low: float  # their usual range
    high: float
    opponents: float
    against: str  # "corpus" or "opponents": from which it differs more
    unusual: float  # its distance from the typical, where the end of the usual range is 1
    goals: float  # a match, that it brings; negative for a weakness
    moments: tuple[Moment, ...] = ()
    symptoms: tuple["Finding", ...] = ()  # the findings that go with it, and are not told on their own

    @property
    def strength(self) -> bool:
        return self.goals > 0

    @property
    def reference(self) -> float:
        return self.typical if self.against == "corpus" else self.opponents

    def headline(self, view: str = "ours") -> str:
        """Such as "Our number 4 (left back) stays far upfield without the ball.".

        `view` says whose team it is: "ours", or that of our next "opponent".
        """
        habit, whole = HABITS[self.habit], self.group in (TEAM, OUTFIELD)
        alone = len(GROUPS[self.group]) == 1
        shirts = ", ".join(map(str, self.shirts))
        who = TEAM if whole else f"number {shirts} ({self.group})" if alone else f"{self.group} ({shirts})"
        words = habit.more if self.value > self.typical else habit.less
        when = f", mostly {WAYS[self.period]}" if self.period else ""
        grammar = _GRAMMAR[TEAM if whole else "one" if alone else "many"]
        return f"{VIEWS[checked_view(view)].capitalize()} {who} {words.format_map(grammar)}{when}."

    @property
    def evidence(self) -> str:
        habit = HABITS[self.habit]
        value, typical, low, high, opponents = (
            _written(each, habit) for each in (self.value, self.typical, self.low, self.high, self.opponents)
        )
        counted = f", in {self.events:,} cases" if self.events < _MANY and habit.currency != "player" else ""
        beside = "" if np.isnan(self.opponents) else f", and the opponents in these matches {opponents}"
        return f"{habit.label}: {value}{counted}. The corpus's teams have {typical} (mostly {low} to {high}){beside}."


def leading(findings: Sequence[Finding], *, strengths: bool) -> list[Finding]:
    """The weaknesses or the strengths that the page shows, the largest first."""
    return sorted((each for each in findings if each.strength == strengths), key=lambda each: -abs(each.goals))[:SHOWN]


def finding_table(findings: Sequence[Finding]) -> pd.DataFrame:
    """With plain cells only."""
    names = ["goals", "habit", "group", "period", "value", "error", "events", "typical", "low", "high", "opponents"]
    rows = [
        (
            each.headline(),
            *(getattr(each, name) for name in names),
            " ".join(map(str, each.shirts)),
            " ".join(symptom.habit for symptom in each.symptoms),
            "; ".join(f"{moment.match}, cycle {moment.cycle}" for moment in each.moments),
        )
        for each in findings
    ]
    return pd.DataFrame(rows, columns=["headline", *names, "shirts", "symptoms", "moments"])


def checked_view(view: str) -> str:
    if view not in VIEWS:
        raise ValueError(f"the view is {' or '.join(map(repr, VIEWS))}, not {view!r:.40}")
    return view


def _written(value: float, habit: Habit) -> str:
    if habit.unit == "%":
        return f"{value:z.0%}"
    decimals = max(0, int(np.ceil(-np.log10(habit.step / 2))))
    return f"{value:z.{decimals}f}{' ' * (habit.unit != '°')}{habit.unit}".rstrip()


def find(team: Sequence[Tally], opponents: Sequence[Tally], norms: Norms | None = None) -> list[Finding]:
    """The costliest weakness first and the best strength last. The opponents may be none."""
    if not team:
        return []
    sets = Comparison(Squad.of(team), Squad.of(opponents) if opponents else None, norms or shipped_norms())
    found = [finding for name in HABITS for finding in sets.findings_of(name)]
    least = LEAST_PRICE * sets.all_chances
    told = [each for each in _causes_first(found) if abs(each.goals) > least]
    return sorted((replace(each, moments=sets.moments(each)) for each in told), key=lambda each: each.goals)


@dataclass(frozen=True, eq=False)
class Comparison:
    """A squad beside its opponents and the norms. Arrays are (habits, groups)."""

    squad: Squad
    others: Squad | None
    norms: Norms

    @cached_property
    def values(self) -> Floats:
        return self.squad.means()[0]

    @cached_property
    def counts(self) -> Floats:
        return self.squad.means()[1]

    @cached_property
    def errors(self) -> Floats:
        return _errors(self.squad, self.norms)

    @cached_property
    def opponents(self) -> tuple[Floats, Floats]:
        """Their means, and the standard errors."""
        unknown = np.full_like(self.values, np.nan)
        return (self.others.means()[0], _errors(self.others, self.norms)) if self.others else (unknown, unknown)

    @cached_property
    def stakes(self) -> dict[str, float]:
        """The means of a tally's `made`, `allowed` and `loss`."""
        names = ("made", "allowed", "loss")
        return {name: float(np.mean([getattr(each, name) for each in self.squad.tallies])) for name in names}

    @property
    def all_chances(self) -> float:
        """The goals that both sides' chances add up to in a match."""
        return self.stakes["made"] + self.stakes["allowed"]

    def findings_of(self, name: str) -> Iterator[Finding]:
        """A difference is told of the largest group whose players share it."""
        found = {group: each for group in groups_of(HABITS[name]) if (each := self._finding(name, group))}
        lines = [found[line] for line in LINES if line in found]
        if OUTFIELD in found and len(lines) < len(LINES) and any(_carries(line, found[OUTFIELD]) for line in lines):
            del found[OUTFIELD]
        told: list[Finding] = []
        for finding in found.values():
            if not any(_covers(larger, finding) for larger in told):
                told.append(finding)
                yield finding

    def _finding(self, name: str, group: str) -> Finding | None:
        habit, cell = HABITS[name], (_NAMES.index(name), _GROUP_NAMES.index(group))
        value, error, count = self.values[cell], self.errors[cell], self.counts[cell]
        low, typical, high = self.norms.low[cell], self.norms.typical[cell], self.norms.high[cell]
        of_attacks = habit.currency in ("made", "allowed")
        clear = CLEAR["openings" if name in _OPENINGS else "team" if group in (TEAM, OUTFIELD) else "players"]
        gap, events = value - typical, round(value * count, 3) if of_attacks else count
        if not (events >= FEWEST_EVENTS and abs(gap) >= max(habit.step, clear * error)):
            return None
        if not (habit.more if gap > 0 else habit.less) or not self._is_shared(name, group):
            return None
        usual = max(high - typical if gap > 0 else typical - low, habit.step / 2)
        against, excess = self._excess(habit, cell, usual, clear)
        if excess <= 0:
            return None
        goals = self._goals(name, group, np.copysign(excess, gap), min(2 * excess / abs(gap), 1.0))
        goals = np.clip(goals, -self.all_chances, self.all_chances)
        shirts = () if group in (TEAM, OUTFIELD) else np.unique(self.squad.players[:, GROUPS[group]] + 1).tolist()
        return Finding(
            name, group, tuple(shirts), self._period(cell), float(value), float(error), int(count), float(typical),
            float(low), float(high), float(self.opponents[0][cell]), against, float(abs(gap) / usual), float(goals),
        )  # fmt: skip

    def _excess(self, habit: Habit, cell: tuple[int, int], usual: float, clear: float) -> tuple[str, float]:
        """From whom the team differs more, and how much of the difference is to be paid for.

        `usual` is the distance from the typical to the end of the usual range, on the team's side.
        """
        value, error, typical = self.values[cell], self.errors[cell], self.norms.typical[cell]
        gap, sign = abs(value - typical), np.sign(value - typical)
        extreme = max(sign * ((self.norms.most if sign > 0 else self.norms.least)[cell] - typical), usual)
        theirs, their_error = (each[cell] for each in self.opponents)
        lead = sign * (value - theirs)
        if habit.currency in ("made", "allowed"):  # How its goals come is news even if some teams are alike.
            shared = _TRADED if lead < gap / 2 else 1.0  # Then it is the way of these two teams' matches.
            return "corpus", shared * (gap - error) if gap >= usual / 2 else 0.0
        against, excess = "corpus", gap - error - (usual if habit.better else extreme)
        beyond_them = (min(lead, gap) - error) / 2  # The other half is the opponents' own doing.
        if habit.better and lead >= max(habit.step, clear * np.hypot(error, their_error)) and beyond_them > excess:
            against, excess = "opponents", beyond_them
        if habit.currency == "player":
            excess = _TRADED * excess + (1 - _TRADED) * max(gap - error - extreme, 0.0)
        return against, excess

    def _is_shared(self, name: str, group: str) -> bool:
        if len(GROUPS[group]) == 1 or HABITS[name].who == "team":
            return True
        row, players = _NAMES.index(name), _GROUP_NAMES.index(GOALKEEPER) + np.array(GROUPS[group])
        gaps = self.values[row] - self.norms.typical[row]
        # A back holds the ball far less long than a forward, so the same habit is a smaller gap for him.
        scaled = gaps / np.maximum(self.norms.high[row] - self.norms.low[row], HABITS[name].step)
        without = np.maximum(*(each / each[_GROUP_NAMES.index(group)] for each in (gaps, scaled))) < 0.5
        counts = self.counts[row, players]
        return counts[without[players]].sum() <= _SHARED * counts.sum()

    def _goals(self, name: str, group: str, excess: float, share: float = 1.0) -> float:
        """What a difference brings in a match. `share` is how much of the results a choice is held to explain."""
        habit, cell = HABITS[name], (_NAMES.index(name), _GROUP_NAMES.index(group))
        gain = habit.better * excess if habit.better else -abs(excess)
        if habit.currency == "player":
            attack, defence = self.norms.worth[:, cell[1]]
            of_attack, of_defence = _PHASES[habit.phase]
            worth = of_attack * attack + of_defence * defence
            return np.tanh(gain / habit.absent_at) * worth * self.all_chances
        if habit.currency in ("made", "allowed"):
            return gain * self.stakes[habit.currency]
        if habit.currency != "results":
            times = self.counts[cell] / len(self.squad.tallies)
            return gain * times * (self.stakes["loss"] if habit.currency == "balls" else 1.0)
        group = OUTFIELD if group == TEAM else group
        gaps = np.nan_to_num(self.values - self.norms.typical)[:, _GROUP_NAMES.index(group)]
        results = min(self._goals(each, group, gaps[_NAMES.index(each)]) for each in habit.results)
        return share * (min(results, 0.0) if habit.better else results)

    def _period(self, cell: tuple[int, int]) -> str:
        if HABITS[_NAMES[cell[0]]].who == "team":
            return ""
        sign, clearest = np.sign(self.values[cell] - self.norms.typical[cell]), (CLEAR["players"], "")
        for name, period in PERIODS.items():
            rest = [stretch for stretch in range(STRETCHES) if stretch not in period]
            (within, count), (outside, others) = ([each[cell] for each in self.squad.means(p)] for p in (period, rest))
            gap, gap_outside = (sign * (mean - self.norms.typical[cell]) for mean in (within, outside))
            if min(count, others) > 0 and gap >= _MOSTLY * gap_outside:
                error = max(self.norms.noise[cell] * np.sqrt(1 / count + 1 / others), 1e-9)
                clearest = max(clearest, ((gap - gap_outside) / error, name))
        return clearest[1]

    def moments(self, finding: Finding) -> tuple[Moment, ...]:
        """The most telling, from as many matches as there are."""
        cell = int(finding.value > finding.typical), _NAMES.index(finding.habit)
        found = []
        for tally, players in zip(self.squad.tallies, self.squad.players[:, GROUPS[finding.group]], strict=True):
            for rank, player in enumerate(players[np.argsort(-tally.weights[cell][players], kind="stable")].tolist()):
                if weight := float(tally.weights[cell][player]):
                    shirt = 0 if HABITS[finding.habit].who == "team" else player + 1
                    row = tally.moments[cell][player]
                    moment = Moment(tally.match, int(tally.cycles[row]), shirt, tally.positions[row].astype(float))
                    found.append(((rank, -weight), moment))
        return tuple(moment for _, moment in sorted(found, key=lambda each: each[0])[:MOMENTS])


def _errors(squad: Squad, norms: Norms) -> Floats:
    """The larger of what the squad's own matches show, and what as many samples vary by in the corpus."""
    mean, total = squad.means()
    if len(squad.tallies) >= _FEWEST_MATCHES:
        sums, counts = squad.sums.sum(axis=1), squad.counts.sum(axis=1)
    else:
        sums, counts = (each.reshape(-1, *mean.shape) for each in (squad.sums, squad.counts))
    units = (counts > 0).sum(axis=0)
    own = np.sqrt(((sums - mean * counts) ** 2).sum(axis=0) * units / np.maximum(units - 1, 1))
    return np.maximum(own, norms.noise * np.sqrt(total)) / np.maximum(total, 1)


def _within(finding: Finding, other: Finding) -> bool:
    return set(GROUPS[finding.group]) <= set(GROUPS[other.group])


def _carries(line: Finding, team: Finding) -> bool:
    return min((line.value - line.typical) / (team.value - team.typical), line.unusual / team.unusual) >= _CARRIES


def _covers(larger: Finding, finding: Finding) -> bool:
    ratio = (finding.value - finding.typical) / (larger.value - larger.typical)
    costs_far_more = ratio > 1 and abs(finding.goals) > _STANDS_OUT * abs(larger.goals)
    return _within(finding, larger) and 0 < ratio < _STANDS_OUT and not costs_far_more


def _causes_first(findings: list[Finding]) -> list[Finding]:
    """Put each finding under a more basic or costlier one that explains it. That one takes the larger price."""
    told: list[Finding] = []
    for finding in sorted(findings, key=lambda each: -abs(each.goals) / 2 ** HABITS[each.habit].stage):
        place = next((place for place, cause in enumerate(told) if _explains(cause, finding)), None)
        if place is None:
            told.append(finding)
        else:
            cause = told[place]
            goals = max(cause.goals, finding.goals, key=abs)
            told[place] = replace(cause, goals=goals, symptoms=(*cause.symptoms, finding))
    return told


def _explains(cause: Finding, symptom: Finding) -> bool:
    first, then = HABITS[cause.habit], HABITS[symptom.habit]
    if cause.strength != symptom.strength:
        return False
    if first.currency in ("made", "allowed"):  # The same attacks, sorted another way.
        return then.currency == first.currency
    if then.currency in ("made", "allowed"):
        large = cause.unusual >= _FAR_OUT and abs(cause.goals) >= _PART * abs(symptom.goals)
        return large and first.phase in (then.phase, "both")
    if cause.unusual < min(symptom.unusual, _EXTREME) / 2:  # A mild habit must not hide a glaring one.
        return False
    if first.topic == then.topic and cause.group == symptom.group:
        return True
    # One who is far too slow or out of place also fails on the ball and in duels.
    basic = first.topic in (then.topic, "movement") and first.stage < then.stage
    # The gap that he leaves makes his team-mates late too.
    knock_on = first.topic == then.topic == "movement" and first.phase == then.phase and cause.unusual >= _EXTREME
    return basic and (knock_on or (cause.unusual >= _FAR_OUT and _within(symptom, cause)))
