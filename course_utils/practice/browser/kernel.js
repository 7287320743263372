// The anywidget entry point. It sends each answer to the kernel, and shows what was recorded.

export default {
  render({ model, el }) {
    suppressLabShortcuts(el);
    const connection = new KernelConnection();
    let pendingAnswers = []; // Sent, and not yet confirmed.
    const views = mount(el, model.get("questions"), (answer) => {
      pendingAnswers.push(answer);
      model.send(answer);
      refreshViews();
    });
    const getState = (id) => model.get("_states")[id] ?? { options: [], note: "" };

    function refreshViews() {
      pendingAnswers = pendingAnswers.filter(({ id, option }) => !getState(id).options.includes(option));
      for (const [id, view] of views) {
        const isPending = pendingAnswers.some((answer) => answer.id === id);
        const consequence = isPending ? "this answer is not recorded" : "no answer can be recorded";
        const offlineNotice = connection.buildOfflineNotice(consequence);
        const note = isPending ? "Waiting for the kernel to record this answer…" : getState(id).note;
        view.setNote(offlineNotice ?? [note], offlineNotice !== null);
      }
    }

    for (const [id, view] of views) getState(id).options.forEach(view.showAnswer);
    refreshViews();
    model.on("change:_states", refreshViews);
    return connection.observeKernel(model, (state) => {
      if (state === "live") for (const answer of pendingAnswers) model.send(answer);
      refreshViews();
    });
  },
};
