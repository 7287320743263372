"""IPython's `??` shows the source of each statistic, not that of its descriptor or its value."""

import json
import subprocess
import sys

from course_utils.model import Fit

# A subprocess, because an InteractiveShell replaces sys.modules["__main__"] and builtins.
INSPECT_SCRIPT = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from course_utils.model import Fit, ols
shell = InteractiveShell(colors="nocolor", user_ns={"Fit": Fit, "fit": ols([1, 2, 3], [1, 3, 2])})
print(json.dumps({name: shell.object_inspect_text(name, detail_level=1) for name in sys.argv[1:]}))
"""


def test_ipython_shows_the_source_of_every_fit_member(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    members = [name for name in vars(Fit) if not name.startswith("_")]
    expressions = [f"{owner}.{name}" for owner in ("fit", "Fit") for name in members]
    output = subprocess.check_output([sys.executable, "-c", INSPECT_SCRIPT, *expressions])
    pages = json.loads(output)
    for expression in expressions:
        assert f"def {expression.partition('.')[2]}(" in pages[expression]
    assert "return 1 - self.rss / self._tss" in pages["fit.r2"]
