"""Records the README's animation from a real explorer in JupyterLab.

python -m scripts.record_animation
"""

import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.browser import lab

OUTPUT_PATH = Path(__file__).parents[1] / "docs" / "polynomial-degree.gif"
CELL_SOURCE = "from course_utils import explorers\nexplorers.polynomial_degree()"


def record_screenshots() -> list[Image.Image]:
    with (
        tempfile.TemporaryDirectory() as directory,
        lab.launch_chromium() as browser,
        lab.run_jupyterlab(Path(directory)) as server,
        lab.open_notebook(
            browser, server, lab.write_notebook(server, "a.ipynb", CELL_SOURCE)
        ) as notebook,
    ):
        notebook.run_cell(0)
        explorer = notebook.locate_explorer(0).wait_for_state()
        slider, screenshots = explorer.root.get_by_role("slider").first, []
        for key in ["Home"] + ["ArrowRight"] * int(slider.get_attribute("max")):
            slider.press(key)
            screenshots.append(Image.open(io.BytesIO(explorer.wait_for_state().root.screenshot())))
        return screenshots


if __name__ == "__main__":
    first, *others = record_screenshots()
    durations_ms = [700, *[350] * (len(others) - 1), 1800]
    first.save(
        OUTPUT_PATH,
        save_all=True,
        append_images=others,
        duration=durations_ms,
        loop=0,
        optimize=True,
    )
