"""A match as the XML of rcg2xml, which the SPPM paper starts from."""

import re
from collections.abc import Iterator, Mapping
from xml.sax.saxutils import escape, quoteattr

from soccerlab.logs import flags
from soccerlab.logs.match import Match
from soccerlab.progress import with_progress
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE, shirt_number

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOTION = "<X>{}</X><Y>{}</Y>\n<VelX>{}</VelX><VelY>{}</VelY>\n"
_NAMES = [f'<Player side="{"lr"[player // TEAM_SIZE]}" unum="{shirt_number(player)}"' for player in range(PLAYERS)]
# Each is left out if the match's own file lacked it.
_OPTIONAL = (("HeadAng", "neck", "neck"), ("ViewWidth", "view_width", "view width"), ("Stamina", "stamina", "stamina"))


def xml_records(match: Match) -> Iterator[str]:
    """The file's text, record by record.

    What a Match does not hold is left out: effort, recovery, view quality, command counts, messages and the
    parameters that nothing here reads.
    """
    missing = f" missing={quoteattr(' '.join(match.missing))}" if match.missing else ""
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<RCG version="5"{missing}>\n'
    if "server parameters" not in match.derived or match.physics.unsupported:
        yield f"<ServerParam>\n{_parameters(match.physics.parameters)}</ServerParam>\n"
    if "player types" not in match.derived:
        for number, kind in enumerate(match.physics.types):
            yield f'<PlayerType id="{number}">\n{_parameters(kind._asdict())}</PlayerType>\n'
    held = [(element, getattr(match, field)) for element, field, name in _OPTIONAL if name not in match.derived]
    player = _MOTION + "".join(f"<{element}>{{}}</{element}>\n" for element in ("BodyAng", *dict(held)))

    mode, score = None, None
    for frame in with_progress(range(len(match)), "Writing XML", "frame"):
        if match.play_mode[frame] != mode:
            mode = match.play_mode[frame]
            yield f"<PlayMode>{_text(mode)}</PlayMode>\n"
        if match.scores[frame].tolist() != score:
            score = match.scores[frame].tolist()
            yield _teams(match.teams, score, (0, 0))
        lines = [f'<ShowInfo time="{match.cycle[frame]}">\n<Ball>\n', _MOTION.format(*match.ball[frame].tolist())]
        lines.append("</Ball>\n")
        columns = (match.state, match.types, match.players, *(values for _, values in held))
        for name, state, kind, motion, *rest in zip(_NAMES, *(one[frame].tolist() for one in columns), strict=True):
            if state:
                stated = "" if state == flags.IN_GAME else f' mode="{state}"'
                lines.append(f'{name} type="{kind}"{stated}>\n{player.format(*motion, *rest)}</Player>\n')
        yield "".join(lines).replace(".0<", "<") + "</ShowInfo>\n"
    if list(match.score) != score or any(match.shoot_out_score):
        yield _teams(match.teams, list(match.score), match.shoot_out_score)
    yield "</RCG>\n"


def _parameters(values: Mapping[str, float]) -> str:
    return "".join(f'<Param name="{name}">{repr(value).removesuffix(".0")}</Param>\n' for name, value in values.items())


def _teams(names: tuple[str, str], score: list[int], shoot_out_score: tuple[int, int]) -> str:
    lines = []
    for side, name, goals, penalties in zip("lr", names, score, shoot_out_score, strict=True):
        counts = "".join(f"<{tag}>{n}</{tag}>" for tag, n in (("Score", goals), ("PenaltyScore", penalties)) if n)
        lines.append(f'<Team side="{side}"><Name>{_text(name)}</Name>{counts}</Team>\n')
    return "".join(lines)


def _text(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", text))
