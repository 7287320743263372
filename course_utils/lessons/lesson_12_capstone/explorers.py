"""Explorers for lesson 12: King County's house prices. None of them uses the test rows."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
lazy import pandas as pd

from course_utils import datasets, plotting
from course_utils.lessons.common.cross_validation import SubsetCrossValidator
from course_utils.lessons.lesson_12_capstone import figures
from course_utils.widgets import Choice, Explorer, Slider, Toggle, explore

FEATURE_GROUPS = {
    "size": ["log_area"],
    "rooms": ["bedrooms", "bathrooms", "floors", "basement_share"],
    "grade": ["grade"],
    "condition": ["condition"],
    "age": ["age", "renovated"],
    "view": ["view", "waterfront"],
    "lot": ["log_lot"],
    "neighbours": ["log_neighbours"],
    "zipcode": ["zipcode"],
}


@cache
def _load_training_rows() -> pd.DataFrame:
    """Return the notebook's training split, in its order, which is random by location."""
    sales = datasets.king_county()
    location = sales.groupby(["lat", "long"]).ngroup()
    sales["ticket"] = np.random.default_rng(0).permutation(location.max() + 1)[location]
    return sales[sales["ticket"] % 5 != 0].sort_values(["ticket", "date"], kind="stable")


def _build_features(sales: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of the notebook's pipeline, unscaled. A dummy is "zipcode 98002"."""
    numeric = sales[["floors", "grade", "condition", "view", "waterfront"]].assign(
        bedrooms=sales["bedrooms"].where(sales["bedrooms"].between(1, 15)),
        bathrooms=sales["bathrooms"].where(sales["bathrooms"] > 0),
        basement_share=sales["sqft_basement"] / sales["sqft_living"],
        age=sales["date"].dt.year - sales["yr_built"],
        renovated=sales["yr_renovated"] > 0,
        log_area=np.log(sales["sqft_living"]),
        log_lot=np.log(sales["sqft_lot"]),
        log_neighbours=np.log(sales["sqft_living15"]),
    )
    dummies = pd.get_dummies(sales["zipcode"], prefix="zipcode", prefix_sep=" ", drop_first=True)
    return numeric.fillna(numeric.median()).join(dummies).astype(float)


@cache
def _build_cross_validator() -> tuple[SubsetCrossValidator, list[str]]:
    """Return a cross-validator for log price, and the feature that each column encodes."""
    sales = _load_training_rows()
    X = _build_features(sales)
    validator = SubsetCrossValidator((X / X.std()).to_numpy(), np.log(sales["price"].to_numpy()))
    return validator, [name.split()[0] for name in X.columns]


def _predict_log_prices(groups: Iterable[str]) -> np.ndarray:
    """Return the out-of-fold predictions from the features in `groups`."""
    validator, column_features = _build_cross_validator()
    selected = {feature for group in groups for feature in FEATURE_GROUPS[group]}
    columns = [index for index, feature in enumerate(column_features) if feature in selected]
    return validator.predict_out_of_fold(columns)


def model_workbench() -> Explorer:
    """Toggle groups of features, and score the model by cross-validation."""
    sales = _load_training_rows()
    price, longitude, latitude = sales[["price", "long", "lat"]].to_numpy().T
    y = np.log(price)
    log_price_limits, residual_limits = np.log([8e4, 4e6]), (-0.6, 0.6)
    sample = slice(250)  # the rows are in random order

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        price_ax, map_ax = axes
        for axis in (price_ax.xaxis, price_ax.yaxis):
            axis.set_ticks(np.log([1e5, 3e5, 1e6, 3e6]), ["$100k", "$300k", "$1m", "$3m"])
        price_ax.set(xlabel="predicted price", ylabel="sale price")
        price_ax.set(xlim=log_price_limits, ylim=log_price_limits)
        price_ax.plot(log_price_limits, log_price_limits, "--", color=plotting.MUTED, linewidth=1.3)
        figures.county_axes(map_ax)
        map_ax.set_title("Where it misses")
        plotting.draw_map_key(map_ax, residual_limits, "mean residual (log price)")

    def draw_frame(axes: Sequence[Axes], **is_selected: bool) -> None:
        price_ax, map_ax = axes
        y_hat = _predict_log_prices(group for group in FEATURE_GROUPS if is_selected[group])
        e = y - y_hat
        plotting.data(price_ax, y_hat[sample], y[sample])
        plotting.map_squares(map_ax, longitude, latitude, e, limits=residual_limits, across=48)
        r2_text = plotting.format_number(1 - np.mean(e**2) / y.var(), ".3f")
        mae = np.mean(abs(price - np.exp(y_hat)))
        price_ax.set_title(f"R² on the log {r2_text}, MAE ${round(mae, -2):,.0f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=(9.6, 3.6),
        alt="With size as the only feature, sale prices scatter widely about the predictions. On "
        "the map, houses sell above the prediction around Seattle and Bellevue, and below it in "
        "the south.",
        **{group: Toggle(group == "size", label=group) for group in FEATURE_GROUPS},
    )


def undo_the_log() -> Explorer:
    """Widen a normal distribution of log prices, and see the mean price exceed the median."""
    median_price = 400  # in $1000s
    z = np.linspace(-4, 4, 121)
    normal_density = np.exp(-(z**2) / 2)

    def draw_mean(ax: Axes, mean: float) -> None:
        plotting.draw_segments(ax, mean, 0, mean, 1.1, linestyle="--")
        plotting.label(ax, mean, 1.18, " mean")

    def draw_density(ax: Axes, x: np.ndarray, density: np.ndarray) -> None:
        """Fill the area under `density`, scaled to a maximum of 1."""
        heights = [0, *density / density.max(), 0]
        ax.fill([x[0], *x, x[-1]], heights, color=plotting.DATA, alpha=0.3, linewidth=0)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        log_ax, dollar_ax = axes
        log_ax.set(xlabel="log price, less its prediction", xlim=(-2.5, 2.5))
        dollar_ax.set(xlabel="price ($1000s)", xlim=(0, 1500))
        for ax, median in (log_ax, 0), (dollar_ax, median_price):
            ax.set(ylabel="houses", ylim=(0, 1.3), yticks=[])
            plotting.draw_segments(ax, median, 0, median, 1.1, color=plotting.FIT, linewidth=2.2)
            plotting.label(ax, median, 1.18, "median ", plotting.FIT, ha="right")
        draw_mean(log_ax, 0)
        log_ax.set_title("In logs, mean and median agree")

    def draw_frame(axes: Sequence[Axes], spread: float) -> None:
        log_ax, dollar_ax = axes
        prices = median_price * np.exp(spread * z)
        mean_price = median_price * np.exp(spread**2 / 2)
        draw_density(log_ax, spread * z, normal_density)
        draw_density(dollar_ax, prices, normal_density / prices)  # the log-normal density
        draw_mean(dollar_ax, mean_price)
        dollar_ax.set_title(f"In dollars, the mean is {mean_price / median_price - 1:.1%} higher")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=(9.6, 3.4),
        spread=Slider(0.05, 1.0, 0.05, value=0.6, label="spread of log price"),
        alt="Log prices form an even bell. The same prices in dollars have a long upper tail, "
        "which pulls their mean above their median.",
    )


