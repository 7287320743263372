"""The exercises of lesson 07: gradient steps, the learning rate, stopping and mini-batches."""

import numpy as np

from course_utils import solvers
from course_utils.practice.authoring import exercise


def _generate_regression_data(rng, n, p):
    Phi = np.column_stack([np.ones(n), rng.normal(0.3, 1, (n, p - 1))])
    return Phi, Phi @ rng.normal(0, 2, p) + rng.normal(0, 0.5, n)


def generate_gradient_step_cases(rng):
    yield [[1, 0], [1, 1], [1, 2]], [2, 1, 6], [1, 1], 0.1
    yield [[1, -1], [1, 2]], [-3, 3], [-1, 2], 0.25  # already at the minimum
    yield [[2], [-1], [3]], [-4, 1, -5], [0.5], 0.05  # one weight, and no intercept
    yield *_generate_regression_data(rng, 30, 4), rng.normal(size=4), 0.02


@exercise(
    cases=generate_gradient_step_cases,
    hints=[
        "Find the predictions, then the gradient, then the new weights.",
        "`Phi @ w - y` has one entry per row. `Phi.T @` that has one per weight. Multiply by "
        "`2 / len(y)` to get the gradient.",
    ],
    reasoning="""`Phi.T @ (Phi @ w - y)` multiplies each column by the misses and adds up, which
    gives every weight's slope at once. The gradient points uphill, so the step subtracts it.""",
)
def gradient_step(Phi, y, w, learning_rate):
    gradient = 2 * Phi.T @ (Phi @ w - y) / len(y)
    return w - learning_rate * gradient


@gradient_step.mistake(
    "Your step goes uphill. Subtract the gradient, and check that it uses `Phi @ w - y`, in that "
    "order."
)
def _(Phi, y, w, learning_rate):
    return gradient_step(Phi, y, w, -learning_rate)


@gradient_step.mistake("Your step is half as long as it should be. The gradient has a factor of 2.")
def _(Phi, y, w, learning_rate):
    return gradient_step(Phi, y, w, learning_rate / 2)


@gradient_step.mistake("That is the step for the *sum* of the squares; divide the gradient by n.")
def _(Phi, y, w, learning_rate):
    return gradient_step(Phi, y, w, learning_rate * len(y))


@gradient_step.mistake("The direction is right, but the gradient lacks its factor of 2 / n.")
def _(Phi, y, w, learning_rate):
    return gradient_step(Phi, y, w, learning_rate * len(y) / 2)


@gradient_step.mistake("You divided by the number of weights. n is the number of rows, `len(y)`.")
def _(Phi, y, w, learning_rate):
    return gradient_step(Phi, y, w, learning_rate * len(y) / len(w))


@gradient_step.mistake("You subtracted the whole gradient. Multiply it by `learning_rate` first.")
def _(Phi, y, w, learning_rate):
    return gradient_step(Phi, y, w, 1)


@gradient_step.mistake("That is the gradient. Use it to move `w`, and return the new weights.")
def _(Phi, y, w, learning_rate):
    return solvers.gradient(Phi, y, w)


@gradient_step.mistake("That is the change in the weights. Add it to `w`.")
def _(Phi, y, w, learning_rate):
    return gradient_step(Phi, y, w, learning_rate) - w


@gradient_step.mistake(
    "You moved one weight before finding the next one's slope. Find every slope at the old `w`."
)
def _(Phi, y, w, learning_rate):
    w = w.copy()
    for j in range(len(w)):
        w[j] = gradient_step(Phi, y, w, learning_rate)[j]
    return w


@gradient_step.mistake("The shapes do not match. The misses are multiplied by `Phi.T`, not `Phi`.")
def _(Phi, y, w, learning_rate):
    return w - learning_rate * 2 * Phi @ (Phi @ w - y) / len(y)


@gradient_step.mistake("`*` multiplies entry by entry. For a matrix times a vector, use `@`.")
def _(Phi, y, w, learning_rate):
    return w - learning_rate * 2 * Phi.T * (Phi * w - y) / len(y)


def generate_descent_cases(rng):
    yield [[1, 0], [1, 1], [1, 2]], [1, 3, 5], 0.1, 2
    yield [[1, -1], [1, 2]], [4, -2], 0.05, 1
    yield *_generate_regression_data(rng, 25, 3), 0.05, 12


