"""Measures the latency from a key press to the painted picture, in JupyterLab and Chromium.

python -m benchmarks.sliders            the three named explorers, against interact and bqplot
python -m benchmarks.sliders --all      every ready-made explorer and scene, against interact
python -m benchmarks.sliders NAME ...   only these, against interact
"""

import itertools
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Locator

from benchmarks.timing import format_milliseconds, format_speedup, print_table
from course_utils import explorers
from course_utils.widgets import Explorer
from tests.browser import lab

NAMED_EXPLORERS = ("polynomial_degree", "rbf_width", "learning_rate")
SETUP_SOURCE = f"""\
import sys
sys.path.append({str(Path(__file__).parents[1])!r})
from benchmarks import peers
from course_utils import explorers"""

# The timer starts at the input event's timestamp. It stops when the browser has painted the last
# change that the input caused in the picture.
INSTALL_TIMER_SCRIPT = """root => {
  const timer = (window.timer = {});
  window.startTimer ??= (event) =>
    Object.assign(window.timer, { start: event.timeStamp, end: null });
  for (const type of ["keydown", "mousedown"]) addEventListener(type, startTimer, true);
  const recordPaint = async () => {
    const image = root.querySelector("img");
    if (image) await image.decode().catch(() => {});
    else if (root.matches?.(".widget-output")) return;  // It is cleared, and not yet redrawn.
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => (timer.end = performance.now());
      channel.port2.postMessage(0);
    });
  };
  const options = { subtree: true, childList: true, attributes: true, characterData: true };
  if (root.on) root.on("plotly_afterplot", recordPaint).on("plotly_animated", recordPaint);
  else new MutationObserver(recordPaint).observe(root.shadowRoot ?? root, options);
}"""
READ_TIMER_SCRIPT = """async () => {
  while (!timer.end || performance.now() - timer.end < 150) {
    if (performance.now() - timer.start > 5000) return null;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return (timer.end - timer.start) / 1000;
}"""


class LatencyMeter:
    """Runs each implementation in the same notebook cell, and returns median seconds per input."""

    def __init__(self, notebook: lab.Notebook, input_count: int) -> None:
        self.notebook, self.page, self.input_count = notebook, notebook.page, input_count

    def measure_explorer(self, name: str, *, use_cache: bool) -> float:
        wrapper = "enable_cache" if use_cache else "disable_cache"
        cell = self._run_source(f"peers.{wrapper}(explorers.{name}())")
        explorer = self.notebook.locate_explorer(1).wait_for_state()
        control = cell.locator(".rc-control").first.locator("input").first
        keys = self._list_arrow_keys(6)
        if not control.count():
            control = cell.locator(".rc-handle").first
        elif control.get_attribute("type") == "checkbox":
            keys = ["Space"] * self.input_count
        elif control.get_attribute("type") == "range":
            control.press("Home")
            explorer.wait_for_state()
            keys = self._list_arrow_keys(int(control.get_attribute("max")))
        return self._measure_key_presses(explorer.picture, control, keys)

    def measure_peer(self, name: str, library: str, module: str = "explorers") -> float:
        cell = self._run_source(f"peers.show_with_{library}({module}.{name}())")
        picture = cell.locator(".widget-output" if library == "interact" else ".widget-hbox").last
        picture.locator("img, svg").first.wait_for()
        handle = cell.locator(".noUi-handle")
        handle.evaluate("handle => handle.setAttribute('data-lm-suppress-shortcuts', true)")
        step_count = int(float(handle.get_attribute("aria-valuemax")))
        return self._measure_key_presses(picture, handle, self._list_arrow_keys(step_count))

    def measure_scene(self, name: str) -> float:
        plot = self._run_source(f"explorers.{name}()").locator(".js-plotly-plot")
        rail = plot.locator(".slider-rail-touch-rect")
        rail.scroll_into_view_if_needed()
        self.page.wait_for_timeout(2000)
        plot.evaluate(INSTALL_TIMER_SCRIPT)
        box, latencies = rail.bounding_box(), []
        for fraction in itertools.islice(itertools.cycle([0.1, 0.9, 0.3, 0.7]), self.input_count):
            self.page.mouse.click(box["x"] + fraction * box["width"], box["y"] + box["height"] / 2)
            latencies.append(self.page.evaluate(READ_TIMER_SCRIPT))
        return statistics.median(filter(None, latencies))

    def _run_source(self, source: str) -> Locator:
        self.page.evaluate(
            "source => jupyterapp.shell.currentWidget.content.widgets[1].model.sharedModel"
            ".setSource(source)",
            source,
        )
        self.notebook.run_cell(1)
        cell = self.notebook.locate_cell(1)
        if cell.locator('[data-mime-type$="stderr"]', has_text="Traceback").count():
            raise RuntimeError(cell.inner_text())
        return cell

    def _list_arrow_keys(self, step_count: int) -> list[str]:
        keys = itertools.cycle(["ArrowRight"] * step_count + ["ArrowLeft"] * step_count)
        return list(itertools.islice(keys, self.input_count))

    def _measure_key_presses(self, picture: Locator, control: Locator, keys: list[str]) -> float:
        """Return the median latency of the key presses that changed the picture."""
        control.focus()
        self.page.wait_for_timeout(700)
        picture.evaluate(INSTALL_TIMER_SCRIPT)
        latencies = []
        for key in keys:
            self.page.keyboard.press(key)
            latencies.append(self.page.evaluate(READ_TIMER_SCRIPT))
        return statistics.median(filter(None, latencies))


