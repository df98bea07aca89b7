"""The XML that rcg2xml writes."""

import codecs
from collections.abc import Iterable
from xml.parsers import expat

import numpy as np

from soccerlab.logs import frames as columns
from soccerlab.logs import limits
from soccerlab.logs.frames import empty_rows, players_of
from soccerlab.logs.limits import LogError
from soccerlab.logs.recording import DAMAGED_FRAME, DAMAGED_TEAMS, UNKNOWN_RECORD, Recording
from soccerlab.world.pitch import TEAM_SIZE

_BALL = {"X": 1, "Y": 2, "VelX": 3, "VelY": 4}
_PLAYER = {
    "X": columns.X, "Y": columns.Y, "VelX": columns.VX, "VelY": columns.VY, "BodyAng": columns.BODY,
    "HeadAng": columns.NECK, "ViewWidth": columns.VIEW_WIDTH, "Stamina": columns.STAMINA,
}  # fmt: skip
_DERIVED = {"VelX": "velocities", "HeadAng": "neck", "ViewWidth": "view width", "Stamina": "stamina"}
_PLAYER_ATTRIBUTES = {"side", "unum", "type", "mode"}
_UNUSED = ("PlayerParam", "MsgInfo", "DrawInfo")
_WIDEST_VIEW_IN_RADIANS = 7.0  # In degrees, the narrowest is 22.5.
_DEEPEST, _MOST_ELEMENTS = 8, 5_000  # in one record; a frame has 5 levels and about 470 elements
_ABSENT = empty_rows(1)

Attributes = dict[str, str]
Texts = dict[str, str]  # the text of each child element


def read(chunks: Iterable[bytes], recording: Recording) -> None:
    reader = _Reader(recording)
    parser = reader.parser
    unparsed = 0
    try:
        for text in codecs.iterdecode(chunks, "utf-8-sig", errors="replace"):
            records_before = reader.records
            parser.Parse(text, False)
            unparsed = unparsed + len(text) if reader.records == records_before else 0
            limits.check_record(unparsed, f"the element at line {reader.line}")
        parser.Parse("", True)
    except expat.ExpatError as error:
        cause = f"the XML is damaged or cut short at line {error.lineno} ({expat.ErrorString(error.code)})"
        if not recording.frames:
            raise LogError(f"{cause}, before any whole frame; read the .rcg that it was made from") from error
        recording.notes.append(f"{cause}; all that follows is dropped")


class _Reader:
    """Gathers one child of the root at a time, and hands it to the recording."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.records = self.elements = self.line = 0
        self.open: list[tuple[Attributes, Texts]] = []
        self.text: list[str] = []
        self.objects: list[tuple[str, Attributes, Texts]] = []  # the ball and the players of a frame
        self.fields: dict[str, set[str]] = {}  # what they had in the first frame
        self.first_shirt = 1
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text.append
        self.parser.StartDoctypeDeclHandler = self.refuse_doctype

    def refuse_doctype(self, *_: object) -> None:
        raise LogError("the XML declares a document type, which no log does and whose entities could be of any size")

    def start(self, _: str, attributes: Attributes) -> None:
        if not self.open:
            self.recording.missing.update(attributes.get("missing", "").split())
        if len(self.open) == 1:
            self.line, self.elements = self.parser.CurrentLineNumber, 0
            self.objects.clear()
        self.elements += 1
        if len(self.open) > _DEEPEST or self.elements > _MOST_ELEMENTS:
            raise LogError(f"line {self.line}: this element is larger or deeper than any record of a log")
        self.open.append((attributes, {}))
        self.text.clear()

    def end(self, name: str) -> None:
        attributes, children = self.open.pop()
        text = "".join(self.text)
        self.text.clear()
        if len(self.open) == 1:
            self.records += 1
            self.read_record(name, attributes, children, text)
        elif name in ("Ball", "Player"):
            self.objects.append((name, attributes, children))
        elif self.open:
            self.open[-1][1][attributes.get("name", name)] = text

    def read_record(self, name: str, attributes: Attributes, children: Texts, text: str) -> None:
        recording = self.recording
        if name == "ShowInfo":
            try:
                row = self.frame_row(attributes)
            except (KeyError, ValueError):
                return recording.fault(DAMAGED_FRAME, self.line)
            return recording.add(row, [self.line])
        recording.count_record()
        if name == "PlayMode":
            recording.set_mode(text.strip(), self.line)
        elif name == "Team":
            try:
                side, score = ("l", "r").index(attributes["side"]), int(children.get("Score", 0))
                shoot_out_score = int(children.get("PenaltyScore", 0))
            except (KeyError, ValueError):
                return recording.fault(DAMAGED_TEAMS, self.line)
            recording.set_team(side, children.get("Name"), score, shoot_out_score, self.line)
        elif name in ("ServerParam", "PlayerType"):
            recording.set_parameters(children | attributes, self.line, of_type=name == "PlayerType")
        elif name not in _UNUSED:
            recording.fault(UNKNOWN_RECORD, self.line)

    def frame_row(self, show: Attributes) -> np.ndarray:
        if [name for name, _, _ in self.objects[:2]] not in (["Ball"], ["Ball", "Player"]):
            raise ValueError("a frame starts with the ball")
        row = _ABSENT.copy()
        players = players_of(row)[0]
        row[0, 0] = float(show["time"])
        if not self.recording.frames and self.is_old():
            self.first_shirt = 0
        seen = set()
        for name, attributes, texts in self.objects:
            cells, places = row[0], _BALL
            if name == "Player":
                shirt = range(TEAM_SIZE).index(int(attributes["unum"]) - self.first_shirt)
                player = ("l", "r").index(attributes["side"]) * TEAM_SIZE + shirt
                if player in seen or not attributes.keys() <= _PLAYER_ATTRIBUTES:
                    raise ValueError("a damaged player")
                seen.add(player)
                cells, places = players[player], _PLAYER
                cells[columns.TYPE] = float(attributes.get("type", 0))
                cells[columns.STATE] = float(attributes.get("mode", 1))
            for field in self.fields_of(name, texts):
                cells[places[field]] = float(texts[field])
            if name == "Player" and 0 < cells[columns.VIEW_WIDTH] < _WIDEST_VIEW_IN_RADIANS:
                cells[columns.BODY : columns.STAMINA] *= 180 / np.pi
        return row

    def is_old(self) -> bool:
        """The rcg2xml for binary logs counts shirts from 0 and leaves angles in radians."""
        return any(
            attributes.get("unum") == "0" or 0 < float(texts.get("ViewWidth", 0)) < _WIDEST_VIEW_IN_RADIANS
            for _, attributes, texts in self.objects
        )

    def fields_of(self, name: str, texts: Texts) -> set[str]:
        """The fields that every ball or player must have: those of the first one, since old sources have few."""
        if name not in self.fields:
            known = _BALL if name == "Ball" else _PLAYER
            self.fields[name] = {"X", "Y"} | (known.keys() & texts.keys())
            self.recording.lacks.update(_DERIVED[field] for field in (known.keys() & _DERIVED.keys()) - texts.keys())
        return self.fields[name]
