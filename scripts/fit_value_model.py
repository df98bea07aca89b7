"""Fit the shipped model of position value, and score it on the held-out matches.

python scripts/fit_value_model.py LOGS...     # fit, store and score
python scripts/fit_value_model.py             # score only
"""

import argparse

from soccerlab.data import held_out_matches
from soccerlab.experiments.value_scores import shot_scores, value_calibration, value_records, value_skill
from soccerlab.value import fit_value_model
from soccerlab.value.model import SHIPPED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("logs", nargs="*", help="logs, folders or globs to learn from")
    if logs := parser.parse_args().logs:
        model = fit_value_model(logs)
        model.save(SHIPPED)
        print(model)
    for group in ("seen", "unseen"):
        matches = held_out_matches(group)
        records = value_records(matches)
        tables = (table.round(3).to_string(index=False) for table in (value_skill(records), value_calibration(records)))
        print(group, *tables, shot_scores(matches), sep="\n\n", end="\n\n")


if __name__ == "__main__":
    main()
