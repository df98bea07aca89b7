// The match viewer.

const ring = ([x, y]) => svg("circle", { transform: place([x, y]), r: 2.7, stroke: "#fff", class: "sl-receiver" });

function buildViewer(root, setup, link) {
  const pitch = new Pitch(setup);
  const samples = { ...timelineSamples(setup), cover: hatched({ x: -2.5, y: -1.5, width: 5, height: 3 }, 1.3) };
  const layers = layerSwitches(setup.layers, samples, link);
  const chart = setup.value_chart && valueChart(setup, (frame) => player.pauseAt(frame));
  const [heading, controls, player] = [scoreboard(setup), forecastControls(setup, link), transport(setup, link, pitch, chart)];
  const [moment, goals, jumps] = [momentPanel(setup), goalsPanel(setup, link, player), jumpControls(setup, player)];
  const onSend = () => {
    player.stop();
    link.send("send", { on_page: [...VIEWS_ON_PAGE.values()] });
  };

  root.classList.add("sl-viewer");
  root.append(
    html("div", { class: "sl-row sl-head" }, heading, button("Send to pass board", onSend, { class: "sl-primary" })),
    html("div", { class: "sl-beside" }, pitch.element, html("div", { class: "sl-panel" }, moment, goals)),
    player,
    jumps,
    html("div", { class: "sl-row sl-spread sl-wrap" }, layers, controls),
  );

  function draw(picture) {
    pitch.show(picture.players, besideMarks(picture.ball, picture.players));
    pitch.raise([picture.action?.player]);
    const actor = picture.players[picture.action?.player];
    const [shades, labels] = heatLayer(setup, picture.heat);
    patch(pitch.ground, shades, picture.cover?.map((zone) => hatched(zoneBox(setup, zone))), labels);
    patch(pitch.paths, storyLayer(setup, picture), truePath(setup, picture.path), actor && ring(actor));
    pitch.say(picture.problem ?? picture.note, { warning: Boolean(picture.problem) });
    layers.show(picture.layers);
    [heading, controls, player, chart, moment, goals, jumps].forEach((panel) => panel?.show(picture));
  }

  return { draw, stop: player.stop };
}

export default viewModule(buildViewer);
