"""The visible tests of bootstrap_regression."""

import numpy as np

from ..answer import Answer
from ..chance import check_uses_rng, fits_mean, fits_rate, fits_sd, is_normal, is_unrelated
from ..failure import Unexplained, require
from .common import NO_ROUNDING, denominators, is_rounded, refuse_sizes, wrong_tails


def check_simulate(answer: Answer) -> None:
    answer(7, np.random.default_rng(0), shape=(7,))
    check_uses_rng(answer, 7)
    check_sample(answer, 5000, seed=3)


def check_sample(answer: Answer, n: int, seed: int) -> None:
    x, y = answer(n, np.random.default_rng(seed), shape=(n,))
    noise = y - (2 * x - 1)
    require(not is_normal(y, 2, 1), "The two arrays are swapped: x comes first.")
    require(is_normal(x, 2, 1), "x is not normal with mean 2 and SD 1.")
    require(noise.std() > 1e-6, "Every point needs its own draw of the noise.")
    require(noise.min() < -1e-9 or noise.max() > 1, "The noise is uniform on (0, 1), not normal.")
    require(is_unrelated(noise, x), "The slope of y on x is not 2, or the noise depends on x.")
    require(
        fits_mean(noise, 0, max(noise.std(), 1)),
        "The intercept is not -1, or the noise does not have mean 0.",
    )
    require(fits_sd(noise, 1), "The noise is not standard normal: its SD should be 1.")
    require(is_normal(noise, 0, 1), "The noise is not standard normal.")


def check_bootstrap_coefficients(answer: Answer) -> None:
    # These points lie all but exactly on a line, so every resample of pairs gives that line.
    rng, x = np.random.default_rng(0), np.arange(40.0)
    y = 3 + 2 * x + 1e-7 * np.sin(x)
    refuse_sizes(
        answer,
        answer(x, y, 25, rng).shape,
        {
            (2, 25): "The table is transposed: it needs one row a resample, and two columns.",
            (2,): "This is one line: return the line of every resample, without averaging them.",
            (1, 2): "Only one resample is kept: check which lines are inside the loop.",
            (40, 2): "The number of resamples is n_resamples, not the number of rows.",
            (25,): "Each resample needs both its intercept and its slope.",
            (25, 1): "The line has no intercept: the design matrix needs a column of ones.",
            (50,): "The coefficients are in one flat array: give each resample a row.",
        },
    )
    lines = answer(x, y, 25, rng, shape=(25, 2))
    slopes = lines[:, 1]
    for seen, diagnosis in [
        (np.allclose(lines, [2, 3]), "The columns are swapped: intercept comes first."),
        (np.allclose(lines, [-1.5, 0.5]), "This is the line of x on y, not of y on x."),
        (not lines.any(axis=1).all(), "Some rows are never filled in: check the loop."),
        (
            np.allclose(np.sort(lines, axis=None), np.repeat([2, 3], 25)) and np.ptp(slopes) > 0.5,
            "Intercepts and slopes are mixed: reshape does not transpose. Use np.column_stack.",
        ),
        (np.allclose(slopes, 1), "This is the correlation, not the slope."),
        (
            np.allclose(slopes, 2 * 40 / 39) or np.allclose(slopes, 2 * 39 / 40),
            "np.cov divides by n - 1 and np.var by n: give them the same `ddof`.",
        ),
        (
            np.allclose(lines[:, 0], 0) or np.allclose(lines[:, 0], slopes),
            "The line has no intercept: the design matrix needs a column of ones.",
        ),
        (
            np.all((slopes > 2.08) & (slopes < 2.2)),
            "This is the slope of a line through the origin: centre x and y first.",
        ),
        (
            abs(slopes.mean()) < 0.5 and slopes.std() > 0.1,
            "x and y were resampled separately: keep the pairs, by using the same rows of both.",
        ),
        (
            np.allclose(slopes, 2) and not np.allclose(lines, [3, 2]),
            "The slope is right, but the intercept is not.",
        ),
    ]:
        require(not seen, diagnosis)
    if not np.allclose(lines, [3, 2]):
        raise Unexplained("The fitted line is not the least-squares line.")
    require(
        np.all(answer(x, -y, 3, rng, shape=(3, 2))[:, 1] < 0),
        "A falling line gets a rising slope: sorting x and y, each on its own, breaks the pairs.",
    )
    check_resamples(answer, n=40, count=100, seed=1)
    check_uses_rng(answer, x, np.sqrt(x), 5)


