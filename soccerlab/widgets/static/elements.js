// Building elements. Strings always become text nodes, so a team's name can never be markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const replace = (parent, ...children) => parent.replaceChildren(...children.flat(2).filter(Boolean));

/** Like `replace`, for marks without listeners. It changes only what differs: most of a picture is as before a move,
 * and laying out text and painting grass are most of the browser's work. */
function patch(parent, ...children) {
  const [old, wanted] = [[...parent.childNodes], children.flat(2).filter(Boolean)];
  wanted.forEach((node, at) => {
    const present = old[at];
    if (!present) parent.append(node);
    else if (present.nodeName !== node.nodeName) present.replaceWith(node);
    else if (present.isEqualNode(node)) return;
    else if (node instanceof Text) present.data = node.data;
    else {
      for (const name of present.getAttributeNames()) if (!node.hasAttribute(name)) present.removeAttribute(name);
      for (const name of node.getAttributeNames()) set(present, name, node.getAttribute(name));
      patch(present, [...node.childNodes]);
    }
  });
  old.slice(wanted.length).forEach((node) => node.remove());
}

function set(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

const percent = (share) => `${Math.round(100 * share)}%`;
const spaced = (name) => name.replaceAll("_", " ");

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const button = (label, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, label);

/** A range input with `show(value)`, which leaves it alone while newer moves are on their way to the kernel. */
function slider(label, { min = 0, max, step = 1 }, link, oninput) {
  const input = html("input", { type: "range", "aria-label": label, min, max, step });
  input.addEventListener("input", () => oninput(input.valueAsNumber));
  input.show = (value) => {
    if (!link.behind && input.valueAsNumber !== value) input.value = value;
  };
  return input;
}

/** A checkbox for each layer, beside the sample of it that `samples` draws: switches and legend in one. */
function layerSwitches(labels, samples, link) {
  const boxes = {};
  const row = html("div", { class: "sl-row sl-layers" });
  for (const [name, label] of Object.entries(labels)) {
    const onchange = () => link.send("layer", { name, shown: boxes[name].checked }, name);
    boxes[name] = html("input", { type: "checkbox", onchange });
    row.append(html("label", {}, boxes[name], sample(samples[name]), label));
  }
  row.show = (shown) => {
    if (!link.behind) for (const [name, box] of Object.entries(boxes)) box.checked = shown.includes(name);
  };
  return row;
}

/** A patch of grass, 5 m by 3 m, with some marks on it. */
const sample = (...marks) =>
  svg("svg", { class: "sl-sample", viewBox: "-2.5 -1.5 5 3", "aria-hidden": true }, marks.flat());
