"""The SPPM paper's question, on paired attacks: does a forecast help a defence?"""

import pandas as pd

from soccerlab.experiments.study import Run, Tables
from soccerlab.experiments.study_attacks import defence_table, held_out_scenes, server_records

ARMS = ("host", "block-fixed", "block-default", "block-sppm", "cover-sppm")
REPEATS = 9  # of each scene: enough to tell a tenth of the rate at which the host concedes


def defences(run: Run) -> Tables:
    scenes = held_out_scenes(run, None)
    records = pd.concat(server_records(run, scenes, "helios", arm, REPEATS) for arm in ARMS)
    return {"defences": defence_table(records, change="host", lead="block-fixed"), "defence_attacks.csv.xz": records}
