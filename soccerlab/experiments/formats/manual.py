"""What the manual says of the study `formats`."""

from collections.abc import Iterator
from functools import partial

from soccerlab.experiments.manual import Passage, Quote, Table, numbers
from soccerlab.experiments.results import stored_result

PAGE = "docs/logs.md"
stored = partial(stored_result, "formats")


def passages() -> Iterator[Passage]:
    counts = stored("events")
    columns = {"Format": counts.form.unique()}
    for events, own in counts.replace("passes", "clean passes").groupby("events", sort=False):
        columns[f"{events.capitalize()} found"] = numbers(own.both / own.logged, ".1f", 100, "%")
        columns[f"Of those {events}, right"] = numbers(own.both / own.found, ".1f", 100, "%")
    yield Table(PAGE, "derived", columns)
    logged = counts.groupby("events").logged.first()
    yield Quote(PAGE, f"({logged['touches']:,} touches and {logged['passes']:,} clean passes)")
    ball, player = stored("velocities").itertuples()
    yield Quote(PAGE, f"is {ball.median:.3f} m/cycle for the ball and {player.median:.3f} for a player")
    yield Quote(PAGE, f"percentiles are {ball.percentile_95:.3f} and {player.percentile_95:.3f}")
