"""Starts JupyterLab with the students' command, and drives it through Chromium."""

import json
import sys
import time
from contextlib import contextmanager
from urllib.parse import quote, urlsplit

import nbformat
from playwright.sync_api import sync_playwright

from regression_course.publish.posters import find_chromium
from tests.lab_server import fetch_text, run_server

TIMEOUT_MS = 180_000
# This occurs on a busy machine, and kernel.js recovers from it.
WIDGET_TIMEOUT_ERROR = "[anywidget] Failed to initialize model."


@contextmanager
def launch_chromium():
    with sync_playwright() as playwright:
        # 3D scenes need WebGL, which is rendered in software on a machine with no GPU.
        flags = [
            "--enable-unsafe-swiftshader",
            "--disable-gpu-compositing",
            "--disable-gpu-rasterization",
        ]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        yield browser
        browser.close()


@contextmanager
def run_jupyterlab(directory, *options):
    """Run `regression-course start`, with its lessons in `directory`/course."""
    directory.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "regression_course.cli", "start", "course", *options]
    command += ["--", "--expose-app-in-browser"]
    with run_server(command, directory, {"JUPYTER_DATA_DIR": str(directory / "jupyter")}) as server:
        server.lessons = directory / "course"
        yield server


def write_notebook(server, name, *sources):
    """Write a notebook with a code cell for each of `sources`, and return `name`."""
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), server.lessons / name)
    return name


@contextmanager
def open_notebook(browser, server, name, size=(1280, 900), **context_options):
    """Yield a `Notebook` in a new browser context, and shut down its kernel afterwards."""
    context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **context_options)
    context.set_default_timeout(TIMEOUT_MS)
    try:
        notebook = Notebook(context.new_page())
        notebook.load_file(server, name)
        yield notebook
    finally:
        context.close()
        for session in json.loads(fetch_text(server, "api/sessions")):
            fetch_text(server, f"api/sessions/{session['id']}", method="DELETE")


def wait_until_disconnected(server):
    """Wait for every kernel to be idle, with no browser connected to it."""
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while any(
        kernel["connections"] or kernel["execution_state"] != "idle"
        for kernel in json.loads(fetch_text(server, "api/kernels"))
    ):
        assert time.monotonic() < deadline
        time.sleep(0.1)


class Notebook:
    """A page object. `browser_errors` lists exceptions, console errors and external requests."""

    def __init__(self, page):
        self.page, self.browser_errors = page, []
        page.on("pageerror", self._record_exception)
        page.on("console", self._record_console_error)
        page.on("request", self._record_external_request)

    def _record_exception(self, error):
        if str(error) != WIDGET_TIMEOUT_ERROR:
            self.browser_errors.append(str(error))

    def _record_console_error(self, message):
        if message.type == "error":
            self.browser_errors.append(message.text)

    def _record_external_request(self, request):
        url = urlsplit(request.url)
        if url.scheme.startswith(("http", "ws")) and url.hostname not in ("localhost", "127.0.0.1"):
            self.browser_errors.append(f"a request to {request.url}")

    def load_file(self, server, name):
        self.page.goto(f"{server.url}lab/tree/{quote(name)}?reset&token={server.token}")
        self.page.wait_for_function(
            """name => {
              const panel = window.jupyterapp?.shell.currentWidget;
              return panel?.context?.path === name && panel.context.isReady
                && panel.sessionContext.session?.kernel?.connectionStatus === "connected";
            }""",
            arg=name,
        )
        self.page.evaluate("jupyterapp.restored.then(() => {})")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def execute_command(self, name, wait=True, **arguments):
        script = """async ([name, args, wait]) => {
          const promise = jupyterapp.commands.execute(name, args);
          if (wait) await promise;
        }"""
        self.page.evaluate(script, [name, arguments, wait])

    def run_all_cells(self):
        self.execute_command("notebook:run-all-cells")

    def run_cell(self, index, wait=True):
        self.page.evaluate(
            "i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index
        )
        self.execute_command("notebook:run-cell", wait)

    def set_source(self, index, source):
        self.page.evaluate(
            """([i, source]) =>
                 jupyterapp.shell.currentWidget.model.cells.get(i).sharedModel.setSource(source)""",
            [index, source],
        )

    def save_file(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")

    def get_sources(self):
        return self.page.evaluate(
            "jupyterapp.shell.currentWidget.content.widgets.map(c => c.model.sharedModel.source)"
        )

    def find_cells_with_output(self, mime_type):
        """Return the indices of the cells that have an output of `mime_type`."""
        return self.page.evaluate(
            """mimeType => jupyterapp.shell.currentWidget.content.widgets.flatMap((cell, i) =>
                 cell.model.outputs?.toJSON().some(out => out.data?.[mimeType]) ? [i] : [])""",
            mime_type,
        )

    def locate_cell(self, index):
        """Scroll to a cell, since JupyterLab renders only visible ones, and return its locator."""
        self.page.evaluate(
            """async i => {
              const notebook = jupyterapp.shell.currentWidget.content;
              await notebook.scrollToItem(i, "center");
              notebook.widgets[i].node.dataset.testCell = i;
            }""",
            index,
        )
        return self.page.locator(f'[data-test-cell="{index}"]')

    def locate_explorer(self, cell_index):
        return Explorer(self.locate_cell(cell_index).locator(".rc-explorer").first)


class Explorer:
    """A page object for one explorer: in JupyterLab, on a slide, or on the website."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.picture = root.locator(".rc-picture")
        root.scroll_into_view_if_needed()

    def wait_for_state(self, state="ready"):
        self.page.wait_for_function(
            "([root, state]) => root.dataset.state === state",
            arg=[self.root.element_handle(), state],
        )
        return self

    def get_setting(self):
        """Wait for the current frame to be displayed, and return its setting."""
        return json.loads(self.wait_for_state().picture.get_attribute("data-setting"))

    def get_markup(self):
        return self.picture.evaluate("picture => picture.shadowRoot.lastChild.outerHTML")

    def move_every_control(self):
        """Operate each control from the keyboard, and yield each setting once it is displayed."""
        for slider in self.root.locator("input[type=range]").all():
            for key in "Home", "End":
                slider.press(key)
                yield self.get_setting()
        for option in self.root.locator("input[type=radio], input[type=checkbox]").all():
            option.press("Space")
            yield self.get_setting()
        for handle in self.root.locator(".rc-handle").all()[:1]:
            handle.press("Shift+ArrowUp")
            handle.press("Shift+ArrowLeft")
            yield self.get_setting()


def rotate_scene(scene):
    """Drag across a 3D scene, and return its camera's position before and after."""
    get_eye_script = "plot => plot._fullLayout.scene._scene.getCamera().eye"
    scene.locator(".gl-container canvas").wait_for()
    initial_eye = scene.evaluate(get_eye_script)
    drag_element(scene, 80, 60, step_count=3)  # A horizontal drag can rotate it by 360°.
    # The camera moves over the next few animation frames, which are slow without a GPU.
    scene.evaluate(
        "async () => { for (const _ of Array(5)) await new Promise(requestAnimationFrame) }"
    )
    return initial_eye, scene.evaluate(get_eye_script)


def drag_element(element, dx, dy=0, step_count=5):
    """Drag the mouse by (`dx`, `dy`) pixels from the centre of `element`."""
    element.hover()  # Waits for the notebook to stop scrolling.
    box, mouse = element.bounding_box(), element.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + dx, y + dy, steps=step_count)
    mouse.up()
