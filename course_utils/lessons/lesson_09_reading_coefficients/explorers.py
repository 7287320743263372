"""Explorers for lesson 09: partial slopes, dummies, confounders, colliders and collinearity."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from course_utils import basis, datasets, plotting, solvers
from course_utils.lessons.lesson_09_reading_coefficients import figures
from course_utils.model import ols, ols_many
from course_utils.widgets import Choice, Explorer, Slider, Toggle, explore

MAX_POINT_COUNT = 200  # limits the size of a frame's SVG
BACKGROUND_GREY = "#C8C8C8"


def _load_rooms_income_value() -> np.ndarray:
    """Return each district's rooms, income ($1000s) and value ($1000s), with shape (3, n)."""
    districts = datasets.residential_districts()
    return np.array(
        [districts["AveRooms"], 10 * districts["MedInc"], 100 * districts["MedHouseVal"]]
    )


def _format_dollars_per_room(slope: float) -> str:
    """Format `slope`, which is in $1000s, to the nearest $100."""
    return plotting.format_number(round(1000 * slope, -2), "+,.0f") + " dollars per room"


def income_slices() -> Explorer:
    """Regress house value on rooms within one decile of income."""
    rooms, income, value = _load_rooms_income_value()
    rows_by_decile = np.array_split(np.argsort(income, kind="stable"), 10)
    pooled_weights = ols(rooms, value).weights

    def draw_backdrop(ax: Axes) -> None:
        figures.rooms_axes(ax)
        plotting.data(ax, rooms[::20], value[::20], color=BACKGROUND_GREY)
        plotting.line(ax, *pooled_weights, color=plotting.MUTED, linestyle=":")
        plotting.label(ax, 10.9, 350, "all districts", plotting.MUTED, ha="right")

    def draw_frame(ax: Axes, tenth: int) -> None:
        rows = rows_by_decile[tenth - 1]
        w0, w1 = ols(rooms[rows], value[rows]).weights
        plotting.data(ax, rooms[rows[::10]], value[rows[::10]], alpha=0.9)
        plotting.line(ax, w0, w1)
        low, high = income[rows].min(), income[rows].max()
        ax.set_title(rf"Incomes \${low:.0f}k to \${high:.0f}k: {_format_dollars_per_room(w1)}")

    return explore(
        draw_frame,
        draw_backdrop,
        tenth=Slider(1, 10, 1, value=5, label="income, poorest to richest", format="tenth {}"),
        alt="Across all districts, value rises with rooms. Among districts of a similar, middling "
        "income, it falls.",
    )


def residual_against_residual() -> Explorer:
    """Subtract what income predicts from both rooms and value, and see the slope change sign."""
    rooms, income, value = _load_rooms_income_value()
    centred = np.column_stack([rooms - rooms.mean(), value - value.mean()])
    predicted_by_income = ols_many(income, centred).fitted
    sample = np.random.default_rng(0).choice(len(rooms), MAX_POINT_COUNT, replace=False)
    terciles = np.digitize(income[sample], np.quantile(income, [1 / 3, 2 / 3]))
    tercile_names = np.array(["low income", "middle income", "top income"])

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlim=(-4, 6), ylim=(-300, 350))
        ax.set(xlabel="rooms: what is left", ylabel=r"value: what is left (\$1000s)")
        # NaN points create the legend's entries, and draw nothing.
        figures.grouped_points(ax, np.full(3, np.nan), np.full(3, np.nan), tercile_names)
        ax.legend(loc="lower center", ncols=3, handletextpad=0, borderaxespad=0)

    def draw_frame(ax: Axes, removed: int) -> None:
        x, y = (centred - removed / 100 * predicted_by_income).T
        slope = x @ y / (x @ x)
        figures.grouped_points(ax, x[sample], y[sample], tercile_names[terciles])
        plotting.line(ax, 0, slope)
        ax.set_title(f"Slope: {_format_dollars_per_room(slope)}")

    return explore(
        draw_frame,
        draw_backdrop,
        removed=Slider(0, 100, 5, value=0, label="income's part removed", format="{}%"),
        alt="Rich districts lie at the upper right and poor ones at the lower left. As income's "
        "part is removed, the groups slide together and the line turns from rising to falling.",
    )


def gentoo_step() -> Explorer:
    """Set the weight of a dummy by hand, while least squares fits the intercept and the slope."""
    penguins = datasets.weighed_penguins()
    depth, mass = penguins[["bill_depth_mm", "body_mass_g"]].to_numpy().T
    is_gentoo = (penguins["species"] == "Gentoo").to_numpy()

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlabel="bill depth (mm)", ylabel="mass (g)", xlim=(12.8, 22), ylim=(2400, 6900))
        figures.grouped_points(ax, depth, mass, penguins["species"])
        ax.legend(loc="upper right", handletextpad=0)

    def draw_frame(ax: Axes, step: int) -> None:
        fit = ols(depth, mass - step * is_gentoo)
        figures.grouped_lines(ax, depth, fit.fitted + step * is_gentoo, is_gentoo)
        slope_text = plotting.format_number(fit.weights[1], "+.0f")
        rmse = np.sqrt(fit.rss / fit.n)
        ax.set_title(f"Slope {slope_text} g per mm, typical miss {rmse:.0f} g")

    return explore(
        draw_frame,
        draw_backdrop,
        step=Slider(0, 3000, 100, value=0, label="extra mass for a Gentoo", format="{:,} g"),
        alt="One falling line joins heavy, shallow-billed Gentoos to the two lighter species, "
        "although mass rises with bill depth inside each species.",
    )


