"""The three learning tasks as plain arrays, and the scores of any answers to them. See docs/fitting.md."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from soccerlab.analysis.passes import kick_scene
from soccerlab.experiments.forecast_protocol import FEWEST_MATCHES
from soccerlab.experiments.forecast_scores import zone_scores
from soccerlab.experiments.latex import ScoreTable
from soccerlab.experiments.statistics import probability_scores
from soccerlab.experiments.value_scores import log_losses, skill_of, value_records
from soccerlab.forecast.base import HORIZONS
from soccerlab.forecast.truth import ball_ahead, scored_frames
from soccerlab.intervals import mean_interval
from soccerlab.logs import Match
from soccerlab.passing import PassModel, pass_probability
from soccerlab.trials import records
from soccerlab.value import ValueModel
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.pitch import PLAYERS, RIGHT, TEAM_SIZE, facing_right, swap_teams, turn_pitch
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES

_OF_A_PLAYER = ("dx", "dy", "vx", "vy", "facing_x", "facing_y", "keeper", "present")
_POSITION = (
    *(f"ball_{name}" for name in ("x", "y", "vx", "vy")),
    *(f"{team}{rank + 1}_{name}" for team in ("own", "other") for rank in range(TEAM_SIZE) for name in _OF_A_PLAYER),
)
INPUT_NAMES = {
    "pass": (*_POSITION, "kick_vx", "kick_vy", "called"),
    "forecast": (*_POSITION, "horizon"),
    "value": _POSITION,
}
_SUREST_PASS = 0.002  # the least chance of either end, so that no freak decides the log-loss


@dataclass(frozen=True, eq=False, repr=False)
class Examples:
    """One split of a task. `inputs`, `labels` and `table` have a row for each example."""

    task: str
    inputs: Singles  # (examples, inputs), as `names` lists them
    labels: Ints
    table: pd.DataFrame  # where each comes from: its `group` of matches, `match` by fingerprint, `play` and `frame`
    rivals: Mapping[str, pd.DataFrame]  # the `example_scores` of some models

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<Examples of the task {self.task}: {len(self):,}, with {len(self.names)} inputs each>"

    @property
    def names(self) -> tuple[str, ...]:
        return INPUT_NAMES[self.task]

    @classmethod
    def joined(cls, groups: Mapping[str, Sequence[Self]]) -> Self:
        """All the examples of these named `groups` as one set, whose table says which group each is from."""
        parts = [(group, part) for group, own in groups.items() for part in own if len(part)]
        if not parts:
            raise ValueError("these logs hold no example: they are too short, or play never goes on")
        _, first = parts[0]
        return cls(
            first.task,
            np.concatenate([part.inputs for _, part in parts]),
            np.concatenate([part.labels for _, part in parts]),
            pd.concat([part.table.assign(group=group) for group, part in parts], ignore_index=True),
            {name: pd.concat([part.rivals[name] for _, part in parts], ignore_index=True) for name in first.rivals},
        )


def example_scores(task: str, probabilities: Floats, labels: Ints) -> pd.DataFrame:
    """A row for each example, with its `log_loss` and what the task's other scores need."""
    if task == "forecast":
        return pd.DataFrame(zone_scores(probabilities, labels))
    limited = probabilities.clip(_SUREST_PASS, 1.0 - _SUREST_PASS) if task == "pass" else probabilities
    return pd.DataFrame({"log_loss": log_losses(limited, labels.astype(bool)), "stated": probabilities})


def score_rivals(
    examples: Examples, rivals: Mapping[str, pd.DataFrame], seed: int = 0, lead_in: str = "log_loss"
) -> pd.DataFrame:
    """A row for each group and model. `lead` is the first model's score less this row's."""
    rows, first = [], next(iter(rivals.values()))
    for group, own in examples.table.groupby("group", sort=False):
        drawn = ["match"] if own.match.nunique() >= FEWEST_MATCHES else ["match", "play"]
        resampling = own.groupby(drawn).ngroup(), seed, own.get("horizon")
        for name, rival in rivals.items():
            scores = rival.loc[own.index]
            row = {"group": group, "model": name, "examples": len(own)}
            row |= mean_interval(scores.log_loss, *resampling).columns("log_loss")
            row |= mean_interval(first[lead_in][own.index].astype(float) - scores[lead_in], *resampling).columns("lead")
            rows.append(row | _other_scores(examples.task, scores, examples.labels[own.index], own))
    return ScoreTable(rows)


def _other_scores(task: str, scores: pd.DataFrame, labels: Ints, table: pd.DataFrame) -> dict[str, float]:
    if task == "forecast":
        return dict(scores[["exact", "near"]].groupby(table.horizon).mean().mean())
    means = {"stated": scores.stated.mean(), "observed": labels.mean()}
    if task == "pass":
        return probability_scores(labels, scores.stated) | means
    return {"skill": skill_of(scores.log_loss.to_numpy(), labels, np.arange(len(labels)))} | means


def pass_examples(match: Match, models: Mapping[str, PassModel]) -> Examples:
    """The logged passes that can be rated."""
    passes = match.passes[match.passes.vx.notna()]
    scenes = [kick_scene(match, kick.frame, kick.player) for kick in passes.itertuples()]
    passes = passes[np.array([scene is not None for scene in scenes], bool)]
    frames = passes.frame.to_numpy()
    table = pd.DataFrame(
        {"match": match.fingerprint, "play": frames, "frame": frames, "player": passes.player.to_numpy()}
    )
    kicks = passes[["vx", "vy"]].to_numpy()
    return _kick_examples([scene for scene in scenes if scene], kicks, True, passes.kept.to_numpy(), table, models)


