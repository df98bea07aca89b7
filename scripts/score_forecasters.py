"""Print the tables of docs/forecaster.md, and store those of the 2012 final, whose log does not ship.

python scripts/score_forecasters.py LOGS/public/2012-final.rcg.xz
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from soccerlab import Match, Physics, load_forecaster, read_match
from soccerlab.data import GROUPS, held_out_matches
from soccerlab.experiments import cover_measure, forecast_scores
from soccerlab.experiments.forecaster_scores import (
    DEFAULT,
    FRAME_ONLY,
    score_forecasters,
    shipped_forecasters,
    shortfalls,
    with_intervals,
)
from soccerlab.experiments.results import write_result
from soccerlab.logs.derive import complete


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{with_intervals(table).round(3).to_string(index=False)}")


def stripped(match: Match) -> Match:
    """The match as the readers complete a log that has no velocities, flags, necks or player types."""
    ball, players = match.ball.copy(), match.players.copy()
    ball[:, 2:] = players[..., 2:4] = 0.0
    blank = {name: np.zeros_like(getattr(match, name)) for name in ("neck", "types", "tackle_count")}
    bare = replace(match, ball=ball, players=players, state=match.active.astype(np.int32), physics=Physics(), **blank)
    return complete(bare, {"velocities", "touches", "goalkeepers"})


def show_stripped() -> None:
    scores = score_forecasters(load_forecaster(), map(stripped, held_out_matches("seen")))
    show("== seen, without velocities or flags", scores[scores.horizon == forecast_scores.MEAN])


def main(final: Path) -> None:
    models = shipped_forecasters()
    followed = {name: model for name, model in models.items() if name != FRAME_ONLY}
    for group, matches in (
        {group: held_out_matches(group) for group in GROUPS} | {"final": [read_match(final)]}
    ).items():
        records = forecast_scores.forecast_records(models, matches)
        tables = {
            "scores": forecast_scores.score_table(records),
            "leads": forecast_scores.score_differences(records[records.forecaster != FRAME_ONLY], DEFAULT),
            "calibration": forecast_scores.forecast_calibration(records),
            "calibration_errors": forecast_scores.calibration_errors(records),
        }
        scores = tables["scores"]
        show(f"== {group}", scores[(scores.horizon == forecast_scores.MEAN) | (scores.forecaster == DEFAULT)])
        show("Calibration error", tables["calibration_errors"])
        print("Clearly behind a rival:", shortfalls(tables["leads"]) or "nowhere")
        for rule in cover_measure.RULES:
            defended = cover_measure.cover_records(followed, matches, rule)
            table = tables[f"cover_{rule.split()[-1]}"] = cover_measure.cover_table(defended)
            show(f"Cover by the rule {rule!r}", table)
            print(cover_measure.cover_findings(defended, DEFAULT))
        if group == "final":
            for name, table in tables.items():
                write_result(table, f"forecaster/results/final_{name}.csv")
    show_stripped()


if __name__ == "__main__":
    typer.run(main)
