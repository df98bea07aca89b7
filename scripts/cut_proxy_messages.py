"""Cut the sample of the proxy's messages that ships, for warming up and for tests, from a longer recording.

Record with a team of soccerlab.toml that has policy = "host" and options = "--messages-until 400", then:

python scripts/cut_proxy_messages.py FOLDER/details/MATCH/TEAM/messages.npz
"""

from pathlib import Path

import typer

from soccerlab.team.protocol import PLAYER_CALL, messages
from soccerlab.team.records import load_messages, save_messages
from soccerlab.team.senses import mode_of
from soccerlab.team.service import SAMPLE_MESSAGES

CYCLES_OF_A_KIND = {"ours": 4, "theirs": 3, "set play": 1}


def main(recording: Path) -> None:
    heard = load_messages(recording)
    worlds = [messages.State.FromString(request).world if call == PLAYER_CALL else None for call, request in heard]
    found: dict[str, set[tuple[int, int]]] = {kind: set() for kind in CYCLES_OF_A_KIND}
    for world in filter(None, worlds):
        if world.cycle and mode_of(world) != "play_on":
            found["set play"].add((world.cycle, world.stopped_cycles))
        elif world.cycle and (world.me.can_kick or world.race.opponent_cycles == 0):
            found["ours" if world.me.can_kick else "theirs"].add((world.cycle, 0))
    chosen = {
        sorted(found[kind])[(2 * step + 1) * len(found[kind]) // (2 * count)]
        for kind, count in CYCLES_OF_A_KIND.items()
        for step in range(count)
    }
    kept = [
        message
        for message, world in zip(heard, worlds, strict=True)
        if world is None or (world.cycle, world.stopped_cycles) in chosen
    ]
    SAMPLE_MESSAGES.parent.mkdir(exist_ok=True)
    save_messages(SAMPLE_MESSAGES, kept)


if __name__ == "__main__":
    typer.run(main)
