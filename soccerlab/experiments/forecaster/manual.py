"""What the manual says of the study `forecaster`."""

from collections.abc import Iterator
from functools import partial

from soccerlab.experiments.cover_measure import CHASE, PERFECT
from soccerlab.experiments.forecast_scores import MEAN, SCORES
from soccerlab.experiments.forecaster_scores import DEFAULT, FRAME_ONLY
from soccerlab.experiments.manual import README, Passage, Quote, Table, figures, numbers
from soccerlab.experiments.results import stored_result
from soccerlab.intervals import Estimate

PAGE = "docs/forecaster.md"
stored = partial(stored_result, "forecaster")
_GROUPS = {"seen": "`seen`", "unseen": "`unseen`", "2012 final": "2012 final"}
_FORECASTERS = [DEFAULT, FRAME_ONLY, "SPPM", "Markov", "roll", "stay"]
_GUIDES = [PERFECT, DEFAULT, "Markov", "roll", "SPPM", "stay", CHASE]
_CASES = {
    "a competition team": "The one trained without Alice meets her",
    "shipped model meets WEBase": "The shipped one meets WEBase",
}


def passages() -> Iterator[Passage]:
    yield from _scores()
    yield from _cover()
    adapted = stored("adaptation").query("method == 'adapted'")
    yield Table(
        PAGE,
        "adaptation",
        {
            "Model and opponent": adapted.case.map(_CASES),
            "Matches learned": adapted.matches,
            "Fall in log-loss": figures(adapted, "gain", ".2f"),
        },
    )


def _scores() -> Iterator[Passage]:
    scores, keys = stored("scores"), ["group", "forecaster"]
    means = scores[scores.horizon == MEAN].merge(stored("calibration_errors"), on=keys).set_index(keys)
    shown = means.loc[list(_GROUPS), _FORECASTERS, :].reset_index()
    yield Table(
        PAGE,
        "scores",
        {
            "Test on": shown.group.map(_GROUPS).mask(shown.group.duplicated(), ""),
            "Forecaster": shown.forecaster,
            "Log-loss, nats": figures(shown, "log_loss", ".2f"),
            "Exact, %": figures(shown, "exact", ".1f", 100),
            "Near, %": figures(shown, "near", ".1f", 100),
            "Calibration error": numbers(shown.error, ".3f"),
        },
    )
    ours, markov = (numbers(shown.log_loss[shown.forecaster == name], ".2f") for name in (DEFAULT, "Markov"))
    yield Quote(README, "is {} on the teams that it learned, {} with a new team, and {} on the".format(*ours))
    yield Quote(README, "A Markov chain scores {}, {} and {}".format(*markov))

    leads = stored("leads").query("horizon != @MEAN")
    behind = (leads.log_loss_low > 0).sum() + (leads.exact_high < 0).sum() + (leads.near_high < 0).sum()
    yield Quote(PAGE, f"clearly ahead of the default model in {behind} of the {len(SCORES) * len(leads)} comparisons")
    loss = scores.query("group == 'seen' and forecaster == @DEFAULT").set_index("horizon").log_loss
    yield Quote(PAGE, f"it grows from {loss[5]:.2f} at 5 cycles to {loss[50]:.2f} at 50")
    yield Quote(PAGE, f"those logs, the mean is {stored('stripped').set_index('forecaster').log_loss[DEFAULT]:.2f}")
    stranger = stored("stranger_scores").set_index("forecaster")
    new, chain = figures(stranger.loc[[DEFAULT, "Markov"]], "log_loss", ".2f")
    yield Quote(PAGE, f"without Alice, scores {new} on her matches, against {chain} for Markov")


def _cover() -> Iterator[Passage]:
    columns: dict[str, list[str]] = {"Following": _GUIDES}
    for group, table in stored("cover").groupby("group", sort=False):
        own = table.set_index("forecaster").loc[_GUIDES]
        columns[f"{_GROUPS[group]}, {own.plays.iloc[0]} plays: covered, %"] = figures(own, "covered", ".1f", 100)
        columns[f"{_GROUPS[group]}: cycles saved"] = numbers(own.saved, ".1f")
    yield Table(PAGE, "cover", columns)
    gaps = stored("cover_against_default").set_index(["forecaster", "group"])
    for rival in ("SPPM", "Markov"):
        seen, unseen = (Estimate.of(gaps.loc[rival, group], "covered", -100) for group in ("seen", "unseen"))
        yield Quote(
            PAGE, f"leads {rival} by {seen.text('.1f', 'points')} on `seen` and {unseen.text('.1f')} on `unseen`"
        )
    share = 100 * stored("cover_by_zones").query("group == 'seen'").set_index("forecaster").covered
    yield Quote(
        PAGE, f"cover {share['SPPM']:.0f} % of the `seen` plays, and {share[PERFECT]:.0f} % with perfect knowledge"
    )
    yield Quote(PAGE, f"against {share[CHASE]:.0f} % for running at the ball")
