"""Exercises for lesson 12: data leakage, feature engineering, smearing and interval coverage."""

import numpy as np
lazy import pandas as pd

from course_utils.model import ols
from course_utils.practice.authoring import exercise


def generate_split_cases(rng):
    yield np.array([7, 8, 9, 7, 5]), np.arange(5) >= 3
    yield np.array([1, 1, 2, 3, 3]), np.arange(5) >= 3  # duplicates within each split only
    yield np.array([4, 6, 6, 4, 4, 2]), np.arange(6) >= 3
    yield rng.integers(60, size=80), np.arange(80) % 4 == 0


@exercise(
    cases=generate_split_cases,
    hints=[
        "`house[is_test]` holds the test rows' labels, and `house[~is_test]` the training rows'.",
        "`np.isin(a, b)` says whether each entry of `a` is in `b`. The mean of that is a share.",
    ],
    reasoning="""A test row stands in for a house that the model has never met. If the same house
    is among the training rows, it cannot. A house that is repeated within one side does no such
    harm, so only a label found on both sides counts.""",
)
def share_already_seen(house, is_test):
    return np.mean(np.isin(house[is_test], house[~is_test]))


@share_already_seen.mistake("That is a count. Divide it by the number of test rows.")
def _(house, is_test):
    return np.sum(np.isin(house[is_test], house[~is_test]))


@share_already_seen.mistake("That is a share of the training rows. Look up each *test* row.")
def _(house, is_test):
    return share_already_seen(house, ~is_test)


@share_already_seen.mistake("Every test row is in the whole table. Look in the training rows.")
def _(house, is_test):
    return np.mean(np.isin(house[is_test], house))


def generate_renovation_cases(rng):
    yield [2015, 2015], [1960, 1960], [2005, 0]
    yield [2014, 2014], [2015, 2014], [0, 0]  # sold before it was finished
    yield [2014, 2015], [1950, 1970], [2015, 0]  # sold before the renovation was finished
    built = rng.integers(1900, 1990, 12)
    yield np.full(12, 2014), built, (built + 20) * (np.arange(12) % 3 == 0)


@exercise(
    cases=generate_renovation_cases,
    hints=[
        "First find the year of the latest work: the renovation if there was one, or the building.",
        "`np.maximum(a, b)` takes the larger of each pair. It can do both jobs here.",
    ],
    reasoning="""The 0 is a code for "never", so it must not reach a subtraction. Any real
    renovation is later than the building, and the code is earlier, so the larger of the two years
    is the latest work either way.""",
)
def years_since_work(sold, built, renovated):
    latest = np.maximum(built, renovated)
    return np.maximum(sold - latest, 0)


@years_since_work.mistake("You took 0 for a year. Where `renovated` is 0, count from `built`.")
def _(sold, built, renovated):
    return sold - renovated


@years_since_work.mistake("That is the age of the house. A renovation should restart the count.")
def _(sold, built, renovated):
    return np.maximum(sold - built, 0)


@years_since_work.mistake("That ignores renovations. Count from the later of the two years.")
def _(sold, built, renovated):
    return sold - built


@years_since_work.mistake("Nearly. A house sold before the work was finished should get 0.")
def _(sold, built, renovated):
    return sold - np.maximum(built, renovated)


def generate_sales_cases(rng):
    sales = pd.DataFrame(
        {
            "area": [1000, 2000, 1500, 3000, 1200, 1800, 2400],
            "grade": [6, 8, 7, 9, 8, 7, 8],
            "price": [200_000, 520_000, 310_000, 900_000, 380_000, 300_000, 900_000],
        }
    )
    yield sales[:5], sales[5:]
    for n in (12, 60):
        area, grade = rng.uniform(600, 4000, n), rng.integers(5, 12, n)
        price = 400 * area**0.7 * np.exp(0.2 * grade + rng.normal(0, 0.3, n))
        sales = pd.DataFrame({"area": area, "grade": grade, "price": price})
        yield sales[:-4], sales[-4:]


@exercise(
    cases=generate_sales_cases,
    hints=[
        "The new houses are not yet sold. Which of the three columns could you fill in?",
        "log(price / area) + log(area) is log(price). Remove the column that uses the price.",
    ],
    reasoning="""Price per square foot is the target, divided by another feature. In logs the model
    only has to add the two columns to get the answer back. No split can catch this, since the
    held-out rows carry their answers too. It shows only when a house has no price yet.""",
)
def predict_prices(train, new):
    def columns(sales):
        return np.column_stack([np.log(sales["area"]), sales["grade"]])

    fit = ols(columns(train), np.log(train["price"]))
    return np.exp(fit.predict(columns(new)))


@predict_prices.bug(
    "Two new houses have the same area and grade. One goes on to sell for $300,000, and the other "
    "for $900,000. This predicts both, to the dollar."
)
def _(train, new):
    def columns(sales):
        rate = sales["price"] / sales["area"]
        return np.column_stack([np.log(sales["area"]), sales["grade"], np.log(rate)])

    fit = ols(columns(train), np.log(train["price"]))
    return np.exp(fit.predict(columns(new)))


