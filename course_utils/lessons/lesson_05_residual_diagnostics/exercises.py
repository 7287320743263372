"""The exercises of lesson 05: estimating σ, residual plots, leverage and influence."""

import numpy as np
lazy from scipy.special import ndtri  # the same as norm.ppf, but quicker to import
lazy from scipy.stats import probplot

from course_utils.practice.authoring import exercise
lazy from course_utils import plotting
lazy from course_utils.model import ols


def generate_sigma_cases(rng):
    yield [1, -2, 0, 2, -1], 1
    yield [3, -1, -2], 0  # an intercept-only model
    yield [0.5, -0.5, -0.5, 0.5], 2  # one degree of freedom
    e = rng.normal(0, 40, 30)
    yield e - e.mean(), 6


@exercise(
    cases=generate_sigma_cases,
    hints=[
        "It is the RMSE with a different divisor. How many weights go with p features?",
        "Divide `np.sum(e**2)` by `len(e) - p - 1`, and then take the square root.",
    ],
    reasoning="""The fit has p slopes and an intercept, and each was chosen to shrink these very
    residuals. Dividing by n − p − 1 instead of n makes up for that. The square root brings the
    answer back to the units of y.""",
)
def estimate_sigma(e, p):
    degrees_of_freedom = len(e) - p - 1
    return np.sqrt(np.sum(e**2) / degrees_of_freedom)


@estimate_sigma.mistake("That is the RMSE, which divides by n. Divide by n − p − 1.")
def _(e, p):
    return np.sqrt(np.mean(e**2))


@estimate_sigma.mistake("You divided by n − p. The intercept is a weight too: take off one more.")
def _(e, p):
    return np.sqrt(np.sum(e**2) / (len(e) - p))


@estimate_sigma.mistake("Dividing by n − 1 allows for the intercept alone. Take off p as well.")
def _(e, p):
    return np.std(e, ddof=1)


@estimate_sigma.mistake("Dividing by n − 2 is right for one feature. Use `p`, so that any will do.")
def _(e, p):
    return np.std(e, ddof=2)


@estimate_sigma.mistake("That estimates σ², the variance. Take the square root.")
def _(e, p):
    return estimate_sigma(e, p) ** 2


@estimate_sigma.mistake("Python divided by n, and then subtracted. Put brackets round n − p − 1.")
def _(e, p):
    return np.sqrt(np.sum(e**2) / len(e) - p - 1)


@estimate_sigma.mistake("You squared the sum, in which the misses cancel. Square first, then add.")
def _(e, p):
    return np.sqrt(np.sum(e) ** 2 / (len(e) - p - 1))


def generate_residual_plot_cases(rng):
    yield [0, 1, 2, 3], [2, 2, 4, 8]
    yield [-2, -1, 0, 1, 5], [1, 2, -3, -2, -11]  # a negative slope
    x = rng.uniform(0, 10, 60)
    yield x, 3 + 0.4 * x + rng.normal(0, 2, 60)


def _compute_fitted_values(x, y):
    return np.polyval(np.polyfit(x, y, 1), x)


@exercise(
    cases=generate_residual_plot_cases,
    hints=[
        "The residuals are right. Look at what they are plotted against.",
        "y = ŷ + e, so y has the residual inside it. Which part of y does not?",
    ],
    reasoning="""The code put y on the horizontal axis. Since y = ŷ + e, a point with a large
    residual tends to have a large y, so that plot slopes upward even for a perfect model. Least
    squares leaves the residuals uncorrelated with ŷ, so against ŷ there is no built-in slope.""",
)
def residual_plot_points(x, y):
    w1, w0 = np.polyfit(x, y, 1)
    y_hat = w0 + w1 * x
    return y_hat, y - y_hat


@residual_plot_points.bug(
    "On made-up data that really is a line plus noise, these points climb from lower left to "
    "upper right, as though the fit had missed a trend. More noise makes the climb clearer."
)
def _(x, y):
    w1, w0 = np.polyfit(x, y, 1)
    y_hat = w0 + w1 * x
    return y, y - y_hat


@residual_plot_points.picture
def _draw_residual_plot(ax, answer, expected, x, y):
    plotting.data(ax, *answer)
    ax.axhline(0, color=plotting.MUTED, linestyle="--", linewidth=1.3)
    ax.set(xlabel="your first array", ylabel="your second array")
    return "The points that your function returns for this input, about a dashed line at zero."


