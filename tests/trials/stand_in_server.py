"""Speaks just enough of rcssserver's protocol for the drill. Players stand still; the ball rolls without noise.

Run as `team NAME`, it joins as a team. The file that STAND_IN_FAULTS names holds a word for each server
that is to fail at its second kick: "miss" (a cycle, and with it the kick), "die", "leave" or a signal's name.
With "tackle", defenders near the ball take turns at tackling, and the server dies if the kick finds one of them on
the ground. With "tackle-at-once" they are never seen to get up in between. With "crash" it fails at the first kick.
"""

import cmath
import math
import os
import resource
import select
import signal
import socket
import sys
from pathlib import Path

PLAYER_PORT, TRAINER_PORT = ("127.0.0.1", 6000), ("127.0.0.1", 6001)


def udp():
    return socket.socket(socket.AF_INET, socket.SOCK_DGRAM)


class StandIn:
    def __init__(self, fault):
        self.fault, self.kicks = fault, 0
        self.players, self.down = {}, {}
        self.ball = self.velocity = 0j

    def picture(self):
        players = " ".join(
            f'((p "{team}" {number}) {x} {y} 0 0 {body} 0{" t" * bool(self.down.get((team, number)))})'
            for (team, number), (x, y, body) in self.players.items()
        )
        return f"((b) {self.ball.real} {self.ball.imag} 0 0) {players})"

    def kick(self, power, direction):
        self.kicks += 1
        if any(self.down.values()):
            sys.exit("a defender is on the ground")
        if self.kicks == 2 and self.fault == "die":
            sys.exit("out of luck")
        if self.fault == "crash" or (self.kicks == 2 and self.fault in signal.Signals.__members__):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.raise_signal(getattr(signal, self.fault, signal.SIGSEGV))
        if self.kicks == 2 and self.fault == "leave":
            self.players.popitem()
        if self.kicks == 2 and self.fault == "miss":
            print("Someone missed a cycle at 20", file=sys.stderr, flush=True)
            return
        _, _, body = list(self.players.values())[10]
        self.velocity += cmath.rect(0.025 * power, math.radians(body + direction))

    def answers(self, words):
        match words:
            case ["init", "version", _]:
                yield "(init ok)"
            case ["init", team]:
                self.players |= {(team, str(number)): (0, 0, 0) for number in range(1, 12)}
            case ["reconnect", *_]:
                yield "(reconnect l before_kick_off)"
            case ["look"]:
                yield f"(ok look 0 {self.picture()}"
            case ["team_names"]:
                yield "(ok team_names)"
            case ["eye", "on"]:
                yield "(think)"
            case ["move", "player", team, number, x, y, body, *_]:
                self.players[team, number] = (x, y, float(body))
            case ["move", "ball", x, y, _, vx, vy]:
                self.ball, self.velocity = complex(float(x), float(y)), complex(float(vx), float(vy))
            case ["kick", power, direction, "done"]:
                self.kick(float(power), float(direction))

    def tackle(self):
        for (team, number), (x, y, _) in self.players.items():
            ready = self.down.get((team, number), 0) <= (self.fault == "tackle-at-once")
            if team == "B" and abs(complex(float(x), float(y)) - self.ball) < 2 and ready:
                self.down[team, number] = 10
                break
        self.down = {player: max(cycles - 1, 0) for player, cycles in self.down.items()}

    def step(self):
        if self.fault in ("tackle", "tackle-at-once"):
            self.tackle()
        self.ball, self.velocity = self.ball + self.velocity, 0.94 * self.velocity
        if abs(self.ball.imag) > 34.085:
            yield "(hear referee 1 kick_in_r)"
        yield f"(see_global 1 {self.picture()}"
        yield "(think)"


def serve():
    faults = Path(os.environ["STAND_IN_FAULTS"])
    fault, *later = faults.read_text().split() or [None]
    faults.write_text(" ".join(later))
    game, players, trainer = StandIn(fault), udp(), udp()
    players.bind(PLAYER_PORT)
    trainer.bind(TRAINER_PORT)
    while True:
        port = players if players in select.select([players, trainer], [], [])[0] else trainer
        message, sender = port.recvfrom(8192)
        words = message.decode().translate(str.maketrans("()\0", "   ")).split()
        for answer in game.step() if port is trainer and words == ["done"] else game.answers(words):
            port.sendto(answer.encode() + b"\0", sender)


if __name__ == "__main__":
    if sys.argv[1] == "team":
        udp().sendto(f"(init {sys.argv[2]})".encode(), PLAYER_PORT)
    else:
        serve()
