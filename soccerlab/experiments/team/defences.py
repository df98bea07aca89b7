"""The SPPM paper's question, on paired attacks: does a forecast help a defence?"""

import pandas as pd

from soccerlab.experiments.attack_scores import attack_table
from soccerlab.experiments.study import Run, Tables
from soccerlab.experiments.study_attacks import goal_rate_change, held_out_scenes, server_records

ARMS = ("host", "block-fixed", "block-default", "block-sppm", "cover-sppm")
REPEATS = 9  # of each scene: enough to tell a tenth of the rate at which the host concedes


def defences(run: Run) -> Tables:
    scenes = held_out_scenes(run, None)
    records = pd.concat(server_records(run, scenes, "helios", arm, REPEATS) for arm in ARMS)
    return {"defences": defence_table(records), "defence_attacks.csv.xz": records}


def defence_table(records: pd.DataFrame) -> pd.DataFrame:
    """`attack_table`, with each arm's goal rate less the host's (`change`) and less the fixed guess's (`lead`)."""
    table = attack_table(records)
    for column, other in {"change": "host", "lead": "block-fixed"}.items():
        arms = table.defence[table.defence != other]
        table = table.join(
            pd.DataFrame([goal_rate_change(records, arm, other).columns(column) for arm in arms], arms.index)
        )
    return table
