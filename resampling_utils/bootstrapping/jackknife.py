"""The jackknife, which gives the BCa interval its acceleration.

For independent rows it is::

    values = np.array([statistic(np.delete(x, i)) for i in range(n)])
    influence = values.mean() - values

Clusters and blocks are left out whole, and each stratum is centred on its own mean, as in SciPy,
which follows Efron and Tibshirani, An Introduction to the Bootstrap, equation 15.36.
"""

import numpy as np

from .._utils.parallel import run
from .._utils.validation import Array
from .estimator import Estimator
from .schemes import Independent, Resamples


def influence(estimator: Estimator, n_jobs: int | None) -> Array:
    """Return each unit's influence on each quantity, up to scale: shape (units, quantities).

    In a stratum of m units it is (m - 1) / m times (the stratum's mean value - the unit's).
    """
    units = estimator.scheme.units(estimator.n)
    values = leave_each_out(estimator, units, n_jobs)
    strata = np.empty(len(values), dtype=int)
    strata[units] = estimator.scheme.strata(estimator.n)
    sizes = np.bincount(strata)[strata, None]
    values = np.where(sizes > 1, values, values[sizes.argmax()])  # a lone unit is always drawn
    shifted = values - values[0]
    means = np.column_stack([np.bincount(strata, column)[strata] for column in shifted.T]) / sizes
    only_round_off = np.ptp(values, axis=0) <= 1e-15 * np.abs(values).max(axis=0)
    return np.where(only_round_off, 0.0, (means - shifted) * (1 - 1 / sizes))


def leave_each_out(estimator: Estimator, units: Array, n_jobs: int | None) -> Array:
    """Return the statistic without each unit in turn."""
    count = int(units.max()) + 1
    if count == estimator.n and (values := estimator.without_each_row()) is not None:
        return values
    # A batch stays within one sample, so that its rows make a table of each sample.
    scheme = estimator.scheme
    firsts = units[scheme.starts[1:]] if isinstance(scheme, Independent) else []
    parts = [
        sample[part]
        for sample in np.split(np.arange(count), firsts)
        for part in estimator.batches(len(sample), estimator.n)
    ]
    tasks = ((all_but(left_out, units),) for left_out in parts)
    results = run(estimator.on_rows, tasks, len(parts), n_jobs, "Jackknife", estimator.thread_safe)
    return np.concatenate(list(results))


def all_but(left_out: Array, units: Array) -> Resamples:
    """Return the rows that remain without each of these units."""
    if units[-1] < len(units) - 1:
        return [np.flatnonzero(units != unit) for unit in left_out]
    rows = np.arange(len(units) - 1)  # each row is a unit
    return rows + (rows >= left_out[:, None])
