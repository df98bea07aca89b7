// The pitch with its players and ball. Units are metres, and y points down, as in SVG.

const MARGIN = 3.5;
const TEAM_SIZE = 11;
const MARK_RADIUS = 1.5;
const CYCLE_MS = 100;

const sideOf = (player) => Math.floor(player / TEAM_SIZE);
const shirtOf = (player) => (player % TEAM_SIZE) + 1;
const nameOf = (player) => "lr"[sideOf(player)] + shirtOf(player);
const modeName = (mode) => spaced(mode.replace(/_l$/, ", left").replace(/_r$/, ", right"));
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const bearing = (from, to) => (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
const place = ([x, y]) => `translate(${x} ${y})`;
const trail = (points) => (points.length ? `M${points.join("L")}` : "");

function along([x, y], degrees, length) {
  const radians = (degrees * Math.PI) / 180;
  return [x + length * Math.cos(radians), y + length * Math.sin(radians)];
}

/** The left team are discs and the right team squares, so that colour is never the only sign. */
function teamShape(side, attributes, radius = MARK_RADIUS) {
  const half = 0.92 * radius;
  return side === 0
    ? svg("circle", { r: radius, ...attributes })
    : svg("rect", { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 0.3, ...attributes });
}

function teamLabel(setup, side, name) {
  const shape = teamShape(side, { fill: setup.colours.teams[side], class: "sl-body" });
  const icon = svg("svg", { viewBox: "-1.8 -1.8 3.6 3.6", "aria-hidden": true }, shape);
  return html("span", { class: "sl-team", title: name }, icon, html("bdi", {}, name));
}

/** A light line with a dark rim, which shows on any ground. */
function rimmedLine(points, colour, width, dashes = []) {
  const d = trail(points);
  const pattern = dashes.map((length) => length * width).join(" ") || undefined;
  return [
    svg("path", { d, class: "sl-rim", "stroke-width": width + 0.3 }),
    svg("path", { d, class: "sl-line", stroke: colour, "stroke-width": width, "stroke-dasharray": pattern }),
  ];
}

function arrowHead(from, to, colour, size = 1) {
  const transform = `${place(to)} rotate(${bearing(from, to)}) scale(${size})`;
  return svg("path", { d: "M0,0L-2.2,1.05L-1.7,0L-2.2,-1.05Z", transform, fill: colour, class: "sl-tip" });
}

function pitchLines(size) {
  const box = (x, depth, half, kind) =>
    svg("rect", { x: Math.min(x, x + depth), y: -half, width: Math.abs(depth), height: 2 * half, class: kind });
  const ends = [-1, 1].flatMap((end) => {
    const line = end * size.HALF_LENGTH;
    return [
      box(line, -line, size.HALF_WIDTH),
      box(line, -end * size.PENALTY_AREA_LENGTH, size.PENALTY_AREA_HALF_WIDTH),
      box(line, -end * size.GOAL_AREA_LENGTH, size.GOAL_AREA_HALF_WIDTH),
      box(line, end * size.GOAL_DEPTH, size.GOAL_HALF_WIDTH, "sl-goal"),
      svg("circle", { cx: line - end * size.PENALTY_SPOT_DISTANCE, r: 0.12 }),
    ];
  });
  return svg("g", { class: "sl-lines" }, ends, svg("circle", { r: size.CENTRE_CIRCLE_RADIUS }));
}

function playerMark(setup, player, shirt = shirtOf(player)) {
  const side = sideOf(player);
  const nose = svg("path", { d: "M2.65,0L1,0.95V-0.95Z", class: "sl-body", fill: setup.colours.teams[side] });
  const mark = svg(
    "g",
    { class: `sl-player sl-side-${side}` },
    nose,
    teamShape(side, { fill: setup.colours.teams[side], class: "sl-body" }),
    svg("text", { fill: setup.colours.shirts[side], y: 0.62 }, String(shirt)),
  );
  mark.show = (state) => {
    mark.style.display = state ? "" : "none";
    if (!state) return;
    set(mark, "transform", place(state));
    set(nose, "transform", `rotate(${state[2]})`);
  };
  return mark;
}

/** From the grass up: `ground`, the lines, `paths`, the players, `above`, the ball. */
class Pitch {
  ground = svg("g");
  paths = svg("g");
  above = svg("g");
  ball = svg("circle", { r: 0.7, class: "sl-ball" });
  #message = html("div", { class: "sl-message", role: "status" });
  #messageText;
  #team;
  #half;

  constructor(setup) {
    const [x, y] = [setup.pitch.HALF_LENGTH + MARGIN, setup.pitch.HALF_WIDTH + MARGIN];
    this.players = Array.from({ length: 2 * TEAM_SIZE }, (_, player) => playerMark(setup, player));
    this.players.forEach((mark, player) => mark.setAttribute("data-player", nameOf(player)));
    this.#half = [x, y];
    this.#team = svg("g", {}, this.players);
    this.svg = svg(
      "svg",
      { class: "sl-pitch", viewBox: `${-x} ${-y} ${2 * x} ${2 * y}`, tabindex: 0, "aria-label": "Pitch" },
      [this.ground, pitchLines(setup.pitch), this.paths, this.#team, this.above, this.ball],
    );
    this.element = html("div", { class: "sl-field" }, this.svg, this.#message);
  }

  show(players, ball) {
    this.players.forEach((mark, player) => mark.show(players[player]));
    set(this.ball, "transform", place(ball));
    this.#message.classList.toggle("sl-high", ball[1] > 0.7 * this.#half[1]); // out of the ball's way
  }

  /** Show `scale` of the pitch's length around a point; 1 is all of it. */
  zoom(centre, scale) {
    const corner = this.#half.map((half, axis) => Math.min(Math.max(centre[axis] - scale * half, -half), half - 2 * scale * half));
    set(this.svg, "viewBox", [...corner, ...this.#half.map((half) => 2 * scale * half)].join(" "));
    this.svg.classList.toggle("sl-zoomed", scale < 1);
  }

  /** Draw these players over all others, the last on top. */
  raise(players) {
    const marks = [...new Set(players)].map((player) => this.players[player]).filter(Boolean);
    if (marks.some((mark, at) => mark !== this.#team.children[this.players.length - marks.length + at])) this.#team.append(...marks);
  }

  /** A line over the pitch, with a button if there is a remedy; no text takes it away. */
  say(text, { warning = false, remedy } = {}) {
    const said = `${text} ${remedy?.textContent}`;
    if (said === this.#messageText) return;
    this.#messageText = said;
    this.#message.classList.toggle("sl-warning", warning);
    replace(this.#message, text && [html("span", {}, text), remedy]);
  }

  pointAt(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [point.x, point.y];
  }
}
