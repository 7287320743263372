"""The exercises of lesson 10: two diagnostic tests, robust standard errors and weighted fits."""

import numpy as np

from course_utils import diagnostics
from course_utils.model import ols
from course_utils.practice.authoring import exercise


def generate_breusch_pagan_cases(rng):
    yield [1, 2, 3, 4], [0, 1, -2, 1]
    yield [-2, -1, 0, 1, 2], [3, -5, 1, 1, 0]  # the variance decreases with x
    x = rng.lognormal(size=40)
    yield x, ols(x, x * rng.normal(size=40)).residuals
    x = rng.normal(size=25)
    yield x, ols(x, rng.normal(0, 100, 25)).residuals  # constant variance


@exercise(
    cases=generate_breusch_pagan_cases,
    hints=[
        "The test is a second regression. Its feature is `x`. What is its target?",
        "`ols(x, e**2)` fits the squared residuals, and its `.r2` is their R². Multiply by n.",
    ],
    reasoning="""A squared residual is a rough measure of the variance at its own x. If a line
    through those squares explains some of them, the variance follows x. A little R² arises by
    chance, about 1 / n, so multiplying by n gives a number that averages about 1 when there is
    no fan, whatever the size of the sample.""",
)
def fan_statistic(x, e):
    squares_fit = ols(x, e**2)
    return len(x) * squares_fit.r2


@fan_statistic.mistake("That is the R² of the squares. Multiply it by n, the number of rows.")
def _(x, e):
    return ols(x, e**2).r2


@fan_statistic.mistake(
    "You fitted the residuals themselves. A fan is level, so that finds nothing. Square them first."
)
def _(x, e):
    return len(x) * ols(x, e).r2


@fan_statistic.mistake("Fitting the sizes is a cousin of this test. Ours fits the squares.")
def _(x, e):
    return len(x) * ols(x, np.abs(e)).r2


@fan_statistic.mistake("`.r2` is already R². Do not square it again.")
def _(x, e):
    return len(x) * ols(x, e**2).r2 ** 2


def generate_robust_error_cases(rng):
    yield [0, 1, 2], [1, -2, 1], [5 / 6, 1 / 3, 5 / 6]
    for x in (rng.uniform(-9, 3, 12), rng.lognormal(size=50), rng.uniform(1990, 2020, 30)):
        fit = ols(x, x * rng.normal(size=len(x)))
        yield x, fit.residuals, fit.leverage


@exercise(
    cases=generate_robust_error_cases,
    hints=[
        "Start with each row's lever, `dx = x - x.mean()`, and its enlarged residual.",
        "The top is `np.sqrt(np.sum((dx * e / (1 - h)) ** 2))`. The bottom has no square root.",
    ],
    reasoning="""The fitted slope misses the true one by the sum of `dx * error`, divided by the sum
    of `dx**2`. Variances of independent terms add, and each row's enlarged residual, squared,
    stands in for its own error's variance. A noisy row with a long lever then counts for as much
    as it really does.""",
)
def robust_slope_error(x, e, h):
    dx = x - x.mean()
    twists = dx * e / (1 - h)
    return np.sqrt(np.sum(twists**2)) / np.sum(dx**2)


@robust_slope_error.mistake(
    "You left the residuals as they are, which understates the errors of rows with long levers. "
    "Divide each by `1 - h`."
)
def _(x, e, h):
    return robust_slope_error(x, e, 0)


@robust_slope_error.mistake("`1 - h` belongs inside the square, along with `e`.")
def _(x, e, h):
    return robust_slope_error(x, e / np.sqrt(1 - h), 0)


@robust_slope_error.mistake("That is the slope's variance. Take its square root.")
def _(x, e, h):
    return robust_slope_error(x, e, h) ** 2


@robust_slope_error.mistake("The square root covers only the top of the fraction.")
def _(x, e, h):
    return robust_slope_error(x, e, h) * np.sqrt(np.sum((x - x.mean()) ** 2))


@robust_slope_error.mistake("A lever is a distance from the mean. Subtract `x.mean()` first.")
def _(x, e, h):
    return np.sqrt(np.sum((x * e / (1 - h)) ** 2)) / np.sum(x**2)


@robust_slope_error.mistake(
    "The terms cancelled before you squared them. Square each, then add up."
)
def _(x, e, h):
    dx = x - x.mean()
    return np.abs(np.sum(dx * e / (1 - h))) / np.sum(dx**2)


def generate_weighted_slope_cases(rng):
    yield [0, 1, 2], [0, 1, 8], [1, 1, 2]
    yield [-2, 0, 1, 4], [3, 1, 2, -5], [3, 3, 3, 3]  # equal spreads give the OLS slope
    x, spread = rng.uniform(-5, 5, 30), rng.uniform(0.2, 6, 30)
    yield x, 2 - x + rng.normal(0, spread), spread


