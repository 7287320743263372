"""The button that takes a student from a saved output back to live controls."""

from html import escape

# Unlike its other commands that run cells, this one waits for a kernel that is starting, and
# starts one if there is none. widgets/browser/connection.js builds the same button.
_BUTTON = (
    '<button class="jp-Button jp-mod-styled jp-mod-accept" '
    'data-commandlinker-command="notebook:restart-and-run-to-selected">'
    "Run the lesson to here</button>"
)


def build_prompt(text: str) -> dict[str, str]:
    """Return the MIME bundle of the button, followed by `text`."""
    return {
        "text/html": f'<div class="rc-run-prompt">{_BUTTON} &nbsp;{escape(text)}</div>',
        "text/plain": f"{text} Run the lesson as far as this cell.",
    }