def price_ranges() -> Explorer:
    """Build prediction intervals from validation errors, and see their coverage by quintile."""
    price = _load_training_rows()["price"].to_numpy() / 1000
    predicted = np.exp(_predict_log_prices(FEATURE_GROUPS)) / 1000
    quintiles = np.searchsorted(np.quantile(predicted, [0.2, 0.4, 0.6, 0.8]), predicted)
    quintile_names = ["cheapest", "second", "middle", "fourth", "dearest"]
    errors_by_rule = {"dollars": price - predicted, "percentage": price / predicted}
    x_limits = np.array([0, 1500])
    sample = slice(1500)  # the rows are in random order

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        price_ax, coverage_ax = axes
        price_ax.set(xlabel="predicted price ($1000s)", ylabel="sale price ($1000s)")
        price_ax.set(xlim=x_limits, ylim=(0, 2000))
        plotting.data(price_ax, predicted[sample], price[sample], markersize=3)
        coverage_ax.set_xlabel("prices caught (%)")
        plotting.set_up_coefficient_axes(coverage_ax, quintile_names, (0, 114))
        coverage_ax.set(ylabel="fifth, by predicted price", xticks=range(0, 101, 25))

    def draw_frame(axes: Sequence[Axes], level: int, rule: str) -> None:
        price_ax, coverage_ax = axes
        errors = errors_by_rule[rule]
        low, high = np.quantile(errors, [0.5 - level / 200, 0.5 + level / 200])
        if rule == "dollars":
            bounds = np.column_stack([x_limits + low, x_limits + high])
            price_ax.set_title(rf"From −\${-low:.0f},000 to +\${high:.0f},000")
        else:
            bounds = np.column_stack([x_limits * low, x_limits * high])
            price_ax.set_title(f"From −{1 - low:.0%} to +{high - 1:.0%}")
        plotting.curves(price_ax, x_limits, bounds, color=plotting.FIT, linewidth=1.8, zorder=3)

        is_covered = (low <= errors) & (errors <= high)
        coverages = 100 * np.bincount(quintiles, is_covered) / np.bincount(quintiles)
        plotting.coefficient_bars(
            coverage_ax, quintile_names, coverages, spec=None, color=plotting.BASIS
        )
        for row, coverage in enumerate(coverages):
            plotting.label(coverage_ax, 113, row, f"{coverage:.0f}", ha="right")
        plotting.draw_segments(coverage_ax, level, -0.6, level, 4.6, linestyle="--")
        coverage_ax.set_title(f"Caught overall: {is_covered.mean():.0%}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=(9.6, 3.6),
        level=Slider(50, 98, 2, value=90, label="promise", format="{}%"),
        rule=Choice({"same dollars": "dollars", "same percentage": "percentage"}, label="range"),
        alt="A range of the same dollars for every house catches nine prices in ten overall, but "
        "nearly all of the cheapest houses and far fewer of the dearest.",
    )
