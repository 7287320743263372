"""The exercise of lesson 00, which demonstrates the checker."""

from course_utils.practice.authoring import exercise


def generate_prediction_cases(rng):
    yield 3, 1, 2
    yield 0, 5, 4
    yield 4, 10, -3
    yield -2.5, -1, 0.5
    yield tuple(rng.normal(0, 10, 3).round(2))


@exercise(
    cases=generate_prediction_cases,
    hints=[
        "Start at the intercept, `w0`. Each step of 1 in `x` then adds the slope, `w1`.",
        "`x` steps add `w1 * x`. Add that to `w0`, and put `return` in front.",
    ],
    reasoning="""At x = 0 the line is at height `w0`. It climbs by `w1` for each unit of x, so by x
    it has climbed `w1 * x`. Python multiplies before it adds, so no brackets are needed.""",
)
def predict(x, w0, w1):
    return w0 + w1 * x


@predict.mistake("That line always starts from zero. Add the intercept, `w0`.")
def _(x, w0, w1):
    return w1 * x


@predict.mistake("The weights have changed places. `w1` is the slope, so it multiplies `x`.")
def _(x, w0, w1):
    return w1 + w0 * x


@predict.mistake("Both weights are being multiplied by `x`. Only the slope, `w1`, should be.")
def _(x, w0, w1):
    return (w0 + w1) * x
