"""Right answers to lesson 12's exercises, by the methods that students use."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "CBDABC"


def share_already_seen(house, is_test):
    known = set(house[~is_test])
    return sum(label in known for label in house[is_test]) / is_test.sum()


def share_already_seen_by_pandas(house, is_test):
    return pd.Series(house[is_test]).isin(house[~is_test]).mean()


def years_since_work(sold, built, renovated):
    return [max(0, s - (r or b)) for s, b, r in zip(sold, built, renovated, strict=True)]


def years_since_work_by_where(sold, built, renovated):
    return np.clip(sold - np.where(renovated == 0, built, renovated), 0, None)


def years_since_work_by_pandas(sold, built, renovated):
    return (sold - pd.Series(renovated).replace(0, np.nan).fillna(pd.Series(built))).clip(lower=0)


def predict_prices(train, new):
    X, X_new = (t[["grade"]].assign(size=np.log10(t["area"])) for t in (train, new))
    model = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    return model.fit(X, train["price"]).predict(X_new)


def predict_prices_by_formula(train, new):
    return np.exp(
        sm.OLS.from_formula("np.log(price) ~ np.log(area) + grade", train).fit().predict(new)
    )


def predict_prices_by_statsmodels(train, new):
    X, X_new = (sm.add_constant(np.c_[np.log(t["area"]), t["grade"]]) for t in (train, new))
    return np.exp(sm.OLS(np.log(train["price"]), X).fit().predict(X_new))


def expected_prices(y_hat, e):
    return np.exp(np.add.outer(y_hat, e)).mean(axis=1)


def expected_prices_by_logsumexp(y_hat, e):
    return np.exp(y_hat + special.logsumexp(e) - np.log(len(e)))


def share_caught(e, y_hat, price, level):
    low, high = np.percentile(e, [50 - 50 * level, 50 + 50 * level])
    return sum(low <= miss <= high for miss in np.log(price) - y_hat) / len(price)


def share_caught_by_pandas(e, y_hat, price, level):
    tail = (1 - level) / 2
    low, high = pd.Series(e).quantile([tail, 1 - tail])
    return pd.Series(price / np.exp(y_hat)).between(np.exp(low), np.exp(high), "neither").mean()
