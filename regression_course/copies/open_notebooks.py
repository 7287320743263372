"""Asks this user's running Jupyter servers which notebooks are open."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from jupyter_core.paths import jupyter_runtime_dir
lazy from jupyter_server.serverapp import list_running_servers

TIMEOUT_SECONDS = 10


class OpenNotebooks:
    """The notebooks that are open. The servers are asked once, when first needed."""

    @cached_property
    def _reasons(self) -> dict[Path, str]:
        return _find_open_paths()

    def get_reason_to_skip(self, path: Path) -> str:
        """Return why the notebook at `path` must not be changed now, or ""."""
        return next((why for p, why in self._reasons.items() if path.is_relative_to(p)), "")


def _find_open_paths() -> dict[Path, str]:
    """Return a reason for each open notebook, and for the root of a server that cannot say."""
    if not any(Path(jupyter_runtime_dir()).glob("jpserver-*.json")):
        return {}  # This saves importing the server.
    reasons = {}
    for server in list_running_servers():
        root = Path(server["root_dir"]).resolve()
        try:
            paths = [(root / s["path"]).resolve() for s in _fetch_sessions(server) if _is_open(s)]
        except (OSError, ValueError) as error:
            # A refusal means that the server crashed, and another process has reused its pid.
            if not isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                reasons[root] = (
                    f"it may be open in the Jupyter server at {server['url']}, which did not "
                    "answer. Stop that server"
                )
            continue
        reasons |= dict.fromkeys(paths, "it is open in JupyterLab. Save it and close it there")
    return reasons


def _fetch_sessions(server: dict[str, Any]) -> list[dict[str, Any]]:
    headers = {"Authorization": f"token {server['token']}"}
    request = Request(f"{server['url']}api/sessions", headers=headers)
    with build_opener(ProxyHandler({})).open(request, timeout=TIMEOUT_SECONDS) as response:
        return json.load(response)


def _is_open(session: dict[str, Any]) -> bool:
    """A session outlives its tab, so an idle kernel with no connection counts as closed."""
    kernel = session.get("kernel") or {}
    return bool(kernel.get("connections")) or kernel.get("execution_state") in ("starting", "busy")
