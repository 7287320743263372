"""The bootstrap against explicit refits, and against theoretical standard errors."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

from course_utils import basis, ols
from course_utils.model import ols_many
from course_utils.resampling import bootstrap
from tests.maths.references import generate_data


@pytest.mark.parametrize("n", [30, 600, 20_000])  # the last spans several row blocks
def test_each_resample_is_a_refit_on_the_drawn_rows(n):
    (X, y), row_scale = generate_data(n), np.linspace(1, 3, n)
    Phi, target = basis.with_intercept(X) * row_scale[:, None], y * row_scale
    draws = np.random.default_rng(5).integers(n, size=(20, n))
    expected = [np.linalg.lstsq(Phi[rows], target[rows])[0] for rows in draws]
    assert_allclose(
        bootstrap(ols(X, y, sample_weight=row_scale**2), 20, seed=5).T, expected, atol=1e-11
    )


@pytest.mark.parametrize(
    ("options", "row_groups"),
    [
        ({"block": 3}, [np.arange(start, start + 3) % 9 for start in range(9)]),
        ({"clusters": list("abcabcaab")}, [[0, 3, 6, 7], [1, 4, 8], [2, 5]]),
    ],
)
def test_blocks_and_clusters_are_drawn_whole(options, row_groups):
    X, y = generate_data(9, 1)
    choices = map(np.concatenate, itertools.combinations_with_replacement(row_groups, 3))
    possible_slopes = np.array([np.polyfit(X[rows, 0], y[rows], 1)[0] for rows in choices])
    matches = np.abs(bootstrap(ols(X, y), 6000, **options)[1][:, None] - possible_slopes) < 1e-9
    assert matches.any(axis=1).all() and matches.any(axis=0).all()


def test_row_bootstrap_matches_robust_standard_errors():
    X, y = generate_data(1000, 1)
    fit = ols(X, y * X[:, 0])
    assert_allclose(bootstrap(fit, 2000).std(axis=1), fit.robust_standard_errors, rtol=0.07)


def test_block_and_cluster_bootstraps_allow_for_correlated_errors():
    rng, no_features = np.random.default_rng(0), np.empty((4000, 0))
    autocorrelated = ols(no_features, lfilter([1], [1, -0.8], rng.normal(size=4000)))
    expected_error = 1 / (1 - 0.8) / 4000**0.5
    assert bootstrap(autocorrelated, 500, block=50).std() == pytest.approx(expected_error, rel=0.2)
    assert bootstrap(autocorrelated, 500).std() < expected_error / 2
    family = np.arange(4000) // 10
    clustered = ols(no_features, rng.normal(size=400)[family])
    assert bootstrap(clustered, 500, clusters=family).std() == pytest.approx(400**-0.5, rel=0.15)


def test_many_fits_share_their_resamples():
    X, y = generate_data()
    weights = bootstrap(ols_many(X, np.c_[y, y**2]), 50)
    assert_allclose(weights[:, 1], bootstrap(ols(X, y**2), 50), atol=1e-11)


def fit_rare_dummy(rare_rows, n=40, **options):
    X, y = generate_data(n, 1)
    table = pd.DataFrame({"dollars": X[:, 0] * 1e9, "rare": np.isin(np.arange(n), rare_rows)})
    return ols(table, y, **options)


@pytest.mark.parametrize("resamples", [200, 2000])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("row_count", [1, 2, 3, 4, 5, 6])
def test_rare_dummy_is_rejected_above_one_percent(row_count, seed, resamples):
    fit = fit_rare_dummy(range(row_count))
    if (1 - row_count / 40) ** 40 > 0.01:  # P(no rare row): 1.5% for 4, 0.5% for 5
        with pytest.raises(ValueError, match="too few rows determine the weight of 'rare', so"):
            bootstrap(fit, resamples, seed=seed)
    else:
        assert bootstrap(fit, resamples, seed=seed).shape == (3, resamples)


@pytest.mark.parametrize(
    ("options", "unit"),
    [({"block": 10}, "blocks"), ({"clusters": np.arange(200) // 10}, "clusters")],
)
def test_dummy_confined_to_one_block_or_cluster_is_rejected(options, unit):
    with pytest.raises(ValueError, match=f"too few {unit} determine the weight of 'rare', so"):
        bootstrap(fit_rare_dummy(range(10), 200), **options)
    assert bootstrap(fit_rare_dummy(range(0, 200, 20), 200), **options).shape == (3, 1000)


@pytest.mark.parametrize("options", [{"intercept": False}, {"sample_weight": np.arange(1, 41)}])
def test_rare_dummy_is_rejected_in_any_fit_and_for_few_resamples(options):
    with pytest.raises(ValueError, match="weight of 'rare', so"):
        bootstrap(fit_rare_dummy([0, 1], **options), 1)


def test_rare_reference_level_names_the_other_dummies():
    X, y = generate_data(40, 1)
    table = pd.get_dummies(pd.Series(list("aa" + "bc" * 19)), drop_first=True).assign(x=X[:, 0])
    with pytest.raises(ValueError, match="weight of 'b' and 'c', so.*reference level"):
        bootstrap(ols_many(table, np.c_[y, y**2]))


def test_always_deficient_resamples_raise_instead_of_looping():
    X, y = generate_data(40, 35)
    with pytest.raises(ValueError, match="100.0% of the resamples are rank-deficient"):
        bootstrap(ols(X, y), 5)


def test_occasional_rank_deficient_resample_is_drawn_again():
    y = np.repeat([100, 0], [5, 35])
    assert_array_equal(bootstrap(ols(y > 0, y), 2000)[1].round(9), np.full(2000, 100))
