"""The course's kernel: IPython's, adapted to a student who returns to a lesson.

JupyterLab erases the outputs of every cell that it queues, and an error cancels the rest of the
queue. So an error cancels it only if later cells may depend on that cell, and each says so.
"""

import os
import sys
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ipykernel.ipkernel import IPythonKernel
from IPython.core.interactiveshell import ExecutionResult
from IPython.display import display

from regression_course.copies.base import read_base
from regression_course.server.run_button import build_prompt


class CourseKernel(IPythonKernel):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._notebook_path = Path(os.environ.get("JPY_SESSION_NAME", ""))
        base = read_base(self._notebook_path)
        self._lesson_cell_ids = dict(base.cells).keys() if base else None
        self._failed_cell_id: str | None = None
        assert self.shell is not None
        self.shell.events.register("post_run_cell", self._handle_result)

    async def execute_request(self, stream: Any, ident: Any, parent: dict[str, Any]) -> None:
        cell_id, lesson_ids = parent["metadata"].get("cellId"), self._lesson_cell_ids
        is_added_cell = cell_id and lesson_ids and cell_id not in lesson_ids
        if is_added_cell or "practice.check(" in parent["content"].get("code", ""):
            parent["content"]["stop_on_error"] = False
        await super().execute_request(stream, ident, parent)

    def _handle_result(self, result: ExecutionResult | None) -> None:
        if result is None or result.success:
            return
        self._failed_cell_id = getattr(result.info, "cell_id", None)
        if isinstance(result.error_in_exec, NameError) and "course_utils" not in sys.modules:
            text = "A new kernel remembers nothing. If a cell above defines this name, run those."
            display(build_prompt(text), raw=True)

    def _send_abort_reply(self, stream: Any, msg: dict[str, Any], idents: Any) -> None:
        if self._failed_cell_id and self.session:
            url = f"{quote(self._notebook_path.name)}#cell-id={quote(self._failed_cell_id)}"
            text = "Not run, because {} stopped. Correct that cell, and run from there."
            data = {
                "text/plain": text.format("an earlier cell"),
                "text/html": text.format(f'<a href="{escape(url)}">an earlier cell</a>'),
            }
            content = {"data": data, "metadata": {}}
            self.session.send(self.iopub_socket, "display_data", content, parent=msg)
        super()._send_abort_reply(stream, msg, idents)
