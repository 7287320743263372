// Displays one explorer: it caches frames, requests missing ones, and prefetches likely ones.

/**
 * @typedef {Array} Setting The encoded value of each control.
 * @typedef {object} Frame See `Frame` in frame_renderer.py.
 * @typedef {{controls: object[], start: Setting, alt: string, size: number[]}} ExplorerSpec
 * @typedef {{setting: Setting, frame: Frame, asked?: string}} FrameResponse `asked` is the request's ID.
 *
 * @typedef {object} FrameSource A kernel, or the website's prerendered frames.
 * @property {(setting: Setting, isPrefetch: boolean) => Promise<FrameResponse>} requestFrame
 * @property {() => boolean} isLive Whether it can respond to requests.
 * @property {() => (string | Node)[]} [buildOfflineNotice] Why it cannot, and what to do.
 * @property {boolean} canDrag Whether it has frames for arbitrary positions of a point.
 */

const MAX_CACHE_CHARACTERS = 3_000_000; // Of SVG.
const MAX_PREFETCH_STEPS = 24; // In each direction, along the active control.
const BUSY_NOTICE_DELAY_MS = 700;
// A global that all explorers on the page share, so that only one of them prefetches.
const ACTIVE_EXPLORER = Symbol.for("regression-course.active-explorer");

const getSettingKey = (setting) => JSON.stringify(setting);
const runAfterPaint = (callback) => requestAnimationFrame(() => setTimeout(callback));

class ExplorerView {
  /**
   * @param {HTMLElement} parent
   * @param {ExplorerSpec} spec
   * @param {FrameSource} source
   */
  constructor(parent, spec, source) {
    this.spec = spec;
    this.source = source;
    this.frameCache = new Map();
    this.cachedCharacterCount = 0;
    this.setting = spec.start;
    this.lastSyncedKey = null; // The key of the setting that the source last confirmed.
    this.activeControlIndex = 0;
    this.lastDirection = 1;

    this.pictureHost = buildElement("div", { class: "rc-picture", role: "img", "aria-label": spec.alt });
    this.picture = new Picture(this.pictureHost);
    this.notice = buildElement("div", { class: "rc-notice", role: "status" });
    this.liveRegion = buildElement("div", { class: "rc-spoken", "aria-live": "polite" }, " ");
    this.canvas = buildElement("div", { class: "rc-canvas" }, this.pictureHost, this.notice, this.liveRegion);
    this.root = buildElement("div", { class: "rc-explorer" }, this.canvas);
    this.root.style.setProperty("--rc-width", `${spec.size[0]}px`);
    this.root.style.setProperty("--rc-aspect", spec.size[0] / spec.size[1]);
    this.buildControls();
    for (const type of ["pointerenter", "focusin"]) {
      this.root.addEventListener(type, () => this.activateExplorer());
    }
    parent.append(this.root);
  }

  buildControls() {
    this.controls = this.spec.controls.map((spec, index) => {
      const onChange = (value) => this.handleControlChange(index, value);
      const control = CONTROL_BUILDERS[spec.kind](spec, onChange, this, this.spec.start[index]);
      control.element.addEventListener("focusin", () => (this.activeControlIndex = index));
      return control;
    });
    const resetButton = buildElement("button", { type: "button", class: "rc-reset" }, "Reset");
    resetButton.addEventListener("click", () => {
      this.root.dispatchEvent(new Event("rc-reset"));
      this.changeSetting(this.spec.start);
    });
    const elements = this.controls.map((control) => control.element);
    this.root.append(buildElement("div", { class: "rc-controls" }, ...elements, resetButton));
  }

  activateExplorer() {
    globalThis[ACTIVE_EXPLORER] = this;
    this.fetchNextFrame();
  }

  handleControlChange(index, value) {
    this.activeControlIndex = index;
    this.lastDirection = value < this.setting[index] ? -1 : 1;
    globalThis[ACTIVE_EXPLORER] = this;
    this.changeSetting(this.setting.with(index, value));
  }

  changeSetting(setting) {
    this.setting = setting;
    // A cached frame is painted before the kernel is notified, to minimise input latency.
    if (this.getCachedFrame(setting)) runAfterPaint(() => this.fetchNextFrame());
    else this.fetchNextFrame();
    this.refreshDisplay();
  }

  /** Apply a FrameResponse that this view did not request: from Python, or from another view. */
  applyUpdate({ setting, frame }) {
    this.cacheFrame(setting, frame);
    this.setting = setting;
    this.lastSyncedKey = getSettingKey(setting);
    this.refreshDisplay();
  }

  refreshDisplay() {
    const frame = this.getCachedFrame(this.setting);
    if (frame) this.paintFrame(frame, this.setting);
    this.controls.forEach((control, index) => control.setValue(this.setting[index]));
    if (!this.source.isLive()) {
      this.setState("offline", "");
      this.notice.append(...this.source.buildOfflineNotice());
    } else if (frame?.error) this.setState("error", frame.error);
    else this.setState(frame ? "ready" : "waiting", "");
  }

