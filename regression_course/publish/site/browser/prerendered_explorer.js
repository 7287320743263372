
// Mounts an explorer whose frames were prerendered by prerender.py, for every setting on its grid.

const MAX_CACHED_CHUNK_COUNT = 8;

CONTROL_BUILDERS.fixed = (spec) => {
  const text = `${spec.label}: ${spec.text} (changing it needs Python)`;
  return { element: buildElement("span", { class: "rc-control rc-tip" }, text), setValue() {}, getNeighbour() {} };
};

function decompressFrames(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

course.mountExplorer = (container, { spec, grid, backdropSvg, initialFrame, chunks }) => {
  const keysByControl = grid.map((values) => values.map((value) => getSettingKey(value)));
  const chunkCache = new Map();

  async function loadFrame(setting) {
    // Frames are in row-major order: the last control varies fastest.
    const frameIndex = keysByControl.reduce(
      (index, keys, controlIndex) => index * keys.length + keys.indexOf(getSettingKey(setting[controlIndex])),
      0,
    );
    const chunk = chunks.findLast(({ startIndex }) => startIndex <= frameIndex);
    if (!chunkCache.has(chunk)) chunkCache.set(chunk, decompressFrames(chunk.compressed));
    if (chunkCache.size > MAX_CACHED_CHUNK_COUNT) chunkCache.delete(chunkCache.keys().next().value);
    const frames = await chunkCache.get(chunk);
    // The view attaches parsed SVG to the frame. On a copy, that is freed when the view evicts it.
    return { setting, frame: { ...frames[frameIndex - chunk.startIndex] } };
  }

  container.replaceChildren();
  const view = new ExplorerView(container, spec, { requestFrame: loadFrame, isLive: () => true, canDrag: false });
  view.picture.setStaticLayer(backdropSvg);
  view.applyUpdate({ setting: spec.start, frame: initialFrame });
  if (grid.every((values) => values.length === 1)) view.root.querySelector(".rc-reset").remove();
};
