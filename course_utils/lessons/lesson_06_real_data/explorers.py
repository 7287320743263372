"""Explorers for lesson 06: California's house values. No model here uses the test rows."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
lazy import pandas as pd
lazy from sklearn.model_selection import train_test_split

from course_utils import basis, datasets, plotting
from course_utils.lessons.common.cross_validation import SubsetCrossValidator
from course_utils.lessons.lesson_06_real_data import figures
from course_utils.model import ols
from course_utils.widgets import Choice, Explorer, Slider, Toggle, explore

TARGET = "MedHouseVal"
LONG_TAILED_COLUMNS = ["AveRooms", "AveBedrms", "Population", "AveOccup"]
THOUSANDS_PER_UNIT = 100  # the target is in units of $100,000
RESIDUAL_LIMITS = (-150, 150)  # in $1000s
RANK_LIMITS = (0, 100)
GRID_COLUMN_COUNT = 48
FIGURE_SIZE = (9.6, 4.0)
BACKGROUND_GREY = "#d9d9d9"

type Coordinates = tuple[np.ndarray, np.ndarray]  # longitudes and latitudes


@cache
def _load_training_rows() -> tuple[pd.DataFrame, np.ndarray]:
    """Return X and y for the notebook's training split."""
    train, _ = train_test_split(datasets.california(), test_size=0.2, random_state=42)
    return train.drop(columns=TARGET), train[TARGET].to_numpy()


def _get_coordinates(districts: pd.DataFrame) -> Coordinates:
    return districts["Longitude"].to_numpy(), districts["Latitude"].to_numpy()


def _take_logs(X: pd.DataFrame) -> pd.DataFrame:
    return X.assign(**{name: np.log(X[name]) for name in LONG_TAILED_COLUMNS})


def _standardise_columns(X: pd.DataFrame) -> np.ndarray:
    return ((X - X.mean()) / X.std(ddof=0)).to_numpy()


def _compute_r2(y: np.ndarray, e: np.ndarray) -> float:
    return 1 - np.mean(e**2) / y.var()


def _format_r2(y: np.ndarray, e: np.ndarray) -> str:
    return plotting.format_number(_compute_r2(y, e), ".3f")


def _set_up_residual_map_axes(ax: Axes, coordinates: Coordinates) -> None:
    plotting.set_up_map_axes(ax, *coordinates)
    plotting.draw_map_key(ax, RESIDUAL_LIMITS, "mean residual ($1000s)")
    figures.california_cities(ax)


def _draw_residual_map(ax: Axes, coordinates: Coordinates, e: np.ndarray) -> None:
    plotting.map_squares(
        ax, *coordinates, THOUSANDS_PER_UNIT * e, limits=RESIDUAL_LIMITS, across=GRID_COLUMN_COUNT
    )


def california_map() -> Explorer:
    """Compare the map of each feature with the map of house values."""
    districts = datasets.california()
    coordinates = _get_coordinates(districts)
    # Percentile ranks put every column on one colour scale, however long its tail.
    ranks = 100 * districts.rank(pct=True)
    correlations = districts.corr()[TARGET]
    columns_by_label = {
        "income": "MedInc",
        "age of homes": "HouseAge",
        "rooms": "AveRooms",
        "bedrooms": "AveBedrms",
        "population": "Population",
        "people per home": "AveOccup",
    }

    def draw_rank_map(ax: Axes, column: str) -> None:
        plotting.map_squares(
            ax, *coordinates, ranks[column], limits=RANK_LIMITS, across=GRID_COLUMN_COUNT
        )

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        for ax in axes:
            plotting.set_up_map_axes(ax, *coordinates)
            figures.california_cities(ax)
        draw_rank_map(axes[0], TARGET)
        axes[0].set_title("House value")
        plotting.draw_map_key(axes[1], RANK_LIMITS, "rank (0 lowest, 100 highest)")

    def draw_frame(axes: Sequence[Axes], feature: str) -> None:
        draw_rank_map(axes[1], feature)
        axes[1].set_title(f"{feature}: r = {plotting.format_number(correlations[feature])}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=FIGURE_SIZE,
        feature=Choice(columns_by_label, value="Population"),
        alt="Two maps of California. House values are highest along the coast, around San "
        "Francisco and Los Angeles. Population, beside them, shows no such pattern.",
    )


