"""Steps 1 to 5 of docs/forecaster-format.md, slowly and in its own symbols. Vectors are complex numbers."""

from types import SimpleNamespace

import numpy as np
from scipy import special

G = 52.5


def u(a):
    return a / (abs(a) + 0.05)


def squash(a, k):
    return 2 * a / (2 * k + abs(a))


def xy(a, k=None):
    return [part if k is None else squash(part, k) for part in (a.real, a.imag)]


def dot(a, b):
    return (a * np.conj(b)).real


def cross(a, b):
    return abs((a * np.conj(b)).imag)


def e(k):
    return np.exp(1j * np.radians(30 * k))


def inside(z):
    return complex(min(z.real, 50.5), np.clip(z.imag, -33, 33))


def worth(a):
    return a.real + max(0, 40 - abs(G - a))


def roll(ball, t):
    a = ball.b + ball.w * (1 - ball.d**t) / (1 - ball.d)
    return complex(np.clip(a.real, -52.5, 52.5), np.clip(a.imag, -34, 34))


def shortfall(man, ball, t):
    a = roll(ball, t) - man.p - min(t, 1.6) * man.v
    facing = dot(a, man.f) > 0 and cross(a, man.f) < max(man.r, 0.25 * abs(a))
    turn = 0 if facing else 1.2 - 0.5 * dot(a, man.f) / (abs(a) + 0.01)
    return abs(a) - man.r - man.s * max(0, t - turn - 0.5)


def race_time(man, ball):
    for t in range(51):
        if (gap := shortfall(man, ball, t)) <= 0:
            return t and t + gap / (shortfall(man, ball, t - 1) - gap)
    return 50 + min(gap, 40)


def lane(team, a, shift, speed):
    length, k, to = abs(shift) + 0.01, 0.85 / speed, np.array([man.q for man in team]) - a
    along, aside = dot(to, shift / length), cross(to, shift / length)
    m = np.clip(along + aside * k / np.sqrt(max(1 - k * k, 0.02)), 0, length)
    return min(8, np.trunc(1000 * (np.hypot(m - along, aside) - np.maximum(m * k - 1, 0))).min() / 1000) - 1


def race(scene):
    ball = SimpleNamespace(b=complex(*scene.ball[:2]), w=complex(*scene.ball[2:]), d=scene.physics.server.ball_decay)
    men = []
    for index, (x, y, vx, vy, body) in enumerate(np.nan_to_num(scene.players)):
        kind, here = scene.player_type(index), float(scene.active[index])
        man = SimpleNamespace(here=here, p=here * complex(x, y), v=here * complex(vx, vy), f=here * e(body / 30))
        man.g, man.keeper = man.f * e(scene.neck[index] / 30), index in scene.goalkeepers
        man.s = min(100 * kind.dash_power_rate * kind.effort_max / (1 - kind.player_decay), kind.player_speed_max)
        man.r = kind.player_size + kind.kickable_margin + 0.085
        man.T = race_time(man, ball) if here else 99
        men.append(man)
    own, other = (sorted(team, key=lambda man: man.T) for team in (men[:11], men[11:]))
    ball.sx = -1 if other[0].T + 0.7 < own[0].T else 1
    men = other + own if ball.sx < 0 else own + other
    ball.tau = min(men[0].T, 50)
    ball.sy = -1 if roll(ball, ball.tau).imag < 0 else 1
    for thing, names in [(ball, "bw"), *((man, "pvfg") for man in men)]:
        for name in names:
            setattr(thing, name, complex(ball.sx * getattr(thing, name).real, ball.sy * getattr(thing, name).imag))
    for man in men:
        man.q = man.p + (1.6 + 1.5 * min(ball.tau, 6)) * man.v if man.here else 300 + 300j
    men[0].q = roll(ball, ball.tau)
    return ball, men


def middle(team):
    return sum(man.p for man in team) / max(1, sum(man.here for man in team))


def best_option(man, men, o):
    c, options = men[0].q, []
    for run, widest in ((0, 0), (3, 3), (7, 3), (14, 2))[man is men[0] :]:
        for k in range(-widest, widest + 1):
            z = inside(man.q + run * e(k))
            length = abs(z - c) + 0.1
            speed = min(max(2.5 - length / 45, 1), length / (run + 1 - 0.7 * dot(man.f, e(k))))
            margin = min(lane(men[11:], c, z - c, speed), (40 - length) / 3)
            options.append((worth(z) - worth(c) + 10 * min(margin - 0.5, 0), margin, z, speed))
    man.gain, man.margin, man.z, man.speed = max(options, key=lambda option: option[0])
    man.gain -= (man is not men[0]) * min(20, 8 * max(man.p.real - o, 0))
    man.safe = sum(0.5 + 0.25 * squash(option[1], 0.3) for option in options)


