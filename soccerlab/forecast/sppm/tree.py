"""The search tree (section 2.4): the ball's zone first, then the players' zones in ascending order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from soccerlab.files import StrPath
from soccerlab.forecast.sppm import xml_files
from soccerlab.forecast.sppm.xml_files import Element, tag
from soccerlab.stored import StoredFormat
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.zones import ZONES, ZoneGrid

if TYPE_CHECKING:
    import pandas as pd

Key = tuple[int, ...]
FORMAT = StoredFormat("SPPM search tree")
_ROOT = "sppm-tree"
_CHILDREN = {None: (_ROOT,), _ROOT: ("ball",), "ball": ("player",), "player": ("player", "pattern")}


class Node(NamedTuple):
    children: dict[int, Node]  # by zone index
    patterns: list[int]  # the ids of those whose key ends here


@dataclass(frozen=True, repr=False)
class SearchTree:
    """An index from zones to pattern ids. Keys hold zone indices; tables, files and pictures count zones from 1."""

    grid: ZoneGrid = ZONES
    root: Node = field(default_factory=lambda: Node({}, []))
    size: int = 0  # patterns

    def __repr__(self) -> str:
        return f"<SearchTree: {self.size:,} patterns under {len(self.root.children)} zones of the ball>"

    def grown(self, keys: Sequence[Key]) -> SearchTree:
        """A tree that holds these keys too, under the next ids. Branches that they do not touch are shared."""
        return SearchTree(self.grid, _grown(self.root, list(enumerate(keys, self.size)), 0), self.size + len(keys))

    def matching(self, ball_zone: int, attacker_zones: Iterable[int]) -> list[int]:
        """The patterns that start in `ball_zone`, and each of whose players has one of `attacker_zones` to himself."""
        if ball_zone not in self.root.children:
            return []
        zones = sorted(attacker_zones)
        found: list[int] = []
        pending = [(self.root.children[ball_zone], 0)]
        while pending:
            node, first = pending.pop()
            found += node.patterns
            for place in range(first, len(zones)):
                # Of attackers in one zone the first stands for all, so that no branch is walked twice.
                if zones[place] in node.children and (place == first or zones[place] != zones[place - 1]):
                    pending.append((node.children[zones[place]], place + 1))
        return found

    def nodes(self) -> Iterator[tuple[Key, Node]]:
        """Each node under the root with its key, parents first, in ascending order."""
        pending: list[tuple[Key, Node]] = [((), self.root)]
        while pending:
            key, node = pending.pop()
            pending += [((*key, zone), node.children[zone]) for zone in sorted(node.children, reverse=True)]
            if key:
                yield key, node

    def table(self) -> pd.DataFrame:
        """One row a key: `ball_zone`, `player_zones` (numbered from 1) and the ids of its `patterns`."""
        import pandas as pd

        rows = [
            (key[0] + 1, tuple(zone + 1 for zone in key[1:]), tuple(node.patterns))
            for key, node in self.nodes()
            if node.patterns
        ]
        return pd.DataFrame(rows, columns=["ball_zone", "player_zones", "patterns"])

    def branch_xml(self, ball_zone: int) -> str:
        """The XML of the branch under `ball_zone`, an index from 0, as in the paper's Figure 7."""
        if ball_zone not in self.root.children:
            raise ValueError(f"no pattern starts with the ball in the zone of index {ball_zone}")
        return "\n".join(_xml_lines("ball", ball_zone, self.root.children[ball_zone], ""))

    def save(self, path: StrPath) -> None:
        """Write the tree alone to `path` as XML, compressed if the name ends in .gz or .xz."""
        for key, node in self.nodes():
            if not 0 <= key[-1] < self.grid.size or (len(key) == 1 and node.patterns):
                raise ValueError(
                    f"{path}: not saved: a tree's file holds keys of the ball's zone and players' zones, not {key}; "
                    "save the model, which builds its tree again when it is loaded"
                )
        about = {"version": FORMAT.version, "patterns": self.size, **xml_files.grid_attributes(self.grid)}
        branches = map(self.branch_xml, sorted(self.root.children))
        xml_files.write_xml(path, [tag(_ROOT, about), *branches, f"</{_ROOT}>"])

    @classmethod
    def load(cls, path: StrPath) -> SearchTree:
        """Read a tree that `save` wrote to `path`."""
        reader = _TreeReader()
        xml_files.read_xml(path, FORMAT, _CHILDREN, reader.opened, reader.closed)
        return cls(reader.grid).grown([reader.keys[number] for number in range(reader.size)])


def _grown(node: Node, entries: list[tuple[int, Key]], depth: int) -> Node:
    deeper: dict[int, list[tuple[int, Key]]] = {}
    for entry in entries:
        if len(entry[1]) > depth:
            deeper.setdefault(entry[1][depth], []).append(entry)
    changed = {zone: _grown(node.children.get(zone, Node({}, [])), own, depth + 1) for zone, own in deeper.items()}
    return Node(node.children | changed, node.patterns + [number for number, key in entries if len(key) == depth])


def _xml_lines(name: str, zone: int, node: Node, indent: str) -> Iterator[str]:
    yield f'{indent}<{name} zone="{zone + 1}">'
    yield from (f'{indent}  <pattern id="{number}"/>' for number in node.patterns)
    for child in sorted(node.children):
        yield from _xml_lines("player", child, node.children[child], indent + "  ")
    yield f"{indent}</{name}>"


class _TreeReader:
    def __init__(self) -> None:
        self.grid, self.size = ZONES, 0
        self.path: list[int] = []
        self.keys: dict[int, Key] = {}
        self.bare = False  # nothing has been found in the element that is open

    def opened(self, element: Element) -> None:
        self.bare = element.name in ("ball", "player")
        if element.name == _ROOT:
            self.grid, self.size = (
                xml_files.grid_of(element),
                element.whole("patterns", highest=xml_files.MOST_PATTERNS),
            )
        elif element.name == "pattern":
            number = element.whole("id", highest=self.size - 1)
            if number in self.keys:
                raise ValueError(f"pattern {number} is listed twice")
            self.keys[number] = tuple(self.path)
        elif len(self.path) > TEAM_SIZE:
            raise ValueError(f"a branch has more than {TEAM_SIZE} players")
        else:
            lowest = self.path[-1] + 1 if len(self.path) > 1 else 1
            self.path.append(element.whole("zone", lowest, self.grid.size) - 1)

    def closed(self, element: Element, _text: str) -> None:
        if self.bare:
            raise ValueError("a branch leads to no pattern")
        if element.name in ("ball", "player"):
            self.path.pop()
        elif element.name == _ROOT and len(self.keys) != self.size:
            raise ValueError(f"it announces {self.size} patterns and holds {len(self.keys)}")
