"""The compiled scanner for the `(show ...)` lines of a text log, which are nearly all of its bytes.

Each step takes a position and returns the one after what it read. The text ends with a line feed and no
step reads past one, so nothing runs off the end. A step that fails returns the position of that last
line feed, where every later step fails too: only the end of a line needs a check.
"""

import numpy as np
from numpy.typing import NDArray

from soccerlab.compiler import borrowed, compiled, kernel
from soccerlab.logs.frames import FIRST_PLAYER, PLAYER_COLUMNS, STAMINA, STATE, TACKLES, TYPE, VIEW_WIDTH, X
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE

Bytes = NDArray[np.uint8]


def _packed(word: str) -> np.int64:
    """Up to eight characters as one number. As a NumPy integer it does not compile a function of its own."""
    return np.int64(int.from_bytes(word.encode(), "little"))


_OPEN, _CLOSE, _SPACE, _MINUS, _PLUS, _POINT, _ZERO, _RETURN, _NEWLINE, _A, _E, _F, _X = b"() -+.0\r\naefx"
_SHOW, _BALL, _END, _NO_STATE, _VIEW, _STAMINA, _COUNTERS = map(
    _packed, ("(show", " ((b)", ")", " 0", " (v ", " (s", " (c")
)
_NAMES = np.array([_packed(f" (({side} {shirt})") for side in "lr" for shirt in range(1, TEAM_SIZE + 1)])
_POWERS_OF_TEN = 10.0 ** np.arange(23)
_TACKLE_COUNTER = 9  # counted from 1
_FEWEST_COUNTERS, _MOST_COUNTERS = 11, 12


@kernel(inline=True)
def _byte(text: Bytes, at: int) -> int:
    return text[np.uint64(at)]  # An unsigned index saves the test for a negative one.


@kernel(inline=True)
def _word(text: Bytes, at: int, word: int) -> int:
    while word:
        if _byte(text, at) != word & 0xFF:
            return len(text) - 1
        word, at = word >> 8, at + 1
    return at


@kernel(inline=True)
def _digits(text: Bytes, at: int, value: int) -> tuple[int, int]:
    while _ZERO <= _byte(text, at) <= _ZERO + 9:
        value, at = value * 10 + (_byte(text, at) - _ZERO), at + 1
    return value, at


@kernel(inline=True)
def _number(text: Bytes, at: int) -> tuple[float, int]:
    """A space and a number."""
    failed = 0.0, len(text) - 1
    if _byte(text, at) != _SPACE:
        return failed
    negative = _byte(text, at + 1) == _MINUS
    start, zero = at + 1 + negative, np.int64(0)
    whole, at = _digits(text, start, zero)
    count, exponent = at - start, 0
    if count and _byte(text, at) == _POINT:
        start = at + 1
        whole, at = _digits(text, start, whole)
        count, exponent = count + at - start, start - at
    if count == 0 or count > 18:
        return failed
    if _byte(text, at) == _E:
        sign, start = _byte(text, at + 1), at + 2
        if sign != _MINUS and sign != _PLUS:
            return failed
        written, at = _digits(text, start, zero)
        if at == start or at > start + 3:
            return failed
        exponent += -written if sign == _MINUS else written
    if exponent > 22 or (_byte(text, at) != _SPACE and _byte(text, at) != _CLOSE):
        return failed
    value = whole / _POWERS_OF_TEN[-exponent] if -22 <= exponent <= 0 else whole * 10.0 ** float(exponent)
    return (-value if negative else value), at


@kernel(inline=True)
def _past_group(text: Bytes, at: int) -> tuple[int, int]:
    """The rest of a group whose values are not needed, and how many they are."""
    count = 0
    while _byte(text, at) > _CLOSE or _byte(text, at) == _SPACE:
        count, at = count + (_byte(text, at) == _SPACE), at + 1
    return count, _word(text, at, _END)


@kernel(inline=True)
def _past_focus(text: Bytes, at: int) -> int:
    """`(fp ..)` or `(f ..)`, if one comes next."""
    if _byte(text, at) == _SPACE and _byte(text, at + 1) == _OPEN and _byte(text, at + 2) == _F:
        return _past_group(text, at + 3)[1]
    return at


@kernel(inline=True)
def _state(text: Bytes, at: int) -> tuple[int, int]:
    """Hexadecimal, but for a bare 0."""
    at, state = _word(text, at, _NO_STATE), 0
    if _byte(text, at) == _X:
        start = at = at + 1
        while _byte(text, at) != _SPACE or at == start:
            digit = _byte(text, at) - _ZERO
            if not 0 <= digit <= 9:
                digit = (_byte(text, at) | 0x20) - _A + 10
                if not 10 <= digit <= 15:
                    return 0, len(text) - 1
            state, at = min(state * 16 + digit, 1 << 32), at + 1
    return state, at


@kernel(inline=True)
def _counters(text: Bytes, at: int) -> tuple[int, int, int]:
    """The tackle counter, and how many counters there are."""
    at, tackles, count = _word(text, at, _COUNTERS), 0, 0
    while _byte(text, at) == _SPACE:
        start = at + 1
        value, at = _digits(text, start, np.int64(0))
        if at == start or at > start + 10:
            return 0, 0, len(text) - 1
        count += 1
        if count == _TACKLE_COUNTER:
            tackles = value
    return tackles, count, _word(text, at, _END)


@compiled
def scan_shows(text: Bytes, start: int, rows: Floats) -> tuple[int, int]:
    """Fill rows from the whole show lines at `start`; return how many, and where the next line starts."""
    text = borrowed(text)
    for frame in range(len(rows)):
        if start == len(text):
            return frame, start
        rows[frame, 0], at = _number(text, _word(text, start, _SHOW))
        at = _word(text, at, _BALL)
        for column in range(1, FIRST_PLAYER):
            rows[frame, column], at = _number(text, at)
        at = _word(text, at, _END)
        usual_counts = (0, 0)
        for player in range(PLAYERS):
            first = FIRST_PLAYER + player * PLAYER_COLUMNS
            rows[frame, first + TYPE], at = _number(text, _word(text, at, _NAMES[player]))
            rows[frame, first + STATE], at = _state(text, at)
            for column in range(first + X, first + VIEW_WIDTH):
                rows[frame, column], at = _number(text, at)
            if _byte(text, at) == _SPACE and _byte(text, at + 1) != _OPEN:
                at = _number(text, _number(text, at)[1])[1]  # Where his arm points.
            at = _word(text, at, _VIEW)
            rows[frame, first + VIEW_WIDTH], at = _number(text, at + (_byte(text, at) > _SPACE))
            at = _past_focus(text, _word(text, at, _END))
            rows[frame, first + STAMINA], at = _number(text, _word(text, at, _STAMINA))
            more_stamina, at = _past_group(text, at)
            rows[frame, first + TACKLES], counters, at = _counters(text, _past_focus(text, at))
            # A lost space joins two numbers into one; only the count shows it.
            usual_counts = usual_counts if player else (more_stamina, counters)
            if (more_stamina, counters) != usual_counts or not _FEWEST_COUNTERS <= counters <= _MOST_COUNTERS:
                return frame, start
            at = _word(text, at, _END)
        if _byte(text, at) != _CLOSE:
            return frame, start
        at += 1 + (_byte(text, at + 1) == _RETURN)
        if _byte(text, at) != _NEWLINE:
            return frame, start
        start = at + 1
    return len(rows), start
