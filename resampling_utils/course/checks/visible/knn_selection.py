"""The visible tests of knn_selection."""

from typing import Any

import numpy as np

import resampling_utils as ru

from ..answer import Answer
from ..chance import check_uses_rng, fits_cdf, fits_mean, fits_sd, is_normal, is_unrelated
from ..failure import require
from .common import Loss, loss_mistakes, refuse_sizes
from .fold_calls import SWAPPED, TRAINING_ERROR

NOT_TEN = "K is not always 10, or any fixed number: take the folds from their labels."


def check_simulate(answer: Answer) -> None:
    answer(7, np.random.default_rng(0), shape=(7,))
    check_uses_rng(answer, 7)
    check_sample(answer, 5000, seed=3)


def check_sample(answer: Answer, n: int, seed: int) -> None:
    x, y = answer(n, np.random.default_rng(seed), shape=(n,))
    noise, sd = y - np.sin(x), 0.5**0.5
    require(not fits_cdf(y, lambda t: t / 10), "The two arrays are swapped: x comes first.")
    require(np.any(x % 1), "x is not uniform on (0, 10): it holds only whole numbers.")
    require(fits_cdf(x, lambda t: t / 10), "x is not uniform on (0, 10).")
    require(noise.std() > 1e-6, "Every point needs its own draw of the noise.")
    require(not is_unrelated(y, np.sin(x)), "y does not scatter around sin(x) of the x returned.")
    require(
        is_unrelated(noise, np.sin(x)),
        "The mean of y is not sin(x): is it added twice, or the noise put inside it?",
    )
    require(fits_mean(noise, 0, max(noise.std(), sd)), "The noise does not have mean 0.")
    require(not fits_sd(noise, 0.5), "You used 0.5 as the SD: it is the variance.")
    require(not fits_sd(noise, 0.25), "You squared 0.5, which is a variance already.")
    require(not fits_sd(noise, 1), "The noise has variance 1, the default, instead of 0.5.")
    require(fits_sd(noise, sd), "The variance of the noise is not 0.5.")
    require(is_normal(noise, 0, sd), "The noise is not normal.")


def check_knn_predict(answer: Answer) -> None:
    x, y, new = [4.0, 0, 9, 1, 6.5], [31.0, 47, 13, 2, 89], [0.2, 8]
    refuse_sizes(
        answer,
        answer(x, y, new, 3).shape,
        {
            (5,): "There is a prediction for each training point, not for each value in x_new.",
            (3,): "The mean runs across the new points, not the neighbours: check `axis`.",
            (2, 3): "These are the k neighbours themselves: return the mean of their responses.",
        },
    )
    totals = np.array([80, 133])
    easier = {
        "The first new point is right, but not the next: is something kept from one to the next?": (
            (x, y, [8], 3),
            [133 / 3],
        ),
        "The nearest neighbour is right, but not the ones after it.": ((x, y, new, 1), [47, 13]),
        "This is right only if x_train is sorted, and it may be in any order.": (
            (sorted(x), [47.0, 2, 31, 89, 13], new, 3),
            totals / 3,
        ),
    }
    answer.expect(
        (x, y, new, 3),
        totals / 3,
        "These are not the means of the k nearest responses.",
        {
            "One neighbour too many is averaged.": [[42.25, 33.75], [169 / 3, 45]],
            "One neighbour too few is averaged.": [[24.5, 51], [49 / 3, 34]],
            "The nearest neighbour is skipped.": [[122 / 3, 122 / 3], [16.5, 60]],
            "These are the farthest points, not the nearest.": totals[::-1] / 3,
            "This is the sum of the neighbours' responses, not their mean.": totals,
            "The sum should be divided by k, the number of neighbours.": [totals / 5, totals / 2],
            "This is the median or the last of the neighbours, not their mean.": [31, 31],
            "The neighbours' x values are averaged, instead of their responses.": [5 / 3, 6.5],
            "The distances are averaged, instead of the responses.": [1.6, 6.5 / 3],
            "The positions of the neighbours are averaged, not their responses.": [4 / 3, 2],
            "The distances have a sign: a point can be near on either side.": [
                totals[[0, 0]] / 3,
                totals[[1, 1]] / 3,
            ],
            "Only one neighbour is used: take the first k, with a slice.": [[47, 13], [89, 2]],
            "The distances are measured to the responses, not to x_train.": [46 / 3, 46 / 3],
            "Sorting has parted the responses from their x values: use np.argsort.": [
                [91 / 3, 91 / 3],
                [91 / 3, 104 / 3],
                [46 / 3, 167 / 3],
            ],
            "All the responses are averaged: k is ignored.": [[36.4, 36.4], [182 / 3, 182 / 3]],
            "The slice keeps the wrong part: it should keep the first k.": [51, 24.5],
            "The neighbours are weighted by distance: take their plain mean.": [37.7172, 41.7826],
        },
        tolerance=1e-4,
        easier=easier,
    )
    answer.expect(
        (x, y, [1.4, 3.8], 2),
        [24.5, 60],
        "The nearest points need not lie evenly on both sides: rank them all by distance.",
    )
    answer.expect((x, y, x, 1), y, "With k = 1, a training point should predict its own response.")
    answer.expect((x, y, new, 5), [36.4, 36.4], "With k = n, every prediction is the mean of y.")


