"""Defines the base class of widgets that are closed when their cell runs again."""

import gc
import uuid
from pathlib import Path

import anywidget
import traitlets
from IPython import get_ipython

BROWSER_DIRECTORY = Path(__file__).parent / "browser"
SHARED_SCRIPT = "\n".join(
    (BROWSER_DIRECTORY / name).read_text() for name in ("keyboard.js", "connection.js")
)
SHARED_STYLES = (BROWSER_DIRECTORY / "connection.css").read_text()

# Maps a cell's ID to the ID of its last execution that created widgets, and to those widgets.
_widgets_by_cell: dict[str, tuple[str, list[CellWidget]]] = {}


class CellWidget(anywidget.AnyWidget):
    """A widget that closes those created by the previous execution of its cell.

    ipywidgets never releases an open widget, so each execution would otherwise add to the
    kernel's memory.
    """

    _id = traitlets.Unicode().tag(sync=True)

    def __init__(self, **state: object) -> None:
        # The ID goes in the comm's opening message, because anywidget can drop later ones.
        model_id = uuid.uuid4().hex
        super().__init__(model_id=model_id, _id=model_id, **state)
        request = getattr(get_ipython(), "parent_header", None) or {}
        cell_id = request.get("metadata", {}).get("cellId")
        if cell_id is None:
            return
        execution_id = request["header"]["msg_id"]
        last_execution_id, widgets = _widgets_by_cell.get(cell_id, (execution_id, []))
        if last_execution_id != execution_id:
            while widgets:
                widgets.pop().close()
            gc.collect()  # A figure has reference cycles, which hold megabytes until collected.
        _widgets_by_cell[cell_id] = (execution_id, [*widgets, self])

    def close(self) -> None:
        if (layout := self._trait_values.get("layout")) is not None:
            layout.close()
        super().close()
