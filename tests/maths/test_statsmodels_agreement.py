"""Every statistic against statsmodels, and `ols_many` against `ols`."""

from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor

from course_utils import basis, diagnostics, ols
from course_utils.model import ols_many
from tests.maths.references import generate_data

assert_close = partial(np.testing.assert_allclose, rtol=1e-8, strict=True)
SAMPLE_WEIGHT = np.random.default_rng(9).uniform(0.2, 5, 60)
parametrize_sample_weight = pytest.mark.parametrize(
    "weight", [None, SAMPLE_WEIGHT], ids=["unweighted", "weighted"]
)
STATSMODELS_NAMES = {
    "weights": "params",
    "fitted": "fittedvalues",
    "residuals": "resid",
    "weighted_residuals": "wresid",
    "rss": "ssr",
    "r2": "rsquared",
    "adjusted_r2": "rsquared_adj",
    "standard_errors": "bse",
    "t_values": "tvalues",
    "p_values": "pvalues",
    "f_value": "fvalue",
    "f_p_value": "f_pvalue",
}
INFLUENCE_NAMES = ["robust_standard_errors", "studentized_residuals", "cooks_distance"]


def build_problem(kind):
    X, y = generate_data()
    if kind == "own ones":
        X = np.c_[X, np.ones(60)]
    if kind == "all dummies":
        X = np.c_[X, np.eye(3)[np.arange(60) % 3]]
    return X, y, kind == "intercept"


@parametrize_sample_weight
@pytest.mark.parametrize("kind", ["intercept", "none", "own ones", "all dummies"])
def test_statistics_match_statsmodels(kind, weight):
    X, y, intercept = build_problem(kind)
    fit, Phi = ols(X, y, intercept, sample_weight=weight), sm.add_constant(X) if intercept else X
    w = np.ones(60) if weight is None else weight
    reference = sm.WLS(y, Phi, w).fit()
    for name, reference_name in STATSMODELS_NAMES.items():
        assert_close(getattr(fit, name), getattr(reference, reference_name), err_msg=name)
    assert_close(fit.sigma**2, reference.scale)
    assert_close(fit.weight_intervals(0.9), reference.conf_int(0.1))

    prediction = reference.get_prediction(Phi[:5] * 2 - Phi[5:10], weights=w[:5])
    X_new = X[:5] * 2 - X[5:10]
    assert_close(fit.predict(X_new), prediction.predicted_mean)
    assert_close(fit.confidence_interval(X_new, 0.8), prediction.conf_int(alpha=0.2))
    assert_close(fit.prediction_interval(X_new, sample_weight=w[:5]), prediction.conf_int(obs=True))

    whitened = sm.OLS(y * w**0.5, Phi * w[:, None] ** 0.5)
    influence, robust = whitened.fit().get_influence(), whitened.fit(cov_type="HC3", use_t=True)
    assert_close(fit.leverage, influence.hat_matrix_diag)
    assert_close(fit.studentized_residuals, influence.resid_studentized_external)
    assert_close(fit.cooks_distance, influence.cooks_distance[0])
    columns = [robust.params, robust.bse, robust.tvalues, robust.pvalues, robust.conf_int()]
    assert_close(fit.table(robust=True).to_numpy(), np.column_stack(columns))

    assert_close(diagnostics.durbin_watson(fit).statistic, sm.stats.durbin_watson(reference.wresid))
    auxiliary_X = sm.add_constant(X[:, :5] if kind == "all dummies" else X[:, :3])
    assert_close(
        diagnostics.breusch_pagan(fit), sm.stats.het_breuschpagan(reference.wresid, auxiliary_X)[:2]
    )


def test_statistics_match_statsmodels_across_many_row_blocks():
    X, y = generate_data(20_000, 4)
    fit, reference = ols(X, y), sm.OLS(y, sm.add_constant(X)).fit()
    assert_close(fit.robust_standard_errors, reference.HC3_se)
    assert_close(fit.leverage, reference.get_influence().hat_matrix_diag)


def test_vif_matches_statsmodels():
    X = generate_data(p=4)[0] @ np.triu(np.ones((4, 4))) + 50
    reference = [variance_inflation_factor(sm.add_constant(X), j) for j in range(1, 5)]
    assert_close(diagnostics.vif(X), reference)
    dependent_vifs = diagnostics.vif(np.c_[X, X[:, 0] + X[:, 1]])
    assert_close(dependent_vifs, [np.inf, np.inf, *reference[2:], np.inf])


@parametrize_sample_weight
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("degree", [2, 6])  # the Gram route, and QR
def test_ols_many_matches_separate_fits(degree, intercept, weight):
    rng = np.random.default_rng(0)
    X = basis.polynomial(rng.random(60), degree, intercept=False)
    Y = rng.normal(size=(60, 3)) * [1, 1e-6, 1e6] + [0, 1e-3, 0]
    fits = ols_many(X, Y, intercept, sample_weight=weight)
    for j in range(3):
        fit = ols(X, Y[:, j], intercept, sample_weight=weight)
        for name in [*STATSMODELS_NAMES, *INFLUENCE_NAMES, "sigma"]:
            assert_close(getattr(fits, name)[..., j], getattr(fit, name), rtol=1e-7, err_msg=name)
        assert_close(fits.weight_intervals()[:, j], fit.weight_intervals())
        assert_close(fits.confidence_interval(X[:4])[:, j], fit.confidence_interval(X[:4]))
        intervals = [f.prediction_interval(X[:4], sample_weight=2) for f in (fits, fit)]
        assert_close(intervals[0][:, j], intervals[1])
        for run_test in (diagnostics.durbin_watson, diagnostics.breusch_pagan):
            assert_close(np.array(run_test(fits))[:, j], run_test(fit), rtol=1e-7)


@parametrize_sample_weight
@pytest.mark.parametrize("outlier", [1e3, 1e9, 1e15])
def test_a_huge_outlier_is_studentized_as_a_refit_would(outlier, weight):
    X, y = generate_data()
    y[0], w = outlier, np.ones(60) if weight is None else weight
    deleted_fit = sm.WLS(y[1:], sm.add_constant(X[1:]), w[1:]).fit()
    prediction = deleted_fit.get_prediction([1, *X[0]], weights=w[:1])
    expected = (outlier - prediction.predicted_mean[0]) / prediction.se_obs[0]
    assert_close(ols(X, y, sample_weight=weight).studentized_residuals[0], expected)
    assert_close(
        ols_many(X, np.c_[X[:, 0] ** 2, y], sample_weight=w).studentized_residuals[0, 1], expected
    )


@pytest.mark.parametrize("outlier", [1e3, 1e6, 1e9])
def test_a_huge_x_is_studentized_as_a_refit_would(outlier):
    X, y = generate_data()
    X[0, 0] = outlier
    prediction = sm.OLS(y[1:], sm.add_constant(X[1:])).fit().get_prediction([1, *X[0]])
    expected = (y[0] - prediction.predicted_mean[0]) / prediction.se_obs[0]
    assert_close(ols(X, y).studentized_residuals[0], expected, rtol=1e-6)
