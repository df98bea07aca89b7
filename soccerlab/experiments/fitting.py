"""One way to fit any of the models, and to learn whether the new one is better. See docs/fitting.md."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from soccerlab.experiments.examples import EXAMPLES_OF, Examples, score_rivals
from soccerlab.experiments.forecast_protocol import distinct_matches
from soccerlab.experiments.pass_fitting import adapt_pass_model, fit_pass_model
from soccerlab.files import StrPath
from soccerlab.forecast import Markov, MixtureForecaster
from soccerlab.forecast.sppm import SPPM
from soccerlab.intervals import Estimate
from soccerlab.learning import WeakModelWarning
from soccerlab.logs import MatchSources, map_matches
from soccerlab.passing import shipped_model
from soccerlab.value.fitting import adapt_value_model, fit_value_model
from soccerlab.value.model import default_value_model

NEW, SHIPPED = "new", "shipped"
_ONE_IN = 5  # matches is held out
_ENOUGH_TO_COUNT = 20  # matches, for the models that count plays and do not warn by themselves
_SHOWN = {"exact": "{:.1%} exact", "near": "{:.1%} near", "auc": "AUC {:.3f}", "skill": "skill {:.2f}"}


class _Kind(NamedTuple):
    task: str
    shipped: Callable[[], Any]
    fit: Callable[..., Any]
    adapt: Callable[..., Any]
    trains: tuple[bool, bool]  # whether fitting, and whether adapting, takes steps and a seed
    lead_in: str = "log_loss"


def _adapted(load: Callable[[], Any], matches: MatchSources, **options: Any) -> Any:
    return load().adapt(matches, **options)


def _forecaster(method: Any, *, trains: bool) -> _Kind:
    return _Kind("forecast", method.load, method.fit, partial(_adapted, method.load), (trains, trains))


KINDS = {
    "forecaster": _forecaster(MixtureForecaster, trains=True),
    "pass": _Kind("pass", shipped_model, fit_pass_model, adapt_pass_model, (True, True)),
    "value": _Kind("value", default_value_model, fit_value_model, adapt_value_model, (True, False)),
    # By log-loss, an SPPM that knows few plays and so seldom answers would win.
    "sppm": _forecaster(SPPM, trains=False)._replace(lead_in="near"),
    "markov": _forecaster(Markov, trains=False),
}


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """A new model, and how it does beside the shipped one.

    scores  the rows "new" and "shipped", as in `score_task`; empty if no match could score them
    """

    model: Any
    scores: pd.DataFrame
    learned_from: tuple[str, ...]  # the logs' names
    held_out: tuple[str, ...]
    lead_in: str  # the score whose difference `lead` is

    def save(self, path: StrPath) -> None:
        """Write the model to `path`, for `load_model`."""
        self.model.save(path)

    def __repr__(self) -> str:
        lines = [f"It learned from {len(self.learned_from)} match(es)."]
        if self.scores.empty:
            return f"{lines[0]} " + ("It has not been scored." if self.held_out else "None was held out to score it.")
        lines.append(f"On the {len(self.held_out)} held out, with 95 % intervals (a lower log-loss is better):")
        for row in self.scores.to_dict("records"):
            others = [form.format(row[name]) for name, form in _SHOWN.items() if np.isfinite(row.get(name, np.nan))]
            if "observed" in row:
                others.append(f"{row['stated']:.1%} stated, {row['observed']:.1%} came true")
            lines.append(f"  {row['model']:8} log-loss {Estimate.of(row, 'log_loss').text('.3f')}; {'; '.join(others)}")
        lead = Estimate.of(self.scores.iloc[-1], "lead")
        gain, name = (lead, "share of near forecasts") if self.lead_in == "near" else (lead.scaled(-1.0), "log-loss")
        finding = "better" if gain.low > 0 else "worse" if gain.high < 0 else "not clearly better or worse"
        return "\n".join([*lines, f"The new model is {finding}: its {name} differs by {lead.text('+.3f')}."])


def fit_model(
    matches: MatchSources,
    model: str = "forecaster",
    *,
    adapt: bool = False,
    hold_out: int | MatchSources | None = None,
    steps: int | None = None,
    seed: int = 0,
) -> Fitted:
    """Fit a model on `matches`, and score it beside the shipped one on others. Too little data gives a warning.

    model     "forecaster", "pass", "value", "sppm" or "markov"
    adapt     start from the shipped model, which is the better choice with under twenty matches
    hold_out  how many of the matches only score the model, by default one in five; or other matches to score it on
    steps     the length of a network's training
    seed      of that training
    """
    if model not in KINDS:
        raise ValueError(f"there is no model {model!r}; choose from {', '.join(KINDS)}")
    kind, adapt = KINDS[model], bool(adapt)
    if steps is not None and not kind.trains[adapt]:
        raise ValueError(
            f"{'adapting' if adapt else 'fitting'} the model {model!r} trains no network, so it takes no steps"
        )
    shipped = kind.shipped()
    learned, held_out = _split(distinct_matches(matches), hold_out, shipped.learned_from)
    if not (adapt or kind.trains[adapt]) and len(learned) < _ENOUGH_TO_COUNT:
        message = f"with {len(learned)} match(es) to learn from, expect a worse model than the shipped one"
        warnings.warn(f"{message}; adapting keeps what it knows and adds these", WeakModelWarning, stacklevel=2)
    if known := shipped.learned_from.intersection(held_out):
        flattered = "both models" if adapt else "it"
        warnings.warn(
            f"the shipped model has learned from {len(known)} held-out match(es), which flatters {flattered}",
            stacklevel=2,
        )
    options = {"steps": steps, "seed": seed} if kind.trains[adapt] else {}
    new = (kind.adapt if adapt else kind.fit)(list(learned.values()), **options)
    scores = _scores(kind.task, {NEW: new, SHIPPED: shipped}, list(held_out.values()), seed, kind.lead_in)
    names = [tuple(str(getattr(match, "source", match)) for match in part.values()) for part in (learned, held_out)]
    return Fitted(new, scores, names[0], names[1], kind.lead_in)


def _split(
    matches: dict[str, Any], hold_out: int | MatchSources | None, known: frozenset[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those to learn from, and those to score on, by fingerprint."""
    if hold_out is None or isinstance(hold_out, int | np.integer):
        count = min(max(round(len(matches) / _ONE_IN), 1), len(matches) - 1) if hold_out is None else int(hold_out)
        if not 0 <= count < len(matches):
            raise ValueError(f"of {len(matches)} match(es), from 0 to {len(matches) - 1} can be held out, not {count}")
        # Spread over the list from its end, and if possible among those that the shipped model has not learned.
        unknown = [fingerprint for fingerprint in matches if fingerprint not in known]
        pool = (unknown if len(unknown) >= count else list(matches))[::-1]
        held_out = {each: matches[each] for each in (pool[place * len(pool) // count] for place in range(count))}
    else:
        held_out = distinct_matches(hold_out)
    learned = {fingerprint: match for fingerprint, match in matches.items() if fingerprint not in held_out}
    if not learned:
        raise ValueError("every match is held out, so there is nothing to learn from")
    return learned, held_out


def _scores(task: str, models: dict[str, Any], matches: list[Any], seed: int, lead_in: str) -> pd.DataFrame:
    if not matches:
        return pd.DataFrame()
    try:
        parts = map_matches(partial(EXAMPLES_OF[task], models=models), matches, description="Scoring")
        examples = Examples.joined({"held out": parts})
    except ValueError as error:  # Such as real football, which the shipped model refuses. The new one is not lost.
        warnings.warn(f"the new model has not been scored: {error}", stacklevel=3)
        return pd.DataFrame()
    return score_rivals(examples, examples.rivals, seed, lead_in)
