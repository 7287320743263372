"""Renders each 3D scene as a poster: a PNG for viewers that cannot run plotly, such as GitHub."""

import asyncio
import shutil
from collections.abc import Sequence
from typing import Any

lazy from choreographer.errors import BrowserFailedError, ChromeNotFoundError
lazy from kaleido import Kaleido
lazy from kaleido.errors import JavascriptError, KaleidoError

type PlotlyJson = dict[str, Any]

_DEFAULT_WIDTH, _DEFAULT_HEIGHT = 720, 460  # pixels, as wide as the course's static figures
_EXECUTABLES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


class PosterError(Exception):
    """A poster could not be rendered."""


def find_chromium() -> str | None:
    """Return the path of a Chromium or Chrome on PATH, or None."""
    for executable in _EXECUTABLES:
        if path := shutil.which(executable):
            return path
    return None


def get_scene_alt_text(scene: PlotlyJson) -> str:
    """Return the alt text that `plots.scene` stores in a figure, or "" for any other figure."""
    meta = scene.get("layout", {}).get("meta")
    return meta.get("alt", "") if isinstance(meta, dict) else ""


def get_scene_size(scene: PlotlyJson) -> tuple[int, int]:
    """Return the width and height in pixels."""
    layout = scene.get("layout", {})
    return layout.get("width", _DEFAULT_WIDTH), layout.get("height", _DEFAULT_HEIGHT)


def render_posters(scenes: Sequence[PlotlyJson], scale: float = 1) -> list[bytes]:
    """Return a PNG of each of `scenes`, at `scale` times its size."""
    if not scenes:
        return []
    try:
        return asyncio.run(_render_in_browser(scenes, scale))
    except ChromeNotFoundError as error:
        raise PosterError(
            "A 3D scene's poster needs Chromium or Chrome. Install one, and put it on PATH."
        ) from error
    except (BrowserFailedError, JavascriptError, KaleidoError, TimeoutError) as error:
        raise PosterError(f"The browser could not render a 3D scene: {error!r}") from error


async def _render_in_browser(scenes: Sequence[PlotlyJson], scale: float) -> list[bytes]:
    posters = []
    # With path=None, Kaleido searches the macOS and Windows defaults. MathJax needs the network.
    async with Kaleido(path=find_chromium(), mathjax=False) as browser:
        for scene in scenes:
            width, height = get_scene_size(scene)
            poster = await browser.calc_fig(
                {"data": scene["data"], "layout": scene["layout"]},
                opts={"format": "png", "width": width, "height": height, "scale": scale},
            )
            posters.append(poster)
    return posters
