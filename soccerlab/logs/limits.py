"""What reading a log can raise, and how large a log may be."""

MAX_FRAMES = 500_000  # A match has about 7,000, and a long training run 100,000.
MAX_RECORD_BYTES = 2**20  # one line or element; a frame takes 3 to 10 kB
MAX_PLAYER_TYPES = 256
# What is no frame must stay in proportion to the frames before it, so that filler cannot go on for ever.
SPARE_BYTES, BYTES_PER_FRAME = 64 * 2**20, 32 * 2**10
# With record_messages, a server logs every command of every player.
SPARE_RECORDS, RECORDS_PER_FRAME = 100_000, 200
SPARE_FAULTS, FAULTS_PER_FRAME = 2_000, 10  # damaged or unknown records


class LogError(ValueError):
    """A file cannot be read as a match. The message names the file and the cause."""


class LogWarning(UserWarning):
    """A log, or a part of one, was left out or is not what it seems. A reader's text stays in `Match.notes`."""


def check_size(frames: int, size: int = 0, other_records: int = 0) -> None:
    """Refuse a log whose first `size` bytes, decompressed, hold this many frames and other records."""
    if frames > MAX_FRAMES:
        raise LogError(f"the log has more than {MAX_FRAMES:,} frames, which is the limit; split it")
    if size > SPARE_BYTES + BYTES_PER_FRAME * frames:
        raise LogError(
            f"its first {size >> 20:,} MB hold only {frames:,} frames; "
            f"the limit is {SPARE_BYTES >> 20} MB and {BYTES_PER_FRAME >> 10} kB for each frame"
        )
    if other_records > SPARE_RECORDS + RECORDS_PER_FRAME * frames:
        raise LogError(
            f"{other_records:,} records come with only {frames:,} frames; "
            f"the limit is {SPARE_RECORDS:,} and {RECORDS_PER_FRAME} for each frame"
        )


def check_record(size: int, place: str) -> None:
    if size > MAX_RECORD_BYTES:
        raise LogError(f"{place} is longer than {MAX_RECORD_BYTES >> 20} MB, which is the limit for one record")
