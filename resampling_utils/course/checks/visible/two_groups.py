"""The visible tests of two_groups."""

from typing import Any

import numpy as np
from scipy import stats
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

from ..answer import Answer
from ..chance import check_uses_rng, fits_rate
from ..failure import Unexplained, require
from .common import NO_ROUNDING, denominators, is_rounded, wrong_tails

REVERSED = "The difference is the wrong way round: it is a minus b."


def check_difference_and_se(answer: Answer) -> None:
    a, b = [1.0, 2, 9], [3.0, 4, 4, 8, 16]
    answer.expect(
        (b, a),
        (3, (182 / 15) ** 0.5),
        "These are not the difference in means and its standard error.",
        {
            REVERSED: (-3, ...),
            "This is the difference in medians or totals, not in means.": [(2, ...), (23, ...)],
            **{
                says: [(..., variance**0.5) for variance in variances]
                for says, variances in {
                    "A sample variance divides by the size minus 1: see `ddof`.": [8.862222],
                    "The variances add, even for a difference.": [8 / 15],
                    "The two SEs are added: add their squares, and then take the root.": [24.25493],
                    "The root covers both terms: check the brackets.": [
                        (5.8**0.5 + 19 / 3) ** 2,
                        (5.8 + (19 / 3) ** 0.5) ** 2,
                    ],
                    "The formula needs each group's variance, not its SD.": [2.529999],
                    "The variances are squared again: s squared is the variance itself.": [
                        29**2 / 5 + 19**2 / 3
                    ],
                    "The 1 is subtracted twice: divide each sample variance by the full size.": [
                        16.75
                    ],
                    "Each variance is divided by the size of its own group.": [
                        *(48, 6, 9.6, 16, 29 / 3 + 3.8),
                        29 / 5**0.5 + 19 / 3**0.5,
                    ],
                    "The variances are pooled, but each group should keep its own.": [
                        154 / 6 * 8 / 15,
                        1367 / 56 / 8,
                        1367 / 64 / 8,
                    ],
                }.items()
            },
        },
        tolerance=1e-5,
    )
    answer.expect((a, b), (-3, ...), "The difference has lost its sign: it may be negative.")


