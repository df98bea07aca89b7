"""The one call that plays whole attacks, in the judge or on the real server."""

from collections.abc import Iterable, Sequence

import numpy as np

from soccerlab.attacks.formation import Formation, load_formation
from soccerlab.attacks.in_the_judge import Pitch, draw_seeds, play_in_the_judge
from soccerlab.attacks.played import Attacks
from soccerlab.attacks.state import Host
from soccerlab.files import StrPath
from soccerlab.team.arms import load_policy
from soccerlab.team.orders import Policy
from soccerlab.team.tactics import Tactics
from soccerlab.trials.judge.dice import Seed, generator_of
from soccerlab.trials.server.settings import Settings, Team
from soccerlab.world.numeric import is_number
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.scene_checks import SceneError

MOST_ATTACKS, MOST_WITH_POLICIES = 2_000_000, 100_000  # The frames of the latter are kept: about 40 kB each.
Formations = tuple[Formation | None, Formation | None]


def play_attack(
    scenes: Scene | Iterable[Scene],
    attack: Policy | str | Team = "host",
    defence: Policy | str | Team = "host",
    repeats: int = 1,
    seed: Seed = 0,
    *,
    noisy: bool = False,
    formations: Formations = (None, None),
    host: Host | None = None,
    settings: Settings | StrPath | None = None,
) -> Attacks:
    """Let both teams play on from each scene, until a goal, a loss, a catch or a stoppage, or for 150 cycles.

    scenes           a scene or many. The kicker's team attacks.
    attack, defence  policies, `(belief) -> Orders | None`, or their names as for `load_policy`; "host" is the
                     built-in players alone. On the server, also any team of the settings.
    repeats          attacks from each scene
    seed             the same seed gives the same attacks, on any number of cores
    noisy            give each player's policy what he has seen, and not the truth
    formations       of the attackers and the defenders, from `learn_formation`; by default that of helios-base
    host             other constants for the built-in players
    settings         the file that names rcssserver, the proxy and the teams. With it, the attacks are played there,
                     where every view is noisy, nothing can be seeded, and the teams have their own formations.

    >>> import soccerlab as sl
    >>> played = sl.play_attack(sl.sample_match().scene(cycle=2081), attack="pass-paper", repeats=3)
    >>> played.outcome.shape
    (1, 3)
    """
    listed = playable_scenes(scenes)
    if not isinstance(repeats, int | np.integer) or isinstance(repeats, bool) or repeats < 1:
        raise ValueError(f"repeats must be a whole number from 1 up, not {repeats!r}")
    if settings is not None:
        from soccerlab.attacks.on_the_server import play_on_the_server

        if any(formations) or host:
            raise ValueError("on the server the real teams play, so `formations` and `host` cannot be chosen")
        _check_count(len(listed) * repeats, MOST_WITH_POLICIES)
        return play_on_the_server(listed, (attack, defence), (name_of(attack), name_of(defence)), repeats, settings)
    policies = judges_policy(attack), judges_policy(defence)
    _check_count(len(listed) * repeats, MOST_WITH_POLICIES if any(policies) else MOST_ATTACKS)
    seeds = draw_seeds(generator_of(seed), len(listed) * repeats).reshape(len(listed), repeats)
    names = name_of(attack), name_of(defence)
    return play_in_the_judge(pitch_of(listed, formations, host), policies, names, seeds, bool(noisy))


def playable_scenes(scenes: Scene | Iterable[Scene]) -> list[Scene]:
    many = isinstance(scenes, Iterable) and not isinstance(scenes, str)
    listed = list(map(checked_scene, scenes if many else [scenes]))  # type: ignore[arg-type]
    if not listed:
        raise ValueError("an attack needs a scene, and none was given")
    for number, scene in enumerate(listed):
        try:
            scene.require_playable()
        except SceneError as error:
            raise (SceneError(error.cause, f"scene {number}") if many else error) from None
    return listed


def pitch_of(scenes: Sequence[Scene], formations: Formations = (None, None), host: Host | None = None) -> Pitch:
    pair = isinstance(formations, tuple | list) and len(formations) == 2
    if not pair or not all(isinstance(each, Formation | None) for each in formations):
        raise ValueError("formations are a pair (attackers, defenders), each a Formation or None for the default")
    if host is not None and not (isinstance(host, Host) and all(map(is_number, host)) and np.isfinite(host).all()):
        raise ValueError("`host` must be a Host of ordinary numbers, such as Host(tackle_nerve=0.9)")
    return Pitch(scenes, np.array([(each or load_formation()).places for each in formations]), host or Host())


def judges_policy(policy: Policy | str | Team) -> Policy | None:
    """None where the built-in players need nobody to ask."""
    if isinstance(policy, Team):
        raise ValueError(f"the team {policy.name} can only play on the server: give `settings`")
    loaded = load_policy(policy) if isinstance(policy, str) else policy
    if not callable(loaded):
        raise ValueError(f"a policy is a name or a callable (belief) -> Orders | None, not a {type(loaded).__name__}")
    return None if isinstance(loaded, Tactics) and loaded == Tactics() else loaded


def name_of(policy: Policy | str | Team) -> str:
    if isinstance(policy, str | Team):
        return policy if isinstance(policy, str) else policy.name
    return getattr(policy, "__name__", type(policy).__name__)


def _check_count(attacks: int, most: int) -> None:
    if attacks > most:
        raise ValueError(f"one call plays at most {most:,} such attacks, not {attacks:,}")
