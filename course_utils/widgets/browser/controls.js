// Builds each kind of control from the result of `Control.get_spec` in controls.py.

/**
 * A builder takes `(spec, onChange, view, initialValue)` and returns a Control.
 *
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {(value: *) => void} setValue Displays `value`, without calling `onChange`.
 * @property {(value: *, steps: number) => *} getNeighbour The value `steps` away, or undefined.
 */

const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function buildElement(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const clampFraction = (fraction) => Math.min(1, Math.max(0, fraction));
const roundForDisplay = (number) => Number(number.toPrecision(4));

function buildLabel(spec, ...children) {
  const caption = buildElement("span", {}, spec.label);
  return buildElement("label", { class: `rc-control rc-${spec.kind}` }, caption, ...children);
}

function buildSlider(spec, onChange, view) {
  const { stops, texts } = spec;
  const input = buildElement("input", { type: "range", min: 0, max: stops.length - 1, "aria-label": spec.label });
  const readout = buildElement("span", { class: "rc-readout", "aria-hidden": true }, " ");
  readout.style.width = `${Math.max(...texts.map((text) => text.length)) + 1}ch`;
  input.addEventListener("input", () => onChange(stops[input.valueAsNumber]));
  const findNearestIndex = (value) =>
    stops.reduce((best, stop, i) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? i : best), 0);
  const element = buildLabel(spec, input, readout);
  if (spec.play) element.append(buildPlayButton(spec, input, onChange, view));
  return {
    element,
    setValue(value) {
      const index = findNearestIndex(value);
      const text = stops[index] === value ? texts[index] : String(roundForDisplay(value));
      if (input.valueAsNumber !== index) input.value = index;
      input.setAttribute("aria-valuetext", text);
      readout.firstChild.data = text;
    },
    getNeighbour: (value, steps) => stops[findNearestIndex(value) + steps],
  };
}

function buildPlayButton(spec, input, onChange, view) {
  const button = buildElement("button", { type: "button", class: "rc-play" }, "Play");
  let timer = null;
  const stopPlayback = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };
  const advanceSlider = () => {
    if (view.state === "waiting") return; // Slow down rather than skip frames.
    const nextValue = spec.stops[input.valueAsNumber + 1];
    if (nextValue === undefined || view.state !== "ready" || !button.isConnected) stopPlayback();
    else onChange(nextValue);
  };
  button.addEventListener("click", () => {
    if (timer) return stopPlayback();
    if (input.value === input.max) onChange(spec.stops[0]);
    button.textContent = "Pause";
    timer = setInterval(advanceSlider, spec.play);
  });
  input.addEventListener("input", stopPlayback);
  view.root.addEventListener("rc-reset", stopPlayback);
  return button;
}

function buildChoice(spec, onChange) {
  const name = `rc-${Math.random()}`;
  const inputs = spec.texts.map((_, index) => {
    const input = buildElement("input", { type: "radio", name });
    input.addEventListener("change", () => onChange(index));
    return input;
  });
  const options = inputs.map((input, i) => buildElement("label", {}, input, buildElement("span", {}, spec.texts[i])));
  return {
    element: buildElement(
      "div",
      { class: "rc-control rc-choice", role: "radiogroup", "aria-label": spec.label },
      buildElement("span", {}, spec.label),
      buildElement("div", {}, ...options),
    ),
    setValue: (index) => (inputs[index].checked = true),
    getNeighbour: (index, steps) => (inputs[index + steps] ? index + steps : undefined),
  };
}

function buildToggle(spec, onChange) {
  const input = buildElement("input", { type: "checkbox" });
  input.addEventListener("change", () => onChange(input.checked));
  const element = buildLabel(spec);
  element.prepend(input);
  return {
    element,
    setValue: (isChecked) => (input.checked = isChecked),
    getNeighbour: (isChecked, steps) => (steps === 1 ? !isChecked : undefined),
  };
}

function buildTextInput(spec, onChange) {
  const input = buildElement("input", { type: "text" });
  input.addEventListener("input", () => onChange(input.value));
  return { element: buildLabel(spec, input), setValue: (text) => (input.value = text), getNeighbour() {} };
}

