"""The exercises of lesson 01: residuals, the cost, the best line and R²."""

import numpy as np

from course_utils.practice.authoring import exercise
lazy from course_utils import plotting


def generate_line_cases(rng):
    yield [0, 1, 2], [2, 1, 9], 1, 2
    yield [1, 2, 3], [3, 5, 7], 1, 2  # zero residuals
    yield [-3, -1, 0, 2], [1, -2, 1, -7], -1, -0.5  # negative mean residual
    yield rng.normal(0, 5, 30), rng.normal(10, 20, 30), 3.5, -1.2


def generate_score_cases(rng):
    yield [1, 3, 8], [2, 3, 5]
    yield [1, 2, 6], [1, 2, 6]  # zero residuals
    yield [1, 2, 6], [3, 4, 8]  # biased: every prediction is 2 too high
    yield [-2, 0, 1, 5], [4, 1, 0, -3]  # worse than the mean
    y = rng.normal(0, 1e-4, 40)  # small scale
    yield y, y + rng.normal(0, 5e-5, 40)


@exercise(
    cases=generate_line_cases,
    hints=[
        "A residual is a measured value minus a prediction. Find the predictions first.",
        "The line predicts `w0 + w1 * x`. Subtract *all* of that from `y`.",
    ],
    reasoning="""`w0 + w1 * x` is an array with one prediction for each point. Subtracting it from
    `y` pairs the two arrays entry by entry, so no loop is needed. The measured value comes first,
    which makes the residual positive for a point above the line.""",
)
def residuals(x, y, w0, w1):
    y_hat = w0 + w1 * x
    return y - y_hat


@residuals.mistake("Every sign is reversed. A residual is measured minus predicted: y − ŷ.")
def _(x, y, w0, w1):
    return w0 + w1 * x - y


@residuals.mistake(
    "Only the intercept is being subtracted, and `w1 * x` is being added. "
    "Put brackets around the whole prediction."
)
def _(x, y, w0, w1):
    return y - w0 + w1 * x


@residuals.mistake("Those are the predictions. Now subtract them from `y`.")
def _(x, y, w0, w1):
    return w0 + w1 * x


@residuals.mistake("Those are the sizes of the misses. Keep the signs, which say above or below.")
def _(x, y, w0, w1):
    return np.abs(residuals(x, y, w0, w1))


@residuals.mistake("Your predictions leave out the intercept, `w0`.")
def _(x, y, w0, w1):
    return y - w1 * x


@exercise(
    cases=generate_score_cases,
    hints=[
        "Read the name backwards: find the errors, square them, then take the mean.",
        "`(y - y_hat) ** 2` squares every residual, and `np.mean` averages an array.",
    ],
    reasoning="""Squaring comes before averaging, so that misses above and below cannot cancel.
    `np.mean` both adds up and divides by n. Without that division, a good line through many
    points would score worse than a poor line through a few.""",
)
def mean_squared_error(y, y_hat):
    e = y - y_hat
    return np.mean(e**2)


@mean_squared_error.mistake("That is the sum of the squares; divide by n, the number of points.")
def _(y, y_hat):
    return np.sum((y - y_hat) ** 2)


@mean_squared_error.mistake(
    "You averaged and then squared, so the misses cancelled first. Square each one, then average."
)
def _(y, y_hat):
    return np.mean(y - y_hat) ** 2


@mean_squared_error.mistake("That is the mean residual. Square each residual before averaging.")
def _(y, y_hat):
    return np.mean(y - y_hat)


@mean_squared_error.mistake("That is the mean *size* of the misses. The MSE uses their squares.")
def _(y, y_hat):
    return np.mean(np.abs(y - y_hat))


@mean_squared_error.mistake("That is the square root of the MSE. Leave the root out.")
def _(y, y_hat):
    return np.sqrt(mean_squared_error(y, y_hat))


@mean_squared_error.mistake("That is half the MSE. Some books divide by 2n; we divide by n.")
def _(y, y_hat):
    return mean_squared_error(y, y_hat) / 2


@mean_squared_error.mistake("You divided by n − 1. A mean divides by n.")
def _(y, y_hat):
    return np.sum((y - y_hat) ** 2) / (len(y) - 1)


@mean_squared_error.mistake("Only `y_hat` is being squared. Put brackets around `y - y_hat`.")
def _(y, y_hat):
    return np.mean(y - y_hat**2)


@mean_squared_error.mistake("In Python, `^` is not a power. Write a square as `** 2`.")
def _(y, y_hat):
    return np.mean((y - y_hat) ^ 2)


@mean_squared_error.mistake("Those are the losses, one for each point. Return their mean.")
def _(y, y_hat):
    return (y - y_hat) ** 2


@exercise(
    cases=generate_line_cases,
    hints=[
        "Take two points, one 5 above the line and one 5 below. What does the code add up?",
        "Compare the last line with the formula for the MSE. What happens to each residual there?",
    ],
    reasoning="""The code averaged the residuals without squaring them. Misses above then cancel
    misses below, and a line that is far too high gets a large negative cost, which looks like
    the best of all. A square is never negative, so the MSE is zero only when every point is on
    the line.""",
)
def line_cost(x, y, w0, w1):
    e = y - (w0 + w1 * x)
    return np.sum(e**2) / len(e)


