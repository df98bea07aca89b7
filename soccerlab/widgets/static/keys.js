// Who gets a key that is pressed in a view. JupyterLab's one-key commands, such as `x` to cut the cell, apply to
// whatever has the focus inside a notebook, and it hears each key before the view does.

// With Ctrl, these keys merge, move or select cells.
const CELL_CHORDS = /^(Backspace|Arrow.*|m|a)$/i;

/** Ctrl+S, Shift+Enter and the like stay JupyterLab's. */
function isApplicationKey({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (key === "Enter" && shiftKey) return true;
  return /^F\d+$/.test(key) || ((ctrlKey || metaKey || altKey) && !CELL_CHORDS.test(key));
}

/** Keep all other keys inside `root`, until `signal` aborts. Escape hands the focus back to the cell. */
function guardKeys(root, signal) {
  root.tabIndex = -1; // A click between the controls would otherwise give the focus to the cell.
  const decide = (event) => {
    if (!root.contains(event.target)) return;
    // On the root, the mark would stop Ctrl+S and let `x` through: JupyterLab tries the target itself first.
    for (const marked of [root, ...root.querySelectorAll("[data-lm-suppress-shortcuts]")]) {
      marked.removeAttribute("data-lm-suppress-shortcuts");
    }
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isApplicationKey(event));
    if (event.key === "Escape") root.closest(".jp-Cell")?.focus({ preventScroll: true });
  };
  window.addEventListener("keydown", decide, { capture: true, signal });
}

/** Run `change`; if it removes or disables the control that has the focus, the view keeps the focus. */
function keepingFocus(root, change) {
  const focused = root.contains(document.activeElement) && document.activeElement;
  change();
  if (focused && (!focused.isConnected || focused.disabled || focused.closest("[inert], [hidden]"))) {
    root.focus({ preventScroll: true });
  }
}
