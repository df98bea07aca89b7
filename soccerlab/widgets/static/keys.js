// Who gets a key that is pressed in a view. JupyterLab's one-key commands, such as `x` to cut the cell, apply to
// whatever has the focus inside a notebook, and it hears each key before the view does.

// With Ctrl, Cmd or Alt, these keys save, search, or work on tabs and panels. Any other may undo, cut or merge cells.
const APPLICATION_CHORDS = /^([sfbjclw,.]|BracketLeft|BracketRight|Tab|PageUp|PageDown)$/;

/** The key of a chord with Ctrl, Cmd or Alt, or null. On a layout without Latin letters, its place on the keyboard counts. */
function chordOf({ key, code, ctrlKey, metaKey, altKey }) {
  if (!(ctrlKey || metaKey || altKey)) return null;
  return /^[a-z,.]$/i.test(key) ? key.toLowerCase() : code.replace(/^Key(.)$/, (_, letter) => letter.toLowerCase());
}

const isCommand = (event, letter) => (event.ctrlKey || event.metaKey) && !event.altKey && chordOf(event) === letter;

/** Ctrl+S, Shift+Enter and the like stay JupyterLab's. */
function isApplicationKey(event) {
  if (event.key === "Enter") return event.shiftKey || chordOf(event) !== null;
  return /^F\d+$/.test(event.key) || APPLICATION_CHORDS.test(chordOf(event) ?? "");
}

/** Keep all other keys inside `root`, until `signal` aborts. Escape hands the focus back to the cell. */
function guardKeys(root, link, signal) {
  root.tabIndex = -1; // A click between the controls would otherwise give the focus to the cell.
  const decide = (event) => {
    if (!root.contains(event.target)) return;
    // On the root, the mark would stop Ctrl+S and let `x` through: JupyterLab tries the target itself first.
    for (const marked of [root, ...root.querySelectorAll("[data-lm-suppress-shortcuts]")]) {
      marked.removeAttribute("data-lm-suppress-shortcuts");
    }
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isApplicationKey(event));
    // The browser's own undo and redo go to the editor that was typed in last, wherever the focus is.
    if (isCommand(event, "z") || isCommand(event, "y")) event.preventDefault();
    if (isCommand(event, "s") && event.isTrusted && link.stillIsStale) saveWithStill(event, root, link);
    if (event.key === "Escape") root.closest(".jp-Cell")?.focus({ preventScroll: true });
  };
  window.addEventListener("keydown", decide, { capture: true, signal });
}

/** Hold a Ctrl+S back until the stored picture shows what the view does; a busy kernel delays it only briefly. */
function saveWithStill(event, root, link) {
  event.preventDefault();
  event.stopImmediatePropagation();
  link.renewStill().then(() => (event.target.isConnected ? event.target : root).dispatchEvent(new KeyboardEvent("keydown", event)));
}

/** Run `change`; if it removes or disables the control that has the focus, the view keeps the focus. */
function keepingFocus(root, change) {
  const focused = root.contains(document.activeElement) && document.activeElement;
  change();
  if (focused && (!focused.isConnected || focused.disabled || focused.closest("[inert], [hidden]"))) {
    root.focus({ preventScroll: true });
  }
}
