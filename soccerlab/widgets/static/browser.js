// The pattern browser.

const PICKED_COLOUR = "#ff9d3c";
const BROWSER_HINT =
  "Click a zone to go to the attack's next moment there. Point at a pattern to see its route and its players' runs; " +
  "click it to keep it, and again to let go.";
const [CLOSE_UP, CLOSE_MARKS] = [0.4, 0.45]; // the share of the pitch in a closer look, and its marks' size as in views.css
const LABEL_ROOM = [3, 2.2]; // m between the centres of two labels, across and down
const LABEL_DISTANCES = [1.8, 3.6, 5.4, 7.2, 9, 12, 15]; // m from a route's end
const LABEL_HEADINGS = [-90, 90, 0, 180, -45, 135, 45, -135];

function zoneButtons(setup, onPick) {
  const count = (setup.x_edges.length - 1) * (setup.y_edges.length - 1);
  return Array.from({ length: count }, (_, zone) => {
    const box = zoneBox(setup, zone);
    const [shade, tip] = [svg("rect", box), svg("title")];
    const number = svg("text", { x: box.x + box.width - 0.5, y: box.y + box.height - 0.6 }, String(zone + 1));
    const element = svg("g", { class: "sl-zone", "data-zone": zone + 1, onclick: () => onPick(zone + 1) }, shade, number, tip);
    element.show = ({ counts, zone: ballZone }) => {
      // Kick-offs crowd one zone, which would leave all others alike.
      const full = counts && Math.max(1, counts.toSorted((a, b) => b - a)[2]);
      set(shade, "fill-opacity", counts ? 0.45 * Math.min(1, counts[zone] / full) : 0);
      write(tip, `Zone ${zone + 1}${counts ? `: ${counts[zone]} patterns start here` : ""}`);
      element.classList.toggle("sl-chosen", zone === ballZone);
    };
    return element;
  });
}

/** The picked pattern: its ball route, and each of its players as a hollow mark with his run. */
function pickedPattern({ route, runs, shirts }, side, size) {
  const ghosts = runs.map((run, index) => [
    svg("path", { d: trail(run), class: "sl-run" }),
    svg(
      "g",
      { transform: place(run[0]), class: "sl-ghost" },
      teamShape(side, {}, 1.3),
      svg("text", { y: 0.55 }, String(shirts[index])),
    ),
  ]);
  const before = route.findLast((point) => distance(point, route.at(-1)) > 1) ?? route[0];
  return [...ghosts, rimmedLine(route, PICKED_COLOUR, 0.5 * size), arrowHead(before, route.at(-1), PICKED_COLOUR, size)];
}

/** The most similar routes. Each has its rank as near to its end as covers neither a player nor another rank. */
function routeLayer(setup, { patterns, players, ball }, picked, size) {
  const taken = [ball, ...players.filter(Boolean), ...(picked?.runs.map((run) => run[0]) ?? [])];
  const isFree = (spot) => taken.every((other) => LABEL_ROOM.some((room, axis) => Math.abs(spot[axis] - other[axis]) >= room * size));
  const inPicture = ([x, y]) => Math.abs(x) < setup.pitch.HALF_LENGTH + 2 && Math.abs(y) < setup.pitch.HALF_WIDTH + 2;
  const marks = patterns.slice(0, setup.routes_drawn).map(({ route }, rank) => {
    const end = route.at(-1);
    const spots = LABEL_DISTANCES.flatMap((away) => LABEL_HEADINGS.map((heading) => along(end, heading, away * size)));
    const spot = spots.find((each) => inPicture(each) && isFree(each)) ?? spots[0];
    const lead = distance(end, spot) - 1.2 * size;
    taken.push(spot);
    const lines = [
      svg("path", { d: trail(route), class: "sl-route" }),
      svg("circle", { transform: place(end), r: 0.4 * size, class: "sl-route-end" }),
      lead > size && svg("path", { d: trail([end, along(end, bearing(end, spot), lead)]), class: "sl-leader" }),
    ];
    return { lines, rank: svg("text", { transform: place(spot), y: 0.65 * size, class: "sl-label sl-route-rank" }, String(rank + 1)) };
  });
  return { routes: marks.flatMap((mark) => mark.lines), ranks: marks.map((mark) => mark.rank) };
}

