"""What the manual says of the study `team`."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from soccerlab.experiments.manual import README, Passage, Quote, Table, figures, numbers
from soccerlab.experiments.results import stored_result
from soccerlab.experiments.series_scores import series_table
from soccerlab.intervals import Estimate

PAGE = "docs/team.md"
stored = partial(stored_result, "team")
_OPPONENTS = {"helios": "helios-base", "cyrus2024": "CYRUS2024"}


def passages() -> Iterator[Passage]:
    matches = stored("matches")
    policy = matches.team.str.removeprefix("soccerlab").str.removeprefix("-").replace("", "full")
    matches, defends = matches.assign(team=policy), policy.str.match("block|cover|host")
    teams = series_table(matches[~defends], against="plain")
    full = teams[teams.team == "full"].set_index("opponent").loc[list(_OPPONENTS)].reset_index()
    teams = pd.concat([full, teams[teams.team != "full"]])
    yield Table(
        PAGE, "teams", {"Policy": "`" + teams.team + "`", "Opponent": teams.opponent.map(_OPPONENTS), **_results(teams)}
    )
    defences = series_table(matches[defends], against="block-fixed")
    leads = {"Lead over `block-fixed`": figures(defences, "lead", "+.1f")}
    yield Table(PAGE, "defences", {"Policy": "`" + defences.team + "`", **_results(defences), **leads})

    series = teams.set_index(["team", "opponent"])
    helios, finalist, plain = (
        series.loc["full", "helios"],
        series.loc["full", "cyrus2024"],
        series.loc["plain", "helios"],
    )
    yield Quote(PAGE, f"`full` leads `plain` by {Estimate.of(helios, 'lead').text('+.1f', 'goals a match')}")
    fallbacks, answers = matches[~defends][["fallbacks", "answers"]].sum()
    yield Quote(PAGE, f"the host stood in for {fallbacks:,} of {answers / 1e6:.1f} million answers")
    yield Quote(PAGE, f"a cycle took at most {matches.p99_ms[policy == 'full'].max():.0f} ms")
    tuning = stored("tuning").set_index("attack")
    ours, hosts = (Estimate.of(tuning.loc[name], "change").text("+.3f", "goals") for name in ("soccerlab", "host"))
    yield Quote(PAGE, f"On {tuning.attacks['host']} other attacks")
    yield Quote(PAGE, f"our own attack is worth by {ours}, and the host's by {hosts}")
    imitation = stored("imitation").set_index("guess")
    yield Quote(PAGE, f"On {imitation.matches['network']} matches that it did not learn from")
    yield Quote(
        PAGE,
        "by {:.1f} m, where standing still misses it by {:.1f} m".format(
            *imitation.error[["network", "standing still"]]
        ),
    )
    yield Quote(README, f"In {helios.matches:.0f} matches, it beats helios-base by {_score(helios)}")
    yield Quote(README, f"it loses to helios-base by {_score(plain)}")
    yield Quote(README, f"{_score(finalist)} in {finalist.matches:.0f} matches")


def _score(series: pd.Series) -> str:
    return f"{series.goals:.1f} goals to {series.conceded:.1f}"


def _results(table: pd.DataFrame) -> dict[str, list[str]]:
    return {
        "Matches": numbers(table.matches, "d"),
        "Won, drawn, lost": [f"{row.wins}, {row.draws}, {row.losses}" for row in table.itertuples()],
        "Goals a match": [f"{row.goals:.1f} to {row.conceded:.1f}" for row in table.itertuples()],
        "Goal difference": figures(table, "difference", "+.1f"),
    }
