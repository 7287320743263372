"""Starts JupyterLab, set up for the course.

Each directory in settings/ has the layout of a Jupyter configuration directory:

    course/      always: localhost only, no calls to the network, the managers in server/,
                 no running of cells while the kernel starts (Lab would only erase their outputs),
                 the shortcut and the restart with no dialog that "Run the lesson to here" needs,
                 and the kernel in server/ ("python" there means the Python that runs the server)
    projector/   on top of that, for --lecture: Lab's settings in labconfig/, styles in custom/

The slideshow moves one cell at a time. So that a clicker moves a whole slide, projector/ binds
PageDown and PageUp once for each number of cells left on the slide, counted by a CSS selector.
"""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jupyter_core.paths import jupyter_data_dir
lazy from jupyterlab.labapp import LabApp  # It reads the environment when it is imported.

from course_utils.progress_files import PROGRESS_VARIABLE, STATE_DIRECTORY

COURSE_SETTINGS = Path(__file__).with_name("settings") / "course"
PROJECTOR_SETTINGS = COURSE_SETTINGS.with_name("projector")


def _build_environment(is_lecture: bool) -> dict[str, str]:
    """Return the variables that give the course's settings and kernel precedence."""
    directories = [PROJECTOR_SETTINGS, COURSE_SETTINGS] if is_lecture else [COURSE_SETTINGS]
    # A class must not see the answers given to the previous class.
    return ({PROGRESS_VARIABLE: "off"} if is_lecture else {}) | {
        "JUPYTER_CONFIG_PATH": _prepend_to_search_path("JUPYTER_CONFIG_PATH", directories),
        "JUPYTER_PATH": _prepend_to_search_path("JUPYTER_PATH", directories),
        # The user's own ~/.jupyter is neither read (it may switch the token off) nor written.
        "JUPYTER_CONFIG_DIR": str(Path(jupyter_data_dir(), "regression-course")),
        # The widgets' JavaScript must be the version that was installed with their Python.
        "JUPYTER_PREFER_ENV_PATH": "1",
    }


def _prepend_to_search_path(variable: str, directories: list[Path]) -> str:
    return os.pathsep.join(filter(None, [*map(str, directories), os.environ.get(variable)]))


def open_lab(
    directory: Path, lesson: Path, is_lecture: bool = False, lab_arguments: Sequence[str] = ()
) -> None:
    """Serve `directory`, and open `lesson`, which is in it, in a browser. Block until Lab stops."""
    os.environ.update(_build_environment(is_lecture))
    arguments = [
        f"--ServerApp.root_dir={directory}",
        f"--LabApp.default_url=/lab/tree/{quote(lesson.relative_to(directory).as_posix())}",
    ]
    # The slideshow persists its on/off state, so a lecture gets temporary settings.
    with tempfile.TemporaryDirectory() as state_directory:
        if is_lecture:
            tornado_settings = {"static_custom_path": [str(PROJECTOR_SETTINGS / "custom")]}
            arguments += ["--custom-css", f"--ServerApp.tornado_settings={tornado_settings!r}"]
            arguments += [
                f"--LabApp.{kind}_dir={state_directory}" for kind in ("user_settings", "workspaces")
            ]
        else:
            arguments += [f"--LabApp.workspaces_dir={directory / STATE_DIRECTORY / 'workspaces'}"]
        LabApp.launch_instance([*arguments, *lab_arguments])
