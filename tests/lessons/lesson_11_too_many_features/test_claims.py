"""Checks lesson 11's claims about noise features and penalties, on seeds that it does not use."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import ElasticNet, Lasso, LassoCV, LinearRegression, Ridge, RidgeCV
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from course_utils import basis, datasets, ols, solvers

SEEDS = range(500, 520)
SOLVER_OPTIONS = {"tol": 1e-10, "max_iter": 200_000}
PENALTIES = np.geomspace(0.1, 100, 10)
MASS = datasets.shuffled_masses()
TRUE_WEIGHTS = datasets.six_useful_features().true_weights


def create_lasso_cv():
    return LassoCV(alphas=PENALTIES, max_iter=20_000)


def compute_mean_r2(model, w, n):
    """Return the mean held-out R² of `model` on n training rows generated from the weights w."""
    samples = [datasets.rows_from_weights(w, n + 500, seed) for seed in SEEDS]
    return np.mean([model.fit(X[:n], y[:n]).score(X[n:], y[n:]) for X, y in samples])


def compare_models(w, n):
    """Return the mean held-out R² of least squares, ridge and the lasso."""
    models = LinearRegression(), RidgeCV(PENALTIES), create_lasso_cv()
    return [compute_mean_r2(model, w, n) for model in models]


def compute_median_mse(model, samples, p):
    """Return the median held-out MSE of `model` on 40 training rows and the first p columns."""
    errors = [y[40:] - model.fit(X[:40, :p], y[:40]).predict(X[40:, :p]) for X, y in samples]
    return np.median(np.mean(np.square(errors), axis=1))


@pytest.mark.parametrize("p", [10, 50, 80])
def test_noise_has_training_r2_of_p_over_n_minus_one_and_negative_held_out_r2(p):
    scores = []
    for seed in range(500, 700):
        X = datasets.dice_rolls(p, seed)
        fit = ols(X[:100], MASS[:100])
        scores.append((fit.r2, fit.adjusted_r2, r2_score(MASS[100:], fit.predict(X[100:]))))
    training_r2, adjusted_r2, held_out_r2 = np.mean(scores, axis=0)
    assert training_r2 == pytest.approx(p / 99, abs=0.015)
    assert adjusted_r2 == pytest.approx(0, abs=0.06)
    assert held_out_r2 == pytest.approx(-p / (100 - p - 2), rel=0.15, abs=0.03)


def test_penalty_helps_with_sixty_columns_and_not_with_ten():
    ols_r2, ridge_r2, lasso_r2 = compare_models(TRUE_WEIGHTS, 75)
    assert ols_r2 < ridge_r2 < lasso_r2 - 0.03
    assert lasso_r2 > 0.95
    assert np.ptp(compare_models(TRUE_WEIGHTS[:10], 225)) < 0.002


def test_least_squares_overfits_only_with_both_many_columns_and_few_rows():
    few_rows_r2, many_columns_r2, both_r2 = (
        compute_mean_r2(LinearRegression(), TRUE_WEIGHTS[:p], n)
        for n, p in ((75, 10), (225, 60), (75, 60))
    )
    assert min(few_rows_r2, many_columns_r2) > 0.96 > both_r2 + 0.05


def test_ridge_scores_best_when_all_weights_are_small_and_equal():
    ols_r2, ridge_r2, lasso_r2 = compare_models(np.full(60, 5.0), 75)
    assert ridge_r2 > max(ols_r2, lasso_r2) + 0.05


@pytest.mark.parametrize("n", [30, 75])
@pytest.mark.parametrize("penalty", [0.1, 10, 1000])
def test_ridge_matches_scikit_learn_and_elastic_net_with_penalty_over_n(n, penalty):
    X, y = datasets.rows_from_weights(TRUE_WEIGHTS, n, seed=500)
    w = solvers.ridge(basis.with_intercept(X), y, penalty)
    ridge = Ridge(alpha=penalty).fit(X, y)
    assert w == pytest.approx([ridge.intercept_, *ridge.coef_], rel=1e-6)
    elastic_net = ElasticNet(alpha=penalty / n, l1_ratio=0, **SOLVER_OPTIONS).fit(X, y)
    assert elastic_net.coef_ == pytest.approx(w[1:], abs=0.01)


def test_lasso_minimises_the_stated_cost_with_exact_zeros_and_ridge_has_none():
    for seed in SEEDS:
        X, y = datasets.rows_from_weights(TRUE_WEIGHTS, seed=seed)
        lasso = Lasso(alpha=5, **SOLVER_OPTIONS).fit(X, y)
        is_zero = lasso.coef_ == 0
        assert is_zero.sum() >= 35
        # The subgradient conditions for a minimum of MSE / 2 + λΣ|w|.
        gradient = X.T @ (lasso.predict(X) - y) / len(y)
        assert gradient[~is_zero] == pytest.approx(-5 * np.sign(lasso.coef_[~is_zero]), abs=1e-4)
        assert (abs(gradient[is_zero]) <= 5).all()
        assert Ridge(alpha=1000).fit(X, y).coef_.all()


def test_ridge_rescales_and_lasso_soft_thresholds_weights_of_uncorrelated_features():
    X, y = datasets.rows_from_weights(TRUE_WEIGHTS[:10], 50, seed=500)
    Z = scale(PCA().fit_transform(X))
    w = ols(Z, y).weights[1:]
    assert Ridge(alpha=30).fit(Z, y).coef_ == pytest.approx(w * 50 / 80)
    assert Lasso(alpha=30).fit(Z, y).coef_ == pytest.approx(w - np.clip(w, -30, 30))


def test_lasso_penalty_is_in_the_units_of_the_target():
    X, y = datasets.rows_from_weights(TRUE_WEIGHTS[:10], seed=500)

    def fit_rescaled_lasso(penalty, target_scale):
        return Lasso(penalty, **SOLVER_OPTIONS).fit(X, target_scale * y).coef_ / target_scale

    assert fit_rescaled_lasso(5000, 1000) == pytest.approx(fit_rescaled_lasso(5, 1))
    assert fit_rescaled_lasso(5, 1000) == pytest.approx(ols(X, y).weights[1:], abs=0.02)


def test_cross_validated_lasso_selects_false_positives_with_small_p_values():
    false_positive_counts, p_values = [], []
    for seed in SEEDS:
        X, y = datasets.rows_from_weights(TRUE_WEIGHTS, seed=seed)
        is_selected = create_lasso_cv().fit(X, y).coef_ != 0
        is_false_positive = TRUE_WEIGHTS[is_selected] == 0
        false_positive_counts.append(is_false_positive.sum())
        p_values.extend(ols(X[:, is_selected], y).p_values[1:][is_false_positive])
    assert np.median(false_positive_counts) > np.count_nonzero(TRUE_WEIGHTS)
    assert np.mean(np.array(p_values) < 0.05) > 0.12


def test_lasso_sometimes_selects_a_near_copy_instead_of_the_true_feature():
    swap_count = 0
    for seed in range(500, 560):
        X, y = datasets.rows_from_weights(TRUE_WEIGHTS, seed=seed)
        X[:, -1] = X[:, 1] + 0.05 * X[:, -1]
        w = Lasso(alpha=8, **SOLVER_OPTIONS).fit(scale(X), y).coef_
        if w[1] == 0 and w[-1] != 0:
            swap_count += 1
    assert swap_count >= 4


def test_selection_before_cross_validation_gives_noise_a_positive_r2():
    leaked_scores, pipeline_scores = [], []
    for seed in SEEDS[:10]:
        X, y = datasets.dice_rolls(2000, seed)[:100], MASS[:100]
        selector, model = SelectKBest(f_regression, k=20), LinearRegression()
        leaked_scores.append(cross_val_score(model, selector.fit_transform(X, y), y).mean())
        pipeline_scores.append(cross_val_score(make_pipeline(selector, model), X, y).mean())
    assert min(leaked_scores) > 0.1
    assert max(pipeline_scores) < 0


def test_elastic_net_equalises_weights_of_near_copies_and_lasso_does_not():
    samples = [datasets.three_copies(seed=seed) for seed in SEEDS]

    def compute_median_weight_range(model):
        return np.median([np.ptp(model.fit(X, y).coef_[:3]) for X, y in samples])

    assert compute_median_weight_range(Lasso(0.3, **SOLVER_OPTIONS)) > 2
    assert compute_median_weight_range(ElasticNet(0.3, l1_ratio=0.5, **SOLVER_OPTIONS)) < 0.5


def test_five_components_beat_least_squares_on_sensors_and_fail_on_independent_columns():
    def compute_median_r2(component_count, samples, n):
        model = make_pipeline(StandardScaler(), PCA(component_count), LinearRegression())
        return np.median([model.fit(X[:n], y[:n]).score(X[n:], y[n:]) for X, y in samples])

    sensor_samples = [datasets.noisy_sensors(p=35, seed=seed) for seed in SEEDS]
    r2 = {k: compute_median_r2(k, sensor_samples, n=40) for k in (1, 5, 35)}
    assert r2[5] > max(r2[1], r2[35]) + 0.3
    independent_samples = [datasets.rows_from_weights(TRUE_WEIGHTS, 300, seed) for seed in SEEDS]
    assert compute_median_r2(6, independent_samples, n=75) < 0.3


def test_held_out_mse_peaks_at_the_interpolation_threshold_unless_penalised():
    samples = [datasets.noisy_sensors(seed=seed) for seed in SEEDS]
    feature_counts = (1, 15, 30, 35, 39, 45, 60, 400)
    ols_mse = {p: compute_median_mse(LinearRegression(), samples, p) for p in feature_counts}
    assert max(ols_mse, key=ols_mse.get) == 39
    assert ols_mse[400] < ols_mse[15] < ols_mse[1] < ols_mse[39] / 3
    ridge_mse = [compute_median_mse(Ridge(10), samples, p) for p in (15, 39, 60)]
    assert ridge_mse == sorted(ridge_mse, reverse=True)


def test_second_descent_on_noise_never_beats_the_mean():
    samples = [(datasets.dice_rolls(1000, seed), MASS) for seed in SEEDS]
    mse = {p: compute_median_mse(LinearRegression(), samples, p) for p in (39, 80, 1000)}
    baseline_mse = np.mean((MASS[40:] - MASS[:40].mean()) ** 2)
    assert mse[39] > mse[80] > mse[1000] > baseline_mse
    assert mse[1000] < 1.1 * baseline_mse
