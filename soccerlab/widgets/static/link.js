// The exchange with the kernel. One request is in flight at a time; actions that pile up meanwhile are
// merged, the newest of a kind replacing the older, so the picture never trails a fast pointer.

const SLOW_MS = 700; // until the view says that it is waiting
const PROBE_MS = 1000; // between two checks, while it waits, that there still is a kernel
const RETRY_MS = 4000; // until a request is sent again; Jupyter can lose one, and the kernel carries none out twice
const LOST_MS = 10000; // until a request counts as lost, and no longer holds back the next
const REST_MS = 2000; // of quiet, until the kernel may spend time on the stored picture
const SAVE_MS = 2000; // that a save waits for the stored picture
// Jupyter's server holds an answer back until the browser has acknowledged the kernel's "busy" (Nagle's algorithm),
// and a browser with nothing to say takes 40 ms to. An empty message carries that acknowledgement.
const NUDGE_MS = 12;

const uniqueName = () => Math.random().toString(36).slice(2);

class Link {
  #model;
  #root;
  #onState;
  #gone = false;
  #name = uniqueName();
  #number = 0;
  #answered = 0;
  #request;
  #postedAt;
  #sentAt = null;
  #waiting = new Map();
  #timer;
  #stillIsStale = false;
  #onIdle = [];

  /** `onState` hears of a kernel that does not answer: "waiting", then "silent", or "gone" for good. */
  constructor(model, root, onState) {
    this.#onState = onState;
    this.#model = model;
    this.#root = root;
  }

  /** Whether the user has done something that the last picture does not show yet. */
  get behind() {
    return this.#sentAt !== null || this.#waiting.size > 0;
  }

  /** Whether the picture that the notebook stores may be behind the view. */
  get stillIsStale() {
    return !this.#gone && (this.#stillIsStale || this.behind);
  }

  /** Have the stored picture drawn now. The promise resolves when it is, or after SAVE_MS. */
  renewStill() {
    this.send("rest");
    return new Promise((resolve) => {
      this.#onIdle.push(resolve);
      setTimeout(resolve, SAVE_MS);
    });
  }

  /** An action replaces a waiting one of the same name and `subject`. */
  send(action, parameters = {}, subject = "") {
    if (this.#gone) return;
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
    if (ours && reply.number <= this.#answered) return;
    if (ours) this.#answered = reply.number;
    if (ours && reply.number === this.#number) {
      this.#sentAt = null;
      this.#root.classList.remove("sl-slow");
      if (this.#waiting.size) this.#flush(); // The kernel works on it while we draw.
    }
    draw(ours ? reply : { picture: reply.picture, reveal: !reply.view && reply.reveal });
    if (this.behind) return;
    this.#root.setAttribute("aria-busy", false);
    this.#onIdle.splice(0).forEach((resolve) => resolve());
    this.#stillIsStale ||= !reply.view && Boolean(reply.picture);
    this.#after(REST_MS, () => this.#rest());
  }

  /** Find out whether the kernel has gone; a restart closes the channel only after it has been announced. */
  probe() {
    setTimeout(() => this.#post({}), PROBE_MS);
  }

  close() {
    this.#gone = true;
    clearTimeout(this.#timer);
  }

  #post(message) {
    if (this.#gone) return;
    try {
      this.#model.send(message);
    } catch {
      // JupyterLab's only sign that covers a restart, a crash and a shutdown alike.
      this.close();
      this.#root.setAttribute("aria-busy", false);
      this.#onState("gone");
    }
  }

  #wait() {
    this.#root.classList.add("sl-slow");
    this.#onState(performance.now() - this.#sentAt > LOST_MS ? "silent" : "waiting");
    this.#after(PROBE_MS, () => this.#wait());
    const again = performance.now() - this.#postedAt > RETRY_MS;
    if (again) this.#postedAt = performance.now();
    this.#post(again ? this.#request : {});
  }

  #rest() {
    if (this.#root.matches(":active")) this.#after(REST_MS, () => this.#rest()); // A drag has only paused.
    else if (this.#stillIsStale) this.send("rest");
  }

  #flush() {
    const actions = [...this.#waiting.values()];
    this.#waiting.clear();
    this.#sentAt = this.#postedAt = performance.now();
    this.#after(SLOW_MS, () => this.#wait());
    const number = ++this.#number;
    this.#request = { view: this.#name, number, actions };
    this.#post(this.#request);
    setTimeout(() => this.#sentAt !== null && this.#number === number && this.#post({}), NUDGE_MS);
  }

  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }
}
