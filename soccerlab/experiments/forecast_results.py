"""The forecasters side by side, and the results that ship because their matches do not."""

from typing import Any

import pandas as pd

from soccerlab.data import DATA
from soccerlab.experiments.forecast_scores import MEAN, SCORES
from soccerlab.files import replacing
from soccerlab.forecast import load_forecaster
from soccerlab.intervals import estimates_in

STORED_RESULTS = DATA / "forecast_results"
DEFAULT, FRAME_ONLY = "default", "default, frame only"
_FORMATS = {"exact": ".1%", "near": ".1%", "covered": ".1%", "saved": ".1f", "log_loss": ".2f"}


def shipped_forecasters() -> dict[str, Any]:
    """The default model, the same without its live correction, and SPPM."""
    model = load_forecaster()
    return {DEFAULT: model, FRAME_ONLY: model.frame_only(), "SPPM": load_forecaster(method="sppm")}


def stored_result(name: str) -> pd.DataFrame:
    """A table that a script stored: "final_scores", "final_leads", "final_calibration", ... or "adaptation"."""
    table = pd.read_csv(STORED_RESULTS / f"{name}.csv")
    if "horizon" in table:
        table["horizon"] = [horizon if horizon == MEAN else int(horizon) for horizon in table.horizon]
    return table


def store_result(table: pd.DataFrame, name: str) -> None:
    STORED_RESULTS.mkdir(exist_ok=True)
    with replacing(STORED_RESULTS / f"{name}.csv") as draft:
        table.to_csv(draft, index=False, float_format="%.5g")


def with_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """A table for reading: each figure that has a _low and a _high becomes one text, "1.41 (1.36 to 1.47)"."""
    shown = table.copy()
    for name in (column.removesuffix("_low") for column in table if column.endswith("_low")):
        shown[name] = [estimate.text(_FORMATS.get(name, ".3f")) for estimate in estimates_in(table, name)]
        del shown[f"{name}_low"], shown[f"{name}_high"]
    return shown


def shortfalls(leads: pd.DataFrame) -> list[str]:
    """From `score_differences`: each rival, score and horizon at which the forecaster is clearly behind."""
    return [
        f"{score} at {row['horizon']} cycles, behind {row['forecaster']}"
        for row in leads[leads.horizon != MEAN].to_dict("records")
        for score in SCORES
        if (row[f"{score}_low"] > 0 if score == "log_loss" else row[f"{score}_high"] < 0)
    ]
