"""How the course's JupyterLab opens and saves a notebook.

The file never holds a widget. When it is opened, each saved explorer and quiz is followed by a
prompt to run the lesson, and saving removes those prompts again.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from nbformat import from_dict
from tornado.web import HTTPError

from course_utils.progress_files import (
    ProgressStore,
    QuestionRecord,
    find_course_directory,
    is_progress_enabled,
)
from regression_course.copies.state import record_last_lesson
from regression_course.launch.widget_state import remove_widgets
from regression_course.server.run_button import build_prompt

_PROMPT_KEY = "course_prompt"

type Json = dict[str, Any]


class CourseContentsManager(AsyncLargeFileManager):
    async def get(
        self,
        path: str,
        content: bool = True,
        type: str | None = None,
        format: str | None = None,
        require_hash: bool = False,
    ) -> Json:
        model = await super().get(path, content, type, format, require_hash)
        if content and type == "notebook":  # An editor passes the type, and an export does not.
            remove_widgets(model["content"])  # Another program may have saved the file.
            _add_prompts(model["content"], self._create_progress_store(path))
        return model

    async def save(self, model: Json, path: str = "") -> Json:
        if model.get("type") != "notebook" or not model.get("content"):
            return await super().save(model, path)
        _remove_prompts(model["content"])
        has_run = remove_widgets(model["content"])
        notebook_path = Path(self._get_os_path(path))
        directory = find_course_directory(notebook_path) if is_progress_enabled() else None
        is_work = directory and (has_run or await self._has_changed_cells(model["content"], path))
        saved_model = await super().save(model, path)
        if directory and is_work:
            with suppress(OSError):  # The notebook is saved, which is all that the student needs.
                record_last_lesson(directory, notebook_path)
        return saved_model

    async def _has_changed_cells(self, notebook: Json, path: str) -> bool:
        """Return False if the notebook was only read, which JupyterLab saves as well."""
        try:
            stored = (await super().get(path))["content"]
        except HTTPError, OSError:
            return False
        return _summarise_cells(notebook) != _summarise_cells(stored)

    def _create_progress_store(self, path: str) -> ProgressStore:
        directory = Path(self._get_os_path(path)).parent
        directory = find_course_directory(directory) or directory
        return ProgressStore(directory if is_progress_enabled() else None)


def _summarise_cells(notebook: Json) -> list[tuple[str, int | None]]:
    return [("".join(cell["source"]), cell.get("execution_count")) for cell in notebook["cells"]]


def _add_prompts(notebook: Json, store: ProgressStore) -> None:
    for cell in notebook["cells"]:
        texts = [_describe_saved_widget(output, store) for output in cell.get("outputs", [])]
        if text := " ".join(dict.fromkeys(filter(None, texts))):
            prompt = {"data": build_prompt(text), "metadata": {_PROMPT_KEY: True}}
            cell["outputs"].append(from_dict({"output_type": "display_data", **prompt}))


def _remove_prompts(notebook: Json) -> None:
    for cell in notebook["cells"]:
        if outputs := cell.get("outputs"):
            outputs[:] = [o for o in outputs if _PROMPT_KEY not in o.get("metadata", {})]


def _describe_saved_widget(output: Json, store: ProgressStore) -> str:
    """Return the text for a saved explorer's or quiz's prompt, or "" for any other output."""
    plain_text = "".join(output.get("data", {}).get("text/plain", ""))
    if plain_text.startswith("<Explorer: "):
        return "This is a saved picture. Running brings its controls."
    if not plain_text.startswith("Quiz: "):
        return ""
    keys = output.get("metadata", {}).get("course_questions", [])
    records = [store.read_record(QuestionRecord, str(key)) for key in keys]
    answers = [
        f"Your first answer was marked {'right' if record.first_was_right else 'wrong'}: "
        f"“{record.answers[0]}”"
        for record in records
        if record.answers
    ]
    return " ".join(answers) or "This is a saved quiz. Running lets you answer it."