/** Return conversions between [x, y] in data coordinates and in fractions of a panel's size. */
function createTransform({ limits, log }) {
  const applyScale = (value, axis) => (log[axis] ? Math.log(value) : value);
  const scaledLimits = limits.map((pair, axis) => pair.map((limit) => applyScale(limit, axis)));
  return {
    toFractions: (point) =>
      point.map((value, axis) => {
        const [low, high] = scaledLimits[axis];
        return (applyScale(value, axis) - low) / (high - low);
      }),
    toData: (fractions) =>
      fractions.map((fraction, axis) => {
        const [low, high] = scaledLimits[axis];
        const value = low + clampFraction(fraction) * (high - low);
        return log[axis] ? Math.exp(value) : value;
      }),
  };
}

function buildPoints(spec, onChange, view, initialPoints) {
  const element = buildElement("span", { class: "rc-control rc-tip" });
  if (!view.source.canDrag) {
    element.append("Dragging needs Python: open the notebook to move the points.");
    return { element, setValue() {}, getNeighbour() {} };
  }
  element.append(`Drag ${initialPoints.length > 1 ? "a" : "the"} ring, or click it and use the arrow keys.`);
  let currentPoints = initialPoints;
  let lastKeyMove = null; // { index, delta }. It is likely to be repeated, so it guides prefetching.
  const getGeometry = () => view.panelGeometries?.[spec.panel];
  const applyKeyMove = (points, { index, delta }, sign = 1) => {
    const { toFractions, toData } = createTransform(getGeometry());
    const fractions = toFractions(points[index]).map((fraction, axis) => fraction + sign * delta[axis]);
    return points.with(index, toData(fractions));
  };
  const handles = initialPoints.map((_, index) => {
    const handle = buildElement("button", { type: "button", class: "rc-handle" });
    handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener("pointermove", (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      lastKeyMove = null;
      const canvasRect = view.canvas.getBoundingClientRect();
      const [left, bottom, width, height] = getGeometry().box;
      const fractions = [
        ((event.clientX - canvasRect.left) / canvasRect.width - left) / width,
        ((canvasRect.bottom - event.clientY) / canvasRect.height - bottom) / height,
      ];
      onChange(currentPoints.with(index, createTransform(getGeometry()).toData(fractions)));
    });
    handle.addEventListener("keydown", (event) => {
      const direction = ARROW_DIRECTIONS[event.key];
      if (!direction) return;
      event.preventDefault();
      lastKeyMove = { index, delta: direction.map((unit) => unit * (event.shiftKey ? 0.1 : 0.02)) };
      onChange(applyKeyMove(currentPoints, lastKeyMove));
    });
    return view.canvas.appendChild(handle);
  });
  return {
    element,
    setValue(points) {
      currentPoints = points;
      const geometry = getGeometry();
      handles.forEach((handle, index) => {
        handle.hidden = !geometry;
        if (!geometry) return;
        const [left, bottom, width, height] = geometry.box;
        const [xFraction, yFraction] = createTransform(geometry).toFractions(points[index]).map(clampFraction);
        handle.style.left = `${100 * (left + xFraction * width)}%`;
        handle.style.bottom = `${100 * (bottom + yFraction * height)}%`;
        const name = handles.length > 1 ? `${spec.label} ${index + 1}` : spec.label;
        handle.setAttribute("aria-label", `${name}, at ${points[index].map(roundForDisplay).join(", ")}`);
      });
    },
    getNeighbour(points, steps) {
      if (!lastKeyMove || !getGeometry() || Math.abs(steps) > 2) return;
      for (let i = 0; i < Math.abs(steps); i++) points = applyKeyMove(points, lastKeyMove, Math.sign(steps));
      return points;
    },
  };
}

const CONTROL_BUILDERS = {
  slider: buildSlider,
  choice: buildChoice,
  toggle: buildToggle,
  words: buildTextInput,
  points: buildPoints,
};
