"""Checks what lesson 12's explorers draw against pandas, SciPy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.model_selection import cross_val_predict

from course_utils import explorers, plotting
from course_utils.lessons.lesson_12_capstone.explorers import (
    FEATURE_GROUPS,
    _load_training_rows,
    _predict_log_prices,
)
from tests.lessons.frames import (
    assert_map_shows_means,
    get_bar_lengths,
    get_lines,
    get_title_numbers,
    split_at_nan,
)


@pytest.fixture(scope="module")
def sales():
    """The training rows, which test_claims.py compares with the notebook's."""
    rows = _load_training_rows()
    return rows.assign(log_area=np.log(rows["sqft_living"]), zipcode=rows["zipcode"].astype(str))


def get_vertical_line_position(ax, colour):
    [line] = get_lines(ax, colour)
    assert line[0, 0] == line[1, 0]
    return line[0, 0]


@pytest.mark.parametrize(
    ("groups", "columns"),
    [
        (["size"], ["log_area"]),
        (["grade", "view", "zipcode"], ["grade", "view", "waterfront", "zipcode"]),
    ],
)
def test_model_workbench_shows_out_of_fold_predictions_and_residuals(sales, groups, columns):
    explorer = explorers.model_workbench()
    setting = {group: group in groups for group in FEATURE_GROUPS}
    X, y = pd.get_dummies(sales[columns], drop_first=True), np.log(sales["price"])
    y_hat = cross_val_predict(LinearRegression(), X, y)

    price_ax, map_ax = explorer.figure(**setting).axes
    assert get_lines(price_ax, plotting.DATA) == [pytest.approx(np.c_[y_hat, y][:250])]
    assert_map_shows_means(map_ax, sales["long"], sales["lat"], y - y_hat)
    r2, mae = get_title_numbers(explorer, **setting)
    assert r2 == pytest.approx(r2_score(y, y_hat), abs=0.0005)
    assert mae == pytest.approx(mean_absolute_error(sales["price"], np.exp(y_hat)), abs=50)


@pytest.mark.parametrize("spread", [0.05, 0.45, 1.0])
def test_undo_the_log_shows_normal_and_lognormal_distributions(spread):
    explorer = explorers.undo_the_log()
    log_prices, prices = stats.norm(scale=spread), stats.lognorm(spread, scale=400)
    axes = explorer.figure(spread=spread).axes
    for ax, distribution in zip(axes, [log_prices, prices], strict=True):
        x, heights = ax.patches[0].get_xy()[1:-2].T  # without the vertices on the baseline
        assert heights == pytest.approx(distribution.pdf(x) / distribution.pdf(x).max())
        assert get_vertical_line_position(ax, plotting.FIT) == pytest.approx(distribution.median())
        assert get_vertical_line_position(ax, plotting.INK) == pytest.approx(distribution.mean())
    excess_percent = 100 * (prices.mean() / prices.median() - 1)
    assert get_title_numbers(explorer, spread=spread) == [round(excess_percent, 1)]


@pytest.mark.parametrize("level", [90, 60])
@pytest.mark.parametrize("rule", ["dollars", "percentage"])
def test_price_ranges_shows_quantile_interval_and_its_coverage(sales, rule, level):
    explorer = explorers.price_ranges()
    # test_claims.py compares these predictions with those of the notebook's pipeline.
    price, predicted = sales["price"] / 1000, np.exp(_predict_log_prices(FEATURE_GROUPS)) / 1000
    errors = price - predicted if rule == "dollars" else price / predicted
    low, high = np.percentile(errors, [(100 - level) / 2, (100 + level) / 2])
    coverages = 100 * errors.between(low, high).groupby(pd.qcut(predicted, 5, labels=False)).mean()

    price_ax, coverage_ax = explorer.figure(rule=rule, level=level).axes
    assert get_lines(price_ax, plotting.DATA) == [pytest.approx(np.c_[predicted, price][:1500])]
    bounds = split_at_nan(get_lines(price_ax, plotting.FIT)[0])
    for bound, quantile in zip(bounds, [low, high], strict=True):
        x, y = bound.T
        assert y == pytest.approx(x + quantile if rule == "dollars" else x * quantile)
    assert get_bar_lengths(coverage_ax) == pytest.approx(coverages.to_numpy())
    assert [int(text.get_text()) for text in coverage_ax.texts] == list(coverages.round())
    assert get_vertical_line_position(coverage_ax, plotting.INK) == level

    if rule == "dollars":
        interval_text = rf"From −\${-low:.0f},000 to +\${high:.0f},000"
    else:
        interval_text = f"From −{100 - 100 * low:.0f}% to +{100 * high - 100:.0f}%"
    assert price_ax.get_title("left") == interval_text
    assert coverage_ax.get_title("left") == f"Caught overall: {level}%"
