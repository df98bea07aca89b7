// The exchange with the kernel. One request is in flight at a time; actions that pile up meanwhile are
// merged, the newest of a kind replacing the older, so the picture never trails a fast pointer.

const SLOW_MS = 700; // until the view says that it is waiting
const LOST_MS = 10000; // until a request counts as lost, and no longer holds back the next
const REST_MS = 2000; // of quiet, until the kernel may spend time on the stored picture
// Jupyter's server holds an answer back until the browser has acknowledged the kernel's "busy" (Nagle's algorithm),
// and a browser with nothing to say takes 40 ms to. An empty message carries that acknowledgement.
const NUDGE_MS = 12;

const uniqueName = () => Math.random().toString(36).slice(2);

class Link {
  #model;
  #root;
  #name = uniqueName();
  #number = 0;
  #sentAt = null;
  #waiting = new Map();
  #timer;
  #stillIsStale = false;

  constructor(model, root) {
    this.#model = model;
    this.#root = root;
  }

  /** Whether the user has done something that the last picture does not show yet. */
  get behind() {
    return this.#sentAt !== null || this.#waiting.size > 0;
  }

  /** An action replaces a waiting one of the same name and `subject`. */
  send(action, parameters = {}, subject = "") {
    const key = `${action} ${subject}`;
    this.#waiting.delete(key);
    this.#waiting.set(key, [action, parameters]);
    this.#stillIsStale = action !== "rest" && action !== "open";
    this.#root.setAttribute("aria-busy", true);
    if (this.#sentAt === null || performance.now() - this.#sentAt > LOST_MS) this.#flush();
  }

  /** For an action of which every single one counts. */
  sendEach(action, parameters = {}) {
    this.send(action, parameters, uniqueName());
  }

  /** Call `draw` with a reply. Another view of the same object may have asked for it. */
  receive(reply, draw) {
    const ours = reply.view === this.#name;
    if (ours && reply.number === this.#number) {
      this.#sentAt = null;
      this.#root.classList.remove("sl-slow");
      if (this.#waiting.size) this.#flush(); // The kernel works on it while we draw.
    }
    draw(ours ? reply : { picture: reply.picture });
    if (this.behind) return;
    this.#root.setAttribute("aria-busy", false);
    this.#stillIsStale ||= !reply.view;
    this.#after(REST_MS, () => this.#rest());
  }

  close() {
    clearTimeout(this.#timer);
  }

  #rest() {
    if (this.#root.matches(":active")) this.#after(REST_MS, () => this.#rest()); // A drag has only paused.
    else if (this.#stillIsStale) this.send("rest");
  }

  #flush() {
    const actions = [...this.#waiting.values()];
    this.#waiting.clear();
    this.#sentAt = performance.now();
    this.#after(SLOW_MS, () => this.#root.classList.add("sl-slow"));
    const number = ++this.#number;
    this.#model.send({ view: this.#name, number, actions });
    setTimeout(() => this.#sentAt !== null && this.#number === number && this.#model.send({}), NUDGE_MS);
  }

  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }
}

/** An anywidget module. `build(root, setup, link)` makes the view and gives its `draw(picture, reply)` and `stop()`. */
function viewModule(build) {
  function render({ model, el }) {
    const fault = html("div", { class: "sl-fault", role: "alert" });
    const waiting = html("div", { class: "sl-waiting", role: "status" }, "Waiting for the kernel…");
    // JupyterLab would take the arrow keys and the space bar for itself.
    const root = html("div", { class: "soccerlab", "data-lm-suppress-shortcuts": true }, waiting);
    const link = new Link(model, root);
    let view;

    function draw(reply) {
      if (reply.setup && !view) {
        view = build(root, reply.setup, link);
        root.append(fault);
        root.classList.add("sl-live");
        filled(root, { role: "group", "aria-label": reply.setup.name }, []);
      }
      write(fault, reply.fault ?? "");
      if (reply.picture) view?.draw(reply.picture, reply);
    }

    model.on("msg:custom", (reply) => link.receive(reply, draw));
    el.append(root);
    link.send("open");
    return () => {
      link.close();
      view?.stop();
    };
  }
  return { render };
}
