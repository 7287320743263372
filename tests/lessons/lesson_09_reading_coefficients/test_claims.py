"""Checks lesson 09's claims about weights against statsmodels, scikit-learn and the theory."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_val_score

from course_utils import datasets, diagnostics, explorers, ols
from course_utils.model import ols_many
from tests.lessons.frames import get_title_numbers

DISTRICTS = datasets.residential_districts()
FEATURES, VALUE = DISTRICTS.drop(columns="MedHouseVal"), 100 * DISTRICTS["MedHouseVal"]
PENGUINS = datasets.weighed_penguins()
parametrize_seed = pytest.mark.parametrize("seed", [11, 12, 13])


def fit_first_slope(X, y):
    """Return the first feature's weight, according to statsmodels."""
    return sm.OLS(np.asarray(y), sm.add_constant(np.asarray(X, dtype=float))).fit().params[1]


def test_only_the_top_and_widest_income_decile_has_positive_slope():
    explorer = explorers.income_slices()
    low, high, slopes = np.transpose([get_title_numbers(explorer, tenth=k) for k in range(1, 11)])
    assert list(np.sign(slopes)) == [-1] * 9 + [1]
    assert (high - low)[-1] > 3 * max((high - low)[:-1])


def test_removing_income_turns_marginal_slope_into_partial_slope():
    explorer = explorers.residual_against_residual()
    for removed, names in ((0, ["AveRooms"]), (100, ["AveRooms", "MedInc"])):
        expected = 1000 * fit_first_slope(DISTRICTS[names], VALUE)
        assert get_title_numbers(explorer, removed=removed) == pytest.approx([expected], abs=50)


def test_every_weight_is_a_slope_of_residual_against_residual():
    for name, weight in zip(FEATURES, ols(FEATURES, VALUE).weights[1:], strict=True):
        others = FEATURES.drop(columns=name)
        residuals = ols(others, FEATURES[name]).residuals, ols(others, VALUE).residuals
        assert fit_first_slope(*residuals) == pytest.approx(weight)


def test_units_reorder_raw_weights_but_change_no_prediction_or_standardised_weight():
    rescaled = FEATURES.assign(Population=FEATURES["Population"] / 1e6)
    before, after = ols(FEATURES, VALUE), ols(rescaled, VALUE)
    largest = [FEATURES.columns[np.argmax(abs(fit.weights[1:]))] for fit in (before, after)]
    assert largest == ["AveBedrms", "Population"]
    assert np.allclose(after.fitted, before.fitted)
    assert np.allclose(after.weights[1:] * rescaled.std(), before.weights[1:] * FEATURES.std())


@parametrize_seed
def test_longitude_improves_held_out_r2_only_with_latitude(seed):
    folds = KFold(3, shuffle=True, random_state=seed)
    longitude_r2, latitude_r2, joint_r2 = (
        cross_val_score(LinearRegression(), DISTRICTS[names], VALUE, cv=folds).mean()
        for names in (["Longitude"], ["Latitude"], ["Latitude", "Longitude"])
    )
    assert longitude_r2 < 0.01
    assert joint_r2 > 8 * (longitude_r2 + latitude_r2)


@pytest.mark.parametrize(
    ("x", "y"), [("bill_depth_mm", "body_mass_g"), ("bill_length_mm", "bill_depth_mm")]
)
def test_slope_is_positive_within_every_species_and_negative_when_pooled(x, y):
    assert fit_first_slope(PENGUINS[x], PENGUINS[y]) < 0
    assert all(fit_first_slope(group[x], group[y]) > 0 for _, group in PENGUINS.groupby("species"))


def test_step_with_least_rmse_is_the_weight_of_the_gentoo_dummy():
    explorer = explorers.gentoo_step()
    is_gentoo, depth = PENGUINS["species"] == "Gentoo", PENGUINS["bill_depth_mm"]
    best_step = round(fit_first_slope(np.c_[is_gentoo, depth], PENGUINS["body_mass_g"]), -2)
    slopes, rmses = {}, {}
    for step in explorer.controls["step"].get_stops():
        slopes[step], rmses[step] = get_title_numbers(explorer, step=step)
    assert rmses[best_step] == min(rmses.values())
    assert slopes[0] < 0 < slopes[best_step]


def test_baseline_category_changes_weights_but_not_predictions():
    table = pd.get_dummies(PENGUINS[["bill_depth_mm", "species"]])
    chinstrap_fit, gentoo_fit = (
        ols(table.drop(columns=baseline), PENGUINS["body_mass_g"]) for baseline in table.columns[2:]
    )
    assert np.allclose(chinstrap_fit.fitted, gentoo_fit.fitted)
    assert abs(chinstrap_fit.weights[0] - gentoo_fit.weights[0]) > 1000