def dearest_districts() -> Explorer:
    """Raise a threshold on house value, and map the districts that exceed it."""
    districts = datasets.california()
    longitude, latitude = _get_coordinates(districts)
    values = THOUSANDS_PER_UNIT * districts[TARGET].to_numpy()
    # The tolerance closes each bin on the right, so the capped rows get a bin of their own.
    edges, tolerance = np.arange(0, 521, 10), 1e-6
    counts = np.append(np.histogram(values, edges + tolerance)[0], 0)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        histogram_ax, map_ax = axes
        histogram_ax.fill_between(edges, counts, step="post", color="#cccccc", linewidth=0)
        histogram_ax.set(xlabel="median house value ($1000s)", ylabel="districts")
        histogram_ax.set(xlim=(0, 540), ylim=(0, 1.08 * counts.max()))
        plotting.map_points(map_ax, longitude, latitude, color=BACKGROUND_GREY, zorder=-1)
        figures.california_cities(map_ax)

    def draw_frame(axes: Sequence[Axes], bar: int) -> None:
        histogram_ax, map_ax = axes
        rows, bins = values > bar + tolerance, edges >= bar
        histogram_ax.fill_between(
            edges[bins], counts[bins], step="post", color=plotting.DATA, linewidth=0
        )
        histogram_ax.axvline(bar, color=plotting.INK, linewidth=1.4, linestyle="--")
        histogram_ax.set_title(f"{rows.sum():,} districts are above ${bar:,},000")
        image = plotting.map_squares(
            map_ax, longitude[rows], latitude[rows], values[rows], limits=(0, 1)
        )
        image.set_cmap(ListedColormap([plotting.DATA]))

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=FIGURE_SIZE,
        bar=Slider(20, 520, 20, value=200, label="value above", format="${},000"),
        alt="The count of districts tails off as value rises, then jumps in one last spike. On "
        "the map, the dearer districts crowd toward the coast.",
    )


def residual_map() -> Explorer:
    """Map a model's validation residuals, beside a random permutation of them."""
    X, y = _load_training_rows()
    coordinates = _get_coordinates(X)
    validator = SubsetCrossValidator(_standardise_columns(X), y)
    permutation = np.random.default_rng(0).permutation(len(y))

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        plotting.set_up_map_axes(axes[0], *coordinates)
        figures.california_cities(axes[0])
        _set_up_residual_map_axes(axes[1], coordinates)
        axes[1].set_title("The same residuals, shuffled")

    def draw_frame(axes: Sequence[Axes], model: int) -> None:
        # `model` is the number of leading columns to use. Income is the first.
        e = y - validator.predict_out_of_fold(range(model))
        _draw_residual_map(axes[0], coordinates, e)
        _draw_residual_map(axes[1], coordinates, e[permutation])
        axes[0].set_title(f"Residuals, R² = {_format_r2(y, e)}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=FIGURE_SIZE,
        model=Choice({"the mean": 0, "income alone": 1, "eight features": 8}, value=1),
        alt="Residuals form patches: positive along the coast and negative inland. Shuffled "
        "among the districts, the same residuals make a speckle with no patches.",
    )


def choose_the_features() -> Explorer:
    """Toggle features, and see the weights, the validation R² and the residual map."""
    X, y = _load_training_rows()
    names, coordinates = list(X.columns), _get_coordinates(X)
    validator = SubsetCrossValidator(_standardise_columns(X), y)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        weight_ax, map_ax = axes
        weight_ax.set_xlabel("$1000s per standard deviation")
        plotting.set_up_coefficient_axes(weight_ax, names, (-215, 150))
        _set_up_residual_map_axes(map_ax, coordinates)

    def draw_frame(axes: Sequence[Axes], **is_selected: bool) -> None:
        weight_ax, map_ax = axes
        columns = [index for index, name in enumerate(names) if is_selected[name]]
        e = y - validator.predict_out_of_fold(columns)
        slopes = THOUSANDS_PER_UNIT * validator.fit_slopes(columns)
        plotting.coefficient_bars(weight_ax, names, slopes, spec=None)
        weight_ax.set_title(f"{len(columns)} of {len(names)}: validation R² = {_format_r2(y, e)}")
        _draw_residual_map(map_ax, coordinates, e)

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=(9.6, 3.7),
        alt="With income as the only feature there is one bar of weight, and the map of "
        "residuals is positive along the coast and negative inland.",
        **{name: Toggle(name == "MedInc", label=name) for name in names},
    )


