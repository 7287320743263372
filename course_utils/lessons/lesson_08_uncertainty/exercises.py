"""The exercises of lesson 08: standard errors, p-values and intervals."""

import numpy as np
lazy from scipy.special import stdtrit

from course_utils.model import ols, ols_many
from course_utils.practice.authoring import exercise


def generate_retest_cases(rng):
    yield 80, 50, 0.4
    yield 35, 60, 0.8  # below average
    yield 90, 70, 0.0  # uncorrelated scores
    yield 12, 20, 1.0  # perfectly correlated scores
    yield 70, 50, -0.5  # a negative correlation
    yield -12.5, -3, 0.65


@exercise(
    cases=generate_retest_cases,
    hints=[
        "Work with the distance from the mean, `score - mean`. What share of it is kept?",
        "In standard units the slope is r. Keep r times the distance, and add the mean back.",
    ],
    reasoning="""The two tests have the same spread, so the slope of the line is r itself, and the
    line passes through the two means. A low score is expected to rise just as a high one is
    expected to fall.""",
)
def retest_score(score, mean, r):
    return mean + r * (score - mean)


@retest_score.mistake("That shrinks the score toward zero. Shrink its distance from the *mean*.")
def _(score, mean, r):
    return r * score


@retest_score.mistake("That is the expected distance from the mean. Add the mean back.")
def _(score, mean, r):
    return r * (score - mean)


@retest_score.mistake("r is the share of the distance that is *kept*, not the share that is lost.")
def _(score, mean, r):
    return score - r * (score - mean)


@retest_score.mistake("The slope in standard units is r, not r².")
def _(score, mean, r):
    return mean + r**2 * (score - mean)


@retest_score.mistake("Keep the sign of r. When it is negative, the prediction crosses the mean.")
def _(score, mean, r):
    return mean + abs(r) * (score - mean)


def generate_standard_error_cases(rng):
    yield [0, 1, 2, 3], [1, 0, 4, 3]
    yield [-8, -2, 0, 1, 4], [9, 2, 4, -1, -6]
    years = rng.uniform(1990, 2020, 40)  # far from x = 0
    yield years, 0.02 * years + rng.normal(0, 0.1, 40)


@exercise(
    cases=generate_standard_error_cases,
    hints=[
        "Start with `e = ols(x, y).residuals`, and turn those into one number, σ̂.",
        "σ̂ is `np.sqrt(np.sum(e**2) / (len(x) - 2))`.",
        "Divide σ̂ by the square root of `np.sum((x - x.mean()) ** 2)`.",
    ],
    reasoning="""The top measures the noise, from the residuals. It divides by n − 2 because the
    line has used two weights to get close to these very points. The bottom measures the lever:
    it grows with the number of points, and with their distance from the mean of x.""",
)
def slope_standard_error(x, y):
    e = ols(x, y).residuals
    sigma = np.sqrt(np.sum(e**2) / (len(x) - 2))
    return sigma / np.sqrt(np.sum((x - x.mean()) ** 2))


@slope_standard_error.mistake("Your σ̂ divides by n. The line has two weights, so use n − 2.")
def _(x, y):
    return slope_standard_error(x, y) * np.sqrt((len(x) - 2) / len(x))


@slope_standard_error.mistake("Your σ̂ divides by n − 1. The intercept is a weight too: use n − 2.")
def _(x, y):
    return slope_standard_error(x, y) * np.sqrt((len(x) - 2) / (len(x) - 1))


@slope_standard_error.mistake("That is the slope's variance. Take its square root.")
def _(x, y):
    return slope_standard_error(x, y) ** 2


@slope_standard_error.mistake("That is σ̂, the noise in one point. Now divide by the lever of x.")
def _(x, y):
    return ols(x, y).sigma


@slope_standard_error.mistake("Subtract the mean of x before squaring: levers start at the mean.")
def _(x, y):
    return ols(x, y).sigma / np.sqrt(np.sum(x**2))


@slope_standard_error.mistake("You divided by the spread of x alone. The √n is missing.")
def _(x, y):
    return ols(x, y).sigma / x.std()


@slope_standard_error.mistake("The sum on the bottom needs a square root too.")
def _(x, y):
    return ols(x, y).sigma / np.sum((x - x.mean()) ** 2)


def generate_bootstrap_cases(rng):
    yield [0, 1, 2, 3], [1, 0, 4, 3], np.array([[0, 0, 1, 3], [1, 2, 2, 3]])
    for n, resample_count in ((8, 8), (25, 40)):
        x = rng.normal(0, 3, n)
        yield x, 2 - x + rng.normal(0, 2, n), rng.integers(n, size=(resample_count, n))


@exercise(
    cases=generate_bootstrap_cases,
    hints=[
        "Loop with `for rows in draws`. Then `x[rows]` is that resample's x, repeats and all.",
        "One resample's slope is `ols(x[rows], y[rows]).weights[1]`. Collect them in a list.",
    ],
    reasoning="""The same row numbers pick from x and from y, so each child stays with their own
    parents. Breaking up the pairs would destroy the very slope whose wobble we want to see.""",
    going_deeper=True,
)
def bootstrap_slopes(x, y, draws):
    return np.array([ols(x[rows], y[rows]).weights[1] for rows in draws])