def tutoring_confounder() -> Explorer:
    """Aim tutoring at weaker pupils, and see its positive effect get a negative slope."""

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        diagram_ax, data_ax = axes
        figures.draw_causal_diagram(
            diagram_ax,
            {"earlier\nmark": (0.5, 0.8), "tutoring": (0.14, 0.25), "exam\nmark": (0.88, 0.25)},
            [("earlier\nmark", "exam\nmark"), ("tutoring", "exam\nmark")],
        )
        plotting.label(diagram_ax, 0.51, 0.15, "+2 an hour", plotting.TRUTH, ha="center")
        hour_limits = np.array([0, 10])
        data_ax.set(xlim=hour_limits, ylim=(25, 85))
        data_ax.set(xlabel="tutoring (hours a week)", ylabel="exam mark")
        plotting.truth(data_ax, hour_limits, 45 + 2 * hour_limits, label="true effect")
        data_ax.legend(loc="lower left")

    def draw_targeting_arrow(ax: Axes, targeting: float) -> None:
        """Draw the edge from the earlier mark to tutoring, wider as `targeting` grows."""
        width = 0.004 + 0.016 * targeting
        start, offset = (0.41, 0.66), (-0.2, -0.31)
        ax.arrow(
            *start,
            *offset,
            color=plotting.INK,
            width=width,
            head_width=0.02 + 2 * width,
            head_length=0.05,
            length_includes_head=True,
        )

    def draw_frame(axes: Sequence[Axes], targeting: float, control: bool) -> None:
        diagram_ax, data_ax = axes
        if targeting > 0:
            draw_targeting_arrow(diagram_ax, targeting)
        earlier_mark, hours, mark = datasets.tutored_pupils(targeting).to_numpy().T
        if control:
            earlier_mark_weight = ols(np.column_stack([hours, earlier_mark]), mark).weights[2]
            mark = mark - earlier_mark_weight * (earlier_mark - earlier_mark.mean())
        w0, w1 = ols(hours, mark).weights
        plotting.data(data_ax, hours, mark)
        plotting.line(data_ax, w0, w1)
        title_prefix = "Adjusted for the earlier mark" if control else "Fitted slope"
        data_ax.set_title(f"{title_prefix}: {plotting.format_number(w1, '+.1f')} an hour")

    return explore(
        draw_frame,
        draw_backdrop,
        panels="AABBB",
        figsize=(9.6, 3.9),
        targeting=Slider(0.0, 0.9, 0.05, value=0.8, label="tutoring aimed at the weak"),
        control=Toggle(label="hold the earlier mark fixed"),
        alt="The earlier mark influences both tutoring and the exam mark. The fitted line falls "
        "with hours of tutoring, although the true effect rises.",
    )


def admissions_collider() -> Explorer:
    """Select applicants by the sum of two independent scores, and see the scores correlate."""
    applicant_count = 2000
    maths, essay = np.random.default_rng(0).normal(50, 12, size=(2, applicant_count))
    rank = np.argsort(np.argsort(-(maths + essay)))  # 0 for the highest total
    is_plotted = np.arange(applicant_count) < 300

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        diagram_ax, data_ax = axes
        figures.draw_causal_diagram(
            diagram_ax,
            {"maths": (0.15, 0.75), "essay": (0.85, 0.75), "admitted": (0.5, 0.2)},
            [("maths", "admitted"), ("essay", "admitted")],
        )
        data_ax.set(xlim=(5, 95), ylim=(5, 95), xlabel="maths score", ylabel="essay score")
        plotting.data(data_ax, maths[is_plotted], essay[is_plotted], color=BACKGROUND_GREY)

    def draw_frame(axes: Sequence[Axes], admitted: int) -> None:
        _, data_ax = axes
        is_admitted = rank < applicant_count * admitted / 100
        w0, w1 = ols(maths[is_admitted], essay[is_admitted]).weights
        rows = is_admitted & is_plotted
        plotting.data(data_ax, maths[rows], essay[rows], alpha=0.9, markersize=5)
        plotting.line(data_ax, w0, w1)
        data_ax.set_title(f"Slope among the admitted: {plotting.format_number(w1, '+.2f')}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels="AABBB",
        figsize=(9.6, 3.9),
        admitted=Slider(10, 100, 5, value=30, label="share admitted", format="{}%"),
        alt="Maths and essay scores form a round cloud. The admitted are its upper right corner, "
        "where the fitted line falls.",
    )