def bumps_on_the_map() -> Explorer:
    """Add radial basis functions of position, and see the residuals' spatial pattern fade."""
    X, y = _load_training_rows()
    coordinates = _get_coordinates(X)
    positions = X[["Longitude", "Latitude"]]
    centres = positions.drop_duplicates().to_numpy()[:100]
    rbf_columns = basis.rbf(positions, centres, 0.1, intercept=False)
    validator = SubsetCrossValidator(np.column_stack([_take_logs(X), rbf_columns]), y, penalty=0.1)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        plotting.map_points(axes[0], *coordinates, color=BACKGROUND_GREY)
        figures.california_cities(axes[0])
        _set_up_residual_map_axes(axes[1], coordinates)

    def draw_frame(axes: Sequence[Axes], count: int) -> None:
        centre_ax, residual_ax = axes
        e = y - validator.predict_out_of_fold(range(X.shape[1] + count))
        centre_ax.plot(
            *centres[:count].T, "+", color=plotting.DATA, markersize=7, markeredgewidth=1.5
        )
        centre_ax.set_title(f"Centres of {count} bumps")
        _draw_residual_map(residual_ax, coordinates, e)
        residual_ax.set_title(f"Validation R² = {_format_r2(y, e)}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=FIGURE_SIZE,
        count=Slider(0, len(centres), 5, value=10, label="bumps"),
        alt="Bumps are centred on districts picked at random, so most land in the cities. As "
        "they are added, the residuals around the cities fade and the score rises.",
    )


def leave_home() -> Explorer:
    """Fit a model south of a border, and score it north of the border."""
    X, y = _load_training_rows()
    coordinates, latitude = _get_coordinates(X), X["Latitude"].to_numpy()
    borders = np.arange(34, 38.1, 0.25).tolist()
    features_by_model = {
        "income alone": X[["MedInc"]].to_numpy(),
        "eight features": X.to_numpy(),
        "with logs": _take_logs(X).to_numpy(),
    }

    def compute_residuals(model: str, border: float) -> np.ndarray:
        """Return every row's residual from a fit to the rows south of `border`."""
        features, is_south = features_by_model[model], latitude < border
        return y - ols(features[is_south], y[is_south]).predict(features)

    @cache
    def compute_scores(model: str, border: float) -> tuple[float, float]:
        """Return R² south and north of `border`."""
        e, is_south = compute_residuals(model, border), latitude < border
        return _compute_r2(y[is_south], e[is_south]), _compute_r2(y[~is_south], e[~is_south])

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        map_ax, score_ax = axes
        _set_up_residual_map_axes(map_ax, coordinates)
        score_ax.set(xlabel="latitude of the border (°)", ylabel="R²")
        score_ax.set(xlim=(33.8, 38.2), ylim=(-1.1, 1))
        score_ax.axhline(0, color=plotting.MUTED, linewidth=0.8)
        plotting.data(score_ax, [], [], label="south (fitted)")
        plotting.held_out(score_ax, [], [], label="north (▽ if below −1)")
        score_ax.legend(loc="lower right", framealpha=1)

    def draw_frame(axes: Sequence[Axes], border: float, model: str) -> None:
        map_ax, score_ax = axes
        _draw_residual_map(map_ax, coordinates, compute_residuals(model, border))
        map_ax.axhline(border, color=plotting.INK, linestyle="--", linewidth=1.6)

        south_scores, north_scores = np.transpose([compute_scores(model, b) for b in borders])
        is_clipped = north_scores < -1
        plotting.data(score_ax, borders, south_scores)
        plotting.held_out(score_ax, borders, np.where(is_clipped, np.nan, north_scores))
        plotting.held_out(score_ax, borders, np.where(is_clipped, -1, np.nan), marker="v")
        score_ax.axvline(border, color=plotting.INK, linestyle="--", linewidth=1.2, zorder=1)
        south_r2, north_r2 = compute_scores(model, border)
        score_ax.set_title(f"R² south {south_r2:.2f}, north {plotting.format_number(north_r2)}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=(9.6, 3.8),
        border=Slider.over(borders, value=37.0, label="border", format="{:.2f}° N"),
        model=Choice(list(features_by_model), value="eight features"),
        alt="A model fitted south of a border scores steadily there. North of the border its "
        "score swings with the border's position, and falls far below zero.",
    )