@line_cost.bug(
    "The flat line ŷ = 5 misses both (1, 0) and (2, 10), yet this gives it a perfect cost of 0. "
    "Lift the line to ŷ = 100, and its cost *falls* to −95."
)
def _(x, y, w0, w1):
    e = y - (w0 + w1 * x)
    return np.sum(e) / len(e)


@line_cost.mistake(
    "The cost is no longer negative, but the misses still cancel inside the sum. "
    "Deal with each residual *before* adding up."
)
def _(x, y, w0, w1):
    return np.sum(residuals(x, y, w0, w1)) ** 2 / len(x)


@line_cost.mistake(
    "That hides the minus sign, but the misses have already cancelled. "
    "Deal with each residual *before* adding up."
)
def _(x, y, w0, w1):
    return abs(np.mean(residuals(x, y, w0, w1)))


@line_cost.mistake("That stops the cancelling, but it averages sizes. The MSE averages squares.")
def _(x, y, w0, w1):
    return np.mean(np.abs(residuals(x, y, w0, w1)))


@line_cost.mistake("You found the bug, but lost the division by n on the way.")
def _(x, y, w0, w1):
    return np.sum(residuals(x, y, w0, w1) ** 2)


def generate_fit_cases(rng):
    yield [1, 2, 3], [4, 3, 8]
    yield [1, 3], [5, 1]  # two points: an exact fit
    yield [-2, 0, 1, 7], [2, 1, -3, -8]  # negative slope
    x = rng.uniform(-30, 10, 25)
    yield x, 4 - 0.7 * x + rng.normal(0, 3, 25)
    years = rng.uniform(1990, 2020, 40)  # far from x = 0
    yield years, 0.02 * years + rng.normal(0, 0.1, 40)