def player_inputs(i, men, ball, o):
    man, holder, c, rivals = men[i], men[0], men[0].q, men[11:] if i < 11 else men[:11]
    p, q, away, to_ball = man.p, man.q, man.p - c, ball.b - man.p
    meet, apart = roll(ball, min(int(man.T + 0.5), 50)), np.array([rival.q for rival in rivals]) - q
    near = (1 + abs(apart) ** 2 / 36) ** -2
    miss = min(30, *(shortfall(man, ball, t) for t in range(min(int(ball.tau) + 1, 50) + 1)))
    row = [1, i > 10, i == 0, man.keeper, p.real / 30, p.imag / 20, *xy(away / 15), *xy(u(away))]
    row += [2 * squash(abs(away), 6) - 2, *xy(4 * man.v), 5 * abs(man.v) - 1, *xy(man.f), dot(man.f, u(to_ball))]
    row += [dot(man.f, u(meet - p)), 4 * dot(man.v, u(meet - p)), 2 * squash(man.T - ball.tau, 2.5) - 2]
    row += [1.5 * squash(miss, 1) - 1.5, *xy(meet - c, 5), 2.5 * squash(min(30, *abs(apart)), 3) - 2.5]
    row += [squash(near.sum(), 0.6) - 1, *xy(near @ apart, 2), squash(p.real - o, 2) + 1, p.real > o]
    row += [dot(holder.f, u(away)), dot(holder.g, u(away)), 2 * squash(abs(G - q), 12) - 2.5, squash(man.s - 1, 0.1)]
    row += [dot(u(ball.w), u(away)), 2 * squash(abs(to_ball), 3) - 2.5]
    row += [squash(lane(rivals, q, 8 if i < 11 else -8, 0.9), 2)]
    if 0 < i < 11:
        row += [squash(lane(rivals, c, q - c, 2), 1.5)]
        for run in (4, 12):
            shifts = [inside(q + run * complex(1 - 0.2 * abs(j), 0.6 * j)) - c for j in (-1, 0, 1)]
            row += [squash(max(lane(rivals, c, a, min(2, (abs(a) + 0.1) / (run + 1))) for a in shifts), 1.5)]
        thirds = [third.q for third in men[1:11] if third.here and third is not man]
        row += [squash(max([-8, *(min(lane(rivals, c, a - c, 2), lane(rivals, a, q - a, 2)) for a in thirds)]), 1.5)]
    row += [0] * (40 - len(row))
    if i < 11:
        gains = np.array([mate.gain if mate.here else -60 for mate in men[:11]])
        row += [squash(man.gain, 10), squash(man.margin, 1.5), (man.z - q).real / 6, (man.z - q).imag / 5]
        row += [man.safe / 6 - 1, 2 * squash(man.gain - max(-60, *gains), 8) + 2, 4 * special.softmax(gains / 4)[i]]
    row += [0] * (47 - len(row))
    row += [*xy((p - middle(men[:11] if i < 11 else men[11:])) / 12), *xy(man.g), dot(man.g, u(to_ball))]
    return row + [0] * 11  # A scene has no past.


def scene_inputs(men, ball, o):
    holder, c, b, w, tau, rivals = men[0], men[0].q, ball.b, ball.w, ball.tau, men[11:]
    row = [c.real / 25, c.imag / 10 - 1.6, *xy((c - b) / 8), *xy(w), 1.5 * abs(w) - 1.5, *xy(u(w)), tau / 5 - 1]
    row += [min(tau, 1), 2 * squash(tau, 1.5) - 2, squash(men[11].T - tau, 1.5) - 1, squash(men[1].T - tau, 2) - 1]
    row += [ball.sx < 0, 0, o / 15 - 2, 2 * squash(o - c.real, 6) - 2, *xy(u(G - c)), 2 * squash(abs(G - c), 12) - 2.5]
    row += [*xy(b - holder.p, 0.7), *xy(b + w - holder.p - holder.v, 0.7), *xy(holder.f), *xy(holder.g)]
    row += [squash(max(lane(rivals, c, G + 1j * y - c, 2.3) for y in (-6, 0, 6)), 1.5)]
    row += [squash(lane(rivals, c, 8 * holder.f, 0.9), 2), sum(m.here * (m.q.real > c.real) for m in rivals) / 3 - 2]
    row += [squash(lane(rivals, c + e(k), 5 * e(k), 0.9), 2) for k in range(12)]
    row += [2 * max(0, 1 - abs(c.real / 10 + 5 - k)) for k in range(11)]
    row += [2 * max(0, 1 - abs(c.imag / 8 - k)) for k in range(5)]
    row += [squash(11 - sum(man.here for man in team), 4) for team in (men[:11], rivals)]
    return row + xy(middle(men[:11]) - c, 12) + xy(middle(rivals) - c, 12) + [0] * 23