def library_knn(x_train: Any, y_train: Any, x_new: Any, k: int) -> np.ndarray:
    """Stand in for knn_predict, and name what is wrong with its arguments."""
    require(np.ndim(k) == 0, "knn_predict takes one k at a time, as its last argument.")
    require(
        np.size(x_train) == np.size(y_train),
        "knn_predict was given x_train and y_train of different lengths: check their order, "
        "and that both hold the training rows.",
    )
    require(np.size(x_new) and np.size(x_train), f"A fold has no rows. {NOT_TEN}")
    require(k >= 1, "A position in ks is used as k: column j should use ks[j] neighbours.")
    require(k <= np.size(x_train), "There are fewer training rows than k: are the roles swapped?")
    model = ru.KNNRegressor(k=int(k)).fit(np.reshape(x_train, (-1, 1)), y_train)
    return model.predict(np.reshape(x_new, (-1, 1)))


def check_cv_errors(answer: Answer) -> None:
    x, y = np.array([[0.0, 1, 3, 7, 12, 20, 30, 44], [2, 6, 0, 8, 4, 10, 2, 12]])
    ks, folds = [2, 1], np.array([0, 1, 2, 0, 1, 2, 1, 0])
    predictions = np.array([[3.0, 1, 4, 2, 9, 3, 11, 6], [6, 2, 6, 0, 8, 4, 10, 2]])

    def table(loss: Loss, target: np.ndarray = y) -> np.ndarray:
        masks = [folds == fold for fold in range(3)]
        return np.array([[loss(target[mask], row[mask]) for row in predictions] for mask in masks])

    right, sizes = np.array([[73 / 3, 60], [131 / 3, 32], [32.5, 36]]), np.array([[3], [3], [2]])
    refuse_sizes(
        answer,
        answer(x, y, ks, folds).shape,
        {
            (10, 2): NOT_TEN,
            (5, 2): NOT_TEN,
            (8, 2): "K is the number of different labels, not the length of `folds`.",
            (6,): "The errors are in one flat list: start a new row for each fold.",
        },
    )
    easier = {
        "This is right for one value of k, but not for several: start each entry afresh.": (
            (x, y, ks[:1], folds),
            right[:, :1],
        )
    }
    answer.expect(
        (x, y, ks, folds),
        right,
        "These are not the mean squared errors of the held-out folds.",
        {
            TRAINING_ERROR: [
                [[15, 0], [8, 0], [9, 0]],
                [[10.4, 0], [4, 0], [11, 0]],
                [[7.3333, 0], [1.0, 0], [25.0, 0]],
            ],
            SWAPPED: [[23.2, 28], [34.6, 40.8], [13, 34.6667]],
            "The table is transposed: it needs one row a fold and one column a k.": right.T,
            "Column j should use ks[j] neighbours, in the order of ks.": right[:, ::-1],
            "The last fold is missing.": [right[:2], right * [[1], [1], [0]]],
            "The first fold is missing: the labels start at 0.": right[1:],
            "The rows are cut into blocks: use the labels in `folds`.": [
                [17.3333, 34.6667],
                [35.6667, 48],
                [25, 34],
            ],
            "Each fold's total should be divided by the size of that fold.": [
                right * sizes / count for count in (8, 8 / 3, 3, 2, 8 - sizes)
            ],
            "The predictions are compared with x, not with y.": table(
                lambda x, p: np.mean((x - p) ** 2), x
            ),
            "The predictions are compared with sin(x), not with y.": table(
                lambda truth, p: np.mean((truth - p) ** 2), np.sin(x)
            ),
            "The folds are averaged already: keep one row for each.": right.mean(axis=0),
            **loss_mistakes(table),
        },
        tolerance=1e-4,
        easier=easier,
    )
    answer.expect(
        (x, y, ks[:1], 2 - folds),
        right[::-1, :1],
        "Row f should be the fold labelled f.",
        {"The rows follow the labels' first appearance: row f should be fold f.": right[:, :1]},
    )


