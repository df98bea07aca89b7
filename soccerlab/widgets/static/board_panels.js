// The pass board's controls: a card for each planner, the budget and the weights. Each has `show(picture)`.

const SUCCESSES = ["kept", "goal"];
const WIDE_GAP = 0.15; // between the model's chance and the tally: three standard errors of 100 play-outs
const GAP_NOTE =
  "These are two separate estimates: the pass model learned from kicks on the real server, and the simulator moves players of its own. " +
  "For this kick they disagree, so its chance is uncertain.";
const WEIGHT_GROUPS = { receiver: "receivers", interceptor: "interceptors", correction: "correction", trajectory: "trajectories" };

function planCard(setup, index, link) {
  const { name, colour, dashes } = setup.planners[index];
  const box = html("input", { type: "checkbox", onchange: () => link.send("planner", { name, shown: box.checked }, name) });
  const title = `Play the kick ${setup.play_outs} times in the built-in simulator, and watch the first`;
  const play = button("▶ Play it", () => link.send("play", { name }, name), { title });
  const [headline, chance] = [html("b"), html("span", { class: "sl-chance" })];
  const [detail, outcomes] = [html("div", { class: "sl-detail" }), html("span", { class: "sl-outcomes" })];
  const share = html("i");
  const tally = html("div", { class: "sl-row sl-tally" }, html("span", { class: "sl-bar" }, share), outcomes);
  const outlook = html("div", { class: "sl-detail sl-outlook" });
  const gap = html("div", { class: "sl-detail sl-gap" }, GAP_NOTE);
  const line = sample(rimmedLine([[-2.5, 0], [2.5, 0]], colour, PLAN_WIDTH, dashes));
  const card = html(
    "div",
    { class: "sl-card", "data-planner": name },
    html("div", { class: "sl-row" }, html("label", { title: name }, box, line, html("span", {}, name)), play),
    html("div", { class: "sl-row sl-verdict" }, headline, chance),
    detail,
    outlook,
    tally,
    gap,
  );
  card.show = (picture) => {
    const { shown, plan, fault, tally: counts } = picture.plans[index];
    const total = (rows) => rows.reduce((sum, [, count]) => sum + count, 0);
    if (!link.behind) box.checked = shown;
    play.disabled = !plan || Boolean(plan.stays); // A play-out's kicker stands still.
    card.classList.toggle("sl-off", !shown);
    write(headline, plan?.headline ?? (shown ? "No plan" : "Switched off"));
    write(chance, plan?.chance ?? "");
    write(detail, plan?.detail ?? fault ?? "");
    write(outlook, plan?.lines?.join("\n") ?? "");
    outlook.hidden = !plan?.lines;
    detail.classList.toggle("sl-fault", Boolean(fault));
    tally.hidden = !counts.length;
    const succeeded = total(counts.filter(([outcome]) => SUCCESSES.includes(outcome))) / total(counts) || 0;
    share.style.width = percent(succeeded);
    write(outcomes, `In the simulator, ${total(counts)} played: ${counts.map(([kind, count]) => `${count} ${spaced(kind)}`).join(", ")}`);
    gap.hidden = !(plan && counts.length && Math.abs(succeeded - plan.probability) > WIDE_GAP);
  };
  return card;
}

function budgetPanel(setup, link) {
  const stages = setup.stages.length;
  const input = slider("Budget", { max: stages, step: 0.05 }, link, (progress) => link.send("budget", { progress }));
  const text = html("span", { class: "sl-muted" });
  const steps = setup.stages.map((stage, index) =>
    button(stage, () => link.send("budget", { progress: index + 1 }), { title: `Stop after the ${stage}` }),
  );
  const panel = html(
    "div",
    { class: "sl-budget" },
    html("div", { class: "sl-row sl-spread" }, html("b", {}, "Budget"), text),
    input,
    html("div", { class: "sl-stages" }, steps),
  );
  panel.show = ({ progress, budget }) => {
    input.show(progress);
    write(text, budget);
    steps.forEach((step, index) => step.classList.toggle("sl-done", progress >= index + 1));
  };
  return panel;
}

function weightPanel(link) {
  const options = Object.entries(WEIGHT_GROUPS).map(([value, label]) => html("option", { value }, label));
  const choice = html("select", { "aria-label": "Group of weights", onchange: () => panel.show(latest) }, options);
  const grid = html("div", { class: "sl-sliders" });
  const owner = html("span");
  const reset = button("Reset weights", () => link.send("reset_weights"));
  const panel = html("div", {}, html("div", { class: "sl-row" }, html("b", {}, "Weights"), owner, choice, reset), grid);
  let [latest, builtFor, rows] = [null, null, []];

  function weightRow(group, name, label) {
    const oninput = (value) => link.send("weight", { group, name, value }, `${group} ${name}`);
    const [input, figure] = [slider(label, { max: 1, step: 0.01 }, link, oninput), html("output")];
    const row = html("label", {}, html("span", { class: "sl-row sl-spread" }, label, figure), input);
    row.show = (weights) => {
      input.show(weights[group][name]);
      write(figure, weights[group][name].toFixed(2));
    };
    return row;
  }

  panel.show = (picture) => {
    latest = picture;
    const [group, names] = [choice.value, Object.keys(picture.weights[choice.value])];
    write(owner, `of ${picture.explained} for`);
    if (builtFor !== String([group, names])) {
      builtFor = String([group, names]);
      rows = names.map((name) => weightRow(group, name, spaced(name)));
      rows.unshift(weightRow("default", "ambition", "default: ambition"));
      replace(grid, rows);
    }
    rows.forEach((row) => row.show(picture.weights));
  };
  return panel;
}
