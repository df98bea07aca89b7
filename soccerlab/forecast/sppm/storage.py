"""The knowledge base and the search tree as UTF-8 XML, compressed if the name ends in .gz or .xz.

<sppm version="2" patterns="1682" k="50" alpha="1.5" own="" inner_x="-40.0 ... 40.0" inner_y="-20.0 ... 20.0">
<pattern match="01.rcg.xz" team="HELIOS_base" frame="2709" cycle="2380" cycles="10" outcome="kick_in_r"
         match_fingerprint="..." side="l" check="0a57b817a3492579">
  <ball>531 -171 -162 ... 3081 46 45 ...</ball>
  <run shirt="8" touches="0">493 0 0 ... 3077 0 0 ...</run>
</pattern>
</sppm>

<sppm-tree version="1" patterns="1682" inner_x="..." inner_y="...">
<ball zone="28"><player zone="8"><player zone="27"><pattern id="1108"/></player></player></ball>
</sppm-tree>

<ball>, <run>  the first x and its step in each cycle, then the same for y, in whole centimetres, attacking +x
touches        the cycles since the first kick in which he touches the ball
side           the team's side in its log, of which `match_fingerprint` is the fingerprint
check          a digest that shows damage, and tells a play that is known already
own            the stages that were the user's own, separated by spaces
id             the pattern's place in the knowledge base, from 0

A tree can be saved alone only if its keys are zones of the ball and of players. In names, % and characters that XML
cannot hold become %25 and the like. Version 1 lacks `own` and `match_fingerprint`. A DOCTYPE is refused, so that no
entity is expanded. The limits are 256 MB decompressed, 200,000 patterns and 4 MB for one element.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from soccerlab.files import StrPath
from soccerlab.forecast.sppm import xml_files
from soccerlab.forecast.sppm.patterns import CENTIMETRES, Pattern, in_centimetres
from soccerlab.forecast.sppm.stages import Stages
from soccerlab.forecast.sppm.xml_files import Element, tag
from soccerlab.stored import StoredFormat
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.zones import ZONES, ZoneGrid

# Version 2 names the stages that are a user's own, and gives patterns their match's fingerprint.
FORMAT = StoredFormat("SPPM knowledge base", (lambda root: root | {"own": ""},))
ROOT = "sppm"
_CHILDREN = {None: (ROOT,), ROOT: ("pattern",), "pattern": ("ball", "run")}
_SIDES = ("l", "r")


class Stored(NamedTuple):
    patterns: Sequence[Pattern]
    k: int
    alpha: float
    grid: ZoneGrid
    own: tuple[str, ...]  # the stages that were not the paper's


def write_knowledge_base(path: StrPath, stored: Stored) -> None:
    if len(stored.patterns) > xml_files.MOST_PATTERNS:
        raise ValueError(f"{path}: not saved: a file may hold {xml_files.MOST_PATTERNS:,} patterns")
    xml_files.write_xml(path, _lines(stored))


def read_knowledge_base(path: StrPath) -> Stored:
    reader = _Reader()
    xml_files.read_xml(path, FORMAT, _CHILDREN, reader.opened, reader.closed)
    return Stored(reader.patterns, reader.k, reader.alpha, reader.grid, reader.own)


def pattern_xml(pattern: Pattern) -> str:
    """A `pattern` as the knowledge base's file holds it."""
    about = {name: getattr(pattern, name) for name in ("match", "team", "frame", "cycle", "cycles", "outcome")}
    if pattern.match_fingerprint:
        about["match_fingerprint"] = pattern.match_fingerprint
    lines = [
        tag("pattern", about | {"side": _SIDES[pattern.side], "check": pattern.fingerprint}),
        f"  <ball>{_route_text(pattern.ball)}</ball>",
    ]
    for place, (shirt, run) in enumerate(zip(pattern.shirts, pattern.runs, strict=True)):
        touches = _spaced(pattern.touches[pattern.touches[:, 1] == place, 0])
        lines.append(f'  <run shirt="{shirt}" touches="{touches}">{_route_text(run)}</run>')
    return "\n".join([*lines, "</pattern>"])


def _lines(stored: Stored) -> Iterator[str]:
    about = {"version": FORMAT.version, "patterns": len(stored.patterns), "k": stored.k, "alpha": stored.alpha}
    yield tag(ROOT, about | {"own": " ".join(stored.own)} | xml_files.grid_attributes(stored.grid))
    yield from map(pattern_xml, stored.patterns)
    yield f"</{ROOT}>"