def check_choose_k(answer: Answer) -> None:
    def table(means: list[float], sds: Any = 1) -> np.ndarray:
        """Four folds, with these column means and sample SDs."""
        return np.array(means) + np.outer([-1.5, 0.5, 0.5, 0.5], sds)

    ks = [1, 3, 5, 9, 15, 20, 25, 30, 40, 50, 60]
    means = [2, 1.15, 1, 1.05, 1.11, 1.16, 1.19, 1.35, 1.45, 1.6, 6]
    answer.expect(
        (ks, table(means, [0.4] * 8 + [0.95, 0.4, 0.4])),
        (5, 25),
        "k_one_se is not the simplest model within one SE of the minimum.",
        {
            "For kNN the simpler model has the larger k.": (5, 3),
            "These are positions in ks: return the values of k.": [(2, ...), (..., 6)],
            "These are errors: return the values of k that have them.": [(1, 1.19), (1, 1.2)],
            "k_one_se is an error: return the value of k that has it.": [(5, 1.19), (5, 1.2)],
            "The two values are swapped: k_min comes first.": (25, 5),
            "The threshold uses the SD of the fold errors, not their standard error.": (5, 30),
            "The SD divides by K, but the sample SD divides by K - 1.": (5, 20),
            "K is the number of rows in the table, not of columns, and not always 10.": (5, 15),
            "The SE should come from the column of k_min alone.": (5, 50),
            "The SE is too small: it is the SD, not the variance, over the root of K.": (5, 9),
            "The threshold takes the SE at k_min, not each candidate's own.": (5, 40),
            "k_one_se is only k_min again: take the simplest k up to the minimum plus SE.": (5, 5),
            "k_one_se lies above the threshold: check the comparison.": [(5, 60), (5, 1)],
            "k_min has the highest mean error, not the lowest.": (60, ...),
            "k_min is not the k with the lowest mean error: average down each column.": [
                (k, ...) for k in ks if k != 5
            ],
        },
    )
    for candidates, errors, right, diagnosis in [
        (
            [1, 5, 9, 20],
            table([12, 10, 11, 10.4]),
            (5, 20),
            "The search stops where the curve first crosses the threshold. The rule takes the "
            "simplest model anywhere below it, and a curve can come back down.",
        ),
        (
            [1, 5, 9, 20],
            table([12, 10, 10.4, 10.2]),
            (5, 20),
            "This is the k nearest to the threshold, not the simplest one below it.",
        ),
        (
            [1, 5, 9, 20],
            table([12, 10, 10.4, 11], [4, 1, 0.25, 4]),
            (5, 9),
            "The SE is taken from another column: it should be the SE at k_min.",
        ),
        (
            [9, 1, 5],
            table([10.4, 12, 10]),
            (5, 9),
            "The choice depends on the order of ks, which need not be sorted.",
        ),
        (
            [1, 5, 9],
            table([12, 10, 10.5]),
            (5, 9),
            "A CV error exactly at the threshold is within it.",
        ),
        (
            [1, 5, 9],
            table([10.2, 10, 30], [3, -1, 0]),
            (5, 5),
            "k_min has the lowest mean of its column, and k_one_se may be k_min itself.",
        ),
    ]:
        answer.expect((candidates, errors), right, diagnosis)
