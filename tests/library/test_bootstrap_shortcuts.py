"""Every shortcut gives the replicates and the BCa interval of the plain loop."""

import pickle
import warnings
from functools import partial, wraps

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import resampling_utils as ru
from resampling_utils._utils.bounded_integers import Below

pytestmark = pytest.mark.filterwarnings("ignore:.*too few")
STATISTICS = [
    *(np.mean, np.median, np.std, np.var, np.sum, np.min, np.max),
    *(stats.iqr, stats.skew, stats.kurtosis, stats.sem),
    partial(np.std, ddof=1),
    partial(np.quantile, q=0.9),
    partial(np.quantile, q=[0.5, 0, 0.33]),
    partial(np.percentile, q=np.arange(10, 99, 15), axis=0),
    partial(stats.iqr, rng=(90, 10)),
    partial(stats.trim_mean, proportiontocut=0.2),
    partial(stats.skew, bias=False),
    partial(stats.kurtosis, bias=False, fisher=False),
    # No shortcut of their own, but they take an axis.
    partial(np.quantile, q=0.3, method="nearest"),
    partial(stats.iqr, scale="normal"),
    np.ptp,
    lambda x, axis=None: np.stack([x.mean(axis), x.std(axis), x.max(axis)], axis=-1),
]
SAMPLES = {
    "skewed": lambda rng, n: rng.exponential(size=n),
    "ties": lambda rng, n: rng.integers(-100, 100, n).astype(np.int8) // 9 * 9,
    "single precision": lambda rng, n: rng.normal(size=n).astype(np.float32),
    "far from zero": lambda rng, n: 1e4 + rng.normal(size=n),
    "outlier": lambda rng, n: np.append(1e7, rng.normal(size=n - 1)),
}
SCHEMES = {
    "rows": lambda n: ru.Rows(),
    "strata": lambda n: ru.Strata(np.arange(n) % 3),
    "clusters": lambda n: ru.Clusters(np.arange(n) * 7 % 23 % 11),
    "blocks": lambda n: ru.Blocks(3),
}


def bca(result):
    try:
        return result.ci("bca", 0.5)
    except ValueError:  # it does not exist
        return np.nan


def assert_same(quick, plain):
    size = 1e-7 * np.std(plain.replicates)
    assert_allclose(quick.estimate, plain.estimate, rtol=1e-10, atol=size)
    assert_allclose(quick.replicates, plain.replicates, rtol=1e-10, atol=size)
    assert_allclose(bca(quick), bca(plain), rtol=1e-10, atol=10 * size)


@pytest.mark.parametrize("statistic", STATISTICS)
@settings(max_examples=6)
@given(
    seed=st.integers(0, 999),
    kind=st.sampled_from(list(SAMPLES)),
    scheme=st.sampled_from(list(SCHEMES)),
    n=st.integers(12, 31),
)
def test_a_shortcut_equals_the_loop(statistic, seed, kind, scheme, n):
    x = SAMPLES[kind](np.random.default_rng(seed), n)
    exact = x.astype(float)
    x = exact if STATISTICS.index(statistic) > 18 else x  # these work in the data's own type
    options = {"n_resamples": 25, "scheme": SCHEMES[scheme](n), "rng": seed}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        plain = ru.bootstrap(exact, lambda sample: statistic(sample), **options)
        assert_same(ru.bootstrap(x, statistic, **options), plain)


@pytest.mark.parametrize("statistic", STATISTICS)
def test_long_samples_equal_a_loop(statistic):
    for n in (600, 601):
        x = np.random.default_rng(n).exponential(size=n)
        loop = [statistic(x[rows]) for rows in np.random.default_rng(1).integers(n, size=(9, n))]
        assert_allclose(ru.bootstrap(x, statistic, n_resamples=9, rng=1).replicates, loop)


@wraps(np.mean)
def impostor(x, axis=None):
    return np.max(x, axis)


@pytest.mark.parametrize(
    "statistic",
    [
        lambda x, axis=None: np.mean(x),
        lambda x, axis=None: np.abs(x - x.mean()).mean(axis=axis),  # centres on the whole table
        lambda x, axis=None: x.sum(axis=axis) / len(x),
        lambda x, axis=0: x.std(axis=axis),  # a Series divides by n - 1, and an array by n
        lambda x, axis=0: x.iloc[0],
        impostor,
    ],
)
def test_an_axis_that_does_not_work_is_not_used(statistic):
    x = pd.Series(np.random.default_rng(0).exponential(size=20))
    options = {"n_resamples": 20, "rng": 1}
    plain = ru.bootstrap(x, lambda sample: statistic(sample), **options)
    assert_same(ru.bootstrap(x, statistic, **options), plain)


