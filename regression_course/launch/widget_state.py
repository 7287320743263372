"""Removes saved widgets from a notebook, since a view opens as an error once its kernel stops."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def remove_widgets(notebook: dict[str, Any]) -> bool:
    """Remove widget state and views in place, and return True if there was a view.

    The output's other types remain: an explorer's poster, a quiz's HTML, or a slider's text.
    """
    notebook["metadata"].pop("widgets", None)
    views = [
        output.get("data", {}).pop(WIDGET_VIEW, None)
        for cell in notebook["cells"]
        for output in cell.get("outputs", [])
    ]
    return any(views)
