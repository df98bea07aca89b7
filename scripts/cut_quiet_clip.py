"""Cut a clip for the test of the judge's physics: python scripts/cut_quiet_clip.py LOG.rcg NAME FIRST_FRAME LAST_FRAME

Play the match with the text log on, and with the options server::ball_rand=0, server::player_rand=0,
server::kick_rand=0 and player::kick_rand_delta_factor=0. For a clip from the kick-off, keep the default player type
with player::allow_mult_default_type=true and no coaches: a log rounds the other types. No byte of a line is changed.
"""

import lzma
import re
from pathlib import Path

import typer
from cut_test_clips import cut, records_of

from soccerlab import read_match

CLIPS = Path(__file__).parents[1] / "tests/attacks/clips"
_BODY_COMMAND = re.compile(rb"(\d+),\d+\tRecv .*\((?:dash|turn|kick|tackle|catch|move) ")


def main(log: Path, name: str, first: int, last: int) -> None:
    cycles = read_match(log).cycle
    wanted = range(cycles[first] if first else 0, cycles[last] + 1)
    lines = log.with_suffix(".rcl").read_bytes().splitlines(keepends=True)
    commands = b"".join(line for line in lines if (sent := _BODY_COMMAND.match(line)) and int(sent[1]) in wanted)
    frames = cut(records_of(log.read_bytes()), range(first, last + 1), last)
    CLIPS.mkdir(exist_ok=True)
    for ending, content in (("rcg", frames), ("rcl", commands)):
        (CLIPS / f"{name}.{ending}.xz").write_bytes(lzma.compress(content, preset=6 | lzma.PRESET_EXTREME))


if __name__ == "__main__":
    typer.run(main)