def _set_up_weight_axes(ax: Axes) -> None:
    """Set up the (w₁, w₂) plane, with a marker at the true weights."""
    ax.set(xlim=(-1.5, 5.5), ylim=(-2.5, 4.5), xlabel="weight w₁", ylabel="weight w₂", box_aspect=1)
    ax.axhline(0, color=plotting.MUTED, linewidth=0.8)
    ax.axvline(0, color=plotting.MUTED, linewidth=0.8)
    w1, w2 = 2, 1  # the true weights of datasets.twin_features
    marker_style = {"marker": "P", "markersize": 11, "markeredgecolor": "white"}
    plotting.truth(ax, w1, w2, linestyle="none", zorder=4, label="truth", **marker_style)
    ax.legend(loc="upper right", handletextpad=0)


def _draw_weight_samples(ax: Axes, slopes: np.ndarray) -> None:
    """Draw a point for each of the first columns of `slopes`, which has shape (2, m)."""
    plotting.data(ax, *slopes[:, :MAX_POINT_COUNT], color=plotting.FIT, alpha=0.4)


def collinear_cloud() -> Explorer:
    """Correlate two features, and see the spread of refitted weights and predictions."""
    bar_names = ["w₁", "ŷ at (1, 1)", "ŷ at (1, −1)"]

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        feature_ax, weight_ax, spread_ax = axes
        feature_ax.set(xlim=(-3, 3), ylim=(-3, 3), xlabel="x₁", ylabel="x₂", box_aspect=1)
        feature_ax.set_title("The features")
        feature_ax.plot([1, 1], [1, -1], "X", color=plotting.INK, markersize=9, zorder=4)
        plotting.draw_segments(feature_ax, 1, [1, -1], [0, 1.8], [2.3, -2.3], linewidth=0.8)
        plotting.label(feature_ax, 0, 2.6, "(1, 1)", ha="center")
        plotting.label(feature_ax, 1.8, -2.6, "(1, −1)", ha="center")
        _set_up_weight_axes(weight_ax)
        weight_ax.set_title("Refitted weights")
        plotting.set_up_coefficient_axes(spread_ax, bar_names, (0, 2.2))
        spread_ax.set(xlabel="standard deviation", title="Spread over refits", box_aspect=1)

    def draw_frame(axes: Sequence[Axes], r: float) -> None:
        feature_ax, weight_ax, spread_ax = axes
        X, Y = datasets.twin_features(r)
        weights = solvers.least_squares(basis.with_intercept(X), Y)
        w0, w1, w2 = weights
        plotting.data(feature_ax, *X.T, markersize=5)
        _draw_weight_samples(weight_ax, weights[1:])
        standard_deviations = np.std([w1, w0 + w1 + w2, w0 + w1 - w2], axis=1)
        plotting.coefficient_bars(spread_ax, bar_names, standard_deviations, spec=None)

    correlations = [0.0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99]
    return explore(
        draw_frame,
        draw_backdrop,
        panels=3,
        figsize=(9.6, 3.9),
        r=Slider.over(correlations, value=0.9, label="correlation of x₁ and x₂", format="{:.2f}"),
        alt="Two features lie close to a rising line. Their refitted weights stretch along a "
        "falling one. A prediction among the data stays steady, and one away from them does not.",
    )


def collinearity_remedies() -> Explorer:
    """Drop, combine or penalise collinear features, and see bias replace variance."""
    X, Y = datasets.twin_features(0.99)
    x1_slopes = ols_many(X[:, 0], Y).weights[1]
    sum_slopes = ols_many(X.sum(axis=1), Y).weights[1]
    slopes_by_remedy = {
        "keep both": ols_many(X, Y).weights[1:],
        "drop x₂": np.array([x1_slopes, np.zeros_like(x1_slopes)]),
        "combine": np.array([sum_slopes, sum_slopes]),
        "penalise": solvers.ridge(basis.with_intercept(X), Y, 2)[1:],
    }

    def draw_backdrop(ax: Axes) -> None:
        slopes = slopes_by_remedy["keep both"][:, :MAX_POINT_COUNT]
        plotting.data(ax, *slopes, color=BACKGROUND_GREY, label="no remedy")
        _set_up_weight_axes(ax)

    def draw_frame(ax: Axes, remedy: str) -> None:
        _draw_weight_samples(ax, slopes_by_remedy[remedy])
        w1 = slopes_by_remedy[remedy][0]
        ax.set_title(f"w₁: mean {w1.mean():.1f}, spread {w1.std():.2f}")

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(6.0, 4.2),
        remedy=Choice(list(slopes_by_remedy), value="penalise", label="remedy"),
        alt="A long cloud of refitted weights is centred on the truth. A penalty shrinks it to "
        "a small cloud whose centre is a little off the truth.",
    )