@exercise(
    cases=generate_descent_cases,
    hints=[
        "A rate that is too large can make the cost climb. Would a tiny rate do that too?",
        "Which way does the gradient point? Which way do you want to go?",
    ],
    reasoning="""The gradient points uphill, so adding it climbs the bowl, at any rate. That is how
    to tell the two faults apart: a smaller rate cures overshooting, and only slows this one.""",
)
def weights_after(Phi, y, learning_rate, steps):
    w = np.zeros(Phi.shape[1])
    for _ in range(steps):
        w = w - learning_rate * solvers.gradient(Phi, y, w)
    return w


@weights_after.bug(
    "For three points on y = 1 + 2x, the cost rises at every step. It does so with a learning "
    "rate of 0.1, and with one of 0.000001."
)
def _(Phi, y, learning_rate, steps):
    w = np.zeros(Phi.shape[1])
    for _ in range(steps):
        w = w + learning_rate * solvers.gradient(Phi, y, w)
    return w


@weights_after.mistake("You flipped the answer at the end, but every step still climbs.")
def _(Phi, y, learning_rate, steps):
    return -weights_after(Phi, y, -learning_rate, steps)


@weights_after.mistake("Each step now forgets where it stood. Move *from* the old `w`.")
def _(Phi, y, learning_rate, steps):
    w = np.zeros(Phi.shape[1])
    for _ in range(steps):
        w = -learning_rate * solvers.gradient(Phi, y, w)
    return w


@weights_after.mistake("That is one step alone. Is your `return` inside the loop?")
def _(Phi, y, learning_rate, steps):
    return weights_after(Phi, y, learning_rate, 1)


def generate_rate_limit_cases(rng):
    yield [[1, -2], [1, 0], [1, 2]]
    yield [[3], [-1]]
    yield [[1, 170], [1, 200], [1, 230]]  # an uncentred feature with large values
    yield _generate_regression_data(rng, 40, 4)[0]


@exercise(
    cases=generate_rate_limit_cases,
    hints=[
        "Build the Hessian, find its largest eigenvalue L, and then use the rule.",
        "The Hessian is `2 * Phi.T @ Phi / len(Phi)`, and L is `np.linalg.eigvalsh(H).max()`.",
    ],
    reasoning="""Each step multiplies the distance along the most curved direction by 1 − ηL, which
    reaches −1 at η = 2 / L. The targets play no part: they move the bowl, and leave its shape.""",
)
def rate_limit(Phi):
    H = 2 * Phi.T @ Phi / len(Phi)
    return 2 / np.linalg.eigvalsh(H).max()


@rate_limit.mistake("That is L itself. The limit is 2 / L.")
def _(Phi):
    return 2 / rate_limit(Phi)


@rate_limit.mistake("That is 1 / L, where overshooting begins. Divergence begins at twice that.")
def _(Phi):
    return rate_limit(Phi) / 2


@rate_limit.mistake("That is twice the limit. Does your Hessian have its factor of 2?")
def _(Phi):
    return rate_limit(Phi) * 2


@rate_limit.mistake("Your Hessian is for the sum of the squares; divide it by n.")
def _(Phi):
    return rate_limit(Phi) / len(Phi)


@rate_limit.mistake("You used the smallest eigenvalue. The *most* curved direction fails first.")
def _(Phi):
    return 2 / np.linalg.eigvalsh(2 * Phi.T @ Phi / len(Phi)).min()


@rate_limit.mistake("You used the Hessian's largest entry. L is its largest *eigenvalue*.")
def _(Phi):
    return 2 / np.max(2 * Phi.T @ Phi / len(Phi))


def generate_stopping_cases(rng):
    yield [[1], [1]], [3, 5], 0.25, 0.7, 50  # the gradient's norms are 8, 4, 2, 1, 0.5
    yield [[1], [1]], [-2, 2], 0.1, 0.01, 50  # starts at the minimum
    yield [[1, -1], [1, 1]], [1, 5], 0.001, 0.01, 20  # reaches max_steps
    yield [[1], [1]], [-3, -5], 0.25, 0.7, 5  # converges at step max_steps − 1
    yield [[1, -1], [1, 1]], [0, 6], 0.05, 0.01, 200  # the gradient has equal components
    yield *_generate_regression_data(rng, 30, 3), 0.1, 0.001, 500


@exercise(
    cases=generate_stopping_cases,
    hints=[
        "Loop with `for step in range(max_steps)`. Test the gradient *before* you move.",
        "If `np.linalg.norm(gradient) < tolerance`, return `step`. After the loop, return "
        "`max_steps`.",
    ],
    reasoning="""Testing before moving gives 0 for a start that is already flat. The cap matters as
    much as the test: at a bad rate the ground never flattens, and the loop would never end.""",
)
def steps_until_flat(Phi, y, learning_rate, tolerance, max_steps):
    w = np.zeros(Phi.shape[1])
    for step in range(max_steps):
        gradient = solvers.gradient(Phi, y, w)
        if np.linalg.norm(gradient) < tolerance:
            return step
        w = w - learning_rate * gradient
    return max_steps


