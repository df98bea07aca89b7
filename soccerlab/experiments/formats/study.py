"""What is derived where a format lacks it, against what text logs state: python scripts/score_derived_values.py LOGS

Each log is cut down to what the tracking CSV, XML or binary v2 would hold, and completed as the readers do it.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from soccerlab.logs import Match, map_matches
from soccerlab.logs.derive import complete
from soccerlab.world.physics import Physics, PlayerType


def as_csv(match: Match, *, types: bool, decimals: int = 4) -> Match:
    bare = replace(
        match,
        ball=match.ball.round(decimals),
        players=match.players.round(decimals),
        state=match.active.astype(np.int32),
        physics=Physics(types=match.physics.types if types else (PlayerType(),) * len(match.physics.types)),
    )
    return complete(bare, {"touches", "goalkeepers"} | (set() if types else {"player types"}))


def without_counter(match: Match) -> Match:
    return complete(replace(match, tackle_count=np.zeros_like(match.tackle_count)), set())


def as_v2(match: Match) -> Match:
    ball, players = np.round(16 * match.ball) / 16, np.round(16 * match.players) / 16
    coarse = replace(match, ball=ball, players=players, physics=Physics(), types=np.zeros_like(match.types))
    return complete(replace(coarse, tackle_count=np.zeros_like(match.tackle_count)), {"velocities"})


def compare(match: Match) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    coarse = as_v2(match)
    forms = {
        "CSV with its player types": as_csv(match, types=True),
        "CSV alone": as_csv(match, types=False),
        "CSV alone, rounded to 2 decimals": as_csv(match, types=False, decimals=2),
        "XML, binary v3": without_counter(match),
        "binary v1, v2": coarse,
    }
    rows = []
    for form, derived in forms.items():
        for events, key in (
            ("touches", ["frame", "player", "kind"]),
            ("passes", ["frame", "player", "receiver"]),
            ("actions", ["frame", "player", "type"]),
        ):
            logged, found = getattr(match, events), getattr(derived, events)
            rows.append((form, events, len(logged), len(found), len(logged.merge(found, on=key))))
    ball_errors = np.linalg.norm((coarse.ball - match.ball)[match.play_on, 2:], axis=-1)
    player_errors = np.linalg.norm((coarse.players - match.players)[match.play_on][..., 2:4], axis=-1)
    return pd.DataFrame(rows, columns=["form", "events", "logged", "found", "both"]), ball_errors, player_errors


def main(logs: Path) -> None:
    tables, ball_errors, player_errors = zip(*map_matches(compare, logs), strict=True)
    counts = pd.concat(tables).groupby(["form", "events"], sort=False).sum()
    print("| Format | Touches found | Of those found, right | Passes found | Of those found, right ", end="")
    print("| Actions found | Of those found, right |")
    print("| --- " * 7 + "|")
    for form, rows in counts.groupby("form", sort=False):
        shares = (f"{100 * row.both / total:.1f} %" for row in rows.itertuples() for total in (row.logged, row.found))
        print(f"| {form} | {' | '.join(shares)} |")
    print(f"\n{len(tables)} matches, {counts.logged.iloc[0]:,} touches, {counts.logged.iloc[1]:,} passes.")
    for name, errors in (("ball", ball_errors), ("players", player_errors)):
        median, high = np.percentile(np.concatenate(errors), [50, 95])
        print(f"Velocity error of the {name} in v1 and v2, in open play: median {median:.3f}, 95 % {high:.3f} m/cycle.")


if __name__ == "__main__":
    typer.run(main)
