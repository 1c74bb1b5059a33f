"""Bootstrap jobs. With one seed, SciPy and arch draw the same resamples as we do."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from arch.bootstrap import CircularBlockBootstrap, IIDBootstrap
from job import Job
from scipy import stats
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, PoissonRegressor
from sklearn.tree import DecisionTreeRegressor

import resampling_utils as ru

SIZES = [(200, 5000), (20_000, 2000)]
SHORTER = [(200, 2000), (20_000, 500)]
SUMMARIES = {
    "quantile": partial(np.quantile, q=0.9),
    "iqr": stats.iqr,
    "trim_mean": partial(stats.trim_mean, proportiontocut=0.1),
    "skew": stats.skew,
    "kurtosis": stats.kurtosis,
    "gmean": stats.gmean,
    "variation": stats.variation,
    "tstd": stats.tstd,
}
MONTE_CARLO = 0.15  # the tolerance where a peer draws other resamples


def scipy_peers(
    data: tuple[np.ndarray, ...],
    statistic: Any,
    count: int,
    powers: tuple[int, ...] = (16, 18, 20),
    **options: Any,
) -> dict[str, Callable[[], Any]]:
    """SciPy with batches of 2**power numbers, so that its best one counts."""
    options = {"method": "percentile", "paired": len(data) > 1, "rng": 1} | options

    def run(batch: int) -> Any:
        result = stats.bootstrap(data, statistic, n_resamples=count, batch=batch, **options)
        return result.confidence_interval if options["method"] == "bca" else result.standard_error

    sizes = {min(count, max(1, 2**power // len(data[0]))) for power in powers}
    return {f"SciPy (batch={batch})": partial(run, batch) for batch in sorted(sizes)}


def arch_peer(data: Any, statistic: Any, count: int) -> dict[str, Callable[[], Any]]:
    def run() -> float:
        return IIDBootstrap(data, seed=np.random.default_rng(1)).apply(statistic, count).std(ddof=1)

    return {"arch": run}


def summary_job(name: str, statistic: Any, n: int, count: int, vectorised: bool = True) -> Job:
    x = np.random.default_rng(n).normal(2, 3, n)
    code = f"sd(boot(d$x, function(x, i) {name}(x[i]), {count})$t)"
    return Job(
        sized(name, n, count),
        partial(se, x, statistic, count),
        arch_peer(x, statistic, count)
        | (scipy_peers((x,), statistic, count, (14, 16, 18, 20)) if vectorised else {}),
        r=(pd.DataFrame({"x": x}), code, MONTE_CARLO) if vectorised else None,
    )


def line(x: np.ndarray, y: np.ndarray, axis: int = -1) -> np.ndarray:
    """A straight line's coefficients, vectorised by hand."""
    x_mean, y_mean = x.mean(axis), y.mean(axis)
    x = x - x_mean[..., None]
    slope = np.vecdot(x, y) / np.vecdot(x, x)
    return np.stack([y_mean - slope * x_mean, slope])


def regression_job(n: int, count: int) -> Job:
    rng = np.random.default_rng(n)
    x = rng.normal(2, 1, n)
    y = rng.normal(2 * x - 1)
    data = pd.DataFrame({"x": x, "y": y})
    fit = "function(m, i) .lm.fit(cbind(1, m[i, 1]), m[i, 2])$coefficients"
    return Job(
        sized("regression coefficients", n, count),
        lambda: ru.bootstrap_regression("y ~ x", data, n_resamples=count, rng=1).se,
        scipy_peers((x, y), line, count, (14, 16, 18, 20)),
        r=(data, f"apply(boot(as.matrix(d), {fit}, {count})$t, 2, sd)", MONTE_CARLO),
    )


def sized(name: str, n: int, count: int) -> str:
    return f"{name}, n = {n:,}, B = {count:,}"


def skewed(n: int) -> np.ndarray:
    return np.random.default_rng(n).gamma(2, size=n)


def se(data: Any, statistic: Any, count: int, **options: Any) -> float:
    return ru.bootstrap(data, statistic, n_resamples=count, rng=1, **options).se


def axis_job(name: str, statistic: Any, n: int, count: int) -> Job:
    x = skewed(n)
    ours = partial(se, x, statistic, count)
    return Job(sized(name, n, count), ours, scipy_peers((x,), statistic, count))


def mean_deviation(x: np.ndarray, axis: int = -1) -> np.ndarray:
    return np.abs(x - x.mean(axis, keepdims=True)).mean(axis)


