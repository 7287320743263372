// Routes key presses between a widget's controls, JupyterLab and a presentation clicker.

/** Stop JupyterLab's shortcuts inside `element`, except Page, function, Ctrl and Cmd keys. */
function suppressLabShortcuts(element) {
  element.addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
    const isWidgetKey = !ctrlKey && !metaKey && !/^(Page|F\d)/.test(key);
    target.toggleAttribute("data-lm-suppress-shortcuts", isWidgetKey);
  });
}

/** On a slide, send PageUp and PageDown to the cell, since its code editor would consume them. */
function forwardClickerKey(event) {
  if (!event.key?.startsWith("Page") || !event.target.closest(".jp-Deck .cm-editor")) return;
  event.stopPropagation();
  event.preventDefault();
  const cell = event.target.closest(".jp-Cell");
  cell.focus();
  cell.dispatchEvent(new KeyboardEvent("keydown", event));
}

// Every widget evaluates this script. They share one listener, so that it is registered once.
const CLICKER_LISTENER = Symbol.for("regression-course.clicker");
globalThis[CLICKER_LISTENER] ??= forwardClickerKey;
addEventListener("keydown", globalThis[CLICKER_LISTENER], { capture: true });
