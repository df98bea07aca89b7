"""Prints what rcssserver prints during a match, and writes a short log in which team A scores 3 and B 1.

Run as `team NAME KEEP`, it joins as a team. The file that STAND_IN_FAULTS names holds a word for each server that
is to fail: "miss" (a cycle), "leave" or "die"; or that is to have a "card" or a "shoot-out".
"""

import gzip
import lzma
import os
import re
import signal
import socket
import sys
import time
from pathlib import Path

PORT = ("127.0.0.1", 6000)
CLIP = Path(__file__).parents[1] / "logs/clips/clip.v6.rcg.xz"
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
    goals = [3 if name == "A" else 1 for name in teams]
    lines = [f"(team 1 {teams[0]} {teams[1]} {goals[0]} {goals[1]})" if "(team " in line else line for line in lines]
    if fault in ("card", "other-card"):
        side = "lr"[teams.index("A" if fault == "card" else "B")]
        lines = [re.sub(rf"(\(\({side} 3\) \d+ )\S+", r"\g<1>0x80100", line) for line in lines]
    Path("match.rcg.gz").write_bytes(gzip.compress("\n".join([*lines, ""]).encode()))


def join(port, name, keep):
    signal.signal(signal.SIGTERM, lambda *_: (Path(keep, "farewell").write_text(name), sys.exit()))
    port.sendto(f"init {name}".encode(), PORT)
    signal.pause()


if __name__ == "__main__":
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    join(udp, *sys.argv[2:]) if sys.argv[1] == "team" else serve(udp)
