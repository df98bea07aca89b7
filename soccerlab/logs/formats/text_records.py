"""What the text and JSON readers do with a record that they cannot read."""

from soccerlab.logs.recording import DAMAGED_TEAMS, Recording
from soccerlab.world import modes


def skip_damaged(record: str, note: str, place: int, recording: Recording) -> None:
    """Drop a record. If a change of mode or score may be lost with it, say that too."""
    if not record.startswith(("(playmode", "(team ")):
        recording.fault(note, place)
    names_a_mode = "msg" not in record[:8] and any(mode in record for mode in modes.PLAY_MODES[1:])
    if names_a_mode or "playmode" in record or "(pm " in record:
        recording.lose_mode(place)
    if "(team " in record or '"team"' in record:
        recording.fault(DAMAGED_TEAMS, place)