@pytest.mark.parametrize("summary", [np.min, np.max, np.median])
@pytest.mark.parametrize("paired", [True, False])
def test_an_axis_left_out_of_one_call_is_noticed_on_any_data(summary, paired):
    def statistic(a, b, axis=None):
        return a.mean(axis) - summary(b)

    for seed in range(10):
        data = tuple(np.random.default_rng(seed).poisson(4, (2, 40)))
        options = {"n_resamples": 30, "rng": 1, "paired": paired}
        plain = ru.bootstrap(data, lambda a, b: statistic(a, b), **options)
        assert_allclose(ru.bootstrap(data, statistic, **options).replicates, plain.replicates)


@pytest.mark.parametrize("paired", [True, False])
def test_a_statistic_with_an_axis_gets_tables_and_equals_scipy(paired):
    calls = []

    def ratio(a, b, axis):
        calls.append(a.ndim)
        return a.mean(axis) / b.mean(axis)

    rng = np.random.default_rng(0)
    samples = rng.exponential(size=60), rng.exponential(size=60 if paired else 25)
    ours = ru.bootstrap(samples, ratio, paired=paired, n_resamples=999, rng=1)
    interval = ours.ci("bca")
    assert len(calls) < 20
    theirs = stats.bootstrap(samples, ratio, paired=paired, n_resamples=999, batch=1, rng=1)
    assert_allclose(ours.replicates, theirs.bootstrap_distribution)
    assert_allclose(interval, theirs.confidence_interval, rtol=0.01)  # SciPy's quantiles differ


@pytest.mark.parametrize("kind", [float, np.float32, np.uint8])
@pytest.mark.parametrize(
    "statistic",
    [
        *(stats.gmean, stats.hmean, stats.variation, stats.tstd, stats.entropy, stats.kstat),
        *(stats.median_abs_deviation, stats.mode, stats.circmean),
        partial(stats.moment, order=[2, 3]),
        partial(stats.gmean, nan_policy="omit"),
        partial(stats.median_abs_deviation, center=lambda x, axis: np.max(x)),
        wraps(stats.gmean)(lambda x, axis=0: stats.gmean(x, axis).clip(max=21)),
    ],
)
def test_scipys_own_functions_equal_the_loop(statistic, kind):
    x = np.random.default_rng(0).integers(1, 50, 25).astype(kind)
    options = {"n_resamples": 20, "rng": 1}
    plain = ru.bootstrap(x, lambda sample: statistic(sample), **options)
    copy = pickle.loads(pickle.dumps(ru.bootstrap(x, statistic, **options)))
    assert_allclose(copy.replicates, plain.replicates, rtol=1e-5)


@settings(max_examples=60, deadline=None)
@given(
    st.sampled_from([[200], [20_001], [300_007], [1, 5, 9], [7, 300_007, 2], [2**31], [2**32]]),
    st.integers(2700, 6000),
    st.integers(0, 3),
    st.integers(0, 2**32),
)
def test_whole_arrays_of_draws_are_numpys_own(bounds, count, drawn_before, seed):
    ours, theirs = np.random.default_rng(seed), np.random.default_rng(seed)
    for rng in ours, theirs:
        rng.integers(9, size=drawn_before)
    for _ in range(3):
        drawn = Below(bounds).draw(ours, (count, 3))
        assert_array_equal(drawn, theirs.integers(bounds, size=(count, 3)))
    assert_array_equal(ours.integers(99, size=5), theirs.integers(99, size=5))


@pytest.mark.parametrize("sizes", [(2, 3, 9), (40, 1, 7), (7000, 3), (60_000, *[2, 3] * 20)])
@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937, np.random.Philox])
def test_strata_draw_what_a_loop_draws(sizes, bits):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    within = np.concatenate([np.arange(size) for size in sizes])
    ours, loop = np.random.Generator(bits(1)), np.random.Generator(bits(1))
    result = ru.bootstrap(within, np.sum, n_resamples=9, scheme=ru.Strata(labels), rng=ours)
    sums = [sum(loop.integers(size, size=size).sum() for size in sizes) for _ in range(9)]
    assert_array_equal(result.replicates, sums)
    assert ours.random() == loop.random()


def test_a_new_scheme_overrides_one_method():
    class Half(ru.Clusters):
        def draw(self, n, count, rng):
            return rng.integers(n, size=(count, n // 2))

    x = np.arange(10.0)
    result = ru.bootstrap(x, np.mean, scheme=Half(x // 2), rng=1)
    rows = np.random.default_rng(1).integers(10, size=(2000, 5))
    assert_allclose(result.replicates, x[rows].mean(axis=1))
