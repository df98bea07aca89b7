"""Run the pass paper's experiments on the test matches, store the tables, and print those of docs/pass-paper.md.

python scripts/measure_pass_paper.py [--scenes 300] [--no-measure]

Counted steps and seeds make every figure repeat exactly. The real server's come from the stored trials of
drill_paper_claims.py.
"""

import pandas as pd
import typer

from soccerlab.experiments.drill import readable_drill_table
from soccerlab.experiments.pass_paper import claims
from soccerlab.experiments.pass_paper.ladder import readable_ladder
from soccerlab.experiments.pass_paper.tables import measure_pass_paper, pass_paper_result, result_file
from soccerlab.experiments.planner_scores import held_out_scenes, readable_scores
from soccerlab.experiments.results import write_result


def print_markdown(table: pd.DataFrame) -> None:
    table = table.reset_index()
    for row in [table.columns, ["---"] * table.shape[1], *table.to_numpy()]:
        print("|", " | ".join(map(str, row)), "|")
    print()


def by_budget(curves: pd.DataFrame, budgets: list[int]) -> pd.DataFrame:
    table = curves.pivot_table("efficiency", ["experiment", "planner"], "paper_ms", sort=False)
    return table[budgets].map("{:.0f}".format, na_action="ignore").fillna("").rename(columns="{:g} ms".format)


def readings(curves: pd.DataFrame) -> pd.DataFrame:
    column = curves.experiment + curves.paper_ms.map(", {:g} ms".format)
    return curves.assign(column=column).pivot_table("efficiency", "planner", "column", sort=False).round().astype(int)


def main(scenes: int = 300, measure: bool = True) -> None:
    for name, table in measure_pass_paper(held_out_scenes(scenes)).items() if measure else ():
        write_result(table, result_file(name), digits=5)
    print_markdown(by_budget(pass_paper_result("curves"), [0, 5, 10, 15, 25, 35, 50]))
    print_markdown(claims.claims_side_by_side(pass_paper_result("claims")))
    print_markdown(readable_ladder(pass_paper_result("ladder")))
    print_markdown(readable_scores(pass_paper_result("scores")))
    print_markdown(readable_drill_table(claims.drill_ends()))
    print_markdown(claims.drill_claim_tests().round(1))
    print_markdown(readings(pass_paper_result("readings")))


if __name__ == "__main__":
    typer.run(main)
