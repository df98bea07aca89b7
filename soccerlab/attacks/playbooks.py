"""Tuning the team's playbook on whole attacks."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from soccerlab.attacks.formation import Formation, load_formation
from soccerlab.attacks.played import Attacks
from soccerlab.attacks.playing import play_attack, playable_scenes
from soccerlab.attacks.tuning import tune
from soccerlab.files import StrPath
from soccerlab.team.arms import full_team
from soccerlab.team.decisions.off_ball import distances
from soccerlab.team.orders import Policy
from soccerlab.team.playbook import SETTINGS, SHIPPED_PLAYBOOK, Playbook, checked_playbook, require_settings
from soccerlab.trials.server.settings import Settings
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE
from soccerlab.world.scene import Scene

# The settings whose effect shows within one attack. The others also cost stamina, or matter in the attack after it.
DEFENDING = tuple(name for name in SETTINGS if name.startswith(("block_", "step_", "always_", "tackle_", "keeper_")))
ATTACKING = ("onside", "roaming", "foresight", "impatience")
_STRIDE = 0.3  # Luck decides most of one round.
_UNDECIDED = 0.06  # goals that an attack which still has the ball goes on to score, beyond position value's ten seconds


def tune_playbook(
    scenes: Iterable[Scene],
    opponents: Sequence[Policy | str] = ("on-ball",),
    names: Sequence[str] | None = None,
    *,
    start: Playbook = SHIPPED_PLAYBOOK,
    defending: bool = True,
    formation: Formation | None = None,
    rounds: int = 20,
    attacks: int = 100,
    seed: int = 0,
    settings: Settings | StrPath | None = None,
) -> Playbook:
    """The playbook that does best in attacks from these scenes, as far as CMA-ES finds it.

    scenes     from training matches, such as those of `attack_scenes`. Our shirts are dealt out by `in_our_roles`.
    opponents  policies or their names, who share the attacks; on the server, also teams of the settings
    names      the settings to tune, by default those that show within such attacks; the others stay as in `start`
    start      the playbook from which the search sets out
    defending  the opponents attack, and their mean value is lowered. Otherwise we attack, and ours is raised.
    formation  of the opponents' built-in players, from `learn_formation`
    rounds     of the search. Each tries about a dozen playbooks.
    attacks    for each playbook; those of one round play the same scenes with the same luck
    seed       decides the search, and in the judge the attacks too
    settings   the file that names rcssserver, the proxy and the teams, to play there and not in the judge
    """
    names = (DEFENDING if defending else ATTACKING) if names is None else names
    require_settings(names)
    if isinstance(opponents, str) or not 1 <= len(opponents) <= attacks:
        raise ValueError("give a list of opponents, and at least as many attacks")
    listed = [in_our_roles(scene, defending) for scene in playable_scenes(scenes)]
    formations = (formation, None) if defending else (None, formation)

    def cost(book: Playbook, round_seed: int) -> float:
        chosen = np.resize(np.random.default_rng(round_seed).permutation(len(listed)), attacks)
        ours, values = full_team(book), []
        for opponent, share in zip(opponents, np.array_split(chosen, len(opponents)), strict=True):
            attack, defence = (opponent, ours) if defending else (ours, opponent)
            own = [listed[index] for index in share]
            played = play_attack(
                own, attack, defence, 1, round_seed, noisy=True, formations=formations, settings=settings
            )
            values.append(attack_worth(played).mean())
        return float(np.mean(values)) * (1.0 if defending else -1.0)

    ranges = {name: SETTINGS[name][:2] for name in names}
    tuned = tune(cost, checked_playbook(start), ranges, rounds, seed, stride=_STRIDE)
    return tuned._replace(**{name: float(f"{getattr(tuned, name):.3g}") for name in names})


def attack_worth(played: Attacks) -> Floats:
    """(scenes, repeats): their value, with something for a ball that is still kept."""
    return played.value + _UNDECIDED * (played.outcome == "undecided")


def in_our_roles(scene: Scene, defending: bool) -> Scene:
    """The scene turned to attack +x, with the outfield shirts of the defenders or the attackers dealt out by place.

    `scene` is any scene, and `defending` says which of its teams is ours. Each team numbers its roles in its own way,
    and ours would otherwise first run across the pitch to their own.
    """
    scene = scene.attacking_right()
    forward = -1.0 if defending else 1.0
    homes = forward * load_formation().homes(forward * scene.ball[:2], not defending)
    first = TEAM_SIZE * defending
    team = first + np.flatnonzero(scene.active[first : first + TEAM_SIZE])
    outfield = team[~np.isin(team, scene.goalkeepers)]
    ways = distances(homes[outfield - first], scene.players[outfield, :2])
    order = np.arange(PLAYERS)
    order[outfield] = outfield[linear_sum_assignment(ways**2)[1]]
    each_player = {
        name: getattr(scene, name)[order]
        for name in ("players", "active", "neck", "types", "ages", "grounded", "stamina")
    }
    return scene.replace(kicker=int(np.argsort(order)[scene.kicker]), **each_player)
