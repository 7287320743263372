// Tracks whether a widget can reach its kernel, and offers the way back if it cannot.

/** Build the button of server/run_button.py. */
function buildRunButton() {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "rc-run-to-here" });
  button.textContent = "Run the lesson to here";
  button.dataset.commandlinkerCommand = "notebook:restart-and-run-to-selected";
  // That attribute makes JupyterLab ask first, even in a trusted notebook, since this is a widget.
  // So the course's own JupyterLab binds the command to a shortcut on this button.
  button.addEventListener("click", (event) => {
    const keys = { key: "Enter", keyCode: 13, ctrlKey: true, altKey: true };
    const shortcut = new KeyboardEvent("keydown", { ...keys, bubbles: true, cancelable: true });
    if (!button.dispatchEvent(shortcut)) event.stopPropagation();
  });
  return button;
}

class KernelConnection {
  /** "live", "stopped" (for good), or "disconnected" (the server may return). */
  get state() {
    const { widgetModel, kernel } = this;
    // `comm_live` stays true when a kernel is shut down.
    if (widgetModel?.comm_live === false || kernel?.isDisposed || kernel?.status === "dead") return "stopped";
    return !kernel || kernel.connectionStatus === "connected" ? "live" : "disconnected";
  }

  /** Call `onChange` whenever `state` changes. Return a function that stops doing so. */
  async observeKernel(model, onChange) {
    // anywidget's proxy hides the comm, so get ipywidgets' own model.
    const widgetModel = await model.widget_manager.get_model(model.get("_id"));
    restoreMessageHandler(widgetModel);
    this.widgetModel = widgetModel;
    this.kernel = widgetModel.widget_manager.kernel; // Front ends other than JupyterLab may have none.
    let lastState = "live";
    const checkState = () => {
      if (this.state !== lastState) onChange((lastState = this.state));
    };
    const signals = ["statusChanged", "connectionStatusChanged", "disposed"].flatMap((name) => this.kernel?.[name] ?? []);
    for (const signal of signals) signal.connect(checkState);
    widgetModel.on("comm_live_update", checkState);
    checkState();
    return () => {
      for (const signal of signals) signal.disconnect(checkState);
      widgetModel.off("comm_live_update", checkState);
    };
  }

  /** Return the nodes of a notice that says why `consequence` holds, or null if it is live. */
  buildOfflineNotice(consequence) {
    if (this.state === "live") return null;
    if (this.state === "disconnected") return [`The server is not answering, so ${consequence}. Is the course still running?`];
    const text = `The kernel has stopped or restarted, so ${consequence}. `;
    return [text, document.querySelector(".jp-Notebook") ? buildRunButton() : "Run the lesson as far as this cell."];
  }
}

// anywidget drops all of a widget's messages if its script took two seconds to load, as when a 3D
// scene blocks the tab. The script has loaded by now, so messages can go directly to ipywidgets.
function restoreMessageHandler(widgetModel) {
  const basePrototype = Object.getPrototypeOf(widgetModel.constructor.prototype);
  widgetModel.comm?.on_msg(basePrototype._handle_comm_msg.bind(widgetModel));
}
