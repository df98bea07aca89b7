// What the match viewer and the pattern browser share: the scoreboard, the transport, zones and the true path.

const SPEEDS = [0.25, 0.5, 1, 2, 5, 10];
const [SHADE_FROM, LABEL_FROM] = [0.005, 0.05]; // the least chances that are shown, and written out
const ICONS = {
  play: "M3,1L11,6L3,11Z",
  pause: "M2,1H5V11H2ZM7,1H10V11H7Z",
  back: "M2,2H4V10H2ZM10,2V10L4,6Z",
  forward: "M8,2H10V10H8ZM2,2V10L8,6Z",
};

const icon = (name) => svg("svg", { viewBox: "0 0 12 12", class: "sl-icon" }, svg("path", { d: ICONS[name] }));
const named = (name) => ({ title: name, "aria-label": name });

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

function truePath(setup, points, starSize = 1) {
  if (points.length < 2) return [];
  const star = Array.from({ length: 10 }, (_, at) => along(points.at(-1), 36 * at - 90, starSize * (at % 2 ? 0.75 : 1.8)));
  const colour = setup.colours.path;
  return [...rimmedLine(points, colour, 0.4), svg("path", { d: `${trail(star)}Z`, fill: colour, class: "sl-tip" })];
}

function timelineSamples(setup) {
  const shade = (x, chance) => svg("rect", { x, y: -2, width: 1.7, height: 4, ...heatLook(chance) });
  return { heat: [shade(-2.5, 0.05), shade(-0.8, 0.25), shade(0.9, 0.8)], path: truePath(setup, [[-2.5, 0.5], [1, 0]], 0.7) };
}

function scoreboard(setup) {
  const [score, moment] = [html("b", { class: "sl-score" }), html("span", { class: "sl-muted" })];
  const [left, right] = setup.teams.map((name, side) => teamLabel(setup, side, name));
  const row = html("div", { class: "sl-row sl-title" }, left, score, right, moment);
  row.show = (picture) => {
    const state = picture.mode === "play_on" ? `${["left", "right"][picture.side]} attacks` : spaced(picture.mode);
    write(score, picture.score.join(" – "));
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

/** Play, pause, step, scrub and jump. Play follows the clock, and skips the frames that the kernel has no time for. */
function transport(setup, link, pitch) {
  const last = setup.frames - 1;
  const scrubber = slider("Frame", { max: last }, link, (value) => goTo(value));
  const playButton = button(icon("play"), toggle, { class: "sl-primary", ...named("Play") });
  const speed = html("select", named("Speed"), SPEEDS.map((value) => html("option", { value, selected: value === 1 }, `${value}×`)));
  const jumps = [];
  let [frame, timer] = [0, null];

  function goTo(target) {
    frame = Math.min(Math.max(target, 0), last);
    scrubber.value = frame;
    link.send("frame", { frame });
  }

  function pauseAt(target) {
    stop();
    if (target !== undefined) goTo(target);
  }

  function setPlaying(newTimer) {
    clearInterval(timer);
    timer = newTimer;
    replace(playButton, icon(timer ? "pause" : "play"));
    filled(playButton, named(timer ? "Pause" : "Play"), []);
  }

  function stop() {
    setPlaying(null);
  }

  function toggle() {
    if (timer) return stop();
    if (frame === last) goTo(0);
    let [before, owed] = [performance.now(), 0];
    const tick = () => {
      const now = performance.now();
      [before, owed] = [now, owed + ((now - before) * speed.value) / CYCLE_MS];
      if (owed >= 1) goTo(frame + Math.floor(owed));
      owed %= 1;
      if (frame === last) stop();
    };
    setPlaying(setInterval(tick, CYCLE_MS / 5));
  }

  function jumpButtons([kind, frames]) {
    const pair = [
      ["‹", `Previous ${kind}`, () => frames.findLast((each) => each < frame)],
      ["›", `Next ${kind}`, () => frames.find((each) => each > frame)],
    ].map(([sign, name, target]) => {
      const element = button(sign, () => pauseAt(target()), named(name));
      jumps.push(() => (element.disabled = target() === undefined));
      return element;
    });
    return html("span", { class: "sl-jump" }, pair[0], kind, pair[1]);
  }

  pitch.svg.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) pauseAt(frame + step * (event.shiftKey ? 10 : 1));
    else if (event.key === " ") toggle();
    else return;
    event.preventDefault();
  });

  const goals = setup.events.goal.map((goal) =>
    button("", () => pauseAt(goal), { style: `left: ${(100 * goal) / last}%`, ...named(`Goal at frame ${goal}`) }),
  );
  const track = html("div", { class: "sl-track" }, html("div", { class: "sl-goals" }, goals), scrubber);
  const element = html(
    "div",
    { class: "sl-row sl-transport" },
    playButton,
    button(icon("back"), () => pauseAt(frame - 1), named("One frame back")),
    button(icon("forward"), () => pauseAt(frame + 1), named("One frame on")),
    speed,
    track,
    Object.entries(setup.events).map(jumpButtons),
  );
  element.stop = stop;
  element.show = (picture) => {
    if (!link.behind) scrubber.value = frame = picture.frame;
    jumps.forEach((update) => update());
  };
  return element;
}
