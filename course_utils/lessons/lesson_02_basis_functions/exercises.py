"""The exercises of lesson 02: building design matrices, and predicting with them."""

import numpy as np

from course_utils import solvers
from course_utils.practice.authoring import exercise
lazy from course_utils import plotting


def generate_power_cases(rng):
    yield [2, 3], 2
    yield [-2, 0, 1, 5], 3
    yield [4, 7, 9], 0  # only the column of ones
    yield rng.uniform(-2, 2, 12), 5


@exercise(
    cases=generate_power_cases,
    hints=[
        "`x**k` is one column, and `x**0` is the column of ones. Which values of k do you need?",
        "`range(degree + 1)` counts from 0 to `degree`. Put each `x**k` in a list, and give the "
        "list to `np.column_stack`.",
    ],
    reasoning="""Each power of x is one column, with an entry for every point. The power 0 gives
    the ones that carry the intercept, so a polynomial of degree 3 has four columns.""",
)
def power_columns(x, degree):
    return np.column_stack([x**k for k in range(degree + 1)])


@power_columns.mistake("The highest power is missing. `range(degree)` stops at `degree - 1`.")
def _(x, degree):
    return np.column_stack([x**k for k in range(degree)])


@power_columns.mistake("The column of ones is missing. Start from the power 0.")
def _(x, degree):
    return np.column_stack([x**k for k in range(1, degree + 1)])


@power_columns.mistake("Your table has a row for each power. Φ has a row for each *point*.")
def _(x, degree):
    return power_columns(x, degree).T


@power_columns.mistake("The columns are in reverse order. Put the ones first.")
def _(x, degree):
    return np.vander(x, degree + 1)


@power_columns.mistake("Those are multiples of x. A power is written `x**k`.")
def _(x, degree):
    return np.column_stack([x * k for k in range(degree + 1)])


@power_columns.mistake("A lone `1` is not a column. `x**0` has a 1 for every point.")
def _(x, degree):
    return np.column_stack([1, x, x**2])


@power_columns.mistake("That is right for degree 2 alone. Loop over the powers, up to `degree`.")
def _(x, degree):
    return power_columns(x, 2)


def generate_rbf_cases(rng):
    yield [0, 2, 4], [0, 4], 2.0
    yield [-1, 0, 0.5, 3], [0.5], 0.7  # one RBF, with a point at its centre
    yield rng.uniform(-3, 3, 15), [-2, -0.5, 1, 2], 1.5


@exercise(
    cases=generate_rbf_cases,
    hints=[
        "Write one bump first, for one centre `mu`. It should be 1 where `x` equals `mu`.",
        "One column is `np.exp(-((x - mu) ** 2) / (2 * width**2))`. Make one for each centre, and "
        "stack them as you did the powers.",
    ],
    reasoning="""`(x - mu) ** 2` is zero at the centre and grows on both sides, so the exponential
    of its negative is 1 there and fades away. Dividing by `2 * width**2` sets how quickly.""",
)
def bump_columns(x, centres, width):
    return np.column_stack([np.exp(-((x - mu) ** 2) / (2 * width**2)) for mu in centres])


@bump_columns.mistake("You multiplied by `width**2`. Put brackets around `2 * width**2`.")
def _(x, centres, width):
    return bump_columns(x, centres, 1 / width)


@bump_columns.mistake("Your bumps are too narrow: the 2 is missing from `2 * width**2`.")
def _(x, centres, width):
    return bump_columns(x, centres, width / np.sqrt(2))


@bump_columns.mistake("The width needs squaring too: divide by `2 * width**2`.")
def _(x, centres, width):
    return bump_columns(x, centres, np.sqrt(width))


@bump_columns.mistake("You squared the 2 as well. Divide by `2 * width**2`.")
def _(x, centres, width):
    return bump_columns(x, centres, width * np.sqrt(2))


@bump_columns.mistake("Yours grow away from the centre. The minus sign goes *outside* the square.")
def _(x, centres, width):
    return 1 / bump_columns(x, centres, width)


@bump_columns.mistake("Your table has a row for each bump. Φ has a row for each *point*.")
def _(x, centres, width):
    return bump_columns(x, centres, width).T


@bump_columns.mistake("The bumps are right. This time, leave out the column of ones.")
def _(x, centres, width):
    return np.column_stack([np.ones(len(x)), bump_columns(x, centres, width)])


@bump_columns.mistake(
    "`x - centres` tries to pair each point with one centre, but every point needs every centre. "
    "Make a column for one centre at a time, and stack the columns."
)
def _(x, centres, width):
    return np.exp(-((x - centres) ** 2) / (2 * width**2))


def generate_monthly_cases(rng):
    yield [0, 3, 6, 9, 12, 15], [2, 9, 22, 13, 2, 9]
    for month in np.arange(36.0), np.sort(rng.uniform(-20, 40, 30)):
        yield month, 10 * np.sin(np.pi * month / 6 + 1) + rng.normal(5, 1, len(month))


def _fit_sinusoid(angle, y):
    Phi = np.column_stack([np.ones(len(angle)), np.sin(angle), np.cos(angle)])
    return Phi @ solvers.least_squares(Phi, y)


