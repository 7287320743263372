// The anywidget entry point, which connects an ExplorerView to its Explorer in the kernel.

export default {
  render({ model, el }) {
    suppressLabShortcuts(el);
    const pendingRequests = new Map();
    const connection = new KernelConnection();
    const view = new ExplorerView(el, model.get("_spec"), {
      canDrag: true,
      isLive: () => connection.state === "live",
      buildOfflineNotice: () => connection.buildOfflineNotice("the controls are off"),
      requestFrame: (setting, prefetch) =>
        new Promise((resolve) => {
          const request = { id: String(Math.random()), setting, prefetch };
          pendingRequests.set(request.id, { request, resolve });
          model.send(request);
        }),
    });
    /** Return whether `response` was for a request from this view. */
    const resolveRequest = (response) => {
      pendingRequests.get(response.asked)?.resolve(response);
      return pendingRequests.delete(response.asked);
    };
    const updateStaticLayer = () => view.picture.setStaticLayer(model.get("_still"));
    updateStaticLayer();
    view.applyUpdate(model.get("_shown"));
    model.on("change:_still", updateStaticLayer);
    model.on("change:_shown", () => {
      const response = model.get("_shown");
      if (!resolveRequest(response)) view.applyUpdate(response);
    });
    model.on("msg:custom", resolveRequest);

    return connection.observeKernel(model, (state) => {
      // A request or its response may have been lost with the connection.
      if (state === "live") for (const { request } of pendingRequests.values()) model.send(request);
      view.refreshDisplay();
      view.fetchNextFrame();
    });
  },
};
