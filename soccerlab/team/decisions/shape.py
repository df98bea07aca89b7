"""The team's shape without the ball: a flat back line, two midfielders before it, and three who wait to break."""

from soccerlab.team.playbook import Playbook
from soccerlab.world.geometry import ramp

Place = tuple[float, float]

# The players' indices, in the roles of the host's formation. A side is -1 on the left, and 1 on the right.
HOLDER, STRIKER = 5, 10
LINE = {3: -2, 1: -1, HOLDER: 0, 2: 1, 4: 2}  # each back's slot; the holding midfielder drops in between them
INSIDES, WINGS = {6: -1, 7: 1}, {8: -1, 9: 1}

_DEEPEST = -47.5  # x of the line
_GAP_PER_METRE = 0.15  # The farther the ball is from our goal, the more room there is behind the line.


def line_x(ball_x: float, book: Playbook) -> float:
    """Where the back line stands. It holds at the edge of the area, so that whoever runs on is offside."""
    held = max(ball_x - book.line_gap - _GAP_PER_METRE * ball_x, book.line_hold)
    return min(max(min(held, ball_x - book.line_lead), _DEEPEST), book.line_highest)


def defending_places(ball: Place, book: Playbook) -> list[Place]:
    """Each of the eleven players' places, for the point at which the opponents will next touch the ball."""
    (ball_x, ball_y), line = ball, line_x(ball[0], book)
    width = ramp(line, -47.0, -36.0, 0.6, 1.0) * ramp(line, -36.0, -10.0, 1.0, 1.45)
    across = book.shift * ball_y * min(width, 1.0)
    places = [(-50.0, 0.0)] * 11
    for back, slot in LINE.items():
        places[back] = line, across + slot * book.line_spacing * width
    places[HOLDER] = line + ramp(line, -22.0, -5.0, 0.0, 8.0) + ramp(ball_x, 10.0, 40.0, 0.0, 10.0), across
    midfield = max(line + book.midfield_gap * width, ball_x - 14.0)
    for inside, side in INSIDES.items():
        places[inside] = midfield, 1.4 * across + side * 6.5 * width
    front = max(midfield + 7.0, ball_x - 4.0)
    for wing, side in WINGS.items():
        depth = book.wing_depth + ramp(side * ball_y, -12.0, 12.0, 14.0, 0.0)
        places[wing] = max(front, depth), 0.3 * ball_y + side * 14.0
    places[STRIKER] = max(front, book.striker_depth), 0.4 * ball_y
    return places
