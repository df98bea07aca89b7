"""The compiled scanner for the `(show ...)` lines of a text log, which are nearly all of its bytes."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE

Bytes = NDArray[np.uint8]

# A frame is one row: cycle, ball x y vx vy, then these columns for each player.
TYPE, STATE, X, Y, VX, VY, BODY, NECK, VIEW_WIDTH, STAMINA, TACKLES = range(11)
PLAYER_COLUMNS = 11
FIRST_PLAYER = 5
ROW_LENGTH = FIRST_PLAYER + PLAYERS * PLAYER_COLUMNS

_OPEN, _CLOSE, _SPACE, _MINUS, _PLUS, _POINT, _ZERO, _NEWLINE = b"() -+.0\n"
_B, _C, _E, _L, _R, _S, _V, _X = b"bcelrsvx"
_POWERS_OF_TEN = 10.0 ** np.arange(23)
_TACKLE_COUNTER = 8
FAILED = -1

# Every loop below stops at a newline, and the caller ends the text with one, so none can run off its end.


@njit(cache=True, inline="always")
def _number(text: Bytes, at: int) -> tuple[float, int]:
    """The number that follows the space at `at`, and the position after it."""
    if text[at] != _SPACE:
        return 0.0, FAILED
    at += 1
    negative = text[at] == _MINUS
    at += negative
    value, digits, exponent = 0.0, 0, 0
    while _ZERO <= text[at] <= _ZERO + 9:
        value, digits, at = value * 10 + (text[at] - _ZERO), digits + 1, at + 1
    if text[at] == _POINT:
        at += 1
        while _ZERO <= text[at] <= _ZERO + 9:
            value, digits, exponent, at = value * 10 + (text[at] - _ZERO), digits + 1, exponent - 1, at + 1
    if text[at] == _E:
        sign = -1 if text[at + 1] == _MINUS else 1
        at += 2 if text[at + 1] == _MINUS or text[at + 1] == _PLUS else 1
        written = 0
        while _ZERO <= text[at] <= _ZERO + 9 and written < 1000:
            written, at = written * 10 + (text[at] - _ZERO), at + 1
        exponent += sign * written
    if digits == 0 or digits > 22 or exponent > 22 or (text[at] != _SPACE and text[at] != _CLOSE):
        return 0.0, FAILED
    if exponent < -22:
        value *= 10.0**exponent
    elif exponent < 0:
        value /= _POWERS_OF_TEN[-exponent]
    else:
        value *= _POWERS_OF_TEN[exponent]
    return (-value if negative else value), at


@njit(cache=True)
def _numbers(text: Bytes, at: int, row: Floats, first: int, count: int) -> int:
    for column in range(first, first + count):
        row[column], at = _number(text, at)
        if at == FAILED:
            break
    return at


@njit(cache=True, inline="always")
def _past_group(text: Bytes, at: int) -> int:
    while text[at] != _CLOSE:
        if text[at] == _NEWLINE or text[at] == _OPEN:
            return FAILED
        at += 1
    return at + 1


@njit(cache=True)
def _state(text: Bytes, at: int, row: Floats, column: int) -> int:
    if text[at] != _SPACE or text[at + 1] != _ZERO:
        return FAILED
    at += 2
    state = 0
    if text[at] == _X:
        at += 1
        while text[at] != _SPACE:
            digit = text[at] - _ZERO if text[at] <= _ZERO + 9 else (text[at] | 32) - 87
            if not 0 <= digit < 16 or state >= 1 << 27:
                return FAILED
            state, at = state * 16 + digit, at + 1
    row[column] = state
    return at


@njit(cache=True)
def _player(text: Bytes, at: int, row: Floats, first: int) -> int:
    """Read what follows `((l 7)`, up to and including the player's closing bracket."""
    at = _numbers(text, at, row, first + TYPE, 1)
    if at != FAILED:
        at = _state(text, at, row, first + STATE)
    if at != FAILED:
        at = _numbers(text, at, row, first + X, 6)
    if at != FAILED and text[at] == _SPACE and text[at + 1] != _OPEN:
        at = _numbers(text, at, row, first + VIEW_WIDTH, 2)  # The arm's target, overwritten below.
    while at != FAILED and text[at] == _SPACE and text[at + 1] == _OPEN:
        name = text[at + 2]
        at += 2
        if name == _V and text[at + 1] == _SPACE and text[at + 2] != _NEWLINE:
            at = _numbers(text, at + 3, row, first + VIEW_WIDTH, 1)
        elif name == _S:
            at = _numbers(text, at + 1, row, first + STAMINA, 1)
        elif name == _C:
            spaces = 0
            while spaces <= _TACKLE_COUNTER and text[at] >= _SPACE and text[at] != _CLOSE:
                spaces, at = spaces + (text[at] == _SPACE), at + 1
            at = _numbers(text, at - 1, row, first + TACKLES, 1)
        if at != FAILED:
            at = _past_group(text, at)
    return at + 1 if at != FAILED and text[at] == _CLOSE else FAILED


@njit(cache=True)
def scan_show(text: Bytes, at: int, row: Floats) -> bool:
    """Fill a row from the show line that starts at `at`; False unless the line is whole."""
    at = _numbers(text, at + len("(show"), row, 0, 1)
    while at != FAILED and text[at] == _SPACE and text[at + 1] == _OPEN and text[at + 2] != _OPEN:
        at = _past_group(text, at + 2)  # (pm ..) and (tm ..)
    if at == FAILED or not (text[at + 1] == _OPEN and text[at + 3] == _B and text[at + 4] == _CLOSE):
        return False
    at = _numbers(text, at + 5, row, 1, 4)
    if at == FAILED or text[at] != _CLOSE:
        return False
    at += 1
    for player in range(PLAYERS):
        side = _L if player < TEAM_SIZE else _R
        if not (text[at] == _SPACE and text[at + 1] == _OPEN and text[at + 2] == _OPEN and text[at + 3] == side):
            return False
        shirt, at = _number(text, at + 4)
        if at == FAILED or shirt != player % TEAM_SIZE + 1 or text[at] != _CLOSE:
            return False
        at = _player(text, at + 1, row, FIRST_PLAYER + player * PLAYER_COLUMNS)
        if at == FAILED:
            return False
    return text[at] == _CLOSE
