// Moving through a match: play, step, scrub, and jump to a goal, a turnover or any action.

const SPEEDS = [0.25, 0.5, 1, 2, 5, 10];
const ICONS = {
  play: "M3,1L11,6L3,11Z",
  pause: "M2,1H5V11H2ZM7,1H10V11H7Z",
  back: "M2,2H4V10H2ZM10,2V10L4,6Z",
  forward: "M8,2H10V10H8ZM2,2V10L8,6Z",
};

const icon = (name) => svg("svg", { viewBox: "0 0 12 12", class: "sl-icon" }, svg("path", { d: ICONS[name] }));
const named = (name) => ({ title: name, "aria-label": name });

/** Play follows the clock, and skips the frames that the kernel has no time for. `chart` goes above the scrubber. */
function transport(setup, link, pitch, chart) {
  const last = setup.frames - 1;
  const scrubber = slider("Frame", { max: last }, link, (value) => goTo(value));
  const playButton = button(icon("play"), toggle, { class: "sl-primary", ...named("Play") });
  const speed = html("select", named("Speed"), SPEEDS.map((value) => html("option", { value, selected: value === 1 }, `${value}×`)));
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

  pitch.svg.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) pauseAt(frame + step * (event.shiftKey ? 10 : 1));
    else if (event.key === " ") toggle();
    else return;
    event.preventDefault();
  });

  const goals = setup.events.goal.frames.map((goal) =>
    button("", () => pauseAt(goal), { style: `left: ${(100 * goal) / last}%`, ...named(`Goal at frame ${goal}`) }),
  );
  const element = html(
    "div",
    { class: "sl-row sl-transport" },
    playButton,
    button(icon("back"), () => pauseAt(frame - 1), named("One frame back")),
    button(icon("forward"), () => pauseAt(frame + 1), named("One frame on")),
    speed,
    html("div", { class: "sl-track" }, html("div", { class: "sl-goals" }, goals), chart, scrubber),
  );
  return Object.assign(element, {
    stop,
    toggle,
    pauseAt,
    frame: () => frame,
    show(picture) {
      if (!link.behind) scrubber.value = frame = picture.frame;
    },
  });
}

/** Buttons to the previous and the next goal, turnover and action of a chosen type, of either team or of one. */
function jumpControls(setup, player) {
  const teams = ["either team", ...setup.teams.map((name, side) => `${["left", "right"][side]}: ${name}`)];
  const team = html("select", { ...named("Team"), onchange: show }, teams.map((name) => html("option", {}, name)));
  const types = Object.keys(setup.events).filter((kind) => kind !== "goal" && kind !== "turnover");
  const options = types.map((value) => html("option", { value, selected: value === "pass" }, setup.events[value].name));
  const type = html("select", { ...named("Type of action"), onchange: show }, options);
  const updates = [];

  function jump(label, kind) {
    const event = () => setup.events[kind()];
    const frames = () => event().frames.filter((_, at) => [0, event().sides[at] + 1].includes(team.selectedIndex));
    const [back, on] = [
      ["‹", "Previous", () => frames().findLast((each) => each < player.frame())],
      ["›", "Next", () => frames().find((each) => each > player.frame())],
    ].map(([sign, word, target]) => {
      const element = button(sign, () => player.pauseAt(target()));
      updates.push(() => {
        element.disabled = target() === undefined;
        for (const name of ["title", "aria-label"]) set(element, name, `${word} ${event().name}`);
      });
      return element;
    });
    return html("span", { class: "sl-jump" }, back, label, on);
  }

  function show() {
    updates.forEach((update) => update());
  }

  const jumps = [jump("goal", () => "goal"), jump("turnover", () => "turnover"), types.length > 0 && jump(type, () => type.value)];
  return Object.assign(html("div", { class: "sl-row sl-jumps" }, html("b", {}, "Jump to"), team, jumps), { show });
}