@exercise(
    cases=generate_fit_cases,
    tolerance=1e-5,  # An iterative solver, such as `curve_fit`, stops near 1e-6.
    hints=[
        "Both sums use distances from the means. Start with `dx = x - x.mean()`, and `dy` alike.",
        "The top of the fraction is `np.sum(dx * dy)`. For the bottom, square `dx` and *then* add.",
        "The line passes through the two means, so `w0` is `y.mean() - w1 * x.mean()`.",
    ],
    reasoning="""`dx * dy` is positive for a point that is above both means or below both, so its
    sum says whether the cloud rises or falls. Dividing by the sum of `dx**2` turns that into
    units of y per unit of x. The slope fixes the tilt, and the intercept then slides the line
    up or down until it passes through the two means.""",
)
def fit_line(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    w1 = np.sum(dx * dy) / np.sum(dx**2)
    w0 = y.mean() - w1 * x.mean()
    return w0, w1


@fit_line.picture
def _(ax, answer, expected, x, y):
    plotting.data(ax, x, y)
    plotting.line(ax, *answer, label="your line")
    plotting.line(
        ax, *expected, label="least squares", color=plotting.INK, linestyle="--", linewidth=1.6
    )
    ax.set(xlabel="x", ylabel="y")
    ax.legend()
    return "Your line and the least-squares line, drawn through the points of this input."


def _add_intercept(x, y, w1):
    """Return (w0, w1) for the line with slope `w1` through the means of `x` and `y`."""
    return y.mean() - w1 * x.mean(), w1


@fit_line.mistake("Both numbers are right, but in the wrong order. Return `(w0, w1)`.")
def _(x, y):
    return fit_line(x, y)[::-1]


@fit_line.mistake("That is the slope alone. Find the intercept too, and return `(w0, w1)`.")
def _(x, y):
    return fit_line(x, y)[1]


@fit_line.mistake("The slope is right. In the intercept, *subtract* `w1 * x.mean()`.")
def _(x, y):
    w1 = fit_line(x, y)[1]
    return y.mean() + w1 * x.mean(), w1


@fit_line.mistake(
    "The slope is right, but `y.mean()` is the line's height at the mean of x. "
    "The intercept is its height at x = 0."
)
def _(x, y):
    return y.mean(), fit_line(x, y)[1]


@fit_line.mistake("Your slope uses x and y as they are. Subtract the mean from each one first.")
def _(x, y):
    return _add_intercept(x, y, np.sum(x * y) / np.sum(x**2))


@fit_line.mistake("Your slope divides by the squared distances of y. Divide by those of x.")
def _(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    return _add_intercept(x, y, np.sum(dx * dy) / np.sum(dy**2))


@fit_line.mistake(
    "Distances from a mean add up to 0, so your slope is 0. On top, multiply first and then add."
)
def _(x, y):
    return _add_intercept(x, y, 0)


@fit_line.mistake("The slope is right. The intercept uses the *means* of `x` and `y`.")
def _(x, y):
    w1 = fit_line(x, y)[1]
    return y - w1 * x, w1


@fit_line.mistake(
    "`np.cov` divides by n − 1, but `np.var` divides by n. Give both the same `ddof`."
)
def _(x, y):
    return _add_intercept(x, y, np.cov(x, y)[0, 1] / np.var(x))


@exercise(
    cases=generate_score_cases,
    hints=[
        "You need two MSEs: one for `y_hat`, and one for a model that always guesses `y.mean()`.",
        "The second is `np.mean((y - y.mean()) ** 2)`. Their ratio is the share that is *left*.",
    ],
    reasoning="""The ratio of the two MSEs is the share of the squared error that the predictions
    leave, so 1 minus the ratio is the share that they remove. Predictions worse than the mean
    make the ratio greater than 1, and R² negative. Despite its name, it is not always the square
    of anything.""",
)
def r_squared(y, y_hat):
    model_mse = np.mean((y - y_hat) ** 2)
    mean_mse = np.mean((y - y.mean()) ** 2)
    return 1 - model_mse / mean_mse


@r_squared.mistake("That is the share of the squared error that is left. Subtract it from 1.")
def _(y, y_hat):
    return 1 - r_squared(y, y_hat)


@r_squared.mistake(
    "That is the squared correlation of `y` and `y_hat`. It would give full marks to predictions "
    "that are all 1000 too high. Compare the two MSEs instead."
)
def _(y, y_hat):
    return np.corrcoef(y, y_hat)[0, 1] ** 2


@r_squared.mistake(
    "That compares the spread of the predictions with the spread of `y`. It works for a "
    "least-squares fit on its own points, but not for any predictions. Use the residuals."
)
def _(y, y_hat):
    return np.sum((y_hat - y.mean()) ** 2) / np.sum((y - y.mean()) ** 2)


@r_squared.mistake(
    "`np.var` subtracts the mean residual first, which forgives predictions that are all too high. "
    "Use the mean of the squared residuals."
)
def _(y, y_hat):
    return 1 - np.var(y - y_hat) / np.var(y)


@r_squared.mistake("R² can be negative: it means worse than the mean. Do not stop it at zero.")
def _(y, y_hat):
    return max(0, r_squared(y, y_hat))


@r_squared.mistake("The guess to beat is the mean of `y`, not the mean of `y_hat`.")
def _(y, y_hat):
    return 1 - np.mean((y - y_hat) ** 2) / np.mean((y - y_hat.mean()) ** 2)


@r_squared.mistake("You divided by the mean itself. Divide by the *MSE* of guessing the mean.")
def _(y, y_hat):
    return 1 - np.mean((y - y_hat) ** 2) / y.mean()


@r_squared.mistake("Score the mean against the measured `y`, not against `y_hat`.")
def _(y, y_hat):
    return 1 - np.mean((y - y_hat) ** 2) / np.mean((y_hat - y.mean()) ** 2)


@r_squared.mistake("You divided a sum by a mean. Use two sums, or two means.")
def _(y, y_hat):
    return 1 - np.sum((y - y_hat) ** 2) / np.var(y)


def generate_prediction_cases(rng):
    yield [[1, 2], [3, 0], [0, 5]], [10, 2, -1]
    yield [[2], [-1], [4]], [1, 3]  # one feature
    yield [[1, -2, 3], [4, 0, -1]], [-0.5, 2, 1, -1]  # more features than rows
    yield rng.normal(0, 3, (4, 4)), rng.normal(0, 2, 5)  # square, so X.T has a valid shape
    yield rng.normal(0, 3, (20, 6)), rng.normal(0, 2, 7)


@exercise(
    cases=generate_prediction_cases,
    hints=[
        "Split the weights: `w[0]` is the intercept, and `w[1:]` has one slope for each column.",
        "`X @ w[1:]` multiplies each row by the slopes and adds up. What is still missing?",
    ],
    reasoning="""`X @ w[1:]` gives each row's weighted sum of features, and the intercept is added
    to all of them. The other way is to put a column of ones in front of the table and use all of
    `w`: `np.column_stack([np.ones(len(X)), X]) @ w`. Later lessons do that, because then the
    intercept is a weight like any other.""",
)
def predict_many(X, w):
    return w[0] + X @ w[1:]


@predict_many.mistake(
    "`w` has one more entry than `X` has columns. Handle the intercept, `w[0]`, on its own."
)
def _(X, w):
    return X @ w


@predict_many.mistake("The slopes are right, but the intercept, `w[0]`, is missing.")
def _(X, w):
    return X @ w[1:]


@predict_many.mistake("You took the last weight as the intercept. It is the first, `w[0]`.")
def _(X, w):
    return X @ w[:-1] + w[-1]


@predict_many.mistake("`*` multiplies entry by entry, but does not add up each row. `@` does both.")
def _(X, w):
    return w[0] + X * w[1:]


@predict_many.mistake("That adds up the whole table. Sum each row by itself, with `axis=1`.")
def _(X, w):
    return w[0] + np.sum(X * w[1:])