@parametrize_seed
def test_randomisation_or_controlling_the_confounder_recovers_effect_and_bad_controls_do_not(seed):
    earlier_mark, hours, mark = datasets.tutored_pupils(n=20_000, seed=seed).to_numpy().T
    noise = np.random.default_rng(seed + 100).normal(size=len(mark))
    randomised = datasets.tutored_pupils(0, n=20_000, seed=seed)
    assert fit_first_slope(randomised["hours"], randomised["mark"]) == pytest.approx(2, abs=0.15)
    assert fit_first_slope(np.c_[hours, earlier_mark], mark) == pytest.approx(2, abs=0.1)
    assert fit_first_slope(hours, mark) == pytest.approx(2 - 0.8 * 10 * 0.8 / 1.4, abs=0.1)
    noisy_confounder, collider = earlier_mark + 10 * noise, mark + 3 * hours + 2 * noise
    assert fit_first_slope(np.c_[hours, noisy_confounder], mark) < -1
    assert fit_first_slope(np.c_[hours, earlier_mark, collider], mark) < -1


def test_stricter_selection_gives_independent_scores_a_more_negative_slope():
    explorer = explorers.admissions_collider()
    slopes = {
        percent: get_title_numbers(explorer, admitted=percent)[0] for percent in (100, 50, 10)
    }
    assert abs(slopes[100]) < 0.07
    assert slopes[50] == pytest.approx(-1 / (np.pi - 1), abs=0.08)  # exact for normal scores
    assert slopes[10] < slopes[50]


@parametrize_seed
def test_best_of_a_thousand_noise_columns_is_uncorrelated_on_held_out_rows(seed):
    rng = np.random.default_rng(seed)
    mass, noise = rng.permutation(PENGUINS["body_mass_g"]), rng.normal(size=(342, 1000))
    p_values = ols_many(mass[:20], noise[:20]).p_values[1]
    assert p_values.min() < 0.01
    assert abs(np.corrcoef(noise[20:, p_values.argmin()], mass[20:])[0, 1]) < 0.2


@parametrize_seed
@pytest.mark.parametrize("r", [0, 0.9, 0.99])
def test_collinearity_inflates_variance_of_weights_and_extrapolations_only(r, seed):
    X, Y = datasets.twin_features(r, repeats=4000, seed=seed)
    w0, w1, w2 = ols_many(X, Y).weights
    vif = 1 / (1 - r**2)
    assert diagnostics.vif(X) == pytest.approx([vif, vif])
    assert [w1.mean(), w2.mean()] == pytest.approx([2, 1], abs=0.06)
    assert w1.std() == pytest.approx(np.sqrt(vif / 50), rel=0.05)
    assert np.std(w0 + w1 + w2) == pytest.approx(np.sqrt((1 + 2 / (1 + r)) / 50), rel=0.05)
    assert np.std(w0 + w1 - w2) == pytest.approx(np.sqrt((1 + 2 / (1 - r)) / 50), rel=0.05)


@parametrize_seed
def test_small_samples_sometimes_flip_the_sign_of_the_rooms_weight(seed):
    X, y = FEATURES.to_numpy(), VALUE.to_numpy()
    samples = np.random.default_rng(seed).integers(len(y), size=(300, 100))
    weights = np.array([ols(X[rows], y[rows]).weights for rows in samples])
    income_weights, room_weights = weights[:, 1], weights[:, 3]
    assert 0.08 < np.mean(room_weights > 0) < 0.25
    assert np.corrcoef(income_weights, room_weights)[0, 1] < -0.5


def test_each_remedy_trades_bias_for_variance():
    explorer = explorers.collinearity_remedies()
    ridge_mean = Ridge(2).fit(*datasets.twin_features(0.99, seed=11)).coef_[:, 0].mean()
    for remedy, expected in {"drop x₂": 2.99, "combine": 1.5, "penalise": ridge_mean}.items():
        mean, standard_deviation = get_title_numbers(explorer, remedy=remedy)
        assert mean == pytest.approx(expected, abs=0.08)
        assert abs(mean - 2) > 0.2
        assert standard_deviation < 0.3
    assert get_title_numbers(explorer, remedy="keep both") == pytest.approx([2, 1], abs=0.11)


@pytest.mark.parametrize("generate_data", [datasets.tutored_pupils, datasets.twin_features])
def test_correlation_above_one_raises_value_error(generate_data):
    with pytest.raises(ValueError, match=r"to 1, not 1\.5"):
        generate_data(1.5)