def bca_job(n: int, count: int) -> Job:
    x = skewed(n)
    return Job(
        sized("a user's function with axis, and BCa", n, count),
        lambda: ru.bootstrap(x, mean_deviation, n_resamples=count, rng=1).ci("bca"),
        scipy_peers((x,), mean_deviation, count, method="bca"),
        tolerance=0.01,  # SciPy interpolates its quantiles in another way
    )


def scheme_jobs(n: int, count: int) -> Iterator[Job]:
    """The mean under each scheme. Peers are handed the strata apart, and the clusters' totals."""
    x, strata, clusters = skewed(n), np.arange(n) % 3, np.arange(n) // 10
    samples = tuple(x[strata == label] for label in range(3))
    totals = np.bincount(clusters, x), np.bincount(clusters)

    def pooled(*samples: np.ndarray, axis: int = -1) -> np.ndarray:
        return sum(sample.sum(axis) for sample in samples) / n

    def ratio(sums: np.ndarray, sizes: np.ndarray, axis: int) -> np.ndarray:
        return sums.sum(axis) / sizes.sum(axis)

    def blocks() -> float:
        peer = CircularBlockBootstrap(10, x, seed=np.random.default_rng(1))
        return peer.apply(np.mean, count).std(ddof=1)

    apart = scipy_peers(samples, pooled, count, (16, 18), paired=False)
    ours = partial(se, samples, pooled, count, paired=False)
    yield Job(sized("independent samples", n, count), ours, apart, MONTE_CARLO)
    for name, scheme, peers, tolerance in [
        ("strata", ru.Strata(strata), apart, MONTE_CARLO),
        ("clusters", ru.Clusters(clusters), scipy_peers(totals, ratio, count, (14, 16)), 1e-8),
        ("blocks", ru.Blocks(10), {"arch": blocks}, 1e-8),
    ]:
        ours = partial(se, x, np.mean, count, scheme=scheme)
        yield Job(sized(f"mean, {name}", n, count), ours, peers, tolerance)


def poisson_job(n: int, count: int) -> Job:
    x = np.log(skewed(n))
    y = np.random.default_rng(0).poisson(np.exp(x / 2))
    data = pd.DataFrame({"x": x, "y": y})

    def loop() -> float:
        model = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-8, warm_start=True)
        resamples = np.random.default_rng(1).integers(n, size=(count, n))
        return np.std([model.fit(x[rows, None], y[rows]).coef_[0] for rows in resamples], ddof=1)

    options = {"family": "poisson", "n_resamples": count, "rng": 1}
    return Job(
        sized("Poisson coefficients", n, count),
        lambda: ru.bootstrap_regression("y ~ x", data, **options).se["x"],
        {"scikit-learn loop, warm starts": loop},
        tolerance=1e-5,
    )


def error_job(model: Any, n: int, count: int) -> Job:
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, 5))
    y = rng.normal(X.sum(axis=1))

    def loop() -> float:
        totals, counts, fit = np.zeros(n), np.zeros(n), clone(model).fit
        for rows in np.random.default_rng(1).integers(n, size=(count, n)):
            out = np.bincount(rows, minlength=n) == 0
            totals[out] += (y[out] - fit(X[rows], y[rows]).predict(X[out])) ** 2
            counts += out
        return np.mean(totals[counts > 0] / counts[counts > 0])

    return Job(
        sized(f"bootstrap_error, {type(model).__name__}", n, count),
        lambda: ru.bootstrap_error(model, X, y, n_resamples=count, rng=1).out_of_bag,
        {"scikit-learn loop": loop},
    )


def bootstrap_jobs() -> Iterator[Job]:
    for name, statistic in [("median", np.median), ("mean", np.mean)]:
        yield from (summary_job(name, statistic, *size) for size in SIZES)
    yield from (regression_job(*size) for size in SIZES)
    for size in SIZES:
        yield summary_job("a user's function", lambda x: np.abs(x).mean(), *size, vectorised=False)
    cars = ru.load_auto()

    def correlation(table: pd.DataFrame) -> float:
        return table["mpg"].corr(table["weight"])

    yield Job(
        "a user's function of a DataFrame, Auto, B = 2,000",
        lambda: ru.bootstrap(cars, correlation, rng=1).se,
        arch_peer(cars, correlation, 2000),
    )
    for name, statistic in (SUMMARIES | {"a user's function with axis": mean_deviation}).items():
        yield from (axis_job(name, statistic, *size) for size in SHORTER)
    yield from (bca_job(*size) for size in [(200, 2000), (4000, 2000)])
    for size in SHORTER:
        yield from scheme_jobs(*size)
    for size in [(200, 200), (20_000, 50)]:
        yield poisson_job(*size)
        yield error_job(LinearRegression(), *size)
    yield error_job(DecisionTreeRegressor(max_depth=4, random_state=0), 200, 200)