@exercise(
    cases=generate_weighted_slope_cases,
    hints=[
        "`ols` takes `sample_weight=`, one number for each row. Should a noisy row count for more?",
        "A row counts in proportion to 1 / variance, and the variance is the spread squared.",
    ],
    reasoning="""Dividing a residual by its row's spread puts every row on one scale. Least squares
    then squares it, so the row's weight is 1 / spread². A row that is twice as noisy counts a
    quarter as much.""",
    going_deeper=True,
)
def weighted_slope(x, y, spread):
    fit = ols(x, y, sample_weight=1 / spread**2)
    return fit.weights[1]


@weighted_slope.mistake("That is the ordinary slope, in which every row counts alike.")
def _(x, y, spread):
    return ols(x, y).weights[1]


@weighted_slope.mistake("You weighted by 1 / spread. Use 1 / variance, so square the spread.")
def _(x, y, spread):
    return weighted_slope(x, y, np.sqrt(spread))


@weighted_slope.mistake("Weighting by the variance gives the noisiest rows most say. Invert it.")
def _(x, y, spread):
    return weighted_slope(x, y, 1 / spread)


@weighted_slope.mistake("Weighting by the spread favours the noisy rows. Use 1 / spread².")
def _(x, y, spread):
    return weighted_slope(x, y, spread**-0.5)


def generate_durbin_watson_cases(rng):
    yield ([1, 2, -1, -2],)
    yield ([1, -1, 1, -1, 1, -1],)  # negative autocorrelation
    for e in (rng.normal(size=50).cumsum(), rng.normal(0, 1e-3, 30)):
        yield (e - e.mean(),)


@exercise(
    cases=generate_durbin_watson_cases,
    hints=[
        "The top needs the step from each residual to the next. There are n − 1 of them.",
        "`np.diff(e)` gives the steps. Square them, add up, and divide by the sum of `e**2`.",
    ],
    reasoning="""In a run, each step is small beside the residuals themselves, so d is near 0. The
    difference of two independent values has twice the variance of either, so d is near 2. In a
    zigzag each step is twice a residual, and d nears 4.""",
)
def runs_statistic(e):
    steps = np.diff(e)
    return np.sum(steps**2) / np.sum(e**2)


@runs_statistic.mistake("You divided two means, of n − 1 steps and of n residuals. Use two sums.")
def _(e):
    return np.mean(np.diff(e) ** 2) / np.mean(e**2)


@runs_statistic.mistake("The steps cancelled before you squared them. Square each, then add up.")
def _(e):
    return np.sum(np.diff(e)) ** 2 / np.sum(e**2)


@runs_statistic.mistake("You joined the last residual to the first. They are not neighbours.")
def _(e):
    return np.sum((e - np.roll(e, 1)) ** 2) / np.sum(e**2)


@runs_statistic.mistake("The bottom sum needs all n residuals, including the first.")
def _(e):
    return np.sum(np.diff(e) ** 2) / np.sum(e[1:] ** 2)


def generate_shuffled_series_cases(rng):
    yield list(range(8)), [0, 2, 4, 5, 5, 5, 5, 6], np.array([5, 0, 7, 2, 4, 1])
    for n in (20, 60):
        time = np.sort(rng.uniform(-5, 10, n))
        yield time, rng.normal(size=n).cumsum(), rng.permutation(n)[: 3 * n // 4]


@exercise(
    cases=generate_shuffled_series_cases,
    hints=[
        "d compares each residual with the one in the row before. Which row is that, here?",
        "A random split shuffles `train`. Put the row numbers back in order before using them.",
    ],
    reasoning="""The split shuffled the rows. The fit does not care, but Durbin–Watson compares
    neighbouring rows, and after a shuffle those are strangers. So d lands near 2 for any data.
    Sorting the row numbers restores the order of time.""",
)
def training_runs(time, y, train):
    rows = np.sort(train)
    fit = ols(time[rows], y[rows])
    return diagnostics.durbin_watson(fit).statistic


@training_runs.bug(
    "On a random three quarters of the CO₂ record, this gives a d near 2: no runs. "
    "Yet a plot of the same residuals against time shows runs that last for years."
)
def _(time, y, train):
    fit = ols(time[train], y[train])
    return diagnostics.durbin_watson(fit).statistic


@training_runs.mistake("The order is right, but you used every row. Keep to the training rows.")
def _(time, y, train):
    return training_runs(time, y, np.arange(len(y)))


@training_runs.mistake(
    "You sorted the residuals by size, which makes any data look like one long run. Sort by time."
)
def _(time, y, train):
    return runs_statistic(np.sort(ols(time[train], y[train]).residuals))


@training_runs.mistake(
    "You sorted `y` by size, so the pairs have come apart. Sort the row numbers instead."
)
def _(time, y, train):
    return runs_statistic(ols(np.sort(time[train]), np.sort(y[train])).residuals)


@training_runs.mistake("You sorted the times but not `y`, so the pairs have come apart.")
def _(time, y, train):
    return runs_statistic(ols(np.sort(time[train]), y[train]).residuals)
