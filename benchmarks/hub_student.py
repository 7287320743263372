"""A JupyterHub client that sends the requests of a student's browser, without rendering."""

import json
import random
import time
import uuid
from collections.abc import Iterator
from typing import Any

import requests
import websocket

HUB_URL = "http://127.0.0.1:8000/"


class Student:
    def __init__(self, name: str, password: str) -> None:
        self.name, self.password = name, password
        self.headers: dict[str, str] = {}
        self.explorers: dict[str, dict[str, Any]] = {}  # each widget's controls, by its id

    def send_request(self, method: str, path: str, body: object = None) -> requests.Response:
        response = requests.request(
            method, HUB_URL + path, json=body, headers=self.headers, timeout=300
        )
        response.raise_for_status()
        return response

    def log_in(self) -> Student:
        login = {"auth": {"username": self.name, "password": self.password}}
        token = self.send_request("POST", f"hub/api/users/{self.name}/tokens", login).json()[
            "token"
        ]
        self.headers = {"Authorization": f"token {token}"}
        return self

    def start_server(self) -> None:
        self._request_server_change("POST")

    def stop_server(self) -> None:
        self._request_server_change("DELETE")

    def _request_server_change(self, method: str) -> None:
        self.send_request(method, f"hub/api/users/{self.name}/server")
        while self.send_request("GET", f"hub/api/users/{self.name}").json()["pending"]:
            time.sleep(0.5)

    def read_notebook(self, path: str) -> Any:
        return self.send_request("GET", f"user/{self.name}/api/contents/{path}").json()["content"]

    def write_notebook(self, path: str, notebook: Any) -> None:
        body = {"type": "notebook", "content": notebook}
        self.send_request("PUT", f"user/{self.name}/api/contents/{path}", body)

    def start_kernel(self, notebook_path: str) -> None:
        body = {"path": notebook_path, "type": "notebook", "kernel": {"name": "python3"}}
        session = self.send_request("POST", f"user/{self.name}/api/sessions", body).json()
        self.kernel_path = f"user/{self.name}/api/kernels/{session['kernel']['id']}"
        self.connect_to_kernel()

    def connect_to_kernel(self) -> None:
        url = f"{HUB_URL.replace('http', 'ws')}{self.kernel_path}/channels"
        self.socket = websocket.create_connection(
            url, 300, header=self.headers, skip_utf8_validation=True
        )

    def execute_code(self, code: str) -> str:
        """Run `code` in the kernel, and return what it prints."""
        replies = self._send_message("execute_request", code=code, silent=False)
        return "".join(content.get("text", "") for content in replies)

    def run_all_cells(self, path: str) -> None:
        self.start_kernel(path)
        for cell in self.read_notebook(path)["cells"]:
            if cell["cell_type"] == "code":
                for content in self._send_message(
                    "execute_request", code=cell["source"], silent=False
                ):
                    if spec := content.get("data", {}).get("state", {}).get("_spec"):
                        self.explorers[content["comm_id"]] = spec

    def time_slider_move(self, rng: random.Random) -> float:
        """Return the seconds from requesting a random explorer setting to receiving its frame."""
        comm_id, spec = rng.choice(list(self.explorers.items()))
        setting = [
            rng.choice(control.get("stops") or range(len(control.get("texts", []))) or [start])
            for control, start in zip(spec["controls"], spec["start"], strict=True)
        ]
        request = {"id": uuid.uuid4().hex, "setting": setting, "prefetch": False}
        message = {"method": "custom", "content": request}
        start = time.perf_counter()
        replies = list(self._send_message("comm_msg", comm_id=comm_id, data=message))
        elapsed = time.perf_counter() - start
        assert "<svg" in json.dumps(replies), f"no frame was returned for {setting}"
        return elapsed

    def _send_message(self, message_type: str, **content: object) -> Iterator[dict[str, Any]]:
        """Send the kernel a message, and yield the content of its replies until it is idle."""
        header = {"msg_id": uuid.uuid4().hex, "msg_type": message_type, "version": "5.3"}
        header |= {"session": self.name, "username": self.name}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.send(json.dumps(message | {"channel": "shell"}))
        while True:
            response = json.loads(self.socket.recv())
            if response["msg_type"] == "error":
                raise RuntimeError(response["content"]["evalue"])
            if response["parent_header"].get("msg_id") == header["msg_id"]:
                if response["content"].get("execution_state") == "idle":
                    return
                yield response["content"]