def routes_of(men, ball):
    c, tau, routes = men[0].q, ball.tau, []
    for i, man in enumerate(men[:14]):
        if not man.here:
            routes += [None, None]
        elif i < 11:
            first = (tau, man.q - c, 1.7) if i else (tau, 20 * man.f, 0.6)
            routes += [first, (tau, man.z - c, min(man.speed, 1.7) * (1 if i else 0.7))]
        else:
            routes += [(man.T, -20, 0.5), (tau, man.q - c, 0.7)]
    routes += [(99, 0, 0), (men[1].T, 20, 0.5), (tau, 0, 0), (tau, 48.5 - c.real, 0.7), (tau, 47.5 + 25j - c, 0.8)]
    return [*routes, (tau, 25 * u(ball.w), 0.7), (tau + 2, 0, 0), (tau, -5 - 1j * c.imag, 0.7)]


def inputs(scene):
    """For a scene in which the left team has the ball, and some neck is turned."""
    ball, men = race(scene)
    o = max(0, men[0].q.real, sorted(man.p.real for man in men[11:])[-2])
    for man in (man for man in men[:11] if man.here):
        best_option(man, men, o)
    players = [player_inputs(i, men, ball, o) if men[i].here else [0] * 63 for i in range(14)]
    return np.array(players, float), np.array(scene_inputs(men, ball, o), float), routes_of(men, ball), ball


def outputs(layers, players, scene):
    def dense(name, values):
        return values @ layers[name][:-1] + layers[name][-1]

    def relu(values):
        return np.maximum(values, 0)

    middle = relu(dense("player_mid", relu(dense("player_in", players) + dense("scene_in", scene))))
    query, key, message = np.split(dense("attention_in", middle), [16, 32], axis=1)
    shares = np.exp(np.clip(query @ key.T / 4, -30, 30)) * players[:, 0]
    middle = middle + dense("attention_out", shares @ message / shares.sum(axis=1, keepdims=True))
    summary = relu(dense("pool", np.r_[middle[0], middle[1:11].max(axis=0), middle[11:].max(axis=0), scene]))
    context = summary + relu(dense("scene_mid", summary))
    late = relu(dense("player_late", middle) + dense("scene_back", context))
    return np.r_[dense("player_out", late).ravel(), dense("scene_out", context)].reshape(18, 7, 2, 6)


def zone_map(slots, routes, ball, h):
    knots = [-8, 0, 4, 9, 16, 28, 50]
    numbers = np.apply_along_axis(lambda values: np.interp(h - ball.tau, knots, values), 1, slots).reshape(36, 6)
    numbers, routes = numbers[[route is not None for route in routes]], filter(None, routes)
    spread = min(h / 5, 1) * (0.6 + 0.03 * h + 0.16 * max(h - ball.tau, 0))
    chances = np.zeros((6, 10))
    for weight, (start, shift, speed), n in zip(special.softmax(2 * numbers[:, 0]), routes, numbers, strict=True):
        done = min(1, speed * max(h - start, 0) / (abs(shift) + 0.01))
        centre = roll(ball, min(h, start)) + (1 + 0.3 * n[1]) * done * shift + spread * complex(*n[2:4])
        masses = []
        for middle, m, last in ((ball.sy * centre.imag, n[5], 20), (ball.sx * centre.real, n[4], 40)):
            z = (np.arange(-last, last + 1, 10) - middle) / (0.1 + spread * (m + np.hypot(m, 1)) / 2)
            masses.append(np.diff([0, *special.stdtr(4, z), 1]))
        chances += weight * np.outer(*masses)
    return chances
