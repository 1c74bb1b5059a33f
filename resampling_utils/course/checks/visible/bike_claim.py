"""The tests of bike_demand's interval, and of the error that a student claims."""

from typing import Any

import numpy as np
import pandas as pd

import resampling_utils as ru

from ..answer import Answer
from ..chance import check_uses_rng, fits_quantile
from ..failure import CheckFailed, Unexplained, require
from .bike_demand import Folds, errors_on, own_work, rmse, valid_folds
from .common import NO_ROUNDING, is_rounded, wrong_tails

# The range allowed for the claimed RMSE, as a multiple of each measured one. The simulation in
# tests/exercises/test_capstone.py shows that honest work stays inside them.
NEAR_UNSEEN = (0.88, 1.2)
NEAR_OWN_FOLDS = (0.92, 1.2)
WITHIN_LUCK = (0.7, 1.6)


def check_rmse_interval(answer: Answer) -> None:
    rng, days = np.random.default_rng(0), np.repeat([3, 8, 9, 20, 41], 4)
    residuals = np.tile([3.0, -3, 1, -9], 5)  # every day is alike, and so is every resample of days
    lower, upper = answer(residuals, days, 0.9, 30, rng, shape=())
    require(
        np.isclose(lower, upper),
        "Single rows are resampled, or taken from the days drawn. Draw whole days, and take all "
        "the rows of each: look for them by their day, not by position.",
    )
    answer.expect(
        (residuals, days, 0.9, 30, rng),
        (5, 5),
        "The statistic is not the root of the mean squared residual.",
        {
            "This is the mean squared error: the root is missing.": (25, 25),
            "This is the mean residual, or its size: square each one first.": [(-2, -2), (2, 2)],
            "This is the mean absolute error, not the RMSE.": (4, 4),
            "This is the SD of the residuals, which ignores their mean.": (21**0.5, ...),
            "The squares should be averaged over the rows.": [(500**0.5, ...), (10, ...)],
        },
    )
    check_days_drawn(answer, rng)
    check_uses_rng(answer, np.log(np.arange(2.0, 42)), np.arange(40) // 2, 0.5, 4)
    check_ends(answer, level=0.5, seed=1)


def check_days_drawn(answer: Answer, rng: np.random.Generator) -> None:
    """One resample's RMSE shows which of five days it holds, if each has its own size of error."""
    sizes, squares = np.array([2, 3, 1, 2, 4]), np.array([1.0, 37, 419, 5003, 60013])
    order = rng.permutation(12)
    days = np.repeat([3, 8, 9, 20, 41], sizes)[order]
    residuals = np.repeat(squares**0.5, sizes)[order]
    counts = np.indices([6] * 5).reshape(5, -1).T[1:]  # every way to hold each day 0 to 5 times
    counts = counts[np.argsort(abs(counts.sum(axis=1) - 5), kind="stable")]
    pooled = np.sqrt(counts @ (sizes * squares) / (counts @ sizes))
    results = np.array(
        [answer(residuals, days, 0.5, 1, child)[0].item() for child in rng.spawn(25)]
    )
    require(not is_rounded(results), NO_ROUNDING)
    require(
        not np.allclose(results, rmse(residuals)),
        "Every resample holds each day once: draw with replacement, and use what you drew.",
    )
    require(np.ptp(results) > 0, "Different seeds gave the same values: draw from the `rng` given.")
    five = counts[counts.sum(axis=1) == 5] / 5
    require(
        not np.isclose(results[:, None] ** 2, five @ (sizes * squares) * 5 / 12).any(axis=1).all(),
        "The squares are divided by the original number of rows, but days differ in length: "
        "divide by the number of rows drawn.",
    )
    check_distinct_days(answer, rng)
    averaged = np.append(five @ squares**0.5, np.sqrt(five @ squares))
    require(
        not np.isclose(results[:, None], averaged, rtol=1e-9).any(axis=1).all(),
        "The days' own errors are averaged, but days differ in length: pool the rows of the days "
        "drawn, and take one RMSE.",
    )
    matches = np.isclose(results[:, None], pooled, rtol=1e-9)
    if not matches.any(axis=1).all():
        in_order = residuals[days.argsort()], np.sort(days), 0.5, 1
        again = np.array([answer(*in_order, child)[0].item() for child in rng.spawn(5)])
        require(
            not np.isclose(again[:, None], pooled, rtol=1e-9).any(axis=1).all(),
            "This is right only if the rows are sorted by day: a day's rows need not be together.",
        )
        raise Unexplained(
            "A resample should hold as many days as there are, and its RMSE should pool all their "
            "rows. Days differ in length."
        )
    require(
        not matches[:, counts.max(axis=1) == 1].any(axis=1).all(),
        "A day that is drawn twice must count twice, and a mask such as np.isin counts it once.",
    )
    drawn = counts[matches.argmax(axis=1)]
    require(np.all(drawn.sum(axis=1) == 5), "A resample should hold as many days as there are.")
    require(drawn.any(axis=0).all(), "One of the days is never drawn.")


def check_distinct_days(answer: Answer, rng: np.random.Generator) -> None:
    """A third of all resamples of five days lack the middle one, however many rows it has."""
    days = np.repeat([3, 8, 9, 20, 41], [1, 1, 60, 1, 1])
    residuals = np.where(days == 9, 0.0, 1.0)
    require(
        any(np.allclose(answer(residuals, days, 0.5, 1, child), 1) for child in rng.spawn(50)),
        "`days` has an entry for every row. Draw from the distinct days, and only as many times "
        "as there are distinct days.",
    )


def check_ends(answer: Answer, level: float, seed: int) -> None:
    rng, days = np.random.default_rng(seed), np.arange(24) // 2
    residuals = np.repeat(rng.exponential(size=12) + 1, 2)
    mean_squares = ru.bootstrap(residuals[::2] ** 2, np.mean, n_resamples=5000, rng=rng)
    reference = np.sqrt(np.ravel(mean_squares.replicates))
    lower, upper = answer(residuals, days, level, 500, rng, shape=())

    def fits(shares: Any) -> bool:
        pairs = zip((lower, upper), shares, strict=True)
        return all(fits_quantile(end.item(), share, 500, reference) for end, share in pairs)

    if not fits([(1 - level) / 2, (1 + level) / 2]):
        if lower < upper and fits([0.5, 0.5]):
            raise Unexplained(
                "The interval is far too narrow. Is `level` treated as a percentage, or are "
                "totals carried from one resample to the next?"
            )
        for diagnosis, mistakes in wrong_tails(level).items():
            require(not any(map(fits, mistakes)), diagnosis)
        require(lower <= upper, "lower and upper are swapped.")
        require(lower < upper, "The same resample is used every time: draw inside the loop.")
        raise Unexplained("These are not the ends of the percentile interval.")


def _own_folds(answer: Answer, data: pd.DataFrame) -> Folds:
    return valid_folds(answer.variable("make_folds")(data), data)


def check_claim(answer: Answer) -> None:
    estimate, lower, upper = answer(shape=())
    _own_folds(answer, own_work(answer)[0])  # a claim from unsound folds fails, however lucky
    require(
        lower < estimate < upper or 0 < upper - lower < 0.03 * estimate,
        "The order should be estimate, lower, upper.",
    )
    require(estimate < 400, "This is too large for an RMSE: is it the mean squared error?")
    require(estimate > 2, "This is too small for an RMSE in rentals an hour: is it another score?")
    require(
        upper - lower > 0.06 * estimate,
        "The interval is narrower than 100 days can support: resample whole days, with level 0.95.",
    )
    require(upper - lower < 0.8 * estimate, "The interval is too wide to tell anyone anything.")


def check_claim_holds(answer: Answer, unseen: pd.DataFrame) -> None:
    """Pass a claim that holds on the unseen days, or that missed them only by luck."""
    estimate, lower, upper = answer()
    data, columns = own_work(answer)
    make_model = answer.variable("make_model")

    def near(measured: float, limits: tuple[float, float]) -> bool:
        return limits[0] <= estimate / measured <= limits[1]

    def cross_validated(folds: Folds) -> float:
        errors = [errors_on(data.iloc[v], data.iloc[t], make_model(), columns) for t, v in folds]
        return rmse(np.concatenate(errors))

    truth = rmse(errors_on(unseen, data, make_model(), columns))
    if lower <= truth <= upper and near(truth, NEAR_UNSEEN):
        return
    # Some students draw easier days than others. Repeating their analysis tells that from error.
    own = cross_validated(_own_folds(answer, data))
    if near(own, NEAR_OWN_FOLDS):
        require(
            near(truth, WITHIN_LUCK), "The claim follows from your folds, but fails on new days."
        )
        return
    require(estimate < own, "The claim is too high: it is not this model's error on unseen days.")
    rows = np.random.default_rng(0).permutation(len(data))
    shuffled = [(np.setdiff1d(rows, part), part) for part in np.array_split(rows, 5)]
    for cause, error in {
        "the training error": rmse(errors_on(data, data, make_model(), columns)),
        "the error from random folds, which split days": cross_validated(shuffled),
        "the mean absolute error": np.abs(errors_on(unseen, data, make_model(), columns)).mean(),
    }.items():
        require(not near(error, (0.93, 1.07)), f"The claim is too low: it looks like {cause}.")
    raise CheckFailed("The claim is too low: is it for this model, these columns and these folds?")
