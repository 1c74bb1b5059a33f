"""The visible tests of selection_leak."""

import functools
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import r_regression

import resampling_utils as ru

from ..answer import Answer
from ..failure import CheckFailed, Unexplained, require
from ..result_mistakes import matches
from .common import refuse_sizes
from .fold_calls import (
    OTHER_FEATURES,
    SWAPPED,
    TRAINING_ERROR,
    Columns,
    check_inner_scores,
    check_predictions,
)

LEAK = "The leak is still there: the selection sees the validation rows."
ON_FOLD = "The features are selected on the validation rows."
UNSELECTED = "All the features are used: none are selected."
SCATTERED = "This is right only if each fold's rows are together, and they need not be."


def _noise(seed: int, n: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Features from a stream that no release of NumPy changes, and alternating classes."""
    return ru.RStream(seed).rnorm(n * columns).reshape(n, columns), np.arange(n) % 2


def check_top_features(answer: Answer) -> None:
    X, y = _noise(2, 20, 12)
    X = X * ([1, 30, 0.2, 5] * 3) + [0, 50, -9] * 4  # very different spreads and means
    require(np.asarray(answer.raw(X, y, 4)).dtype != bool, "Return numbers, not a mask.")
    refuse_sizes(
        answer,
        answer(X, y, 4).shape,
        {
            (20, 4): "These are the columns themselves: return their numbers.",
            (12,): "All the columns are returned: keep only the best m.",
            (8,): "The slice drops m columns, instead of keeping m.",
            (): "This is one column: take the best m with a slice.",
            (3,): "One column too few is kept: a slice leaves out its end.",
            (5,): "One column too many is kept.",
        },
    )
    mistakes = {
        "A strong negative correlation counts too: use its absolute value.": [
            [1, 4, 6, 7],
            [0, 3, 10, 11],
        ],
        "These are the weakest features, not the strongest.": [[2, 6, 8, 9]],
        "This ranks by covariance: divide by each column's own spread.": [[1, 3, 5, 9]],
        "The columns are not centred, each on its own mean, before they are compared with y.": [
            [0, 1, 3, 5],
            [2, 4, 7, 10],
            [1, 4, 7, 10],
        ],
        "This divides by each column's variance: a square root is missing.": [[0, 2, 6, 10]],
        "The absolute value belongs around the whole correlation.": [[2, 4, 6, 9]],
        "The numbers are one too high: columns count from 0, and y is not one.": [[1, 4, 8, 11]],
        "The best column is skipped.": [[1, 3, 7, 10]],
        "These are just the first or last m columns: was their order lost in sorting?": [
            [0, 1, 2, 3],
            [8, 9, 10, 11],
        ],
    }
    check_columns(answer, (X, y, 4), [0, 3, 7, 10], mistakes)
    check_columns(answer, (X, y, 12), list(range(12)), {})


def check_columns(answer: Answer, args: Any, right: list[int], mistakes: dict[str, Any]) -> None:
    columns = answer(*args, shape=(len(right),))
    require(np.all(columns % 1 == 0), "Return column numbers, not correlations.")
    received = sorted(columns.astype(int).tolist())
    values = answer.details(f"With m = {args[2]}, expected columns {right}, received {received}.")
    require(
        received[-1] < args[0].shape[1],
        "A number is past the last column: columns count from 0, and y is not one of them.",
        values,
    )
    for diagnosis, results in mistakes.items():
        require(received not in results, diagnosis, values)
    if received != right:
        raise Unexplained("These are not the most correlated columns.", values)


def library_features(X: Any, y: Any, m: int) -> np.ndarray:
    """Stand in for top_features, quickly, and name what is wrong with its arguments."""
    require(np.ndim(m) == 0, "top_features takes one m at a time.")
    require(len(X) == len(y), "top_features was given different rows of X and of y.")
    require(len(y), "A fold has no rows. The labels need not be 0 to K - 1: use those there are.")
    require(m >= 1, "A position in ms is used as the number of features.")
    X, y = np.asarray(X, float), np.asarray(y, float)
    return _ranking(X.tobytes(), y.tobytes())[:m].copy()


@functools.lru_cache(256)  # a judge meets the same rows all through a class
def _ranking(X: bytes, y: bytes) -> np.ndarray:
    labels = np.frombuffer(y)
    return np.argsort(-abs(r_regression(np.frombuffer(X).reshape(len(labels), -1), labels)))


def _best(X: np.ndarray, y: np.ndarray, m: int) -> Columns:
    return frozenset(library_features(X, y, m).tolist())


def checked_nearest(X_train: Any, y_train: Any, X_new: Any) -> np.ndarray:
    """Do as the notebook's nearest_label does, and name what is wrong with its arguments."""
    require(
        np.ndim(X_train) == np.ndim(X_new) == 2 and np.ndim(y_train) == 1,
        "nearest_label takes the training table, its classes, and a table of new rows.",
    )
    require(len(X_train) == len(y_train), "nearest_label needs the classes of the training rows.")
    require(np.shape(X_train)[1] == np.shape(X_new)[1], OTHER_FEATURES)
    return np.asarray(y_train)[cdist(X_new, X_train).argmin(axis=1)]


class _Classifier(ClassifierMixin, BaseEstimator):
    """The colleague's method as an estimator: a pipeline of its two steps would be slower."""

    def __init__(self, m: int) -> None:
        self.m = m

    def fit(self, X: np.ndarray, y: np.ndarray) -> "_Classifier":
        self.columns_ = library_features(X, y, self.m)
        self.rows_, self.labels_ = X[:, self.columns_], y
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return checked_nearest(self.rows_, self.labels_, X[:, self.columns_])


def library_error(X: Any, y: Any, m: int, folds: Any) -> float:
    """Stand in for honest_error, and name what is wrong with its arguments."""
    require(
        np.shape(folds) == np.shape(y) == np.shape(X)[:1],
        "honest_error needs the same rows of all three arrays: X, y and folds.",
    )
    require(len(set(folds)) > 1, "honest_error was given one fold: it needs the training rows.")
    require(np.ndim(m) == 0, "honest_error takes one m at a time.")
    require(m >= 1, "A position in ms is used as the number of features.")
    return _error(np.column_stack([folds, y, X]).astype(float).tobytes(), len(y), m)


@functools.lru_cache(256, typed=True)
def _error(content: bytes, n: int, m: int) -> float:
    table = np.frombuffer(content).reshape(n, -1)
    folds, y = table[:, :2].T.astype(int)
    return round(ru.cv_error(_Classifier(m), table[:, 2:], y, cv=folds).error, 12)


def _counting_mistakes(wrong: list[int], sizes: list[int]) -> dict[str, Any]:
    """Ways to turn each fold's count of misclassified rows into the wrong share."""
    counts, n = np.array(wrong), sum(sizes)
    rates = counts / sizes
    return {
        "This is the accuracy, not the error.": 1 - counts.sum() / n,
        "The folds count equally, but every row should.": rates.mean(),
        "This is the number of mistakes, not their share.": counts.sum(),
        "The mistakes should be divided by the number of rows in all.": [
            counts.mean(),
            counts.sum() / sizes[-1],
        ],
        "Each fold counts as one mistake at most: count its misclassified rows.": len(wrong) / n,
        "The folds' error rates are added up: add up their mistakes.": [
            rates.sum(),
            rates.sum() / n,
        ],
        "Only the last fold counts. Start the count before the loop, and add to it inside the "
        "loop, with += and not =.": [counts[-1] / n, rates[-1]],
        "Not every fold counts. Look at what is inside the loop, and note that the labels "
        "need not be 0 to K - 1.": [
            *counts[:-1] / n,
            *rates[:-1],
            counts[:2].sum() / n,
            counts[1:].sum() / n,
        ],
    }


def check_honest_error(answer: Answer) -> None:
    args = *_noise(74, 48, 60), 4, np.repeat([0, 2, 7], [10, 16, 22])
    X, y, m, _ = args

    def selections(fold: np.ndarray) -> dict[Columns, str]:
        return {
            frozenset(range(60)): UNSELECTED,
            _best(X, y, m): LEAK,
            _best(X[fold], y[fold], m): ON_FOLD,
            _best(X[~fold], y[~fold], m): "",
        }

    result = answer(*args)
    require(result.size == 1, "Return one number: the share of all the rows.")
    if not matches(result, 26 / 48, 1e-8):
        otherwise = "The features are not the best m of this fold's own training rows."
        check_predictions(answer, args, selections, otherwise)
    answer.expect(
        args,
        26 / 48,
        "This is not the share of rows that an honest cross-validation misclassifies.",
        {
            LEAK: 14 / 48,
            ON_FOLD: 21 / 48,
            OTHER_FEATURES: 32 / 48,
            "Later folds get the first one's features: is X overwritten in the loop?": 18 / 48,
            UNSELECTED: 23 / 48,
            TRAINING_ERROR: 0,
            SWAPPED: 40 / 48,
            **_counting_mistakes([5, 11, 10], [10, 16, 22]),
        },
    )
    answer.expect(
        (*_noise(2, 36, 20), 3, np.arange(36) % 3),
        15 / 36,
        SCATTERED,
        {"The predictions are in fold order, but y is in row order.": 21 / 36},
    )


def check_nested_error(answer: Answer) -> None:
    X, y, folds = *_noise(420, 60, 40), np.arange(60) // 20
    require(
        not all(
            matches(answer(X, y, ms, folds), wrong / 60, 1e-8)
            for ms, wrong in [([7, 15], 34), ([15, 7], 36), ([7, 3], 31)]
        ),
        "The last value in ms is always used. After a loop, its variable holds the last value: "
        "select the features with the m that scored best.",
    )
    mistakes = {
        "One m serves every fold: choose it afresh from each training set, and use it.": [
            wrong / 60 for wrong in (31, 36, 34)
        ],
        "The outer error is honest_error on all the rows: predict only the fold set aside.": (
            33 / 60
        ),
        "m is chosen by its error on the very fold that it then predicts.": 26 / 60,
        "These are the inner scores that chose m: report the outer errors.": 27.5 / 60,
        "The inner scores leak: they should come from honest_error.": 40 / 60,
        "The m with the highest inner error is chosen.": 30 / 60,
        "The final selection of features sees the fold that was set aside.": 29 / 60,
        TRAINING_ERROR: 0,
        "This is the chosen m: return the share of rows misclassified.": [3, 7, 15],
        **_counting_mistakes([11, 13, 15], [20, 20, 20]),
    }
    try:
        otherwise = "This is not the share of rows that nested cross-validation misclassifies."
        answer.expect((X, y, [3, 7, 15], folds), 39 / 60, otherwise, mistakes)
    except CheckFailed:
        check_inner_scores(answer, X, [3, 7, 15], folds)
        raise
    answer.expect(
        (*_noise(5, 30, 20), [3], np.repeat([1, 4, 6], [6, 10, 14])),
        17 / 30,
        "This works for equal folds labelled 0 to K - 1, but they may have any size or label.",
        _counting_mistakes([4, 6, 7], [6, 10, 14]),
    )
    answer.expect(
        (*_noise(2, 36, 20), [2, 5, 9], np.arange(36) % 3),
        18 / 36,
        SCATTERED,
        {"An earlier fold's scores help to choose m: start afresh for each fold.": 17 / 36},
    )
    # With folds of eight rows the scores are exact in binary, so round-off cannot break the tie.
    answer.expect(
        (*_noise(2, 24, 20), [9, 2], np.arange(24) // 8),
        0.5,
        "When several values of m tie, take the first in ms, which need not be sorted. "
        "Start the search afresh for each fold.",
    )