@residual_plot_points.mistake(
    "Reversing the residuals turns the climb into a fall. They were right: look at the other axis."
)
def _(x, y):
    return y, _compute_fitted_values(x, y) - y


@residual_plot_points.mistake(
    "Residuals against x is a sound plot, but only while there is a single feature. "
    "Use the one number that combines all the features."
)
def _(x, y):
    return x, y - _compute_fitted_values(x, y)


@residual_plot_points.mistake("The horizontal axis is mended. Keep the residuals as y − ŷ.")
def _(x, y):
    return _compute_fitted_values(x, y), _compute_fitted_values(x, y) - y


@residual_plot_points.mistake("Those are the right two arrays. Return the horizontal one first.")
def _(x, y):
    return residual_plot_points(x, y)[::-1]


def generate_qq_cases(rng):
    yield [3, -3]
    yield [2, -5, 4, -1]
    yield [1, 1, -4, 1, 1]  # ties
    yield rng.standard_t(3, 40) * 20


@exercise(
    cases=generate_qq_cases,
    hints=[
        "Make the ranks with `np.arange(1, n + 1)`, and turn each into a share.",
        "`norm.ppf((ranks - 0.5) / n)` gives the quantiles. They rise, so the residuals must too.",
    ],
    reasoning="""Cut the normal curve into n slices of equal area. The share (i − ½) / n is the
    middle of slice i, and never 0 or 1, whose quantiles are infinite. The quantiles depend on n
    alone. The data enters only through the sorted residuals.""",
)
def qq_points(e):
    from scipy.stats import norm

    ranks = np.arange(1, len(e) + 1)
    return norm.ppf((ranks - 0.5) / len(e)), np.sort(e)


@qq_points.mistake("The quantiles are right. Sort the residuals, so that lowest meets lowest.")
def _(e):
    return qq_points(e)[0], e


@qq_points.mistake("Those are the shares. Turn each into a quantile with `norm.ppf`.")
def _(e):
    return (np.arange(len(e)) + 0.5) / len(e), np.sort(e)


@qq_points.mistake("Both arrays are right. Return the quantiles first.")
def _(e):
    return qq_points(e)[::-1]


@qq_points.mistake("Your last share is 1, whose quantile is infinite. Take ½ off each rank.")
def _(e):
    return ndtri(np.arange(1, len(e) + 1) / len(e)), np.sort(e)


@qq_points.mistake(
    "Your first share is negative. `np.arange(n)` starts at 0, but ranks start at 1."
)
def _(e):
    return ndtri((np.arange(len(e)) - 0.5) / len(e)), np.sort(e)


@qq_points.mistake("Some books do use the shares i / (n + 1). Here, use (i − ½) / n.")
def _(e):
    return ndtri(np.arange(1, len(e) + 1) / (len(e) + 1)), np.sort(e)


_PROBPLOT_MESSAGE = (
    "`probplot` makes a sound Q–Q plot, but it picks its shares by another rule, so its quantiles "
    "differ a little from ours. Give the shares (i − ½) / n to `norm.ppf`."
)


@qq_points.mistake(_PROBPLOT_MESSAGE)
def _(e):
    return probplot(e, fit=False)


@qq_points.mistake(f"{_PROBPLOT_MESSAGE} Return the two arrays alone, without `probplot`'s line.")
def _(e):
    return probplot(e)


@qq_points.mistake("You are one rank short: `np.arange(1, n)` stops before n.")
def _(e):
    return qq_points(e)[0][:-1], np.sort(e)


def generate_leverage_cases(rng):
    yield [1, 2, 6]
    yield [-9, 4]  # both leverages are 1
    yield [5, 5, 5, 5, 12]  # one point determines the slope
    yield rng.uniform(1990, 2020, 25)


@exercise(
    cases=generate_leverage_cases,
    hints=[
        "Start with `dx = x - x.mean()`, as for the slope. You need one answer for each point.",
        "`dx**2 / np.sum(dx**2)` is each point's hold on the slope. Add its hold on the height.",
    ],
    reasoning="""Lifting one point by 1 lifts the mean of y, and so the whole line, by 1 / n. It
    also adds `dx / np.sum(dx**2)` to the slope, which lifts the line at that point by `dx` times
    as much. Each part adds up to 1 over the points, so a line's leverages add up to 2.""",
)
def line_leverage(x):
    dx = x - x.mean()
    return 1 / len(x) + dx**2 / np.sum(dx**2)