def _route_text(route: Floats) -> str:
    """The first x and its steps, then the same for y, in centimetres: steps compress far better than places."""
    return _spaced(np.diff(in_centimetres(route), axis=0, prepend=0).T.ravel())


def _spaced(numbers: Ints) -> str:
    return " ".join(map(str, numbers.tolist()))


def _whole_numbers(text: str, what: str) -> Ints:
    try:
        return np.array(text.split(), dtype=np.int32).astype(np.int64)
    except (ValueError, OverflowError):
        raise ValueError(f"{what} holds something other than whole numbers") from None


class _Reader:
    def __init__(self) -> None:
        self.k, self.alpha, self.grid, self.announced = 1, 0.0, ZONES, 0
        self.own: tuple[str, ...] = ()
        self.patterns: list[Pattern] = []
        self.cycles = 0
        self.routes: list[Floats] = []  # of the pattern that is open: the ball's, then the players'
        self.shirts: list[int] = []
        self.touches: list[tuple[int, int, int]] = []

    def opened(self, element: Element) -> None:
        if element.name == ROOT:
            self.k, self.alpha = element.whole("k", lowest=1), float(element.text("alpha"))
            if not 0 <= self.alpha < np.inf:
                raise ValueError(f"alpha cannot be {self.alpha}")
            self.grid, self.own = xml_files.grid_of(element), tuple(element.text("own").split())
            if unknown := set(self.own) - set(vars(Stages())):
                raise ValueError(f"SPPM has no stage {min(unknown)[:40]!r}")
            self.announced = element.whole("patterns", highest=xml_files.MOST_PATTERNS)
        elif element.name == "pattern":
            if len(self.patterns) == self.announced:
                raise ValueError(f"it announces {self.announced} patterns and holds more")
            self.cycles = element.whole("cycles", lowest=1)
            self.routes, self.shirts, self.touches = [], [], []
        elif (element.name == "ball") == bool(self.routes) or len(self.shirts) == TEAM_SIZE:
            raise ValueError(f"a pattern holds one <ball> and then 1 to {TEAM_SIZE} of <run>")

    def closed(self, element: Element, text: str) -> None:
        if element.name == ROOT:
            if len(self.patterns) != self.announced:
                raise ValueError(f"it announces {self.announced} patterns and holds {len(self.patterns)}")
        elif element.name == "pattern":
            self.patterns.append(self._pattern(element))
        else:
            steps = _whole_numbers(text, f"<{element.name}>")
            if len(steps) != 2 * (self.cycles + 1):
                raise ValueError(f"<{element.name}> has {len(steps)} numbers for a play of {self.cycles} cycles")
            self.routes.append(steps.reshape(2, -1).T.cumsum(axis=0) / CENTIMETRES)
            if element.name == "run":
                shirt, cycles = element.whole("shirt", 1, TEAM_SIZE), _whole_numbers(element.text("touches"), "touches")
                if not 0 < len(cycles) <= self.cycles + 1 or cycles.min() < 0 or cycles.max() > self.cycles:
                    raise ValueError(f"the touches of shirt {shirt} must fall within the play")
                self.touches += [(cycle, shirt, len(self.shirts)) for cycle in cycles.tolist()]
                self.shirts.append(shirt)

    def _pattern(self, element: Element) -> Pattern:
        if not self.shirts:
            raise ValueError(f"pattern {len(self.patterns)} has no <run>")
        if element.text("side") not in _SIDES:
            raise ValueError(f"the side of pattern {len(self.patterns)} must be l or r")
        pattern = Pattern(
            match=element.text("match"),
            team=element.text("team"),
            side=_SIDES.index(element.text("side")),
            frame=element.whole("frame"),
            cycle=element.whole("cycle", lowest=-(2**31)),
            outcome=element.text("outcome"),
            shirts=tuple(self.shirts),
            ball=self.routes[0],
            runs=np.array(self.routes[1:]),
            touches=np.array([(cycle, place) for cycle, _, place in sorted(self.touches)], dtype=np.int64),
            match_fingerprint=element.attributes.get("match_fingerprint", ""),
        )
        if pattern.fingerprint != element.text("check"):
            raise ValueError(f"pattern {len(self.patterns)} does not agree with its check sum")
        return pattern
