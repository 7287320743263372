"""A Jupyter server extension, for a server in this environment that `start` did not launch.

Installing the package enables it, so it changes only notebooks that import `course_utils`.
"""

import re
from typing import Any

from jupyter_server.serverapp import ServerApp

from regression_course.launch.widget_state import remove_widgets

_COURSE_IMPORT = re.compile(r"^\s*(from|import) course_utils\b", re.MULTILINE)


def remove_lesson_widgets(model: dict[str, Any], **_keywords: object) -> None:
    notebook = model.get("content") if model.get("type") == "notebook" else None
    if notebook and any(_COURSE_IMPORT.search("".join(c["source"])) for c in notebook["cells"]):
        remove_widgets(notebook)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    server.contents_manager.register_pre_save_hook(remove_lesson_widgets)
