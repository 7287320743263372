"""Defines `explore`, and the kernel's side of the widget that it returns."""

import contextlib
import copy
import inspect
import json
import traceback
from annotationlib import Format
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Concatenate, TypedDict

import ipywidgets
import traitlets
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from course_utils.plotting.pictures import PIXELS_PER_INCH, PanelLayout, Picture
from course_utils.widgets.cell_widget import (
    BROWSER_DIRECTORY,
    SHARED_SCRIPT,
    SHARED_STYLES,
    CellWidget,
)
from course_utils.widgets.controls import Control, Points, build_control
from course_utils.widgets.frame_renderer import Frame, FrameRenderer
from course_utils.widgets.globals_snapshot import snapshot_globals

MAX_CACHE_CHARACTERS = 3_000_000  # Of SVG, for each explorer.

type AxesCallback[**P] = (
    Callable[Concatenate[Axes, P], object]
    | Callable[Concatenate[Sequence[Axes], P], object]
    | Callable[Concatenate[NDArray, P], object]
)
type ControlValues = dict[str, Any]  # By control name.
type Setting = list[object]  # The encoded values, in the order of the controls.


class FrameRequest(TypedDict):
    """A message from the browser. A prefetch does not change the controls' traits."""

    id: str
    setting: Setting
    prefetch: bool


def read_view_script() -> str:
    """Return the JavaScript that defines `ExplorerView`, for the notebook and the website."""
    file_names = ("picture.js", "controls.js", "view.js")
    return "\n".join((BROWSER_DIRECTORY / name).read_text() for name in file_names)


def explore(
    draw: AxesCallback[...],
    backdrop: AxesCallback[[]] | None = None,
    *,
    panels: PanelLayout = 1,
    figsize: tuple[float, float] | None = None,
    alt: str | None = None,
    **controls: object,
) -> Explorer:
    """Add interactive controls to a matplotlib drawing.

    Parameters
    ----------
    draw : `draw(ax, **values)` draws one setting of the controls. Its frames are cached, so it
        must be deterministic.
    backdrop : `backdrop(ax)` draws whatever is the same in every frame
    panels, figsize : as in `plots.axes`. With several panels, `ax` is an array of Axes.
    alt : what the picture shows, for readers who cannot see it. The default is `draw`'s docstring.
    **controls : for each other parameter of `draw`, a control such as `Slider`, or any shorthand
        that `ipywidgets.interact` accepts

    >>> def draw(ax, slope):
    ...     ax.plot([0, 1], [0, slope])
    >>> explore(draw, lambda ax: ax.set_ylim(-3, 3), slope=(-3.0, 3.0), alt="A line that tilts")
    <Explorer: A line that tilts>
    """
    # Evaluating the annotations would trigger their lazy imports.
    signature = inspect.signature(draw, annotation_format=Format.STRING)
    try:
        signature.bind("ax", **controls)
    except TypeError as error:
        raise ValueError(
            f"draw has the parameters {list(signature.parameters)}, but the controls are "
            f"{list(controls)}: {error}. Give it ax first, then one parameter for each control."
        ) from None

    constants, controls_by_name = {}, {}
    for name, shorthand in controls.items():
        if isinstance(shorthand, ipywidgets.fixed):
            constants[name] = shorthand.value
            continue
        default = getattr(signature.parameters.get(name), "default", signature.empty)
        try:
            control = build_control(shorthand, None if default is signature.empty else default)
        except ValueError as error:
            raise ValueError(f"The control {name!r} cannot be built: {error}") from None
        controls_by_name[name] = copy.copy(control)  # The caller may reuse it under another name.
        controls_by_name[name].label = control.label or name.replace("_", " ")

    alt = alt or draw.__doc__ or f"A picture that changes with {', '.join(controls_by_name)}."
    draw_copy, backdrop_copy = snapshot_globals(draw, backdrop)
    renderer = FrameRenderer(partial(draw_copy, **constants), backdrop_copy, panels, figsize)
    return Explorer(renderer, controls_by_name, alt)


