// The pass graph beside the pitch: S, then a row for each receiver R with his most dangerous interceptor I,
// his best trajectory T and its powers P, as the ball speeds that they give.
// The edges carry the utilities in per cent.

const GRAPH_WIDTH = 300;
const ROW_HEIGHT = 40;
const GRAPH_ROWS = TEAM_SIZE - 1;
const COLUMNS = { S: [2, 20], R: [50, 46], I: [122, 84], T: [122, 84], P: [212, 87] }; // left edge, width

function vertex(kind, y, text, chosen) {
  const [x, width] = COLUMNS[kind];
  return svg(
    "g",
    { class: `sl-vertex sl-${kind}${chosen ? " sl-chosen" : ""}` },
    svg("rect", { x, y: y - 8, width, height: 16, rx: kind === "I" ? 1 : 8 }),
    svg("text", { x: x + width / 2, y: y + 4 }, svg("tspan", {}, kind), text && ` ${text}`),
  );
}

function edge([from, fromY], [to, toY], utility, chosen) {
  const [start, end] = [COLUMNS[from][0] + COLUMNS[from][1], COLUMNS[to][0]];
  const bend = Math.min(start + 8, end);
  const d = `M${start},${fromY}C${bend},${fromY} ${start + 2},${toY} ${Math.min(start + 18, end)},${toY}H${end}`;
  const label = utility !== null && String(Math.round(100 * utility));
  return [
    svg("path", { d, class: `sl-edge${chosen ? " sl-chosen" : ""}` }),
    label && svg("text", { x: end - 3, y: toY - 3, class: "sl-utility" }, label),
  ];
}

function receiverRow(graph, receiver, y, middle) {
  const { player, interceptors, trajectories, best } = receiver;
  const chosen = player === graph.chosen;
  const more = (count) => (count > 1 ? ` +${count - 1}` : "");
  const apart = interceptors.length && best ? 9 : 0;
  const [up, down] = [y - apart, y + apart];
  const band = { x: 30, y: y - ROW_HEIGHT / 2, width: GRAPH_WIDTH - 30, height: ROW_HEIGHT, rx: 5, class: "sl-band" };
  const parts = [svg("rect", band), ...edge(["S", middle], ["R", y], receiver.utility, chosen)];
  if (interceptors.length) {
    parts.push(...edge(["R", y], ["I", up], receiver.danger));
    parts.push(vertex("I", up, `${nameOf(interceptors[0])}${more(interceptors.length)}`));
  }
  if (best) {
    parts.push(...edge(["R", y], ["T", down], best.utility, best.chosen));
    parts.push(vertex("T", down, `${Math.round(best.heading)}°${more(trajectories)}`, best.chosen));
  }
  if (best?.power) {
    parts.push(...edge(["T", down], ["P", down], null, best.chosen));
    parts.push(vertex("P", down, best.power.map((speed) => speed.toFixed(2)).join("–") || "none", best.chosen));
  }
  parts.push(vertex("R", y, nameOf(player), chosen));
  return svg("g", { "data-receiver": player, class: player === graph.focus && "sl-focus" }, parts);
}

function passGraph(onPick) {
  const height = GRAPH_ROWS * ROW_HEIGHT;
  const onpointerdown = ({ target }) => {
    const row = target.closest("[data-receiver]");
    if (row) onPick(Number(row.dataset.receiver));
  };
  const key = html("div", { class: "sl-hint" });
  const drawing = svg("svg", { class: "sl-graph", viewBox: `0 0 ${GRAPH_WIDTH} ${height}`, onpointerdown });
  const element = html("div", { class: "sl-graph-box" }, key, drawing);
  element.show = ({ graph, explained }) => {
    write(key, `Pass graph of ${explained}. P is the range of ball speeds, in m/cycle.`);
    const receivers = graph?.receivers ?? [];
    const top = (height - (receivers.length - 1) * ROW_HEIGHT) / 2;
    const note = graph ? "no receiver yet" : "no graph for this scene";
    patch(
      drawing,
      receivers.map((receiver, row) => receiverRow(graph, receiver, top + row * ROW_HEIGHT, height / 2)),
      graph && vertex("S", height / 2, "", receivers.length > 0),
      !receivers.length && svg("text", { x: GRAPH_WIDTH / 2, y: height / 2 + 4, class: "sl-empty" }, note),
    );
  };
  return element;
}
