// What the views of a match or an attack share: the scoreboard, zones and the true path.

const [SHADE_FROM, LABEL_FROM] = [0.005, 0.05]; // the least chances that are shown, and written out

function zoneBox(setup, zone) {
  const columns = setup.x_edges.length - 1;
  const [row, column] = [Math.floor(zone / columns), zone % columns];
  const [x, y] = [setup.x_edges[column], setup.y_edges[row]];
  return { x, y, width: setup.x_edges[column + 1] - x, height: setup.y_edges[row + 1] - y };
}

/** Likelier is lighter all the way up from the grass, so the order does not rest on telling red from green. */
function heatLook(chance) {
  const level = Math.sqrt(chance);
  return { fill: `hsl(${34 + 16 * level} 100% ${56 + 34 * level}%)`, "fill-opacity": Math.min(0.95, 1.6 * level) };
}

/** The shaded zones, and their labels. */
function heatLayer(setup, chances = []) {
  const from = (least) => chances.flatMap((chance, zone) => (chance < least ? [] : [[chance, zoneBox(setup, zone)]]));
  const label = ([chance, { x, y }]) => svg("text", { x: x + 0.7, y: y + 2.3, class: "sl-label sl-share" }, percent(chance));
  return [from(SHADE_FROM).map(([chance, box]) => svg("rect", { ...box, ...heatLook(chance) })), from(LABEL_FROM).map(label)];
}

/** A frame with diagonal lines: a cover zone is told from the heat by its pattern. */
function hatched({ x, y, width, height }, gap = 2) {
  let d = "";
  for (let sum = gap; sum < width + height; sum += gap) {
    const [across, down] = [Math.min(sum, width), Math.min(sum, height)];
    d += trail([[x + across, y + sum - across], [x + sum - down, y + down]]);
  }
  const frame = { x: x + 0.2, y: y + 0.2, width: width - 0.4, height: height - 0.4 };
  return svg("g", { class: "sl-cover" }, svg("path", { d }), svg("rect", frame), svg("rect", frame));
}

function truePath(setup, points, starSize = 1, width = 0.4) {
  if (points.length < 2) return [];
  const star = Array.from({ length: 10 }, (_, at) => along(points.at(-1), 36 * at - 90, starSize * (at % 2 ? 0.75 : 1.8)));
  const colour = setup.colours.path;
  return [...rimmedLine(points, colour, width), svg("path", { d: `${trail(star)}Z`, fill: colour, class: "sl-tip" })];
}

/** Where to draw the ball: if it would hide a player's number, on the rim of his mark. `size` scales the marks. */
function besideMarks(ball, players, size = 1) {
  const [room, present] = [(MARK_RADIUS + 0.45) * size, players.filter(Boolean)];
  const isFree = (spot) => present.every((player) => distance(player, spot) > 0.99 * room);
  if (isFree(ball)) return ball;
  const [nearest] = present.toSorted((a, b) => distance(a, ball) - distance(b, ball));
  const spots = [0, 45, -45, 90, -90, 135, -135, 180].map((turn) => along(nearest, bearing(nearest, ball) + turn, room));
  return spots.find(isFree) ?? spots[0];
}

function timelineSamples(setup) {
  const shade = (x, chance) => svg("rect", { x, y: -2, width: 1.7, height: 4, ...heatLook(chance) });
  return { heat: [shade(-2.5, 0.05), shade(-0.8, 0.25), shade(0.9, 0.8)], path: truePath(setup, [[-2.5, 0.5], [1, 0]], 0.7) };
}

function scoreboard(setup) {
  const [score, moment] = [html("b", { class: "sl-score" }), html("span", { class: "sl-muted sl-clock" })];
  const [left, right] = setup.teams.map((name, side) => teamLabel(setup, side, name));
  const row = html("div", { class: "sl-row sl-title" }, html("span", { class: "sl-row sl-teams" }, left, score, right), moment);
  row.show = (picture) => {
    const state = picture.stoppage ?? `${["left", "right"][picture.side]} attacks`;
    write(score, picture.score.join(" – ") + (picture.penalties ? ` (${picture.penalties.join(" – ")} on penalties)` : ""));
    write(moment, `cycle ${picture.cycle} · frame ${picture.frame} · ${state}`);
  };
  return row;
}

/** The choice of forecaster and the horizon. */
function forecastControls(setup, link) {
  const options = setup.forecasters.map((name) => html("option", {}, name));
  const choice = html("select", { onchange: () => link.send("forecaster", { index: choice.selectedIndex }) }, options);
  const range = { min: 1, max: setup.longest_horizon };
  const [input, figure] = [slider("Horizon", range, link, (horizon) => link.send("horizon", { horizon })), html("output")];
  const row = html(
    "div",
    { class: "sl-row sl-forecast" },
    html("label", {}, "Forecaster", choice),
    html("label", {}, "Horizon", input, figure),
  );
  row.show = (picture) => {
    if (!link.behind) choice.selectedIndex = picture.forecaster;
    input.show(picture.horizon);
    write(figure, `${picture.horizon} cycles`);
  };
  return row;
}
