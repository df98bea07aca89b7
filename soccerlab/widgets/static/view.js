// The frame around each view: its place in the notebook, and what it says about the kernel.

const KERNEL_STATES = {
  waiting: "Waiting for the kernel…",
  silent: "The kernel does not answer. Unless it is busy, run the cell again.",
  gone: "The kernel has stopped or restarted. Run the cell again to use this view.",
};

// Each view's element, and the name of its object in the kernel. Every kind of view is a module of its own.
const VIEWS_ON_PAGE = (globalThis.soccerlabViews ??= new Map());

/** An anywidget module. `build(root, setup, link)` makes the view and gives its `draw(picture, reply)` and `stop()`. */
function viewModule(build) {
  function render({ model, el }) {
    const fault = html("div", { class: "sl-fault", role: "alert" });
    const status = html("div", { class: "sl-waiting", role: "status" });
    const root = html("div", { class: "soccerlab" }, status);
    const link = new Link(model, root, showKernel);
    const lifetime = new AbortController();
    let view;

    function showKernel(state) {
      write(status, KERNEL_STATES[state]);
      if (state !== "gone") return;
      view?.stop();
      root.classList.add("sl-gone");
      keepingFocus(root, () => [...root.children].forEach((part) => (part.inert = part !== status)));
    }

    function draw(reply) {
      if (reply.setup && !view) {
        view = build(root, reply.setup, link);
        VIEWS_ON_PAGE.set(root, reply.setup.id);
        root.append(fault);
        root.classList.add("sl-live");
        filled(root, { role: "group", "aria-label": reply.setup.name }, []);
      }
      write(fault, reply.fault ?? "");
      if (reply.picture) keepingFocus(root, () => view?.draw(reply.picture, reply));
      if (reply.reveal) root.scrollIntoView({ block: "start" });
    }

    guardKeys(root, link, lifetime.signal);
    // The user may be on the way to the menu, to save or to close the notebook.
    root.addEventListener("pointerleave", ({ buttons }) => view && !buttons && link.stillIsStale && link.renewStill());
    model.on("msg:custom", (reply) => link.receive(reply, draw));
    model.on("comm_live_update", () => link.probe());
    el.append(root);
    link.send("open");
    return () => {
      VIEWS_ON_PAGE.delete(root);
      lifetime.abort();
      link.close();
      view?.stop();
    };
  }
  return { render };
}