def _predict_prices_from_columns(get_columns, train, new):
    fit = ols(np.column_stack(get_columns(train)), np.log(train["price"]))
    return np.exp(fit.predict(np.column_stack(get_columns(new))))


@predict_prices.mistake("Without its log the rate is harder to spot, but it still holds the price.")
def _(train, new):
    return _predict_prices_from_columns(
        lambda sales: [np.log(sales["area"]), sales["grade"], sales["price"] / sales["area"]],
        train,
        new,
    )


@predict_prices.mistake("You removed the area, which is known before a sale. The rate is not.")
def _(train, new):
    return _predict_prices_from_columns(
        lambda sales: [sales["grade"], np.log(sales["price"] / sales["area"])], train, new
    )


@predict_prices.mistake("The leak has gone, but so has the area, which is an honest feature.")
def _(train, new):
    return _predict_prices_from_columns(lambda sales: [sales["grade"]], train, new)


@predict_prices.mistake("Those are logs. Turn them back into dollars with `np.exp`.")
def _(train, new):
    return np.log(predict_prices(train, new))


def generate_smearing_cases(rng):
    yield np.log([100, 400]), np.log([0.5, 2])
    yield np.log([2.5, 0.5, 0.8]), np.log([0.25, 2, 2])  # prices in millions
    yield rng.normal(13, 0.5, 6), rng.exponential(0.4, 50) - 0.4


@exercise(
    cases=generate_smearing_cases,
    hints=[
        "`np.exp(e)` is each sale's price as a multiple of its prediction.",
        "Average those multiples, and multiply `np.exp(y_hat)` by the result.",
    ],
    reasoning="""A price is exp(ŷ) × exp(e). If any of the residuals is as likely for this house as
    any other, its mean price is exp(ŷ) times the mean of exp(e). Half and double cancel in logs,
    but in dollars they average 1.25.""",
)
def expected_prices(y_hat, e):
    return np.exp(y_hat) * np.mean(np.exp(e))


@expected_prices.mistake(
    "That is only exp(ŷ), the median. Undo the log of each residual *before* you average them."
)
def _(y_hat, e):
    return np.exp(y_hat + np.mean(e))


@expected_prices.mistake("That is the median. Multiply it by the smearing factor.")
def _(y_hat, e):
    return np.exp(y_hat)


@expected_prices.mistake(
    "The residuals come from other sales. Average `np.exp(e)` into one factor."
)
def _(y_hat, e):
    return np.exp(y_hat) * np.exp(e)


@expected_prices.mistake("That formula needs normal residuals. Average `np.exp(e)` itself.")
def _(y_hat, e):
    return np.exp(y_hat + np.var(e) / 2)


@expected_prices.mistake("The factor multiplies the price. It is not added to it.")
def _(y_hat, e):
    return np.exp(y_hat) + np.mean(np.exp(e))


def generate_coverage_cases(rng):
    yield np.log([0.5, 0.8, 1, 1.5, 2]), np.log([100, 100, 100, 200]), [70, 90, 140, 600], 0.5
    yield [-0.2, 0, 0.2], np.log([100, 200]), [101, 195], 0.9  # coverage is 1
    for level, mean_log_price in (0.8, 13), (0.95, -0.5):  # in dollars, then in millions
        y_hat = rng.normal(mean_log_price, 0.5, 300)
        price = np.exp(y_hat + rng.normal(0, 0.3, 300))
        yield rng.exponential(0.2, 101) - 0.2, y_hat, price, level


@exercise(
    cases=generate_coverage_cases,
    hints=[
        "A level of 0.9 leaves out 0.05 at each end. `np.quantile(e, share)` finds an end.",
        "Add each end to `y_hat`, take `np.exp`, and see which prices lie between the two.",
    ],
    reasoning="""The range is made from one set of misses and checked on another. Made from the new
    sales' own misses, it would catch the promised share whatever the model was like. Quantiles
    keep their order under exp, so the ends need no correction on their way to dollars.""",
)
def share_caught(e, y_hat, price, level):
    low, high = np.quantile(e, [(1 - level) / 2, (1 + level) / 2])
    return np.mean((np.exp(y_hat + low) <= price) & (price <= np.exp(y_hat + high)))


@share_caught.mistake("You left out 1 − level at *each* end. Share it between the two.")
def _(e, y_hat, price, level):
    return share_caught(e, y_hat, price, 2 * level - 1)


@share_caught.mistake("That is always a 90% range. Work out the two ends from `level`.")
def _(e, y_hat, price, level):
    return share_caught(e, y_hat, price, 0.9)


@share_caught.mistake("Your ends come from the new sales themselves. Take them from `e`.")
def _(e, y_hat, price, level):
    return share_caught(np.log(price) - y_hat, y_hat, price, level)


@share_caught.mistake("No price is caught. Are the ends in logs, and the prices in dollars?")
def _(e, y_hat, price, level):
    return share_caught(e, y_hat, np.full(len(price), np.inf), level)
