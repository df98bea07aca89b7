// The pass board: its parts put together.

const BOARD_HINT =
  "Drag a player or the ball (Shift: without the other). Click a player, then drag his knob to turn him. " +
  "Double-click him to give him the ball.";

function buildBoard(root, setup, link) {
  const pitch = new Pitch(setup);
  const hands = new Hands(pitch, link, showScene);
  const heading = html("div", { class: "sl-row sl-title" });
  const kicker = html("select", { onchange: () => link.sendEach("kicker", { player: Number(kicker.value) }) });
  kicker.append(...pitch.players.map((_, value) => html("option", { value }, nameOf(value))));
  const mode = html("select", { onchange: () => link.sendEach("mode", { mode: mode.value }) });
  const undo = button("Undo", () => link.sendEach("undo"), { title: "Ctrl+Z" });
  const graph = passGraph((player) => hands.select(player));
  const layers = layerSwitches(setup.layers, BOARD_SAMPLES, link);
  const cards = setup.planners.map((_, index) => planCard(setup, index, link));
  const [budget, weights] = [budgetPanel(setup, link), weightPanel(link)];
  const levels = setup.kick_levels.map(percent).join(", ");
  const key = `The map of kicks shows where the ball is after ${setup.kick_cycles} cycles, lighter from ${levels} to succeed.`;
  const playOn = playOnControls(setup, link, () => stage?.stop());
  const reset = button("Reset", () => link.sendEach("reset"), { title: "Back to the scene as it came" });
  let [picture, title, stopFilm, stage] = [null, null, null, null];

  const editor = html(
    "div",
    { class: "sl-stack" },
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

  root.append(
    html(
      "div",
      { class: "sl-row sl-head sl-wrap" },
      heading,
      html("label", {}, "Play mode", mode),
      html("label", {}, "Kicker", kicker),
      undo,
      reset,
    ),
    playOn,
    editor,
  );

  // While the pointer holds something, the kernel sends quick drafts; letting go brings the full answer.
  function hold({ target, button }) {
    if (stage || button !== 0 || !target.matches(".sl-pitch, [type=range]")) return;
    const listening = new AbortController();
    const letGo = () => {
      listening.abort();
      link.send("hold", { held: false }, "up");
    };
    for (const end of ["pointerup", "pointercancel", "blur"]) window.addEventListener(end, letGo, { signal: listening.signal });
    link.send("hold", { held: true }, "down");
  }
  root.addEventListener("pointerdown", hold, { capture: true });
  root.addEventListener("keydown", (event) => isCommand(event, "z") && !event.shiftKey && link.sendEach(stage ? "close_attack" : "undo"));

  function showScene() {
    stop();
    hands.follow(picture);
    hands.show();
    const { problem, note, remedy } = picture;
    pitch.say(problem ?? note, { warning: true, remedy: remedy && button(remedy.label, () => link.sendEach(remedy.action, remedy.arguments)) });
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

  /** Put the attack in the editor's place, or the editor back. Only the page that asked for an attack sets it going. */
  function showAttack(attack, started) {
    if (stage?.number !== attack?.number) {
      stop();
      stage?.stop();
      const before = stage?.element ?? editor;
      stage = attack && attackStage(setup, link, attack);
      before.replaceWith(stage?.element ?? editor);
    }
    stage?.show(attack);
    if (stage && started) stage.start();
    for (const control of [mode, kicker, undo, reset]) control.disabled = Boolean(stage);
  }

  function draw(next, { film, started }) {
    showHeading(next);
    playOn.show(next);
    showAttack(next.attack, started);
    if (stage) return;
    const sameScene = picture && JSON.stringify([next.players, next.ball]) === JSON.stringify([picture.players, picture.ball]);
    picture = next;
    patch(pitch.ground, groundLayers(setup, picture));
    patch(pitch.paths, picture.graph && picture.layers.includes("cones") && coneLayer(picture), offsideLayer(picture), planLayer(setup, picture));
    pitch.raise([...picture.plans.map(({ plan }) => plan?.receiver), picture.kicker]);
    if (film || !stopFilm || !sameScene) showScene();
    if (film) {
      pitch.svg.classList.add("sl-playing");
      stopFilm = playFilm(pitch, film, showScene);
    }
    graph.show(picture);
    layers.show(picture.layers);
    [budget, weights, ...cards].forEach((panel) => panel.show(picture));
    [...kicker.options].forEach((option, player) => option.toggleAttribute("disabled", !picture.may_kick[player]));
    patch(mode, [...new Set([...setup.modes, picture.mode])].map((value) => html("option", { value }, modeName(value))));
    if (!link.behind && mode.value !== picture.mode) mode.value = picture.mode;
    if (!link.behind && kicker.selectedIndex !== picture.kicker) kicker.value = picture.kicker;
    undo.disabled = !picture.can_undo;
  }

  return { draw, stop: () => [stop(), stage?.stop()] };
}

export default viewModule(buildBoard);
