"""Cut the clips in tests/logs/clips from logs that the server, librcsc and rcg2xml wrote. No byte is changed.

python scripts/cut_test_clips.py LOGS/formats
"""

import lzma
import re
import sys
from collections.abc import Container
from pathlib import Path

from xopen import xopen

CLIPS = Path(__file__).parents[1] / "tests/logs/clips"
STRETCH = range(225, 325)  # passes, tackles, a foul with its stopped clock, and the free kick
OPENING = range(25)
V3_BODIES = {1: 1428, 5: 1, 6: 36, 7: 88, 8: 396, 9: 132}

Records = list[tuple[bytes, bool]]  # each with whether it is a frame


def records_of(data: bytes) -> Records:
    if data.startswith(b"\0"):
        return [(data[at : at + 2052], data[at + 1] == 1) for at in range(0, len(data), 2052)]
    if data.startswith((b"ULG\2", b"ULG\3")):
        records, at = [(data[:4], False)], 4
        while at < len(data):
            kind = data[at + 1]
            size = 4 + int.from_bytes(data[at + 4 : at + 6]) if kind == 2 else V3_BODIES[kind] if data[3] == 3 else 316
            records.append((data[at : at + 2 + size], kind == 1))
            at += 2 + size
        return records
    pieces = re.findall(rb"<ShowInfo.*?</ShowInfo>\n|[^\n]*\n?", data, re.DOTALL)
    return [(piece, bool(re.match(rb'\(show|\{"show"|<ShowInfo|\d', piece))) for piece in pieces]


def cut(records: Records, frames: Container[int], last: int) -> bytes:
    """The chosen frames, the other records up to the last of them, and the line that closes the file."""
    kept, frame = [], 0
    for record, is_frame in records:
        if frame <= last and (not is_frame or frame in frames):
            kept.append(record)
        frame += is_frame
    data = b"".join(kept)
    if data.startswith(b"["):
        return data.removesuffix(b",\n") + b"\n]\n"
    return data + b"</RCG>\n" * data.startswith(b"<")


def around_changes(records: Records) -> set[int]:
    frames, frame = set(), 0
    for record, is_frame in records:
        if record.startswith(b"(playmode"):
            frames |= {frame - 1, frame}
        frame += is_frame
    return frames


def main(folder: Path) -> None:
    CLIPS.mkdir(parents=True, exist_ok=True)
    for path in sorted(folder.iterdir()):
        with xopen(path, "rb") as file:
            records = records_of(file.read())
        frames = around_changes(records) if "shoot" in path.name else OPENING if "server" in path.name else STRETCH
        clip = cut(records, frames, max(frames))
        (CLIPS / f"{path.stem}.xz").write_bytes(lzma.compress(clip, preset=6 | lzma.PRESET_EXTREME))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