@steps_until_flat.mistake("You count one step too many. A start that is already flat needs 0.")
def _(Phi, y, learning_rate, tolerance, max_steps):
    return min(steps_until_flat(Phi, y, learning_rate, tolerance, max_steps) + 1, max_steps)


@steps_until_flat.mistake("You tested the length of the step. Test the gradient, without the rate.")
def _(Phi, y, learning_rate, tolerance, max_steps):
    return steps_until_flat(Phi, y, learning_rate, tolerance / learning_rate, max_steps)


@steps_until_flat.mistake("You tested the gradient's *squared* length. Take the square root.")
def _(Phi, y, learning_rate, tolerance, max_steps):
    return steps_until_flat(Phi, y, learning_rate, np.sqrt(tolerance), max_steps)


@steps_until_flat.mistake("You tested each slope by itself. Test the length of the whole gradient.")
def _(Phi, y, learning_rate, tolerance, max_steps):
    path = solvers.gradient_descent(Phi, y, learning_rate, max_steps).path
    for step, w in enumerate(path):
        if abs(solvers.gradient(Phi, y, w)).max() < tolerance:
            return step
    return max_steps


@steps_until_flat.mistake("When the steps run out, you report one too few. Return `max_steps`.")
def _(Phi, y, learning_rate, tolerance, max_steps):
    return steps_until_flat(Phi, y, learning_rate, tolerance, max_steps - 1)


def generate_mini_batch_cases(rng):
    yield [[1, 0], [1, 1], [1, 2], [1, 3]], [1, 3, 2, 6], [0, 0], 0.1, 2
    yield [[1, -1], [1, 0], [1, 2]], [2, 0, -3], [1, 1], 0.1, 2  # a short last batch
    yield *_generate_regression_data(rng, 7, 2), rng.normal(size=2), 0.05, 1
    yield *_generate_regression_data(rng, 23, 3), rng.normal(size=3), 0.05, 5


def _make_batch_slices(n, batch_size):
    return [slice(start, start + batch_size) for start in range(0, n, batch_size)]


@exercise(
    cases=generate_mini_batch_cases,
    hints=[
        "`range(0, len(y), batch_size)` gives the first row of each batch.",
        "Slice `Phi` and `y` alike, with `[first : first + batch_size]`. Take one step on those "
        "rows, and carry the new `w` into the next batch.",
    ],
    reasoning="""Each batch is treated as if it were all the data, so its gradient is a mean over
    its own rows. The weights move after every batch: that is where the saving comes from.""",
)
def one_pass(Phi, y, w, learning_rate, batch_size):
    for first in range(0, len(y), batch_size):
        rows = slice(first, first + batch_size)
        w = w - learning_rate * solvers.gradient(Phi[rows], y[rows], w)
    return w


@one_pass.mistake("You left out the last batch when it is short. Every row gets a turn.")
def _(Phi, y, w, learning_rate, batch_size):
    row_count = len(y) - len(y) % batch_size
    return one_pass(Phi[:row_count], y[:row_count], w, learning_rate, batch_size)


@one_pass.mistake("Every step uses all the rows. Give each step its own batch alone.")
def _(Phi, y, w, learning_rate, batch_size):
    steps = len(_make_batch_slices(len(y), batch_size))
    return solvers.gradient_descent(Phi, y, learning_rate, steps, start=w).weights


@one_pass.mistake("You divided by the number of all the rows. Divide by the number in the batch.")
def _(Phi, y, w, learning_rate, batch_size):
    for rows in _make_batch_slices(len(y), batch_size):
        w = gradient_step(Phi[rows], y[rows], w, learning_rate * len(y[rows]) / len(y))
    return w


@one_pass.mistake("You divided by `batch_size`, but the last batch can hold fewer rows than that.")
def _(Phi, y, w, learning_rate, batch_size):
    for rows in _make_batch_slices(len(y), batch_size):
        w = gradient_step(Phi[rows], y[rows], w, learning_rate * len(y[rows]) / batch_size)
    return w


@one_pass.mistake("That is the first batch alone. Is your `return` inside the loop?")
def _(Phi, y, w, learning_rate, batch_size):
    return gradient_step(Phi[:batch_size], y[:batch_size], w, learning_rate)