def compare_with_peers(meter: LatencyMeter) -> Iterator[list[str]]:
    for name in NAMED_EXPLORERS:
        cached = meter.measure_explorer(name, use_cache=True)
        uncached = meter.measure_explorer(name, use_cache=False)
        interact, bqplot = meter.measure_peer(name, "interact"), meter.measure_peer(name, "bqplot")
        yield [
            f"`{name}`",
            *map(format_milliseconds, (cached, uncached, interact, bqplot)),
            format_speedup(cached, interact),
            format_speedup(cached, bqplot),
            format_speedup(uncached, interact),
        ]


def compare_with_interact(meter: LatencyMeter, names: list[str]) -> Iterator[list[str]]:
    baseline = meter.measure_peer("build_baseline_explorer", "interact", module="peers")
    yield ["the plain degree plot", "", "", format_milliseconds(baseline), "", ""]
    for name in names:
        explorer = getattr(explorers, name)()
        if isinstance(explorer, Explorer):
            cached = meter.measure_explorer(name, use_cache=True)
            uncached = meter.measure_explorer(name, use_cache=False)
            interact = meter.measure_peer(name, "interact")
            times = map(format_milliseconds, (cached, uncached, interact))
            yield [
                f"`{name}`",
                *times,
                format_speedup(cached, interact),
                format_speedup(uncached, baseline),
            ]
        elif explorer.layout.sliders:
            latency = meter.measure_scene(name)
            yield [
                f"`{name}` (3D)",
                format_milliseconds(latency),
                "",
                "",
                "",
                format_speedup(latency, baseline),
            ]


def run_benchmark(arguments: list[str]) -> None:
    with (
        tempfile.TemporaryDirectory() as directory,
        lab.launch_chromium() as browser,
        lab.run_jupyterlab(Path(directory)) as server,
        lab.open_notebook(
            browser, server, lab.write_notebook(server, "benchmark.ipynb", SETUP_SOURCE, "")
        ) as notebook,
    ):
        notebook.run_cell(0)
        columns = ["explorer", "step", "computed frame", "`interact`"]
        if arguments:
            names = explorers.__all__ if arguments == ["--all"] else arguments
            columns += ["step against `interact`", "computed against the plain plot"]
            rows = compare_with_interact(LatencyMeter(notebook, 5), names)
            print_table("Every explorer", columns, rows)
        else:
            columns += ["bqplot", "step against `interact`", "step against bqplot"]
            columns += ["computed against `interact`"]
            rows = compare_with_peers(LatencyMeter(notebook, 15))
            print_table("The named explorers", columns, rows)


if __name__ == "__main__":
    run_benchmark(sys.argv[1:])
