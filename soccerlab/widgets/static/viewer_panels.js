// Beside and under the match viewer's pitch: each side's chance of scoring over the match, and the goals' stories.

const BETTER_COLOUR = "#ff9d3c";

const signed = (value) => (value === null ? "" : `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`);

/** The left team's chance rises from the middle line and the right team's hangs from it. A click goes there. */
function valueChart(setup, goTo) {
  const areas = setup.value_chart.map((chances, side) => {
    const points = chances.map((chance, at) => [((at + 0.5) / chances.length).toFixed(4), (2 * side - 1) * chance]);
    return svg("path", { d: `${trail([[0, 0], ...points, [1, 0]])}Z`, fill: setup.colours.teams[side], class: `sl-area-${side}` });
  });
  const cursor = svg("path", { d: "M0,-1V1", class: "sl-cursor" });
  const follow = (event) => {
    if (event.buttons !== 1) return;
    const { left, width } = chart.getBoundingClientRect();
    chart.setPointerCapture(event.pointerId);
    goTo(Math.round(((event.clientX - left) / width) * (setup.frames - 1)));
  };
  const look = { class: "sl-chart", viewBox: "0 -1 1 2", preserveAspectRatio: "none", role: "img" };
  const listeners = { onpointerdown: follow, onpointermove: follow };
  const chart = svg("svg", { ...look, ...listeners, "aria-label": "Each team's chance of scoring over the match" }, areas, cursor);
  chart.show = ({ frame }) => set(cursor, "transform", place([frame / Math.max(1, setup.frames - 1), 0]));
  return chart;
}

/** The chart's legend, with this frame's figures, and the action that is under way. */
function momentPanel(setup) {
  const figures = setup.teams.map(() => html("b"));
  const rows = setup.teams.map((name, side) => html("div", { class: "sl-row sl-spread" }, teamLabel(setup, side, name), figures[side]));
  const action = html("div", { class: "sl-action" });
  const title = html("div", { class: "sl-muted" }, `Chance of scoring within ${setup.value_frames} frames`);
  const panel = html("div", { class: "sl-moment" }, setup.value_chart && [title, ...rows], action);
  panel.show = ({ value, action: row }) => {
    figures.forEach((figure, side) => write(figure, value[side] === null ? "" : percent(value[side])));
    write(action, row ? row.text + (row.value_added === null ? "" : ` · adds ${signed(row.value_added)} goals`) : "");
  };
  return panel;
}

/** A button for each goal; under the chosen one, its story, whose rows lead to their frames. */
function goalsPanel(setup, link, player) {
  const story = html("div", { class: "sl-story" });
  const goals = setup.goals.map(({ score, cycle, who, frame }, goal) => {
    const choose = () => {
      if (goal !== shown) player.pauseAt(frame);
      link.send("story", { goal: goal === shown ? null : goal });
    };
    return button(score.join("–"), choose, named(`Story of the goal at cycle ${cycle}${who && ` by ${who}`}`));
  });
  let shown = null;

  function storyRow(frame, kind, cycle, text, figure) {
    const parts = [html("span", { class: "sl-muted" }, cycle), html("span", {}, text), html("span", { class: "sl-figure" }, figure)];
    return html("button", { type: "button", class: `sl-step ${kind}`, "data-frame": frame, onclick: () => player.pauseAt(frame) }, parts);
  }

  function storyParts({ sentence, actions, better }) {
    const line = sample(rimmedLine([[-2.5, 0], [2.5, 0]], BETTER_COLOUR, 0.5, [3, 1.6]));
    return [
      html("p", {}, sentence),
      better && storyRow(better.frame, "sl-better", line, `Better: ${better.text}`, ""),
      html("div", { class: "sl-step sl-muted" }, ["cycle", "action", "chance"].map((word) => html("span", {}, word))),
      actions.map((row) =>
        storyRow(row.frame, row.jump ? "sl-leap" : "", String(row.cycle), row.text + (row.jump ? " ▲" : ""), signed(row.rise)),
      ),
    ];
  }

  const hint = () => html("p", { class: "sl-muted" }, goals.length ? "Choose a goal to see how it came about." : "This match has no goal.");
  const panel = html("div", { class: "sl-goals-panel" }, html("div", { class: "sl-row sl-chips" }, html("b", {}, "Goals"), goals), story);
  replace(story, hint());
  panel.show = (picture) => {
    if (picture.goal !== shown) replace(story, picture.story ? storyParts(picture.story) : hint());
    shown = picture.goal;
    goals.forEach((each, goal) => set(each, "aria-pressed", goal === shown));
    for (const row of story.querySelectorAll("button")) set(row, "aria-current", Number(row.dataset.frame) === picture.frame);
  };
  return panel;
}

/** A story's actions as arrows up to the present frame, and the better choice at its own frame. */
function storyLayer(setup, { story, frame, ball }) {
  if (!story || frame < story.actions[0].frame || frame > story.last_frame) return [];
  const arrow = ([from, to], colour, width, dashes) =>
    distance(from, to) > 1.5 ? [...rimmedLine([from, along(to, bearing(to, from), 1)], colour, width, dashes), arrowHead(from, to, colour, 0.7)] : [];
  const played = story.actions.filter((row) => row.frame <= frame && !row.line.flat().includes(null));
  return [
    ...played.flatMap((row) => arrow(row.line, row.side ? "#b9c8ff" : setup.colours.teams[0], row.jump ? 0.5 : 0.22)),
    ...(story.better?.frame === frame ? arrow([ball, story.better.end], BETTER_COLOUR, 0.5, [3, 1.6]) : []),
  ];
}
