"""Print the pass probability's scores on the stored test trials, the shipped test matches and any logs named.

python scripts/score_pass_model.py [LOG ...] [--live FOLDER]...
"""

from pathlib import Path
from typing import Annotated

import typer

from soccerlab.data import GROUPS, held_out_matches
from soccerlab.experiments.pass_scores import probability_table, rate_live_kicks, rate_logged_passes, rate_trials
from soccerlab.logs import MatchSources
from soccerlab.trials import stored_trials


def main(
    logs: Annotated[list[Path] | None, typer.Argument()] = None,
    live: Annotated[list[Path] | None, typer.Option(help="Matches of soccerlab's own team; may be repeated.")] = None,
) -> None:
    sources: dict[str, MatchSources] = {group: held_out_matches(group) for group in GROUPS}
    sources |= {log.name: log for log in logs or []}
    rated = {"drill": rate_trials(stored_trials("test"))}
    for name, matches in sources.items():
        rated[name] = passes = rate_logged_passes(matches)
        rated[f"{name}, with form"] = passes.assign(stated=passes.with_form)
    if live:
        kicks = rate_live_kicks(live)
        rated |= {"live passes": kicks[~kicks.shot], "live shots": kicks[kicks.shot]}
    print("| Kicks | Count | Kept | Stated | AUC | Brier | Brier of a constant | Calibration error |")
    print("| --- " * 8 + "|")
    for row in probability_table(rated).itertuples():
        print(
            f"| {row.Index} | {row.kicks:,} | {row.kept:.3f} | {row.stated:.3f} "
            f"| {row.auc:.3f} ({row.auc_low:.3f} to {row.auc_high:.3f}) "
            f"| {row.brier:.3f} | {row.constant_brier:.3f} | {row.calibration_error:.3f} |"
        )


if __name__ == "__main__":
    typer.run(main)
