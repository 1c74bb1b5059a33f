"""The visible tests of roc_auc."""

import functools
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix, roc_curve

from ..answer import Answer
from ..failure import require


def check_confusion_counts(answer: Answer) -> None:
    y = [1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0]
    scores = [9.0, 1, 5, 5, 2, 3, 7, 0, 8, 4, 1, 2]
    require(
        all(count.size == 1 for count in answer(y, scores, 5.0)),
        "These are masks or rows: count them, and return four numbers.",
    )
    answer.expect(
        (y, scores, 5.0),
        (3, 2, 1, 6),
        "These are not the four counts at this threshold.",
        {
            "A score equal to the threshold is counted twice, on both sides.": (3, 2, 2, 7),
            "A score equal to the threshold should be predicted positive.": [
                (2, 1, ..., ...),
                (..., ..., 2, 7),
            ],
            "False positives and false negatives are swapped.": (3, 1, 2, 6),
            "Low scores are predicted positive, instead of high ones.": [
                (1, 6, 3, 2),
                (2, 7, 2, 1),
            ],
            "The threshold is fixed at 0.5: use the argument.": (4, 7, 0, 1),
            "Nobody is predicted positive: compare the threshold with the original scores.": (
                0,
                0,
                4,
                8,
            ),
            "These are shares, not counts.": [(0.75, ..., ..., ...), (0.25, ..., ..., ...)],
            "Each count needs two conditions, joined by &: the prediction and the truth.": [
                (total, ..., ..., ...) for total in (4, 5, 9)
            ]
            + [(6, 11, ..., ...)],
            "On the integers 0 and 1, ~ gives -1 and -2. Make a mask first, such as y == 1.": [
                (..., -8, ..., ...),
                (..., ..., -5, ...),
                (..., ..., ..., -8),
                (..., ..., ..., -18),
            ],
            "A count is every case outside another count: negate each condition on its own.": [
                (..., ..., ..., 9),
                (..., 9, ..., ...),
                (..., ..., 9, ...),
            ],
            "The last case is not counted.": (3, 2, 1, 5),
            "The first case is not counted.": (2, 2, 1, 6),
        },
    )
    answer.expect((y, scores, np.inf), (0, 0, 4, 8), "Above every score, nobody is positive.")


def library_counts(y: Any, scores: Any, threshold: float) -> tuple[int, ...]:
    """Stand in for confusion_counts, and name what is wrong with its arguments."""
    require(np.ndim(threshold) == 0, "confusion_counts takes one threshold at a time, and last.")
    require(np.isin(y, [0, 1]).all(), "confusion_counts takes y first, and then the scores.")
    return _counts(tuple(y), tuple(np.greater_equal(scores, threshold)))


@functools.lru_cache(256)
def _counts(y: tuple[int, ...], predicted: tuple[bool, ...]) -> tuple[int, ...]:
    return tuple(confusion_matrix(y, predicted, labels=[1, 0]).T.ravel())


def library_points(y: Any, scores: Any) -> tuple[np.ndarray, np.ndarray]:
    """Stand in for roc_points."""
    return roc_curve(y, scores, drop_intermediate=False)[:2]


def check_roc_points(answer: Answer) -> None:
    y, scores = [0, 1, 1, 0, 0, 1, 0, 1, 0], [2.0, 8, 5, 5, 1, 2, 2, 5, 1]
    fp, tp = np.array([[0, 0, 1, 3, 5], [0, 1, 3, 4, 4]])
    fpr, tpr = fp / 5, tp / 4
    first, second = answer(y, scores)
    require(first.size <= 11, "There are too many points: the thresholds are scores, not a grid.")
    require(
        first.size < 9,
        "There is a point for each case, but tied scores must cross the threshold together.",
    )
    require(first.size != 6, "There is one point too many: the candidates give both ends already.")
    require(first.size != 3, "The thresholds are the distinct scores, not the values of y.")
    require(
        np.isfinite(np.append(first, second)).all(),
        "A rate divides by the number of cases truly in its class, not predicted to be.",
    )
    easier = {
        "This is right if no scores tie. Tied cases cross the threshold together, so take the "
        "point after the last of them.": (
            ([0, 1, 1, 0], [2.0, 8, 4, 5]),
            ([0, 0, 0.5, 0.5, 1], [0, 0.5, 0.5, 1, 1]),
        ),
        "This is right only if the scores come sorted, and they may be in any order.": (
            ([1, 0, 1], [3.0, 2, 1]),
            ([0, 0, 1, 1], [0, 0.5, 0.5, 1]),
        ),
    }
    answer.expect(
        (y, scores),
        (fpr, tpr),
        "These are not the two rates at the candidate thresholds.",
        {
            "The two rates are swapped: fpr comes first.": (tpr, fpr),
            "The point (0, 0), where nobody is predicted positive, is missing.": (fpr[1:], ...),
            "The curve never reaches (1, 1): a score at the threshold is positive.": [
                (fpr[:-1], ...),
                ([0, *fpr[:-1]], ...),
            ],
            "The thresholds should run from highest to lowest, starting at np.inf.": [
                (fpr[order], tpr[order])
                for order in ([4, 3, 2, 1, 0], [0, 4, 3, 2, 1], [1, 2, 3, 4, 0], [4, 3, 2, 1])
            ],
            "A set has no order: sort the distinct scores.": ([0, 0, 1, 0.6, 0.2], ...),
            "The first threshold should be np.inf, above every score.": [
                ([1, *fpr[1:]], ...),
                (..., [0.25, *tpr[1:]]),
            ],
            "This is the specificity, not the false positive rate.": (1 - fpr, ...),
            "This is the false negative rate, not the true positive rate.": (..., 1 - tpr),
            "Each rate divides by the size of its own class, not of the sample.": [
                (fp / 9, ...),
                (..., tp / 9),
            ],
            "Each rate is divided by the size of the other class.": [(fp / 4, ...), (..., tp / 5)],
            "These are counts, not rates.": (fp, ...),
            "A rate divides by the total of its column: check that, and the order of the counts.": [
                (fp / np.maximum(other + fp, 1), ...) for other in (tp, 4 - tp)
            ]
            + [(..., tp / np.maximum(other + tp, 1)) for other in (fp, 5 - fp)],
        },
        easier=easier,
    )