@line_leverage.mistake("That is the tilt alone. Every point also lifts the whole line: add 1 / n.")
def _(x):
    return line_leverage(x) - 1 / len(x)


@line_leverage.mistake("You measured from x = 0. Measure each distance from the mean of x.")
def _(x):
    return 1 / len(x) + x**2 / np.sum(x**2)


@line_leverage.mistake("You divided by the *mean* of the squared distances. Divide by their sum.")
def _(x):
    return 1 / len(x) + (x - x.mean()) ** 2 / np.var(x)


@line_leverage.mistake(
    "Square the distance on top as well. A point far to the left has leverage too."
)
def _(x):
    dx = x - x.mean()
    return 1 / len(x) + dx / np.sum(dx**2)


def generate_cooks_distance_cases(rng):
    yield [0, 1, 2, 3, 9], [1, 3, 2, 6, 2], 4
    yield [-2, -1, 0, 1, 2], [-3, 0, 7, 1, 3], 2  # at the mean of x
    yield [1, 1, 2, 4, 4, 7], [5, 2, 2, 1, 2, -6], 0  # a duplicated x
    yield rng.normal(0, 3, 30), rng.normal(50, 10, 30), 11


@exercise(
    cases=generate_cooks_distance_cases,
    hints=[
        "Fit twice: to all the points, and to `np.delete(x, i)` and `np.delete(y, i)`.",
        "Let both fits predict at *all* of `x`. Square the differences, and add them up.",
        "Divide by 2, the number of weights, and by the square of the full fit's `sigma`.",
    ],
    reasoning="""The top adds up how far every prediction moves when row i is left out, row i's
    own included. Dividing by σ̂² removes the units of y, and dividing by the number of weights
    lets one rule of thumb serve models of any size. σ̂ comes from the full fit, so that every
    row is measured against the same ruler.""",
)
def cook_by_refitting(x, y, i):
    from course_utils import ols

    full, without = ols(x, y), ols(np.delete(x, i), np.delete(y, i))
    moved = full.fitted - without.predict(x)
    return np.sum(moved**2) / (2 * full.sigma**2)


def _refit_without_row(x, y, i):
    """Return the change in each prediction, and σ̂ with and without row i."""
    full_fit, reduced_fit = ols(x, y), ols(np.delete(x, i), np.delete(y, i))
    return full_fit.fitted - reduced_fit.predict(x), full_fit.sigma, reduced_fit.sigma


@cook_by_refitting.mistake("That is twice too large. Divide by p + 1, which is 2 for a line.")
def _(x, y, i):
    return 2 * cook_by_refitting(x, y, i)


@cook_by_refitting.mistake("You left row i out of the sum. Its own prediction moves too: count it.")
def _(x, y, i):
    changes, sigma, _ = _refit_without_row(x, y, i)
    return np.sum(np.delete(changes, i) ** 2) / (2 * sigma**2)


@cook_by_refitting.mistake("Your σ̂ comes from the fit without row i. Use the full fit's.")
def _(x, y, i):
    changes, _, sigma = _refit_without_row(x, y, i)
    return np.sum(changes**2) / (2 * sigma**2)


@cook_by_refitting.mistake("You divided by σ̂. The top is in squared units, so divide by σ̂².")
def _(x, y, i):
    changes, sigma, _ = _refit_without_row(x, y, i)
    return np.sum(changes**2) / (2 * sigma)


@cook_by_refitting.mistake("You used the MSE for σ̂². For a line, σ̂² divides by n − 2, not by n.")
def _(x, y, i):
    return cook_by_refitting(x, y, i) * len(x) / (len(x) - 2)


@cook_by_refitting.mistake(
    "The second fit has no fitted value for row i. Use its `predict(x)`, which covers every row."
)
def _(x, y, i):
    return ols(x, y).fitted - ols(np.delete(x, i), np.delete(y, i)).fitted


@cook_by_refitting.mistake("You averaged the squared moves. Add them up.")
def _(x, y, i):
    return cook_by_refitting(x, y, i) / len(x)
