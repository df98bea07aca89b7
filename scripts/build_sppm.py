"""Regenerate what ships for SPPM: the knowledge base, the choice of k and the scores on the 2012 final.

python scripts/build_sppm.py LOGS/train LOGS/public/2012-final.rcg.xz
"""

from pathlib import Path

import typer

from soccerlab import read_match
from soccerlab.experiments.results import write_result
from soccerlab.experiments.sppm.evaluation import evaluate
from soccerlab.experiments.sppm.settings import choose_k
from soccerlab.forecast.sppm import SHIPPED_KNOWLEDGE_BASE, SPPM
from soccerlab.logs import find_matches


def main(train: Path, final: Path) -> None:
    other_teams = read_match(final)
    matches = list(map(read_match, find_matches(train)))
    choice = choose_k(matches)
    model = SPPM.fit(matches, k=int(choice.k[choice.chosen].item()))
    evaluation = evaluate(model, {"OT": other_teams})

    model.save(SHIPPED_KNOWLEDGE_BASE)
    write_result(choice, "sppm/results/choice_of_k.csv")
    for name, table in evaluation._asdict().items():
        write_result(table, f"sppm/results/final_{name}.csv")
    print(model, choice.round(3).to_string(index=False), sep="\n")


if __name__ == "__main__":
    typer.run(main)
