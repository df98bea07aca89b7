"""How well the judge agrees with kicks that were played out on the real server."""

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from soccerlab.experiments.statistics import probability_report
from soccerlab.trials import Behaviour, play_out, records
from soccerlab.trials.judge.play_outs import FITTED


def judge_trials(
    trials: pd.DataFrame | None = None, repeats: int = 200, seed: int = 0, behaviour: Behaviour = FITTED
) -> pd.DataFrame:
    """Each real trial's `kept` and `gain` beside the judge's means; by default of the stored test trials."""
    trials = records.stored_trials("test") if trials is None else trials
    trials = trials.dropna(subset=records.KICK_COLUMNS)
    generator = np.random.default_rng(seed)
    kicks = zip(records.scenes_of(trials), trials[records.KICK_COLUMNS].to_numpy(), strict=True)
    means = []
    for scene, velocity in tqdm(kicks, desc="Judging", total=len(trials), leave=False):
        played = play_out(scene, velocity, repeats=repeats, seed=generator, behaviour=behaviour)
        means.append((played.kept.mean(), played.gain.mean()))
    real = trials[["chosen_by"]].assign(
        scene=records.scene_numbers(trials), kept=records.kept(trials), gain=records.gain(trials)
    )
    real[["judge_kept", "judge_gain"]] = np.reshape(means, (-1, 2))
    return real


def judge_agreement(judged: pd.DataFrame | None = None) -> pd.DataFrame:
    """The scores of `judge_trials`, for all kicks and for each chooser's apart.

    The AUC has a 95 % interval over scenes; `constant_brier` is that of always guessing the real rate.
    """
    judged = judge_trials() if judged is None else judged
    groups = {"all": judged, **dict(list(judged.groupby("chosen_by")))}
    return pd.DataFrame({name: _scores(group) for name, group in groups.items()}).T.astype({"trials": int})


def _scores(judged: pd.DataFrame) -> dict[str, float]:
    means = judged[["kept", "judge_kept", "gain", "judge_gain"]].mean()
    return {"trials": len(judged), **means, **probability_report(judged.kept, judged.judge_kept, judged.scene)}