def check_area_under(answer: Answer) -> None:
    fpr, tpr = [0, 0.1, 0.3, 0.3, 0.7, 1], [0, 0.4, 0.5, 0.7, 0.9, 1]
    require(answer(fpr, tpr).size == 1, "These are the areas of the segments: add them up.")
    easier = {
        "This is right unless the curve has a vertical step: keep both points of one.": (
            ([0, 0.1, 0.7, 1], [0, 0.4, 0.9, 1]),
            0.695,
        ),
        "This is right for flat and vertical steps, but not for the area under a slope.": (
            ([0, 0, 0.3, 0.3, 1], [0, 0.6, 0.6, 1, 1]),
            0.88,
        ),
    }
    answer.expect(
        (fpr, tpr),
        0.715,
        "This is not the area under the straight lines between the points.",
        {
            "These are rectangles, but a sloping segment has a trapezoid under it.": [0.63, 0.8],
            "The two axes are swapped, or only the last segment counts.": 0.285,
            "The points are treated as evenly spaced: use the steps in fpr.": [
                *(total / count for total in (3, 3.5) for count in (1, 5, 6)),
                0.3,
            ],
            "The two heights are added, but not averaged.": 1.43,
            "Only one of the two heights is halved: check the brackets.": [1.115, 1.03],
            "A trapezoid's height is the mean of its two sides, not their difference.": [
                0.085,
                0.17,
            ],
            "A segment's width is the step in fpr, not its value or a sum.": [1.825, 1.11, 2.935],
            "A triangle is added to the taller rectangle, not to the shorter one.": 0.885,
            "The last segment is missing.": 0.43,
            "The first segment is missing.": 0.695,
            "Only the first segment counts: look at what is inside the loop.": 0.02,
            "The loop starts at 0, where position i - 1 is the last point.": 0.215,
            "The widths are negative.": -0.715,
        },
        easier=easier,
    )


def check_best_threshold(answer: Answer) -> None:
    # At the scores 10, 20, ..., 70, there are this many positive and negative cases.
    positives, negatives = [0, 0, 1, 1, 2, 1, 2], [12, 10, 4, 4, 3, 2, 0]
    y = np.repeat([1, 0], [7, 35])
    scores = np.repeat(np.tile(np.arange(10.0, 80, 10), 2), positives + negatives)
    require(answer(y, scores, 1, 3).size == 1, "Return the threshold alone, as one number.")
    answer.expect(
        (y, scores, 1, 3),
        50,
        "This is not the threshold with the lowest total cost.",
        {
            "The two costs are swapped, or ignored: cost_fp goes with fp, cost_fn with fn.": 70,
            "The costs multiply the counts of errors, not their rates.": 30,
            "This is one candidate off: check `>=`, and that costs and thresholds line up.": [
                40,
                60,
            ],
            "This is a position or a cost: return the threshold itself.": [2, 3, 4, 11],
            "This is the highest cost or the last candidate: check how the best is kept, "
            "and that the cost uses fp and fn.": 10,
            "The first candidate always wins: check how the lowest cost starts and is kept, "
            "and that the cost counts both kinds of error.": np.inf,
            "The lecture's formula is for probabilities: try each candidate instead.": 0.25,
            "The candidates are the scores themselves, not a grid from 0 to 1.": [0, 1],
        },
    )
    two_dips = [1, 0, 0, 1, 1, 1, 0, 0], np.arange(10.0, 2, -1)
    answer.expect(
        (*two_dips, 2, 3),
        5,
        "This is not the threshold with the lowest total cost.",
        {
            "The search stops when the cost first rises, but it can fall again: try them all.": 10,
            "This is where the two kinds of cost balance, not where their total is lowest.": 6,
        },
    )
    answer.expect(
        (*two_dips, 0.5, 0.75),
        5,
        "This is right only for whole costs: an array of integers cuts off their fractions.",
    )
    rounded = "The costs are rounded before they are compared, so unequal ones tie."
    answer.expect((*two_dips, 2 / 32, 3 / 32), 5, rounded, {rounded: np.inf})
    answer.expect(
        ([0, 1, 0, 1], [1.0, 2, 3, 4], 1, 1),
        4,
        "When several thresholds share the lowest cost, return the highest.",
    )
    answer.expect(
        ([0, 1, 0], [1.0, 2, 3], 10, 1),
        np.inf,
        "Predicting nobody positive can be cheapest: np.inf is a candidate too.",
    )
    answer.expect(
        ([0, 1], [2.0, 1], 1, 1),
        np.inf,
        "np.inf is the highest candidate, so it wins a tie: put it first.",
    )
