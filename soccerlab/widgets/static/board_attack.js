// The pass board's "Play on". The attack has a pitch of its own, which takes the place of the one that is edited.

const ROLES = { attack: "Attack", defence: "Defence" };
const ATTACK_HINT =
  "Whoever has no orders plays as a built-in player: he goes for the ball or keeps his place. A planner's pass is played if it " +
  "gains ground or an opponent is near; otherwise the player dribbles. One try says little about a method.";
const ORDER_COLOURS = { attack: "#fff", defence: "#ff9d3c" };
const ORDER_DASHES = { attack: [], defence: [3, 1.6] };

/** The choice of both sides, and the buttons. `pause` stops an attack that is being shown. */
function playOnControls(setup, link, pause) {
  const ask = (...action) => {
    pause();
    link.send(...action);
  };
  const choices = Object.entries(ROLES).map(([role, label]) => {
    const onchange = () => ask("policy", { role, index: select.selectedIndex }, role);
    const select = html("select", { onchange, "aria-label": label }, setup.policies[role].map((name) => html("option", {}, name)));
    return { role, select, element: html("label", {}, label, select) };
  });
  const title = "Play the whole attack from this scene in the built-in simulator";
  const play = button("", () => ask("play_on"), { class: "sl-primary", title });
  const back = button("Back to the scene", () => ask("close_attack"));
  const fault = html("span", { class: "sl-fault", role: "alert" });
  const row = html("div", { class: "sl-row sl-wrap" }, choices.map(({ element }) => element), html("span", { class: "sl-row" }, play, back), fault);
  row.show = ({ chosen, attack, attack_fault }) => {
    if (!link.behind) for (const { role, select } of choices) select.selectedIndex = chosen[role];
    write(play, attack ? "Another try" : "▶ Play on");
    write(fault, attack_fault ?? "");
    back.hidden = !attack;
  };
  return row;
}

function orderArrow(from, to, role, size = 0.8) {
  const neck = along(to, bearing(to, from), 1.4 * size);
  const line = rimmedLine([from, neck], ORDER_COLOURS[role], 0.35, ORDER_DASHES[role]);
  return svg("g", { class: `sl-order sl-${role}` }, line, arrowHead(from, to, ORDER_COLOURS[role], size));
}

/** The pitch, the orders and the transport of one attack. */
function attackStage(setup, link, { number, seed, frames, ending, side, covers }) {
  const pitch = new Pitch(setup);
  const player = transport({ frames, events: { goal: { frames: [] } } }, link, pitch);
  const roleOf = (order) => (sideOf(order.player) === side ? "attack" : "defence");
  const [clock, forecast] = [html("span", { class: "sl-muted" }), html("div", { class: "sl-muted" })];
  const lists = { attack: html("div", { class: "sl-orders" }), defence: html("div", { class: "sl-orders" }) };
  const horizons = setup.horizons.map((value) => html("option", { value }, `${value} cycles`));
  const horizon = html("select", { onchange: () => link.send("horizon", { horizon: Number(horizon.value) }) }, horizons);
  const samples = timelineSamples(setup);
  const key = (marks, text) => html("span", { class: "sl-row" }, sample(marks), text);
  const panel = html(
    "div",
    { class: "sl-panel" },
    html("div", { class: "sl-row sl-spread" }, html("b", {}, `Try ${seed + 1}`), clock),
    html("div", { class: "sl-ending" }, ending),
    covers && [html("label", {}, html("b", {}, "Forecast for"), horizon), forecast],
    ["defence", "attack"].flatMap((role) => [key(orderArrow([-2.3, 0], [2.3, 0], role), html("b", {}, `Orders of the ${role}`)), lists[role]]),
  );
  const element = html(
    "div",
    { class: "sl-stack sl-stage" },
    html("div", { class: "sl-beside" }, pitch.element, panel),
    player,
    html(
      "div",
      { class: "sl-row sl-layers" },
      key(rimmedLine([[-2.5, 0], [2.5, 0]], setup.colours.path, 0.3), "The ball's path"),
      covers && [key(samples.heat, "Forecast"), key(hatched({ x: -2.5, y: -1.5, width: 5, height: 3 }, 1.3), "Cover zones")],
    ),
    html("div", { class: "sl-hint" }, ATTACK_HINT),
  );

  function show(attack) {
    const { players, orders, path, frame } = attack;
    pitch.show(players, besideMarks(path.at(-1), players));
    const [shades, labels] = heatLayer(setup, attack.heat);
    patch(pitch.ground, shades, attack.cover?.map((zone) => hatched(zoneBox(setup, zone))), labels);
    const arrows = orders
      .filter(({ player, target }) => target && distance(players[player], target) > setup.shortest_arrow)
      .map((order) => orderArrow(players[order.player].slice(0, 2), order.target, roleOf(order)));
    patch(pitch.paths, rimmedLine(path, setup.colours.path, 0.3), arrows);
    pitch.say(frame === frames - 1 ? ending : "");
    for (const [role, list] of Object.entries(lists)) {
      const rows = orders.filter((order) => roleOf(order) === role);
      const lines = rows.map(({ player, text }) => html("div", {}, html("b", {}, nameOf(player)), ` ${text}`));
      patch(list, lines.length ? lines : html("div", { class: "sl-muted" }, "None"));
    }
    write(clock, `cycle ${frame} of ${frames - 1}`);
    write(forecast, attack.forecast);
    if (!link.behind) horizon.value = attack.horizon;
    player.show(attack);
  }

  return { number, element, show, stop: player.stop, start: player.toggle };
}
