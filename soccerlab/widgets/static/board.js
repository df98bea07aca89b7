// The pass board: the pointer and the keyboard, and the parts put together.

const HANDLE_DISTANCE = 5.5; // m from a player to the knob that turns him
const GRAB_RADII = { ball: 1.1, handle: 1.5, player: 2.6 }; // m
const DRAG_THRESHOLD = 0.3; // m; less is a click
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }; // m
const KEY_TURNS = { "[": -15, "]": 15 }; // degrees
const BOARD_HINT =
  "Drag a player or the ball (Shift: without the other). Click a player, then drag his knob to turn him. " +
  "Double-click him to give him the ball.";

/** Turns pointer and keys into actions. What is held moves at once; everything else follows from the kernel. */
class Hands {
  selected = null;
  #held = null;

  constructor(pitch, link, endFilm) {
    Object.assign(this, { pitch, link, endFilm });
    const listeners = {
      onpointerdown: (event) => this.#grab(event),
      onpointermove: (event) => this.#drag(event),
      onlostpointercapture: () => (this.#held = null),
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
    return along(this.players[this.selected], this.players[this.selected][2], HANDLE_DISTANCE);
  }

  #under(point) {
    const things = [
      { kind: "ball", spot: this.ball },
      { kind: "handle", spot: this.#knob(), player: this.selected },
      ...this.players.map((spot, player) => ({ kind: "player", spot, player })),
    ];
    const away = (thing) => distance(thing.spot, point);
    return things.filter((thing) => thing.spot && away(thing) < GRAB_RADII[thing.kind]).sort((a, b) => away(a) - away(b))[0];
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
    if (player !== undefined) this.link.sendEach("kicker", { player });
  }

  #press(event) {
    const player = this.selected;
    const [x, y, body] = this.players[player];
    if (event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter")) return;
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

function buildBoard(root, setup, link) {
  const pitch = new Pitch(setup);
  const hands = new Hands(pitch, link, showScene);
  const heading = html("div", { class: "sl-row sl-title" });
  const kicker = html("select", { onchange: () => link.sendEach("kicker", { player: Number(kicker.value) }) });
  kicker.append(...pitch.players.map((_, value) => html("option", { value }, nameOf(value))));
  const undo = button("Undo", () => link.sendEach("undo"));
  const graph = passGraph((player) => hands.select(player));
  const layers = layerSwitches(setup.layers, BOARD_SAMPLES, link);
  const cards = setup.planners.map((_, index) => planCard(setup, index, link));
  const [budget, weights] = [budgetPanel(setup, link), weightPanel(link)];
  const levels = setup.kick_levels.map(percent).join(", ");
  const key = `The map of kicks shows where the ball is after ${setup.kick_cycles} cycles, lighter from ${levels} to succeed.`;
  let [picture, title, stopFilm] = [null, null, null];

  root.append(
    html(
      "div",
      { class: "sl-row sl-head" },
      heading,
      html("label", {}, "Kicker", kicker),
      undo,
      button("Reset", () => link.sendEach("reset"), { title: "Back to the scene as it came" }),
    ),
    html(
      "div",
      { class: "sl-beside" },
      html("div", { class: "sl-stack" }, pitch.element, layers),
      html("div", { class: "sl-panel" }, budget, graph),
    ),
    html("div", { class: "sl-cards" }, cards),
    weights,
    html("div", { class: "sl-hint" }, `${BOARD_HINT} ${key}`),
  );

  // While the pointer holds something, the kernel sends quick drafts; letting go brings the full answer.
  function hold({ target, button }) {
    if (button !== 0 || !target.matches(".sl-pitch, [type=range]")) return;
    const listening = new AbortController();
    const letGo = () => {
      listening.abort();
      link.send("hold", { held: false }, "up");
    };
    for (const end of ["pointerup", "pointercancel", "blur"]) window.addEventListener(end, letGo, { signal: listening.signal });
    link.send("hold", { held: true }, "down");
  }
  root.addEventListener("pointerdown", hold, { capture: true });

  function showScene() {
    stop();
    hands.follow(picture);
    hands.show();
    const remedy = !picture.has_ball && button(`Bring ${nameOf(picture.kicker)} to it`, () => link.sendEach("fetch"));
    pitch.say(picture.problem, { warning: true, remedy });
  }

  function stop() {
    stopFilm?.();
    stopFilm = null;
    pitch.svg.classList.remove("sl-playing");
  }

  function showHeading({ teams, moment }) {
    if (title === JSON.stringify([teams, moment])) return;
    title = JSON.stringify([teams, moment]);
    replace(heading, teams.map((name, side) => teamLabel(setup, side, name)), html("span", { class: "sl-muted" }, moment));
  }

  function draw(next, { film }) {
    const sameScene = picture && JSON.stringify([next.players, next.ball]) === JSON.stringify([picture.players, picture.ball]);
    picture = next;
    showHeading(picture);
    patch(pitch.ground, groundLayers(setup, picture));
    patch(pitch.paths, picture.graph && picture.layers.includes("cones") && coneLayer(picture), planLayer(setup, picture));
    pitch.raise([...picture.plans.map(({ plan }) => plan?.receiver), picture.kicker]);
    if (film || !stopFilm || !sameScene) showScene();
    if (film) {
      pitch.svg.classList.add("sl-playing");
      stopFilm = playFilm(pitch, film, showScene);
    }
    graph.show(picture.graph);
    layers.show(picture.layers);
    [budget, weights, ...cards].forEach((panel) => panel.show(picture));
    [...kicker.options].forEach((option, player) => option.toggleAttribute("disabled", !picture.players[player]));
    if (!link.behind && kicker.selectedIndex !== picture.kicker) kicker.value = picture.kicker;
    undo.disabled = !picture.can_undo;
  }

  return { draw, stop };
}

export default viewModule(buildBoard);
