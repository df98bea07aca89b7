// The pass board's pointer and keyboard.

const KNOB_DISTANCES = [5.5, 7, 4, 8.5, 10, 11.5]; // m from a player to the knob that turns him: the first with room
const KNOB_ROOM = 3; // m to the nearest player's centre, so that the knob hides no corner of his mark
const DRAWN_RADII = { ball: 0.8, handle: 0.9, player: MARK_RADIUS }; // m
const GRAB_RADII = { ball: 1.1, handle: 1.5, player: 2.6 }; // m
const DRAG_THRESHOLD = 0.3; // m; less is a click
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }; // m
const KEY_TURNS = { "[": -15, "]": 15 }; // degrees

/** Turns pointer and keys into actions. What is held moves at once; everything else follows from the kernel. */
class Hands {
  selected = null;
  #held = null;

  constructor(pitch, link, endFilm) {
    Object.assign(this, { pitch, link, endFilm });
    const listeners = {
      onpointerdown: (event) => this.#grab(event),
      onpointermove: (event) => this.#drag(event),
      onlostpointercapture: () => {
        this.#held = null;
        this.show();
      },
      // Shift and a click would select cells in JupyterLab.
      onmousedown: (event) => event.stopPropagation(),
      ondblclick: (event) => this.#giveBall(this.#under(pitch.pointAt(event))?.player),
      onkeydown: (event) => this.#press(event),
    };
    filled(pitch.svg, listeners, []);
  }

  /** Take over a picture's positions, but for those that have been moved since it was asked for. */
  follow(picture) {
    const moving = this.link.behind && this.#held?.kind !== "ball" && this.players?.[this.selected];
    this.players = [...picture.players];
    if (moving && this.players[this.selected]) this.players[this.selected] = moving;
    this.ball = this.link.behind && this.#held?.carries ? this.#held.ball : picture.ball;
    this.mayKick = picture.may_kick;
    this.carrier = picture.has_ball ? picture.kicker : null;
    if (!this.players[this.selected]) this.selected = picture.kicker;
  }

  show() {
    const [state, knob] = [this.players[this.selected], this.#knob()];
    this.pitch.show(this.players, this.ball);
    patch(
      this.pitch.above,
      svg("path", { d: trail([along(state, state[2], 2.6), knob]), class: "sl-trace" }),
      svg("circle", { transform: place(knob), r: 0.75, class: "sl-knob" }),
    );
  }

  select(player) {
    this.selected = player;
    this.link.send("focus", { player });
  }

  #knob() {
    const state = this.players[this.selected];
    const spots = KNOB_DISTANCES.map((length) => along(state, state[2], length));
    const room = (spot) => Math.min(KNOB_ROOM, ...this.players.filter(Boolean).map((other) => distance(other, spot)));
    return this.#held?.kind === "handle" ? spots[0] : spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
  }

  #under(point) {
    const things = [
      { kind: "ball", spot: this.ball },
      { kind: "handle", spot: this.#knob(), player: this.selected },
      ...this.players.map((spot, player) => ({ kind: "player", spot, player })),
    ];
    const near = things.filter(({ kind, spot }) => spot && distance(spot, point) < GRAB_RADII[kind]);
    const gap = ({ kind, spot }) => distance(spot, point) - DRAWN_RADII[kind];
    const onTop = near.find((thing) => thing.kind !== "player" && gap(thing) < 0);
    return onTop ?? near.sort((a, b) => gap(a) - gap(b))[0];
  }

  #grab(event) {
    if (event.button !== 0) return;
    this.endFilm();
    const start = this.pitch.pointAt(event);
    const thing = this.#under(start);
    if (!thing) return this.link.send("focus", { player: null });
    this.#held = { ...thing, start, firstBall: this.ball, gesture: uniqueName(), hadBall: thing.player === this.carrier };
    this.pitch.svg.setPointerCapture(event.pointerId);
    if (thing.kind === "player") this.select(thing.player);
    this.show();
  }

  #drag(event) {
    const [point, held] = [this.pitch.pointAt(event), this.#held];
    if (!held) return this.pitch.svg.classList.toggle("sl-grabs", Boolean(this.#under(point)));
    if (!held.moved && distance(point, held.start) < DRAG_THRESHOLD) return;
    held.moved = true;
    const { kind, player, gesture, spot } = held;
    const shifted = (from) => [0, 1].map((axis) => Number((from[axis] + point[axis] - held.start[axis]).toFixed(2)));
    if (kind === "handle") {
      const body = Math.round(bearing(this.players[player], point));
      this.players[player] = [...this.players[player].slice(0, 2), body];
      this.link.send("turn", { player, body, gesture }, gesture);
    } else {
      const [x, y] = shifted(spot);
      if (kind === "player") this.players[player] = [x, y, spot[2]];
      held.carries = kind === "ball" || (held.hadBall && !event.shiftKey);
      if (held.carries) this.ball = held.ball = shifted(held.firstBall);
      this.link.send("move", { thing: player ?? "ball", x, y, alone: event.shiftKey, gesture }, gesture);
    }
    this.show();
  }

  #giveBall(player) {
    if (this.mayKick[player]) this.link.sendEach("kicker", { player });
  }

  #press(event) {
    const player = this.selected;
    const [x, y, body] = this.players[player];
    if ((event.ctrlKey && !event.altKey) || event.metaKey) return; // Ctrl with Alt is AltGr, which types [ on many layouts.
    if (event.key in KEY_STEPS) {
      const [dx, dy] = KEY_STEPS[event.key];
      this.players[player] = [x + dx, y + dy, body];
      this.link.send("move", { thing: player, x: x + dx, y: y + dy, alone: event.shiftKey }, player);
    } else if (event.key in KEY_TURNS) {
      this.players[player] = [x, y, body + KEY_TURNS[event.key]];
      this.link.send("turn", { player, body: this.players[player][2] }, player);
    } else if (event.key === "n") {
      const present = [...this.players.keys()].filter((each) => this.players[each]);
      this.select(present.find((each) => each > player) ?? present[0]);
    } else if (event.key === "k") this.#giveBall(player);
    else return;
    event.preventDefault();
    this.show();
  }
}