@exercise(
    cases=generate_monthly_cases,
    hints=[
        "Month 0 and month 12 are both January. Do they get the same row of `Phi`?",
        "`np.sin` repeats when its angle grows by 2π. How much does `angle` grow in 12 months?",
    ],
    reasoning="""`month / 12` counts years, but a sine repeats every 2π, so the columns had a
    period of 2π years. Weights can stretch a wave and slide it along. They cannot change its
    period, so the solver had no way to make up for the slip.""",
)
def seasonal_fit(month, y):
    angle = 2 * np.pi * month / 12
    Phi = np.column_stack([np.ones(len(month)), np.sin(angle), np.cos(angle)])
    return Phi @ solvers.least_squares(Phi, y)


@seasonal_fit.bug(
    "Give this three years of monthly temperatures that swing by 20 degrees every year, and it "
    "returns one slow, shallow bend with no summers or winters in it."
)
def _(month, y):
    angle = month / 12
    Phi = np.column_stack([np.ones(len(month)), np.sin(angle), np.cos(angle)])
    return Phi @ solvers.least_squares(Phi, y)


@seasonal_fit.mistake("Your wave repeats every 24 months. A whole turn is 2π, not π.")
def _(month, y):
    return _fit_sinusoid(np.pi * month / 12, y)


@seasonal_fit.mistake("Your wave repeats every 2π months. The angle must grow by 2π in 12 months.")
def _(month, y):
    return _fit_sinusoid(month, y)


@seasonal_fit.mistake("A whole turn is 360 in degrees, but `np.sin` takes radians: use 2π.")
def _(month, y):
    return _fit_sinusoid(360 * month / 12, y)


@seasonal_fit.mistake("Your wave repeats every month. The angle must grow by 2π in 12 months.")
def _(month, y):
    return _fit_sinusoid(2 * np.pi * month, y)


@seasonal_fit.mistake("You have found the bug. Now write `np.pi`, which is more exact than 3.14.")
def _(month, y):
    return _fit_sinusoid(2 * 3.14 * month / 12, y)


@seasonal_fit.picture
def _(ax, answer, expected, month, y):
    plotting.data(ax, month, y)
    plotting.fit(ax, month, answer, label="your fit")
    plotting.fit(ax, month, expected, label="a yearly wave", color=plotting.INK, linestyle="--")
    ax.set_xlabel("month")
    ax.legend()
    return "Your fitted values and those of a yearly wave, drawn through the readings."


def generate_forecast_cases(rng):
    yield [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5], [1, 4, 2, 0, 3, 7, 6], [2, 2.25]
    for n, t_new in (30, [6.1, 7.4, 9.9]), (60, [-4.3, 0.6]):
        t = np.sort(rng.uniform(-3, 6, n))
        y = t - 3 + 0.2 * t**2 + 2 * np.sin(2 * np.pi * t + 1) + rng.normal(0, 0.3, n)
        yield t, y, t_new


def _build_design_matrix(t):
    return np.column_stack([t**0, t, t**2, np.sin(2 * np.pi * t), np.cos(2 * np.pi * t)])


def _forecast_with_columns(column_indices, t, y, t_new):
    w = solvers.least_squares(_build_design_matrix(t)[:, column_indices], y)
    return _build_design_matrix(t_new)[:, column_indices] @ w


@exercise(
    cases=generate_forecast_cases,
    hints=[
        "You need the same five columns twice: at `t` to fit, and at `t_new` to predict. Write a "
        "small function that builds them.",
        "With a period of one year, the angle is `2 * np.pi * t`.",
        "Find `w = solvers.least_squares(columns(t), y)`, and return `columns(t_new) @ w`.",
    ],
    reasoning="""A model is a recipe for columns, and a weight for each. The weights come from the
    times at which y is known. To predict, follow the same recipe at the new times and keep the
    weights. Writing the recipe once, as a function, keeps the two tables in step.""",
)
def seasonal_forecast(t, y, t_new):
    def columns(t):
        angle = 2 * np.pi * t
        return np.column_stack([np.ones(len(t)), t, t**2, np.sin(angle), np.cos(angle)])

    w = solvers.least_squares(columns(t), y)
    return columns(t_new) @ w


@seasonal_forecast.mistake("Those are predictions at `t`. Build the columns again, at `t_new`.")
def _(t, y, t_new):
    return seasonal_forecast(t, y, t)


@seasonal_forecast.mistake("Those are the weights. Multiply the columns at `t_new` by them.")
def _(t, y, t_new):
    return solvers.least_squares(_build_design_matrix(t), y)


@seasonal_forecast.mistake("The cosine is missing. Without it, the wave cannot slide along.")
def _(t, y, t_new):
    return _forecast_with_columns([0, 1, 2, 3], t, y, t_new)


@seasonal_forecast.mistake("Your trend is a straight line. Add the column `t**2`.")
def _(t, y, t_new):
    return _forecast_with_columns([0, 1, 3, 4], t, y, t_new)


@seasonal_forecast.mistake("The column of ones is missing, so the model has no intercept.")
def _(t, y, t_new):
    return _forecast_with_columns([1, 2, 3, 4], t, y, t_new)


@seasonal_forecast.mistake("`y` was measured at `t`. Fit to the columns at `t`, not at `t_new`.")
def _(t, y, t_new):
    return solvers.least_squares(_build_design_matrix(t_new), y)


@seasonal_forecast.mistake("There are five weights. Build the five columns at `t_new` for them.")
def _(t, y, t_new):
    return t_new @ solvers.least_squares(_build_design_matrix(t), y)


@seasonal_forecast.mistake("`*` stretches each column, but does not add them up. `@` does both.")
def _(t, y, t_new):
    return _build_design_matrix(t_new) * solvers.least_squares(_build_design_matrix(t), y)
