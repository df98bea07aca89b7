"""The parts of the study `judge` that concern whole attacks."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import pandas as pd

from soccerlab.attacks import Host, learn_formation, play_attack
from soccerlab.attacks.formation import SHIPPED as FORMATION
from soccerlab.attacks.on_the_server import as_on_the_server
from soccerlab.experiments.attack_scores import MovementTrials, attack_records, attack_scenes, attack_table
from soccerlab.experiments.checks import played, trained
from soccerlab.experiments.judge.attack_fitting import fit_host, tune_pressure
from soccerlab.experiments.study import SEED, Part, Run, Tables
from soccerlab.experiments.study_attacks import PROXY, defence_table, held_out_scenes, server_records
from soccerlab.intervals import mean_interval
from soccerlab.logs import Match
from soccerlab.team import Press, Pressure, Tactics

HELIOS = "HELIOS_base"
SCENES, REPEATS_IN_THE_JUDGE, TRANSFER_REPEATS = 200, 2, 3
PAPERS_PAIRS = [
    (attack, defence)
    for attack in ("pass-paper", "pass-repaired", "pass-default")
    for defence in ("host", "cover-sppm", "block-default")
]
_OTHER_PAIRS = [("host", "host"), ("host", "cover-sppm"), ("on-ball", "host")]
SERVER_PAIRS = [pair for pair in PAPERS_PAIRS if pair[0] != "pass-repaired" or pair[1] == "host"] + _OTHER_PAIRS


def _without_copies(matches: Iterable[Match]) -> list[Match]:
    """A team that plays itself has a 2 after its name on the right."""
    return [replace(match, teams=(match.teams[0], match.teams[1].removesuffix("2"))) for match in matches]


def formation(run: Run) -> Tables:
    learn_formation(_without_copies(run.corpus("base")), HELIOS).save(run.folder / FORMATION.name)
    return {}


def host(run: Run) -> Tables:
    own = [match for match in _without_copies(run.corpus("base")) if match.teams == (HELIOS, HELIOS)]
    rounded = Host(*(round(value, 2) for value in fit_host(own, SEED)))
    scenes = attack_scenes(run.all_held_out(), SCENES, SEED).scene
    scores = attack_table(attack_records(play_attack(scenes, repeats=20, seed=SEED, host=rounded)))
    return {"host": _constants(rounded), "host_scores": scores}


def movement(run: Run) -> Tables:
    training, rows = _without_copies(run.corpus("base")), []
    learned = {team: learn_formation(training, team) for team in {team for match in training for team in match.teams}}
    for number, match in enumerate(_without_copies(run.held_out()["seen"])):
        trials = MovementTrials.of(match)
        errors = {
            "standing": trials.errors_of(trials.start),
            "shipped": trials.errors(),
            "own": trials.errors((learned[match.teams[0]], learned[match.teams[1]])),
        }
        rows.append(pd.DataFrame(errors).melt(var_name="players", value_name="error").assign(match=number))
    groups = pd.concat(rows).groupby("players", sort=False)
    summary = [
        {"players": name, "spells": len(own)} | mean_interval(own.error, own.match, SEED).columns("error")
        for name, own in groups
    ]
    return {"movement": pd.DataFrame(summary)}


def in_the_judge(run: Run) -> Tables:
    scenes = held_out_scenes(run, SCENES)
    attacks = (
        play_attack(scenes, *pair, REPEATS_IN_THE_JUDGE, SEED, noisy=True) for pair in PAPERS_PAIRS + _OTHER_PAIRS
    )
    return {"pairs": attack_table(pd.concat(map(attack_records, attacks)))}


def on_the_server(run: Run) -> Tables:
    scenes = held_out_scenes(run, SCENES)
    records = pd.concat(server_records(run, scenes, *pair) for pair in SERVER_PAIRS)
    return {"server_pairs": attack_table(records), "server_attacks.csv.xz": records}


def pressing(run: Run) -> Tables:
    scenes = list(map(as_on_the_server, attack_scenes(run.corpus("base"), seed=SEED).scene))
    tuned = Pressure(*(round(value, 2) for value in tune_pressure(scenes, SEED)))
    play = partial(play_attack, held_out_scenes(run, None), seed=SEED, noisy=True)
    ours = attack_records(play(defence=Tactics(block=Press(tuned)))).assign(defence="press")
    transfer = defence_table(pd.concat([attack_records(play()), ours]), change="host")
    return {"pressure": _constants(tuned), "transfer": transfer}


def pressing_on_the_server(run: Run) -> Tables:
    scenes = held_out_scenes(run, None)
    records = pd.concat(server_records(run, scenes, "helios", name, TRANSFER_REPEATS) for name in ("host", "press"))
    return {"server_transfer": defence_table(records, change="host"), "server_transfer_attacks.csv.xz": records}


def _constants(constants: Host | Pressure) -> pd.DataFrame:
    return pd.DataFrame(constants._asdict().items(), columns=["constant", "value"])


# A match between programs magnifies the last digit in which two processors differ, so no attack comes out exactly.
PARTS = (
    Part("formation", "learns the places that the host holds", formation, 0.3, needs=("corpus",), ships=(FORMATION,)),
    Part("host", "fits the host's constants", host, 1, played("goal_rate"), ("corpus", "tune")),
    Part("movement", "how near the host stays to logged players", movement, 0.5, trained("error"), ("corpus",)),
    Part("attacks", "pairs of policies play attacks in the judge", in_the_judge, 6, played("goal_rate")),
    Part("server-attacks", "they play them on the server", on_the_server, 40, played("goal_rate"), ("team",), (PROXY,)),
    Part("pressing", "learns to press", pressing, 2, played("goal_rate"), ("corpus", "gym", "tune")),
    Part(
        "server-pressing",
        "that pressing plays on the server",
        pressing_on_the_server,
        35,
        played("goal_rate"),
        ("team",),
        ("helios", PROXY),
    ),
)
