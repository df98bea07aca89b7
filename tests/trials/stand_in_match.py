"""Prints what rcssserver prints during a match, and writes a short log in which team A scores 3 and B 1.

Run as `team NAME KEEP [ANSWERS]`, it joins as a team. The file that STAND_IN_FAULTS names holds a word for each
server that is to fail: "miss" (a cycle), "leave", "die", or a right team that is "idle" or "stops"; or that is to
have a "card" or a "shoot-out".
"""

import gzip
import json
import lzma
import os
import re
import signal
import socket
import sys
import time
from itertools import islice
from pathlib import Path

PORT = ("127.0.0.1", 6000)
CLIP = Path(__file__).parents[1] / "logs/clips/clip.v6.rcg.xz"
LONGER = Path(__file__).parents[2] / "soccerlab/data/sample.rcg.xz"
SAYS = {"miss": "Someone missed a cycle at 20", "leave": "A player disconnected : (A 3)"}
SAYS |= {"card": SAYS["leave"], "other-card": SAYS["leave"], "shoot-out": f"Final score: 4-5\n{SAYS['leave']}"}


def serve(port):
    faults = Path(os.environ["STAND_IN_FAULTS"])
    fault, *later = faults.read_text().split() or [None]
    faults.write_text(" ".join(later))
    port.bind(PORT)
    teams = []
    while len(teams) < 2:
        message, sender = port.recvfrom(100)
        port.sendto(b"(error unknown_command)", sender)
        if message.startswith(b"init ") and (name := message[5:].decode()) not in teams:
            teams.append(name)
            print(*(f"A new (v18) player ({name} {shirt}) connected." for shirt in range(1, 12)), sep="\n", flush=True)
    time.sleep(0.3)
    if fault == "die":
        sys.exit("out of luck")
    print(SAYS.get(fault, ""), "Waiting after end of match", "A player disconnected : (A 1)", sep="\n")
    lines = lzma.decompress(CLIP.read_bytes()).decode().splitlines()
    if fault in ("idle", "stops"):
        with lzma.open(LONGER, "rt") as log:
            lines, first = [line.rstrip() for line in islice(log, 1300)], 0 if fault == "idle" else 300
        lines[first:] = [re.sub(r"(\(\(r (\d+)\) \d+ \S+) \S+ \S+", r"\1 \2 30", line) for line in lines[first:]]
    goals = [3 if name == "A" else 1 for name in teams]
    lines = [f"(team 1 {teams[0]} {teams[1]} {goals[0]} {goals[1]})" if "(team " in line else line for line in lines]
    if fault in ("card", "other-card"):
        side = "lr"[teams.index("A" if fault == "card" else "B")]
        lines = [re.sub(rf"(\(\({side} 3\) \d+ )\S+", r"\g<1>0x80100", line) for line in lines]
    Path("match.rcg.gz").write_bytes(gzip.compress("\n".join([*lines, ""]).encode()))


def join(port, name, keep, answers=None):
    def leave(*_):
        Path(keep, "deep/down").mkdir(parents=True)
        Path(keep, "deep/down/farewell").write_text(name)
        if answers:
            content = {"format": "soccerlab answer summary", "version": 1, "errors": ["KeyError: 7"]}
            Path(keep, "summary.json").write_text(json.dumps(content | {"answers": json.loads(answers)}))
        sys.exit()

    signal.signal(signal.SIGTERM, leave)
    port.sendto(f"init {name}".encode(), PORT)
    signal.pause()


if __name__ == "__main__":
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    join(udp, *sys.argv[2:]) if sys.argv[1] == "team" else serve(udp)