function patternRow(pattern, rank, longest, { point, hold }) {
  const bar = html("span", { class: "sl-bar" }, html("i", { style: `width: ${percent(pattern.similarity / longest)}` }));
  const story = `${pattern.cycles} cycles, ${spaced(pattern.outcome.replace(/_[lr]$/, "").replace(/^foul_.*/, "foul"))}`;
  return html(
    "button",
    { type: "button", class: "sl-pattern", title: pattern.source, onpointerenter: point, onfocus: point, onclick: hold },
    html("b", { class: "sl-rank" }, String(rank + 1)),
    html("bdi", {}, pattern.team),
    html("b", { class: "sl-figure" }, `${pattern.similarity.toFixed(1)} m`),
    html("span", { class: "sl-muted" }, story),
    bar,
  );
}

function buildBrowser(root, setup, link) {
  const pitch = new Pitch(setup);
  const counts = [0.1, 0.25, 0.45].map((opacity, at) =>
    svg("rect", { x: 1.7 * at - 2.5, y: -2, width: 1.7, height: 4, class: "sl-count", "fill-opacity": opacity }),
  );
  const layers = layerSwitches(setup.layers, { ...timelineSamples(setup), counts }, link);
  const [heading, controls, player] = [scoreboard(setup), forecastControls(setup, link), transport(setup, link, pitch)];
  const jumps = jumpControls(setup, player);
  const zones = zoneButtons(setup, (zone) => {
    player.stop();
    link.sendEach("zone", { zone });
  });
  const [heat, title, summary] = [svg("g"), html("b"), html("div", { class: "sl-muted sl-summary" })];
  const closer = html("input", { type: "checkbox", onchange: () => pick(picked) });
  const list = html("div", { class: "sl-patterns" });
  let [picture, picked, held, listed] = [null, 0, false, null];

  root.classList.add("sl-browser");
  pitch.ground.append(...zones, heat);
  const caption = html("div", { class: "sl-row sl-spread" }, title, html("span", { class: "sl-muted" }, "lower is more alike"));
  root.append(
    html("div", { class: "sl-row sl-head" }, heading, html("label", {}, closer, "Closer look")),
    html("div", { class: "sl-beside" }, pitch.element, html("div", { class: "sl-panel" }, caption, summary, list)),
    player,
    jumps,
    html("div", { class: "sl-row sl-spread sl-wrap" }, layers, controls),
    html("div", { class: "sl-hint" }, BROWSER_HINT),
  );

  function rowListeners(rank) {
    const hold = () => {
      held = !(held && picked === rank);
      pick(rank);
    };
    return { point: () => held || pick(rank), hold };
  }

  function pick(rank) {
    picked = rank;
    [...list.children].forEach((row, at) => {
      set(row, "aria-pressed", at === rank);
      row.classList.toggle("sl-held", held && at === rank);
    });
    const [pattern, size] = [picture.patterns[rank], closer.checked ? CLOSE_MARKS : 1];
    pitch.zoom(picture.ball, closer.checked ? CLOSE_UP : 1);
    pitch.show(picture.players, besideMarks(picture.ball, picture.players, size));
    const { routes, ranks } = routeLayer(setup, picture, pattern, size);
    patch(pitch.paths, routes, truePath(setup, picture.path, size, 0.4 * size));
    patch(pitch.above, pattern && pickedPattern(pattern, picture.side, size), ranks);
  }

  function draw(next) {
    picture = next;
    const sources = JSON.stringify(picture.patterns.map((pattern) => [pattern.source, pattern.similarity]));
    if (sources !== listed) {
      const longest = Math.max(1, ...picture.patterns.map((pattern) => pattern.similarity));
      replace(list, picture.patterns.map((pattern, rank) => patternRow(pattern, rank, longest, rowListeners(rank))));
      [listed, picked, held] = [sources, 0, false];
    }
    pick(picked);
    pitch.players.forEach((mark, each) => mark.classList.toggle("sl-faint", sideOf(each) !== picture.side));
    pitch.raise([...pitch.players.keys()].filter((each) => sideOf(each) === picture.side));
    pitch.say(picture.problem ?? picture.note, { warning: Boolean(picture.problem) });
    patch(heat, heatLayer(setup, picture.heat));
    write(title, `Zone ${picture.zone + 1}`);
    const drawn = picture.patterns.length > setup.routes_drawn ? ` The first ${setup.routes_drawn} are drawn.` : "";
    write(summary, picture.summary + drawn);
    layers.show(picture.layers);
    [heading, controls, player, jumps, ...zones].forEach((part) => part.show(picture));
  }

  return { draw, stop: player.stop };
}

export default viewModule(buildBrowser);