class Explorer(CellWidget):
    """A picture with controls. Each control is a trait: `explorer.degree = 3` moves the slider.

    If a control's name is already an attribute of the widget, its trait is suffixed: `log_`.
    """

    _esm = SHARED_SCRIPT + read_view_script() + (BROWSER_DIRECTORY / "kernel.js").read_text()
    _css = SHARED_STYLES + (BROWSER_DIRECTORY / "explorer.css").read_text()

    # A new view starts from this state. Prefetched frames are sent as messages instead.
    _spec = traitlets.Dict().tag(sync=True)  # An ExplorerSpec, as in browser/view.js.
    _still = traitlets.Unicode().tag(sync=True)  # The static layer's SVG.
    _shown = traitlets.Dict().tag(sync=True)  # The current FrameResponse, as in browser/view.js.

    # These have class-level values so that no control's trait can take their names.
    controls: dict[str, Control] = {}
    alt = ""

    def __init__(self, renderer: FrameRenderer, controls: dict[str, Control], alt: str) -> None:
        for name, control in controls.items():
            if isinstance(control, Points) and not 0 <= control.panel < renderer.panel_count:
                raise ValueError(
                    f"The control {name!r} has panel={control.panel}. "
                    f"Pass an index from 0 to {renderer.panel_count - 1}."
                )
        self.controls, self.alt = controls, " ".join(alt.split())
        self._renderer = renderer
        self._frame_cache: OrderedDict[str, Frame] = OrderedDict()
        self._trait_names = {
            name: f"{name}_" if hasattr(Explorer, name) else name for name in controls
        }
        self._is_handling_request = False

        response = self._build_response({name: c.value for name, c in controls.items()})
        spec = {
            "controls": [control.get_spec() for control in controls.values()],
            "start": response["setting"],
            "alt": self.alt,
            "size": [round(inches * PIXELS_PER_INCH) for inches in renderer.size_inches],
        }
        super().__init__(_spec=spec, _still=renderer.static_svg, _shown=response)
        self.add_traits(**{self._trait_names[n]: _ControlTrait(c) for n, c in controls.items()})
        self.observe(self._handle_trait_change, list(self._trait_names.values()))
        self.on_msg(self._handle_request)

    def get_values(self) -> ControlValues:
        """Return the controls' current values."""
        return {name: getattr(self, trait_name) for name, trait_name in self._trait_names.items()}

    def render_frame(self, **changes: object) -> Frame:
        """Return the frame for the current values, with `changes` overriding them by name."""
        return self._get_cached_frame(self._merge_values(changes))

    def figure(self, **changes: object) -> Figure:
        """Return a new matplotlib figure for the current values, with `changes` overriding them."""
        return self._renderer.create_figure(self._build_arguments(self._merge_values(changes)))

    def borrow_figure(self, **changes: object) -> contextlib.AbstractContextManager[Figure]:
        """Like `figure`, but faster. The figure is valid only inside the `with` block."""
        return self._renderer.borrow_figure(self._build_arguments(self._merge_values(changes)))

    def _merge_values(self, changes: ControlValues) -> ControlValues:
        if unknown_names := changes.keys() - self.controls.keys():
            raise ValueError(
                f"There is no control {min(unknown_names)!r}. Use one of {list(self.controls)}."
            )
        validated = {name: self.controls[name].validate_value(changes[name]) for name in changes}
        return self.get_values() | validated

    def _encode_values(self, values: ControlValues) -> Setting:
        return [control.encode_value(values[name]) for name, control in self.controls.items()]

    def _decode_setting(self, setting: Setting) -> ControlValues:
        pairs = zip(self.controls.items(), setting, strict=True)
        return {name: control.decode_value(encoded) for (name, control), encoded in pairs}

    def _build_arguments(self, values: ControlValues) -> dict[str, object]:
        return {name: self.controls[name].build_argument(value) for name, value in values.items()}

    def _get_cached_frame(self, values: ControlValues) -> Frame:
        """Return a frame from the least-recently-used cache, rendering it on a miss."""
        cache, key = self._frame_cache, json.dumps(self._encode_values(values))
        if key not in cache:
            try:
                cache[key] = self._renderer.render_frame(self._build_arguments(values))
            except Exception as error:  # `draw` can raise anything, and the widget displays it.
                return {"error": _format_draw_error(error, values)}
            character_count = sum(len(frame["svg"]) for frame in cache.values())
            while len(cache) > 1 and character_count > MAX_CACHE_CHARACTERS:
                _, evicted_frame = cache.popitem(last=False)
                character_count -= len(evicted_frame["svg"])
        cache.move_to_end(key)
        return cache[key]

    def _build_response(
        self, values: ControlValues, request_id: str | None = None
    ) -> dict[str, object]:
        frame = self._get_cached_frame(values)
        return {"setting": self._encode_values(values), "frame": frame, "asked": request_id}

    def _handle_request(self, _widget: object, request: FrameRequest, _buffers: object) -> None:
        """Always respond, because the browser sends no further request until then."""
        try:
            self._respond_to_request(request)
        except KeyboardInterrupt:
            frame = {"error": "Drawing was interrupted. Move a control to go on."}
            self.send({"setting": request["setting"], "frame": frame, "asked": request["id"]})

    def _respond_to_request(self, request: FrameRequest) -> None:
        if request["prefetch"]:
            response = self._build_response(self._decode_setting(request["setting"]), request["id"])
            self._still = self._renderer.static_svg
            # Equal options of a Choice encode alike, so echo the browser's own cache key.
            self.send(response | {"setting": request["setting"]})
            return
        self._is_handling_request = True
        try:
            for name, value in self._decode_setting(request["setting"]).items():
                setattr(self, self._trait_names[name], value)
        finally:
            self._is_handling_request = False
            self._sync_frame(request["id"])

    def _handle_trait_change(self, _change: object) -> None:
        if not self._is_handling_request and self.comm is not None:
            self._sync_frame()

    def _sync_frame(self, request_id: str | None = None) -> None:
        response = self._build_response(self.get_values(), request_id)
        self._still = self._renderer.static_svg
        self._shown = response

    def close(self) -> None:
        # IPython's `Out` keeps a reference to the closed widget, so release its large attributes.
        super().close()
        self.__dict__.pop("_renderer", None)
        self.__dict__.pop("_frame_cache", None)
        self._trait_values.update(_still="", _shown={"frame": {}}, _esm="", _css="")

    def __repr__(self) -> str:
        error = self._shown["frame"].get("error")
        return f"<Explorer: {error or self.alt}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict, dict]:
        """Return the widget view, with a PNG fallback for viewers that have no widgets."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        if "error" not in self._shown["frame"]:
            with self.borrow_figure() as figure:
                data["image/png"], metadata["image/png"] = Picture(figure, self.alt)._repr_png_()
        return data, metadata


class _ControlTrait(traitlets.TraitType):
    def __init__(self, control: Control) -> None:
        super().__init__(control.value, allow_none=False)
        self.control = control

    def validate(self, _owner: Explorer, value: object) -> object:
        try:
            return self.control.validate_value(value)
        except ValueError as error:
            raise traitlets.TraitError(f"{self.name}: {error}") from None


def _format_draw_error(error: Exception, values: ControlValues) -> str:
    """Return the controls' values, the failing line of `draw`, and the exception."""
    assignments = ", ".join(f"{name} = {value!r}" for name, value in values.items())
    lines = [f"Drawing failed at {assignments}:"]
    internal_paths = (str(BROWSER_DIRECTORY.parent), contextlib.__file__)
    for entry in traceback.extract_tb(error.__traceback__):
        if entry.line and not entry.filename.startswith(internal_paths):
            lines.append(f"    {entry.line}")
            break
    return "\n".join([*lines, f"{type(error).__name__}: {error}"])
