import subprocess
import sys

SCRIPT = """
import sys
from course_utils import plotting
from course_utils.plotting import coefficients, maps, marks, residual_plots, scenes

plotting.residuals_against_fitted(plotting.axes(), [1, 2, 3], [1, -2, 1])
print(*sys.modules)
"""


def test_plotting_does_not_load_unused_libraries():
    modules = set(subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split())
    assert "matplotlib" in modules
    assert not modules & {"matplotlib.pyplot", "plotly", "scipy", "pandas", "IPython"}