def check_bootstrap_groups(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    a, b = np.full(6, 7.0), np.full(9, 2.0)  # every resample of these groups is the same
    size = answer(a, b, 4, rng)[0].size
    require(size != 1, "There is one difference, but each resample should add one.")
    require(size not in (6, 9, 15), "The number of resamples is n_resamples, not a group's size.")
    require(answer(a, b, 4, rng)[1].size != 1, "There is one SE, but each resample has its own.")
    differences, ses = answer(a, b, 4, rng, shape=(4,))
    require(not np.allclose(ses, 5), "The two arrays are swapped: the differences come first.")
    require(not np.allclose(differences, -5), REVERSED)
    require(differences.any(), "Every difference is 0: are both resamples from the same group?")
    require(set(differences) != {0, 5}, "Some values are never filled in: check the loop.")
    require(np.ptp(differences) < 1e-9, "The groups are pooled: resample each from itself alone.")
    if not np.allclose(differences, 5):
        raise Unexplained("These are not differences in means.")
    check_sizes(answer, 7, 11, seed=1)
    _check_draws(answer, is_a=True)
    _check_draws(answer, is_a=False)
    values = np.sqrt(np.arange(8.0))
    require(
        answer(values, values, 3, rng)[0].any(),
        "The same positions are drawn in both groups, but the groups are independent.",
    )
    check_uses_rng(answer, values, values**3, 2)


def _one_group(
    answer: Answer, values: np.ndarray, zeros: int, is_a: bool, count: int, seed: int
) -> Any:
    """Return resampled means of `values` and their SEs, by making the other group all zeros."""
    groups = (values, np.zeros(zeros)) if is_a else (np.zeros(zeros), values)
    differences, ses = answer(*groups, count, np.random.default_rng(seed), shape=(count,))
    return (differences if is_a else -differences), ses


def check_sizes(answer: Answer, n_a: int, n_b: int, seed: int) -> None:
    for n, other, is_a in [(n_a, n_b, True), (n_b, n_a, False)]:
        values = np.random.default_rng(seed).permutation(1000)[:n].astype(float)
        means, ses = _one_group(answer, values, other, is_a, 14, seed)
        require(
            not np.allclose(means, values.mean()),
            "A group's mean never changes: resample both with replacement, and use what you drew.",
        )
        require(np.ptp(means) > 1e-9, "The same resample is used every time: draw in the loop.")
        require(np.any(2 * means % 1), "These are medians or single values, not means.")
        sizes = denominators(means, n)
        require(sizes.any() or not is_rounded(means), NO_ROUNDING)
        require(
            sizes.all() and sizes.max() == n, "Each resample must be as large as its own group."
        )
        require(np.ptp(ses) > 1e-9, "The SE never changes: compute it from each resample.")


def _check_draws(answer: Answer, is_a: bool) -> None:
    """These values are so far apart that a mean shows how many copies of each were drawn."""
    values = 6.0 ** np.arange(5)
    means, ses = _one_group(answer, values, 5, is_a, count=20, seed=2)
    copies = np.round(5 * means)[:, None] // values % 6
    require(copies.any(axis=0).all(), "The first or the last value of a group is never drawn.")
    require(
        np.allclose(ses**2, (copies @ values**2 / 5 - means**2) / 4, atol=1e-6),
        "Each SE should be that of question 1, from the same resample as its difference.",
    )


def library_difference(a: np.ndarray, b: np.ndarray) -> tuple[float, float]:
    """Stand in for difference_and_se."""
    require(np.ndim(a) == np.ndim(b) == 1, "difference_and_se needs two 1-D arrays of values.")
    first, second = DescrStatsW(a), DescrStatsW(b)
    return first.mean - second.mean, CompareMeans(first, second).std_meandiff_separatevar


def check_bootstrap_t_interval(answer: Answer) -> None:
    def t_at(share: float) -> float:
        return 8 * share**2 - 3

    rng = np.random.default_rng(0)
    ses = rng.uniform(0.5, 8, 1001)
    differences = 10 + ses * np.array([t_at(share) for share in rng.permutation(1001) / 1000])
    t = np.array([t_at(0.9), t_at(0.1)])
    args = 10.0, 2.0, differences, ses, 0.8

    def ends(values: np.ndarray) -> np.ndarray:
        return np.percentile(values, [90, 10])

    mistakes = {
        "lower and upper are swapped: the upper quantile of t gives the lower end.": [
            10 - 2 * t[::-1]
        ],
        "The quantiles of t are added: subtract them, so the upper one gives the lower end.": [
            10 + 2 * t,
            10 + 2 * t[::-1],
        ],
        "One quantile is added and the other subtracted, but each has its own sign already.": [
            10 + 2 * t[::-1] * [-1, 1],
            10 + 2 * t * [-1, 1],
        ],
        "The signs are reversed: this is an interval for minus the truth.": [
            2 * t[::-1] - 10,
            2 * t - 10,
        ],
        "These are the quantiles of t: turn them into an interval.": [t, t[::-1]],
        "This is the percentile interval: the replicates are not studentized.": [
            ends(differences)[::-1]
        ],
        "The quantiles are those of the differences, but should be those of t.": [
            10 - 2 * ends(differences)
        ],
        "Each replicate is divided by its own SE, not by one SE for all.": [
            10 - 2 * ends((differences - 10) / se) for se in (2, 1, ses.mean(), differences.std())
        ],
        "The replicates are not centred: subtract the estimate from each.": [
            10 - 2 * ends(differences / ses)
        ],
        "The replicates are centred on their own mean, not on the estimate.": [
            10 - 2 * ends((differences - differences.mean()) / ses)
        ],
        "The whole deviation is divided by the SE: check the brackets.": [
            10 - 2 * ends(differences - 10 / ses)
        ],
        "The quantiles of t are multiplied by `se`, the SE of the original data.": [
            10 - se * t for se in (1, 0.5, 4, ses.mean(), differences.std())
        ],
        "The interval is not placed around the estimate.": [-2 * t, differences.mean() - 2 * t],
        **{
            says: [10 - 2 * np.array([t_at(high), t_at(low)]) for low, high in pairs]
            for says, pairs in wrong_tails(0.8).items()
        },
    }
    require(
        not np.allclose(np.add(*answer(*args)), 20),
        "This interval is symmetric, but each end should have its own quantile of t.",
    )
    answer.expect(
        args,
        tuple(10 - 2 * t),
        "This is not the bootstrap-t interval.",
        {says: [tuple(result) for result in results] for says, results in mistakes.items()},
        tolerance=0.05,  # the ends may be out by one replicate
    )


def check_permutation_p_value(answer: Answer) -> None:
    rng, low, high = np.random.default_rng(0), np.arange(24.0), np.arange(100.0, 140)
    one_sided = "The test is one-sided: compare the absolute values of both differences."
    for a, b in [(high, low), (low, high)]:
        answer.expect(  # no shuffle comes near a difference this large
            (a, b, 39, rng),
            1 / 40,
            "When no shuffle is as extreme as the data, the p-value is not at its smallest.",
            {
                "The observed split counts too: add 1 to the count, and to its divisor.": [
                    *(0, 1 / 39, 1 + 1 / 39, 1 + 1 / 40, 39 / 40)
                ],
                "The absolute values cover both tails already: do not double the p-value.": 2 / 40,
                "The divisor is the number of shuffles plus 1.": [1 / 64, 1 / 65, 1 / 1001],
                "Every shuffle counts as extreme. Pool the groups before shuffling, use the "
                "shuffled values, and check which way the comparison points."
                if a is high
                else one_sided: 1,
            },
        )
    require(
        answer(np.array([8.0, 0, 0, 0]), np.zeros(4), 39, rng) > 1.5 / 40,
        "A shuffle whose difference equals the observed one counts as extreme.",
    )
    check_chance(answer, n_a=3, n_b=9, count=999, seed=1)
    require(answer(np.zeros(5), [20.0, 0, 0, 0], 59, rng) > 1 / 60, one_sided)
    answer.expect(  # with equal groups, the one large value makes every shuffle extreme
        (np.array([8.0, 0, 0, 0]), np.zeros(4), 99, rng),
        1,
        "A shuffle should use each value once, in groups of the original sizes: check where the "
        "second group starts and stops.",
    )
    p_values = [answer(low[::2], low[1::2], 50, np.random.default_rng(1)) for _ in range(5)]
    require(np.ptp(p_values) == 0, "The same seed gave different results: shuffle with `rng`.")


def check_chance(answer: Answer, n_a: int, n_b: int, count: int, seed: int) -> None:
    """With one large value among zeros, a shuffle is extreme if the small group gets it."""
    a, b, share = np.zeros(n_a), np.zeros(n_b), min(n_a, n_b) / (n_a + n_b)
    min(a, b, key=len)[0] = n_a * n_b
    p_value = answer(a, b, count, np.random.default_rng(seed), shape=()).item()
    extreme = np.arange(count) < round(p_value * (count + 1)) - 1
    require(
        extreme.any() and not extreme.all(),
        "All the shuffles agree. Shuffle afresh each time, cut the pool into groups of the "
        "original sizes, and compare differences in means, not t statistics.",
    )
    require(
        fits_rate(extreme, share),
        "Too many shuffles are extreme: do both groups keep their original sizes?"
        if extreme.mean() > share
        else "Too few shuffles are extreme. Each should use every value once, in one group or "
        "the other: shuffle the pool once a round, without replacement.",
    )


def check_compare_models(answer: Answer) -> None:
    a, b = np.array([[9.0, 14, 7, 20, 10], [10, 18, 7, 23, 17]])
    se = 3.375**0.5

    def p(t: float, freedom: float = 4) -> float:
        return 2 * stats.t.sf(abs(t), freedom)

    right = p(3 / se)
    wrong_variances = {
        "This is the naive SE, with no correction for the overlap of the training sets.": [1.5],
        "The folds are not paired: take the SD of the fold-by-fold differences.": [
            *(factor * 68 for factor in (0.45, 0.2, 0.36, 0.16, 0.225)),
            0.45 * np.var(np.append(a, b), ddof=1),
        ],
        "The SD divides by J, but the sample SD divides by J - 1.": [2.7],
        "n_train and n_test are swapped.": [31.5],
        "The correction divides n_test by n_train, not by the number of all the rows.": [3],
        "The root covers the two fractions, and the SD stays outside it.": [
            *(7.5 * 0.45**2, 7.5**0.5 * 0.45, 7.5**2 * 0.45, 7.5 / 0.45, 1.75),
            (1.5**0.5 + 0.25) ** 2,
            7.5 * (0.2**0.5 + 0.25) ** 2,
        ],
        "The 1/J in the formula is the only division by the number of folds.": [0.675],
        "J is the number of folds in the arrays, and not always 10.": [2.625],
    }
    answer.expect(
        (a, b, 40, 10),
        (-3, se, right),
        "These are not the mean difference, its corrected SE and its p-value.",
        {
            "The difference is a minus b, and keeps its sign.": (3, ..., ...),
            "Return the mean of the differences, not each one or their sum.": [
                (a - b, ..., ...),
                (-15, ..., ...),
            ],
            **{s: [(..., v**0.5, ...) for v in values] for s, values in wrong_variances.items()},
            "The p-value is one-sided: it needs both tails.": (..., ..., right / 2),
            "The p-value takes the wrong tail: use the area beyond the absolute value of t.": [
                (..., ..., wrong) for wrong in (2 - right, 1 - right / 2, 1 - right)
            ],
            "The t distribution has J - 1 degrees of freedom.": [
                (..., ..., p(3 / se, freedom)) for freedom in (3, 5, 8, 9, 39, 49)
            ],
            "The p-value comes from the normal distribution, not from t.": (
                ...,
                ...,
                p(3 / se, 1e9),
            ),
            "The p-value uses the naive SE, not the corrected one.": (..., ..., p(3 / 1.5**0.5)),
            "The t statistic is the mean difference divided by its SE, and by nothing else.": [
                (..., ..., p(t)) for t in (3, se, se / 3, 3 / se**2, 3 / 7.5**0.5, 3 / se * 5**0.5)
            ],
            "This is the height of the t density, not the area of its tails.": [
                (..., ..., sides * stats.t.pdf(3 / se, 4)) for sides in (1, 2)
            ],
            "This is the t statistic, not its p-value.": [(..., ..., s * 3 / se) for s in (1, -1)],
            "The difference and its SE are right, but the p-value is not.": (-3, se, ...),
        },
    )
    answer.expect(
        (b, a, 40, 10),
        (3, se, right),
        "The result is right only when a has the lower error: the p-value should ignore the sign.",
    )
