"""Runs in a lesson's kernel: adds SVG or PDF data to the output of every matplotlib figure."""

import io
from base64 import b64encode
from collections.abc import Sequence

lazy from IPython import get_ipython
lazy from IPython.core.formatters import BaseFormatter
lazy from matplotlib import rc_context
lazy from matplotlib.figure import Figure

lazy from course_utils.plotting.pictures import Picture
lazy from course_utils.widgets import Explorer

VECTOR_MIME_TYPES = {
    "svg": "application/x.course-figure.svg",
    "pdf": "application/x.course-figure.pdf",
}
_METADATA_WITHOUT_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def register_vector_formatters(formats: Sequence[str]) -> None:
    """Register an IPython formatter for each of `formats` ("svg", "pdf")."""
    display_formatter = get_ipython().display_formatter
    for file_format in formats:
        display_formatter.formatters[VECTOR_MIME_TYPES[file_format]] = _create_formatter(
            file_format
        )


def _create_formatter(file_format: str) -> BaseFormatter:
    # The default `print_method` would return the `repr` of every other type.
    formatter = BaseFormatter(print_method="_repr_vector_")
    formatter.for_type(Figure, lambda figure: _encode_figure(figure, file_format))
    formatter.for_type(Picture, lambda picture: _encode_figure(picture.figure, file_format))
    formatter.for_type(Explorer, lambda explorer: _encode_figure(explorer.figure(), file_format))
    return formatter


def _encode_figure(figure: Figure, file_format: str) -> str:
    buffer, metadata = io.BytesIO(), _METADATA_WITHOUT_DATE[file_format]
    with rc_context({"svg.fonttype": "path", "pdf.fonttype": 42}):  # embeds the glyphs
        figure.savefig(buffer, format=file_format, dpi=200, metadata=metadata)
    return b64encode(buffer.getvalue()).decode()
