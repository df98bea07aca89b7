// What the pass board draws on the pitch.

const PLAN_WIDTH = 0.5;

const BOARD_SAMPLES = {
  cells: svg("path", { d: "M-2.5,-0.6L0,0.2L1,-1.5M0,0.2L0.8,1.5", class: "sl-cell" }),
  reach: svg("circle", { cx: -3, r: 4, class: "sl-reach" }),
  cones: svg("path", { d: "M-2,0L2.5,-1.2V1.2Z", class: "sl-cone" }),
  kicks: [-1.5, -0.5, 0.5, 1.5].map((x) => svg("rect", { x, y: -2, width: 5, height: 4, class: "sl-kicks" })),
};

/** In two halves, because one SVG arc cannot be a whole circle. */
function arc(centre, radius, [alpha, beta]) {
  const to = (heading) => `A${radius},${radius} 0 0 1 ${along(centre, heading, radius)}`;
  return `${along(centre, alpha, radius)}${to((alpha + beta) / 2)}${to(beta)}`;
}

function groundLayers(setup, { cells, kicks, graph, layers }) {
  const tint = (player) => setup.colours.teams[sideOf(player)];
  return [
    cells.map(({ player, corners }) => svg("path", { d: `${trail(corners)}Z`, fill: tint(player), class: "sl-cell" })),
    kicks.map((d) => svg("path", { d, class: "sl-kicks" })),
    graph && layers.includes("reach") && svg("circle", { transform: place(graph.ball), r: graph.reach, class: "sl-reach" }),
  ];
}

/** Every receiver's cone as an arc through him; in full, with trajectories and safe zones, for the one in focus. */
function coneLayer({ graph, players }) {
  const { ball, reach } = graph;
  return graph.receivers.flatMap((receiver) => {
    if (!receiver.cone) return [];
    if (receiver.player !== graph.focus) {
      return svg("path", { d: `M${arc(ball, receiver.distance, receiver.cone)}`, class: "sl-cone-arc" });
    }
    const stretch = ([heading, start, length]) => trail([along(ball, heading, start), along(ball, heading, start + length)]);
    return [
      svg("path", { d: `M${ball}L${arc(ball, reach, receiver.cone)}Z`, class: "sl-cone" }),
      svg("path", { d: receiver.rays.map((heading) => stretch([heading, 0, reach])).join(""), class: "sl-rays" }),
      svg("path", { d: receiver.safe_zones.map(stretch).join(""), class: "sl-safe" }),
      ...receiver.interceptors.map((player) =>
        svg(
          "g",
          { transform: place(along(players[player], -45, 3)), class: "sl-interceptor" },
          svg("circle", { r: 0.95 }),
          svg("text", { y: 0.55 }, "I"),
        ),
      ),
    ];
  });
}

function offsideLayer({ offside, players }) {
  return offside.map((player) => svg("text", { transform: place(players[player].slice(0, 2)), y: 3.6, class: "sl-label sl-offside" }, "offside"));
}

/** For what would follow an action, and for the other choices. */
function thinArrow(from, to, colour, dashes, kind) {
  if (distance(from, to) < 1.5) return null;
  const line = svg("path", { d: trail([from, to]), fill: "none", stroke: colour, "stroke-width": PLAN_WIDTH / 2, "stroke-dasharray": dashes.map((length) => length / 4).join(" ") || undefined });
  return svg("g", { class: kind }, line, arrowHead(from, to, colour, 0.6));
}

function planLayer(setup, picture) {
  const start = picture.kick_spot;
  const arrows = picture.plans.map(({ plan }, index) => {
    if (!plan) return null;
    const { colour, dashes } = setup.planners[index];
    const neck = along(plan.end, bearing(plan.end, start), Math.min(1.6, distance(start, plan.end)));
    const ring = { r: 2.7 + 0.5 * index, stroke: colour, class: "sl-receiver" };
    const receiver = picture.players[plan.receiver]?.slice(0, 2);
    const runs = receiver && plan.probability >= 0.5 && distance(receiver, plan.end) > ring.r;
    return svg(
      "g",
      { class: "sl-plan" },
      receiver && svg("circle", { transform: place(receiver), ...ring }),
      runs && svg("path", { d: trail([receiver, plan.end]), class: "sl-run", style: `stroke: ${colour}` }),
      plan.others?.map((end) => thinArrow(start, end, colour, [1, 3], "sl-other")),
      plan.then && thinArrow(plan.end, plan.then, colour, [], "sl-then"),
      rimmedLine([start, neck], colour, PLAN_WIDTH, dashes),
      arrowHead(start, plan.end, colour),
    );
  });
  return arrows.reverse();
}

/** Plays a play-out at the speed of the match, and holds its last frame for a moment. Gives a function that stops it. */
function playFilm(pitch, film, onEnd) {
  const [HOLD_CYCLES, last, began] = [14, film.ball.length - 1, performance.now()];
  const between = (from, to, part) => from && from.map((value, at) => (at < 2 ? value + part * (to[at] - value) : value));
  const verdict = spaced(film.outcome) + (film.first === null ? "" : `: ${nameOf(film.first)} has it`);
  let request;

  function step() {
    const time = (performance.now() - began) / CYCLE_MS;
    if (time > last + HOLD_CYCLES) return onEnd();
    const [cycle, next] = [Math.min(Math.floor(time), last), Math.min(Math.floor(time) + 1, last)];
    const ball = between(film.ball[cycle], film.ball[next], time % 1);
    pitch.show(film.players[cycle].map((state, player) => between(state, film.players[next][player], time % 1)), ball);
    patch(pitch.above, svg("path", { d: trail([...film.ball.slice(0, cycle + 1), ball]), class: "sl-trace" }));
    pitch.say(cycle === last ? `${verdict[0].toUpperCase()}${verdict.slice(1)} after ${last} cycles` : "");
    request = requestAnimationFrame(step);
  }

  step();
  return () => cancelAnimationFrame(request);
}
