"""The policies that ship, by name: the full team, and arms that change one decision of the host."""

import runpy
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name

from soccerlab.files import home_expanded
from soccerlab.forecast import load_forecaster
from soccerlab.models import SHIPPED_MODELS, Models
from soccerlab.passing import PLANNERS, Budget, DefaultPlanner
from soccerlab.passing.default.model import rule_model
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.blocking import Block, CoverZones, PatternPaths
from soccerlab.team.decisions.goalkeeping import Keep
from soccerlab.team.decisions.marking import Mark
from soccerlab.team.decisions.on_ball import OnBall, PassWith, quick_restart
from soccerlab.team.decisions.pressing import Press
from soccerlab.team.decisions.support import Support
from soccerlab.team.decisions.tackling import Tackle
from soccerlab.team.orders import Orders, Policy
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook, checked_playbook, load_playbook
from soccerlab.team.positioning.model import Positioning
from soccerlab.team.tactics import Tactics


def full_team(playbook: Playbook = SHIPPED_PLAYBOOK, positioning: Positioning | None = None) -> Tactics:
    """The team `soccerlab`, playing by `playbook`, and away from the ball by your own `positioning` if you give one.

    >>> full_team(Playbook(ground=0.1)).on_ball.ground
    0.1
    """
    book = checked_playbook(playbook)
    if not isinstance(positioning, Positioning | None):
        raise ValueError(f"give a Positioning, such as load_positioning(path), not a {type(positioning).__name__}")
    on_ball = OnBall(book.ground, book.foresight, impatience=book.impatience)
    return Tactics(
        on_ball=on_ball,
        block=Block(load_forecaster(), book),
        mark=Mark(True, book, positioning),
        support=Support(True, book, positioning),
        tackle=Tackle(playbook=book),
        restart=on_ball.restart,
        keeper=Keep(book),
        playbook=book,
    )


def _without_models() -> Tactics:
    """The full team's decisions and search, with a fixed rule wherever it asks a learned model."""
    on_ball = OnBall(ground=1.0, model=rule_model())
    away = Mark(use_model=False), Support(use_model=False), Tackle(use_model=False)
    return Tactics(on_ball, Block(), *away, restart=on_ball.restart, keeper=Keep())


ARMS: dict[str, Callable[[], Tactics]] = {
    "full": full_team,
    "plain": _without_models,
    "host": Tactics,
    "on-ball": lambda: Tactics(OnBall(), restart=quick_restart),
    "off-ball": lambda: replace(ARMS["full"](), on_ball=None, restart=None),
    "by-worth": lambda: replace(ARMS["full"](), on_ball=OnBall(ground=1.0)),
    "press": lambda: Tactics(block=Press()),
    "block-fixed": lambda: Tactics(block=Block()),
    "block-markov": lambda: Tactics(block=Block(load_forecaster(method="markov"))),
    "block-default": lambda: Tactics(block=Block(load_forecaster())),
    "block-sppm": lambda: Tactics(block=Block(PatternPaths(load_forecaster(method="sppm")))),
    "cover-sppm": lambda: Tactics(block=CoverZones(load_forecaster(method="sppm"))),
    "pass-default": lambda: Tactics(PassWith(DefaultPlanner(called=True))),
    "pass-paper": lambda: Tactics(PassWith(PLANNERS["paper"](), Budget())),
    "pass-repaired": lambda: Tactics(PassWith(PLANNERS["repaired"](), Budget())),
}


def load_policy(name: str, *, models: object = None) -> Policy:
    """The policy of this `name`: one of `ARMS`, the full team by the playbook in `FILE.toml`, or your own.

    Name your own as `FILE.py:NAME` or `MODULE:NAME`, which runs that code.

    `models` are your own, or their files. They take the place of the shipped ones in the decisions that ship.
    """
    policy, own = _policy(name), Models.of(models)
    if own == SHIPPED_MODELS:
        return policy
    if isinstance(policy, Tactics):
        block, on_ball = policy.block, policy.on_ball
        if own.forecaster is not None and isinstance(block, Block | CoverZones) and block.forecaster is not None:
            block = replace(block, forecaster=own.forecaster)
        if own.passes and isinstance(on_ball, PassWith) and isinstance(on_ball.planner, DefaultPlanner):
            on_ball = replace(on_ball, planner=replace(on_ball.planner, model=own.passes))
        policy = replace(policy, block=block, on_ball=on_ball)
    return partial(_with_models, policy, own)


def _with_models(policy: Policy, models: Models, belief: Belief) -> Orders | None:
    return policy(replace(belief, models=models))


def _policy(name: str) -> Policy:
    if name in ARMS:
        return ARMS[name]()
    if name.endswith(".toml"):
        return full_team(load_playbook(name))
    source, _, attribute = name.rpartition(":")
    if not source:
        raise ValueError(
            f"there is no policy {name!r}; choose from {', '.join(ARMS)}, or give FILE.toml or FILE.py:NAME"
        )
    if source.endswith(".py") and not home_expanded(source).is_file():
        raise ValueError(f"{source}: there is no such file")
    if source.endswith(".py") and (folder := str(home_expanded(source).resolve().parent)) not in sys.path:
        sys.path.insert(0, folder)  # As `python FILE.py` does, so that it can import its neighbours.
    try:
        policy = runpy.run_path(str(home_expanded(source)))[attribute] if source.endswith(".py") else resolve_name(name)
    except (KeyError, AttributeError) as error:
        raise ValueError(f"{source}: cannot get the policy {attribute!r} from it: {error!r}") from error
    if not callable(policy):
        raise ValueError(f"{name} is a {type(policy).__name__}; a policy is a callable (belief) -> Orders | None")
    return policy