  paintFrame(frame, setting) {
    if (frame === this.paintedFrame || frame.error) return;
    this.paintedFrame = frame;
    this.picture.showFrame(frame);
    this.panelGeometries = frame.panels;
    this.liveRegion.firstChild.data = frame.titles;
    this.pictureHost.dataset.setting = getSettingKey(setting);
  }

  /** @param {"ready" | "waiting" | "offline" | "error"} state */
  setState(state, noticeText) {
    if (state === this.state && (state === "waiting" || noticeText === this.notice.textContent)) return;
    clearTimeout(this.busyNoticeTimer);
    if (state === "offline" || this.state === "offline") {
      for (const input of this.root.querySelectorAll("input, button")) input.disabled = state === "offline";
    }
    this.state = this.root.dataset.state = state;
    this.notice.textContent = noticeText;
    if (state === "waiting") this.restartBusyNoticeTimer();
  }

  restartBusyNoticeTimer() {
    clearTimeout(this.busyNoticeTimer);
    this.notice.textContent = "";
    const showBusyNotice = () => (this.notice.textContent = "The kernel is busy. The picture will catch up.");
    this.busyNoticeTimer = setTimeout(showBusyNotice, BUSY_NOTICE_DELAY_MS);
  }

  getCachedFrame(setting) {
    return this.frameCache.get(getSettingKey(setting));
  }

  /** Add `frame` to the cache, and evict the oldest frames other than the current one. */
  cacheFrame(setting, frame) {
    const key = getSettingKey(setting);
    if (this.frameCache.has(key) && !this.frameCache.get(key).error) return;
    this.frameCache.set(key, frame);
    this.cachedCharacterCount += frame.svg?.length ?? 0;
    this.picture.parseFrame(frame);
    for (const [oldKey, oldFrame] of this.frameCache) {
      if (this.cachedCharacterCount <= MAX_CACHE_CHARACTERS) break;
      if (oldKey === key || oldKey === getSettingKey(this.setting)) continue;
      this.frameCache.delete(oldKey);
      this.cachedCharacterCount -= oldFrame.svg?.length ?? 0;
    }
  }

  // At most one request is pending, and the next is chosen when it resolves. So a fast drag builds
  // no queue, and a cell that the student runs waits for one frame at most.
  async fetchNextFrame() {
    if (this.isRequestPending || !this.source.isLive()) return;
    const currentKey = getSettingKey(this.setting);
    const isPrefetch = this.lastSyncedKey === currentKey && this.frameCache.has(currentKey);
    const requestedSetting = isPrefetch ? this.findPrefetchSetting() : this.setting;
    if (!requestedSetting) return;
    this.isRequestPending = true;
    const { setting, frame } = await this.source.requestFrame(requestedSetting, isPrefetch);
    this.isRequestPending = false;
    this.cacheFrame(setting, frame);
    if (!isPrefetch) {
      this.lastSyncedKey = getSettingKey(setting);
      // An observer in Python may have adjusted the requested setting.
      if (getSettingKey(this.setting) === currentKey) this.setting = setting;
      if (!this.getCachedFrame(this.setting)) {
        this.paintFrame(frame, setting); // During a drag, show the latest frame available.
        this.restartBusyNoticeTimer();
      }
    }
    if (!isPrefetch || this.state === "waiting") this.refreshDisplay();
    if (!isPrefetch && this.state === "ready") runAfterPaint(() => this.fetchNextFrame());
    else this.fetchNextFrame();
  }

  /** Return the nearest uncached setting, or undefined if there is nothing to prefetch. */
  findPrefetchSetting() {
    if (globalThis[ACTIVE_EXPLORER] !== this || !this.root.matches(":hover, :focus-within")) return;
    // Use at most half of the cache, or prefetching would evict its own frames in an endless loop.
    let characterBudget = MAX_CACHE_CHARACTERS / 2;
    const activeIndex = this.activeControlIndex;
    for (let distance = 1; distance <= MAX_PREFETCH_STEPS; distance++) {
      // After three steps along the active control, include one step along each of the others.
      const indices = distance === 3 ? [activeIndex, ...this.controls.keys()] : [activeIndex];
      for (const index of indices) {
        for (const sign of [this.lastDirection, -this.lastDirection]) {
          const steps = sign * (index === activeIndex ? distance : 1);
          const value = this.controls[index]?.getNeighbour(this.setting[index], steps);
          if (value === undefined) continue;
          const neighbour = this.setting.with(index, value);
          const frame = this.getCachedFrame(neighbour);
          if (!frame) return neighbour;
          characterBudget -= frame.svg?.length ?? 0;
          if (characterBudget < 0) return;
        }
      }
    }
  }
}
