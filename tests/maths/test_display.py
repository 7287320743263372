"""A fit's text and HTML are correct, escaped, and independent of rounding error."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from course_utils import ols
from tests.maths.references import generate_data

X, y = generate_data()


def test_html_and_text_match_statsmodels():
    fit, reference = ols(X, y), sm.OLS(y, sm.add_constant(X)).fit()
    rows = ElementTree.fromstring(fit._repr_html_()).findall(".//tbody/tr")
    cells = [[cell.text for cell in row] for row in rows]
    assert cells == [line.split() for line in repr(fit).splitlines()[3:7]]
    actual = np.array([[cell.lstrip("<") for cell in row[1:]] for row in cells], dtype=float)
    expected = np.c_[reference.params, reference.bse, reference.conf_int()]
    np.testing.assert_allclose(actual[:, [0, 1, 4, 5]], expected, rtol=5e-4)
    np.testing.assert_allclose(actual[:, 2], reference.tvalues, atol=5e-3)
    np.testing.assert_allclose(actual[:, 3], reference.pvalues, atol=1e-3)
    assert f"R² = {reference.rsquared:.4f}, adjusted R² = {reference.rsquared_adj:.4f}" in repr(fit)


def test_column_names_are_escaped():
    names = ["<script>alert(1)</script>", 'R&D "$" or $', "two\nlines\x1b[31m"]
    fit = ols(pd.DataFrame(X, columns=names), pd.Series(y, name="<img src=x>\r"))
    page = ElementTree.fromstring(fit._repr_html_())
    assert [th.text for th in page.findall(".//tbody//th")][1:3] == names[:2]
    assert not {"script", "img"} & {element.tag for element in page.iter()}
    assert "mathjax_ignore" in page.get("class")
    lines = repr(fit).split("\n")
    assert len(lines) == 9 and all(line.isprintable() for line in lines)


def test_html_takes_its_colours_from_the_theme():
    html = ols(X, y)._repr_html_()
    assert "color" not in html and "background" not in html


@pytest.mark.parametrize(
    ("x", "target", "equation", "footer"),
    [
        ([0.1, 0.2, 0.7], [0.3, 0.6, 2.1], "ŷ = 0 + 3·x", "The fit is exact"),
        ([1, 2], [5, 3], "ŷ = 7 - 2·x", "The fit is exact"),
        ([1, 2, 3], [0.1, 0.1, 0.1], "ŷ = 0.1 + 0·x", "R² is undefined"),
        ([0.1, 0.2, 0.3], [1, 4, 1], "ŷ = 2 + 0·x", "R² = 0.0000"),
    ],
)
def test_rounding_error_is_never_shown(x, target, equation, footer):
    fit = ols(x, target)
    assert fit.equation == equation and footer in repr(fit) and "e-" not in repr(fit)


PRINT_FITS_SCRIPT = """
import numpy as np
from course_utils import basis, ols
rng = np.random.default_rng(0)
x, noise = np.linspace(0, 1, 41), rng.normal(size=41)
order = np.random.default_rng({seed}).permutation(41)
for degree in (1, 3, 9):
    for y in (noise, x / 3, (x - 0.5) ** 2, 1e9 + noise):
        print(ascii(ols(basis.polynomial(x, degree, intercept=False)[order], y[order])))
"""


def test_repr_does_not_depend_on_row_order_or_blas_kernel():
    # Another row order rounds differently everywhere; another OpenBLAS kernel does so on x86.
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", PRINT_FITS_SCRIPT.format(seed=seed)], env=os.environ | env
        )
        for seed, env in enumerate([{}, {"OPENBLAS_CORETYPE": "Nehalem"}])
    ]
    assert outputs[0].decode().splitlines() == outputs[1].decode().splitlines()
