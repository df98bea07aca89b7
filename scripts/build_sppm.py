"""Regenerate what ships for SPPM: the knowledge base, the choice of k and the scores on the 2012 final.

python scripts/build_sppm.py LOGS/train LOGS/public/2012-final.rcg.xz
"""

from pathlib import Path

import pandas as pd
import typer

from soccerlab import read_match
from soccerlab.experiments.sppm_sensitivity import choose_k
from soccerlab.experiments.sppm_verdict import STORED_RESULTS, evaluate
from soccerlab.files import replacing
from soccerlab.forecast.sppm import SHIPPED_KNOWLEDGE_BASE, SPPM


def main(train: Path, final: Path) -> None:
    other_teams = read_match(final)
    choice = choose_k(train)
    model = SPPM.fit(train, k=int(choice.k[choice.chosen].item()))
    evaluation = evaluate(model, {"OT": other_teams})

    model.save(SHIPPED_KNOWLEDGE_BASE)
    STORED_RESULTS.mkdir(exist_ok=True)
    store(choice, "choice_of_k")
    for name, table in evaluation._asdict().items():
        store(table, f"final_{name}")
    print(model, choice.round(3).to_string(index=False), sep="\n")


def store(table: pd.DataFrame, name: str) -> None:
    with replacing(STORED_RESULTS / f"{name}.csv") as draft:
        table.to_csv(draft, index=False, float_format="%.6g")


if __name__ == "__main__":
    typer.run(main)