@bootstrap_slopes.mistake("You resampled y but not x, which breaks up the pairs. Index both.")
def _(x, y, draws):
    return np.array([ols(x, y[rows]).weights[1] for rows in draws])


@bootstrap_slopes.mistake("Those are the intercepts. The slope is `weights[1]`.")
def _(x, y, draws):
    return np.array([ols(x[rows], y[rows]).weights[0] for rows in draws])


@bootstrap_slopes.mistake("You dropped the repeats. A row that is drawn twice counts twice.")
def _(x, y, draws):
    return bootstrap_slopes(x, y, [np.unique(rows) for rows in draws])


@bootstrap_slopes.mistake("You resampled x but not y, which breaks up the pairs. Index both.")
def _(x, y, draws):
    return np.array([ols(x[rows], y).weights[1] for rows in draws])


def generate_p_value_cases(rng):
    yield 2, [-3, -1, 0.5, 1, 2.5]
    yield -1.5, [-2, -1.5, 0, 0.2, 1, 1.7, 3, 0.4]  # a negative t, and a tie
    yield 0.2, [-1, 0.5, 2]  # every simulated t is more extreme
    yield -2.2, rng.standard_t(6, 500)


@exercise(
    cases=generate_p_value_cases,
    hints=[
        "Far from zero can mean either side, so compare sizes: `np.abs` drops the signs.",
        "A comparison gives an array of True and False, and its mean is the share of True.",
    ],
    reasoning="""A t of −3 is as surprising as a t of 3, so both signs are dropped before
    comparing. A simulation that finds none says only that p is too small for it to measure. For
    that reason, libraries often count the observed sample as one more simulated one.""",
)
def simulated_p_value(t, flat_ts):
    return np.mean(np.abs(flat_ts) >= abs(t))


@simulated_p_value.mistake("That counts one tail. Count values that far out on *either* side.")
def _(t, flat_ts):
    return np.mean(flat_ts >= t)


@simulated_p_value.mistake("That counts only the upper tail. Drop the signs of `flat_ts` too.")
def _(t, flat_ts):
    return np.mean(flat_ts >= abs(t))


@simulated_p_value.mistake("The observed `t` can be negative. Drop its sign too.")
def _(t, flat_ts):
    return np.mean(np.abs(flat_ts) >= t)


@simulated_p_value.mistake("That is the share that is *nearer* to zero. Turn the comparison round.")
def _(t, flat_ts):
    return 1 - simulated_p_value(t, flat_ts)


@simulated_p_value.mistake("*At least* as far includes a tie. Use `>=`.")
def _(t, flat_ts):
    return np.mean(np.abs(flat_ts) > abs(t))


@simulated_p_value.mistake("That is the count. Divide by the number of simulated samples.")
def _(t, flat_ts):
    return np.sum(np.abs(flat_ts) >= abs(t))


@simulated_p_value.mistake(
    "You counted the observed sample as one more simulated one, as libraries often do. Here, "
    "return the plain share of `flat_ts`."
)
def _(t, flat_ts):
    return (np.sum(np.abs(flat_ts) >= abs(t)) + 1) / (len(flat_ts) + 1)


def generate_coverage_cases(rng):
    x = np.arange(4.0)
    yield x, [[0, 0, 6], [2, 5, 4], [1, 5, 3], [3, 10, 0]], 1, 2
    for n, slope, reach in ((6, -2, 1), (12, 0, 2.2), (40, 0.5, 1.5)):
        x = rng.uniform(-3, 2, n)
        yield x, 3 + slope * x[:, None] + rng.normal(0, 2, (n, 200)), slope, reach


@exercise(
    cases=generate_coverage_cases,
    hints=[
        "`fits = ols_many(x, Y)` fits every column. Row 1 of `fits.weights` holds the slopes.",
        "Each sample has its own standard error, in `fits.standard_errors[1]`.",
        "An interval catches the truth if `abs(slope - true_slope)` is at most `reach` of those.",
    ],
    reasoning="""Each interval is built from its own sample alone, as a real study's would be: its
    own slope, and its own estimate of the standard error. The truth is used only to mark the
    result, which is why coverage is measured on made-up data.""",
)
def slope_coverage(x, Y, true_slope, reach):
    fits = ols_many(x, Y)
    distance = np.abs(fits.weights[1] - true_slope)
    return np.mean(distance <= reach * fits.standard_errors[1])


def _fit_slopes(x, Y):
    """Return the slope and its standard error for each column of Y."""
    fits = ols_many(x, Y)
    return fits.weights[1], fits.standard_errors[1]


@slope_coverage.mistake("That is the share that *miss*. Coverage is the share that catch.")
def _(x, Y, true_slope, reach):
    return 1 - slope_coverage(x, Y, true_slope, reach)