def check_resamples(answer: Answer, n: int, count: int, seed: int) -> None:
    """With x = 0 or 1, the line passes through the mean response of each of the two groups."""
    rng, x = np.random.default_rng(seed), np.arange(n) % 2.0

    def group_means(y: np.ndarray, count: int) -> np.ndarray:
        return answer(x, y, count, rng, shape=(count, 2)).cumsum(axis=1)

    y = rng.integers(0, 1000, n).astype(float)
    means = group_means(y, 60)
    require(
        not np.allclose(means, [y[::2].mean(), y[1::2].mean()]),
        "Every resample holds each row once: draw with replacement, and fit to the rows drawn.",
    )
    require(
        not np.allclose(means, means[0]),
        "The same resample is used every time: draw inside the loop, from the `rng` given.",
    )

    require(
        not np.allclose(means.mean(axis=1), y.mean()),
        "Each intercept comes from the original means: use those of the resample.",
    )

    # Only the first row lifts one group's mean here, and only the last row the other's.
    ends = group_means(np.isin(np.arange(n), [0, n - 1]) * 1.0, count)
    require(
        np.allclose(group_means(x * y, 10)[:, 0], 0, atol=1e-6) and ends.min() > -1e-6,
        "These are not least-squares fits to resampled rows: draw whole pairs, not residuals, "
        "and use only the resample in each fit.",
    )
    sizes = denominators(means, n)
    require(sizes.all() or not is_rounded(means), NO_ROUNDING)
    largest = sizes.sum(axis=1).max()
    require(sizes.all() and largest <= n, "A resample holds more than n rows, where n is len(x).")
    require(largest == n, "A resample holds fewer than n rows. Repeats count, and stay in.")
    drawn = ends > 1e-6
    require(drawn.any(axis=0).all(), "The first or the last row is never drawn.")
    require(
        all(fits_rate(hits, 1 - (1 - 1 / n) ** n) for hits in drawn.T),
        "The rows are not drawn independently, each with the same chance.",
    )


def check_summarise(answer: Answer) -> None:
    steps = np.random.default_rng(0).permutation(1001) / 100
    replicates = np.column_stack([steps**2, 10 - steps])

    def ends(share: float) -> np.ndarray:
        """The values that have this share of each column below them."""
        return np.array([100 * share**2, 10 * share])

    se, mean, lower, upper = np.array([29.860821, 2.891081]), [33.35, 5], ends(0.1), ends(0.9)
    got = answer(replicates, 0.8)
    for part, array in zip(("se", "lower", "upper"), got, strict=True):
        refuse_sizes(
            answer,
            array.size,
            {
                1: f"{part} is one number, but each column needs its own: set axis=0.",
                1001: f"{part} has a value for each row, not for each column: set axis=0.",
            },
        )
    is_symmetric = got[1].shape == got[2].shape == (2,) and np.allclose((got[1] + got[2]) / 2, mean)
    require(not is_symmetric, "This is a normal interval, not the percentile interval.")
    basic = 2 * np.array(mean) - [upper, lower]
    answer.expect(
        (replicates, 0.8),
        (se, lower, upper),
        "These are not the SDs and the percentile interval of each column.",
        {
            "The SD of the replicates is the SE already: do not divide it.": [
                (se / count**0.5, ..., ...) for count in (1001, 1000, 1001 * 1.001, 2, 1001**2)
            ],
            "The SD divides by B, but the sample SD divides by B - 1.": (
                se * (1000 / 1001) ** 0.5,
                ...,
                ...,
            ),
            "This is the variance, not the standard error.": (se**2, ..., ...),
            "This is the mean of the replicates, not their SD.": (mean, ..., ...),
            "This is the basic interval, not the percentile interval.": (..., *basic),
            "The replicates must be sorted, each column on its own, before they are indexed.": [
                (..., table[row], ...)
                for table in (replicates, np.sort(replicates), replicates[steps.argsort()])
                for row in (99, 100)
            ],
            "Each array should hold one end of both intervals, not both ends of one.": (
                ...,
                *np.transpose([lower, upper]),
            ),
            "lower and upper are swapped.": (..., upper, lower),
            **{
                says: [(..., ends(low), ends(high)) for low, high in pairs]
                for says, pairs in wrong_tails(0.8).items()
            },
        },
        tolerance=(1e-5, 0.2, 0.2),  # the ends may be out by one replicate
    )
    answer.expect(
        (replicates, 0.95),
        (se, ends(0.025), ...),
        "The share in each tail is rounded: at level 0.95 it is 2.5%.",
        tolerance=(1e-5, 0.025, 0),
    )
