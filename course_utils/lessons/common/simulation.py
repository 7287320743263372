"""Formats the results of a simulation."""

import numpy as np


def format_simulated_proportion(outcomes: np.ndarray) -> str:
    """Format the proportion of True in `outcomes`, with its Monte Carlo standard error.

    Parameters
    ----------
    outcomes : boolean array of shape (n,)
        One entry for each simulated sample.

    Examples
    --------
    >>> format_simulated_proportion(np.arange(100) < 20)
    '20.0% ± 4.0%'
    >>> format_simulated_proportion(np.arange(10_000) < 9_990)
    '99.90% ± 0.03%'
    >>> format_simulated_proportion(np.ones(100, dtype=bool))
    '100%'
    """
    proportion = outcomes.mean()
    if proportion in (0, 1):  # the formula would give a misleading standard error of 0
        return f"{proportion:.0%}"
    standard_error = np.sqrt(proportion * (1 - proportion) / outcomes.size)
    decimals = 1 if standard_error >= 0.0005 else 2
    return f"{proportion:.{decimals}%} ± {standard_error:.{decimals}%}"