@slope_coverage.mistake("You checked one end of each interval. The truth can escape either way.")
def _(x, Y, true_slope, reach):
    slopes, standard_errors = _fit_slopes(x, Y)
    return np.mean(slopes - true_slope <= reach * standard_errors)


@slope_coverage.mistake(
    "You gave every interval the same width, from the spread of all the slopes. A real study "
    "sees one sample: use each sample's own standard error."
)
def _(x, Y, true_slope, reach):
    slopes, _ = _fit_slopes(x, Y)
    return np.mean(np.abs(slopes - true_slope) <= reach * slopes.std())


@slope_coverage.mistake("`reach` counts standard errors. Multiply it by each sample's own.")
def _(x, Y, true_slope, reach):
    slopes, _ = _fit_slopes(x, Y)
    return np.mean(np.abs(slopes - true_slope) <= reach)


@slope_coverage.mistake("You counted the intercepts too. Take row `[1]` of each array.")
def _(x, Y, true_slope, reach):
    fits = ols_many(x, Y)
    return np.mean(np.abs(fits.weights - true_slope) <= reach * fits.standard_errors)


@slope_coverage.mistake(
    "`if`, `and` and `a < b < c` take one value at a time. On arrays, write `(a < b) & (b < c)`."
)
def _(x, Y, true_slope, reach):
    slopes, standard_errors = _fit_slopes(x, Y)
    half_widths = reach * standard_errors
    return np.mean(slopes - half_widths <= true_slope <= slopes + half_widths)


def generate_prediction_interval_cases(rng):
    # t_star is exact for 95%, so that a library's prediction interval gives the same bounds.
    yield [0, 1, 2, 3], [1, 0, 4, 3], 2, stdtrit(4 - 2, 0.975)
    x = rng.normal(-5, 2, 12)
    yield x, 3 * x + rng.normal(0, 0.2, 12), -12, stdtrit(12 - 2, 0.975)  # extrapolation
    x = rng.uniform(0, 10, 300)
    yield x, 50 - x + rng.normal(0, 8, 300), 5, stdtrit(300 - 2, 0.975)


@exercise(
    cases=generate_prediction_interval_cases,
    hints=[
        "Imagine a million children. What happens to `variance`? Are children then all alike?",
        "The code allows for the line's error. A new child also brings an error ε of their own.",
        "The child's own variance is `fit.sigma**2`. Variances of independent errors add.",
    ],
    reasoning="""The code gave the confidence interval, which is for the *average* child of such
    parents. One child misses the fitted line for two independent reasons: the line is off, and
    the child is off the true line. Their variances add, and the second does not shrink with n.""",
)
def range_for_one_child(x, y, x_new, t_star):
    fit, dx = ols(x, y), x - x.mean()
    centre = fit.predict([x_new])[0]
    variance = fit.sigma**2 * (1 + 1 / len(x) + (x_new - x.mean()) ** 2 / np.sum(dx**2))
    reach = t_star * np.sqrt(variance)
    return centre - reach, centre + reach


@range_for_one_child.bug(
    "Given all of Galton's rows and a mid-parent height of 69 inches, this promises 95% of "
    "children a range less than half an inch wide. The more data it gets, the fewer it catches."
)
def _(x, y, x_new, t_star):
    fit, dx = ols(x, y), x - x.mean()
    centre = fit.predict([x_new])[0]
    variance = fit.sigma**2 * (1 / len(x) + (x_new - x.mean()) ** 2 / np.sum(dx**2))
    reach = t_star * np.sqrt(variance)
    return centre - reach, centre + reach


def _compute_interval(x, y, x_new, t_star, combine_errors):
    """Return ŷ ± t_star × combine_errors(σ̂, se), where se is the standard error of ŷ at x_new."""
    fit = ols(x, y)
    se = fit.sigma * np.sqrt(1 / len(x) + (x_new - x.mean()) ** 2 / (len(x) * x.var()))
    y_hat, half_width = fit.predict([x_new])[0], t_star * combine_errors(fit.sigma, se)
    return y_hat - half_width, y_hat + half_width


@range_for_one_child.mistake("That has the child's own error, but has lost the line's. Keep both.")
def _(x, y, x_new, t_star):
    return _compute_interval(x, y, x_new, t_star, lambda sigma, se: sigma)


@range_for_one_child.mistake(
    "You added the two standard deviations. Add their *squares*, and then take the root."
)
def _(x, y, x_new, t_star):
    return _compute_interval(x, y, x_new, t_star, lambda sigma, se: sigma + se)


@range_for_one_child.mistake("You added σ̂ to a variance. The child's own variance is σ̂ *squared*.")
def _(x, y, x_new, t_star):
    return _compute_interval(x, y, x_new, t_star, lambda sigma, se: np.sqrt(sigma + se**2))


@range_for_one_child.mistake("The extra 1 belongs inside the brackets, so that σ̂² multiplies it.")
def _(x, y, x_new, t_star):
    return _compute_interval(x, y, x_new, t_star, lambda sigma, se: np.sqrt(1 + se**2))
