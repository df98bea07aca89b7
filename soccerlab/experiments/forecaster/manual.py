"""What the manual says of the study `forecaster`."""

from collections.abc import Iterator
from functools import partial

from soccerlab.experiments.cover_measure import CHASE, PERFECT
from soccerlab.experiments.forecast_scores import MEAN, SCORES
from soccerlab.experiments.forecaster.limit import BLEND, FORECASTER, REPLAYS
from soccerlab.experiments.forecaster_scores import DEFAULT, FRAME_ONLY
from soccerlab.experiments.manual import README, Passage, Quote, Table, figures, numbers
from soccerlab.experiments.results import stored_result
from soccerlab.forecast import MixtureForecaster
from soccerlab.intervals import Estimate

PAGE = "docs/forecaster.md"
stored = partial(stored_result, "forecaster")
_GROUPS = {"seen": "`seen`", "unseen": "`unseen`", "finalists": "`finalists`", "2012 final": "2012 final"}
_FORECASTERS = [DEFAULT, FRAME_ONLY, "SPPM", "Markov", "roll", "stay"]
_GUIDES = [PERFECT, DEFAULT, "Markov", "roll", "SPPM", "stay", CHASE]
_CASES = {
    "a competition team": "The one trained without Alice meets her",
    "shipped model meets WEBase": "The shipped one meets WEBase",
}


def passages() -> Iterator[Passage]:
    shipped = MixtureForecaster.load()
    yield Quote(PAGE, f"learned from {shipped.frames:,} frames of {len(shipped.learned_from)} matches")
    yield from _scores()
    yield from _limit()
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
    ours, markov = (
        numbers(means.exact.loc[["seen", "finalists", "2012 final"], name], ".0f", 100) for name in (DEFAULT, "Markov")
    )
    yield Quote(
        README, "in {} % of its forecasts for the base teams, {} % among top teams, and {} % on the".format(*ours)
    )
    yield Quote(README, "A Markov chain gets {}, {} and {} %".format(*markov))

    leads = stored("leads").query("horizon != @MEAN")
    behind = (leads.log_loss_low > 0).sum() + (leads.exact_high < 0).sum() + (leads.near_high < 0).sum()
    yield Quote(PAGE, f"clearly ahead of the default model in {behind} of the {len(SCORES) * len(leads)} comparisons")
    loss = scores.query("group == 'seen' and forecaster == @DEFAULT").set_index("horizon").log_loss
    yield Quote(PAGE, f"it grows from {loss[5]:.2f} at 5 cycles to {loss[50]:.2f} at 50")
    yield Quote(PAGE, f"those logs, the mean is {stored('stripped').set_index('forecaster').log_loss[DEFAULT]:.2f}")
    unmet = figures(stored("unmet_scores").query("forecaster == @DEFAULT"), "log_loss", ".2f")[0]
    yield Quote(PAGE, f"On the five of them in which it plays, the log-loss is {unmet}")
    stranger = stored("stranger_scores").set_index("forecaster")
    new, chain = figures(stranger.loc[[DEFAULT, "Markov"]], "log_loss", ".2f")
    yield Quote(PAGE, f"with the default options, scores {new} on her matches, against {chain} for Markov")


def _limit() -> Iterator[Passage]:
    table = stored("limit")
    losses = table.pivot(index=["by", "others"], columns="horizon", values="log_loss")
    means = table[table.horizon == MEAN].set_index(["by", "others"])
    most = table.others.max()
    names = {(FORECASTER, 0): "The default model"}
    names |= {(REPLAYS, others): f"{others} other replays" for others in means.loc[REPLAYS].index}
    names[BLEND, most] = f"{most} other replays, blended with the model"
    shown = means.loc[list(names)]
    yield Table(
        PAGE,
        "limit",
        {
            "Forecast by": names.values(),
            **{f"{horizon} cycles": numbers(losses.loc[list(names), horizon], ".2f") for horizon in (5, 20, 50)},
            "Mean": figures(shown, "log_loss", ".2f"),
            "The model's excess": ["", *figures(shown[1:], "gap", ".2f")],
        },
    )
    limit = means.loc[REPLAYS, most]
    yield Quote(PAGE, f"a log-loss of {limit.log_loss:.2f} is within reach, and the model is {limit.gap:.2f} above it")
    logged = stored("logged_scores").set_index("horizon").log_loss[MEAN]
    yield Quote(PAGE, f"On all logged frames of this kind, read without their past, the model scores {logged:.2f}")


def _cover() -> Iterator[Passage]:
    columns: dict[str, list[str]] = {"Following": _GUIDES}
    for group, table in stored("cover").groupby("group", sort=False):
        own = table.set_index("forecaster").loc[_GUIDES]
        columns[f"{_GROUPS[group]}, {own.plays.iloc[0]} plays: covered, %"] = figures(own, "covered", ".1f", 100)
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