def trial_examples(trials: pd.DataFrame, models: Mapping[str, PassModel]) -> Examples:
    """The drill's trials. The kicks of one scene are one play."""
    table = pd.DataFrame(
        {"match": "", "play": records.scene_numbers(trials).to_numpy(), "frame": -1, "player": records.KICKER}
    )
    kicks, kept = trials[records.KICK_COLUMNS].to_numpy(), records.kept(trials).to_numpy()
    return _kick_examples(records.scenes_of(trials), kicks, False, kept, table, models)


def _kick_examples(
    scenes: list[Scene], kicks: Floats, called: bool, kept: Bools, table: pd.DataFrame, models: Mapping[str, PassModel]
) -> Examples:
    steps = np.reshape(
        [facing_right(kick, scene.attack_side) for scene, kick in zip(scenes, kicks, strict=True)], (-1, 2)
    )
    scenes, labels = [scene.attacking_right() for scene in scenes], kept.astype(np.int64)
    positions = _position_inputs(
        np.reshape([scene.ball for scene in scenes], (-1, 4)),
        np.reshape([scene.players for scene in scenes], (-1, PLAYERS, 5)),
        np.reshape([np.isin(np.arange(PLAYERS), scene.goalkeepers) for scene in scenes], (-1, PLAYERS)),
        first=np.array([scene.kicker for scene in scenes], int),
    )
    rivals = {}
    for name, model in models.items():
        stated = [pass_probability(scene, step, called, model=model) for scene, step in zip(scenes, steps, strict=True)]
        rivals[name] = example_scores("pass", np.array(stated, float), labels)
    inputs = np.column_stack([positions, steps, np.full(len(steps), called)]).astype(np.float32)
    return Examples("pass", inputs, labels, table, rivals)


def forecast_examples(match: Match, models: Mapping[str, Any]) -> Examples:
    """One for each scored frame, and each horizon to which play goes on."""
    frames, horizons = scored_frames(match), np.array(HORIZONS)
    places, unbroken = ball_ahead(match, frames, horizons)
    row, column = np.nonzero(unbroken)
    zones, sides = ZONES.zone_of(places)[unbroken], match.attacking_side[frames]
    plays = np.searchsorted(match.possessions.start_frame, frames[row])
    table = pd.DataFrame({"match": match.fingerprint, "play": plays, "frame": frames[row], "horizon": horizons[column]})
    rivals = {
        name: example_scores(
            "forecast", model.predict(match, frames, HORIZONS, ZONES)[unbroken].reshape(-1, ZONES.size), zones
        )
        for name, model in models.items()
    }
    inputs = np.column_stack([_inputs_at(match, frames, sides)[row], horizons[column]]).astype(np.float32)
    return Examples("forecast", inputs, np.where(sides[row] == RIGHT, ZONES.size - 1 - zones, zones), table, rivals)


def value_examples(match: Match, models: Mapping[str, ValueModel], baseline: str | None = None) -> Examples:
    """One for every tenth frame of open play and each side. `baseline` names the last model's of the ball's place."""
    rivals = {}
    for name, model in models.items():
        rated = value_records(match, model, allow_learned=True)
        labels = rated.scored.to_numpy(np.int64)
        rivals[name] = example_scores("value", rated.position.to_numpy(), labels)
    if baseline:
        rivals[baseline] = example_scores("value", rated.place.to_numpy(), labels)
    inputs = _inputs_at(match, rated.frame.to_numpy(), rated.side.to_numpy())
    return Examples("value", inputs, labels, rated[["match", "play", "frame", "side"]], rivals)


EXAMPLES_OF: dict[str, Callable[..., Examples]] = {
    "pass": pass_examples,
    "forecast": forecast_examples,
    "value": value_examples,
}


def _inputs_at(match: Match, frames: Ints, sides: Ints) -> Singles:
    balls, keepers = match.ball[frames], match.goalkeeper[frames]
    players, turned = np.where(match.active[frames, :, None], match.players[frames], np.nan), sides == RIGHT
    balls[turned], players[turned] = turn_pitch(balls[turned], players[turned])
    keepers[turned] = swap_teams(keepers[turned])
    return _position_inputs(balls, players, keepers)


def _position_inputs(balls: Floats, players: Floats, keepers: Bools, first: Ints | None = None) -> Singles:
    """For the left team. Each team is in the order of its distances from the ball, but for one who comes `first`."""
    rows, present = np.arange(len(balls)), ~np.isnan(players[..., 0])
    offsets, bodies = players[..., :2] - balls[:, None, :2], np.radians(players[..., 4])
    columns = np.dstack([offsets, players[..., 2:4], np.cos(bodies), np.sin(bodies), keepers, present])
    distances = np.where(present, np.linalg.norm(offsets, axis=-1), np.inf)
    if first is not None:
        distances[rows, first] = -1.0
    ranks = distances.reshape(-1, 2, TEAM_SIZE).argsort(kind="stable") + np.array([[0], [TEAM_SIZE]])
    ordered = np.where(present[..., None], columns, 0.0)[rows[:, None], ranks.reshape(-1, PLAYERS)]
    return np.column_stack([balls, ordered.reshape(len(balls), PLAYERS * len(_OF_A_PLAYER))]).astype(np.float32)
