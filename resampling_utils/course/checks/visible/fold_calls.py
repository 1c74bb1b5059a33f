"""Find what is wrong with a cross-validation from the rows that it gave to the stand-ins.

A share of misclassified rows takes few values, so two mistakes often give the same one.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..answer import Answer
from ..failure import require

TRAINING_ERROR = "This is the training error: the fold is among the rows that predict it."
SWAPPED = "The roles are swapped: train on the other rows, and predict the fold."
OTHER_FEATURES = "The training and validation rows use different features."
Columns = frozenset[int]


def locate(table: Any, X: np.ndarray) -> tuple[np.ndarray, Columns]:
    """Say which rows and columns of X a table holds. All the values of X must differ."""
    require(np.isin(table, X).all(), "The values are rescaled or changed: use them as they are.")
    order = X.argsort(axis=None)
    places = order[np.searchsorted(X.ravel()[order], np.reshape(table, (len(table), -1)))]
    rows, columns = np.divmod(places, X.shape[1])
    return rows[:, 0], frozenset(columns[0].tolist())


def check_split(train: np.ndarray, new: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Require that rows of one fold are predicted from all the others. Return that fold's mask."""
    left_out = ~np.isin(np.arange(len(folds)), train)
    require(left_out.any(), TRAINING_ERROR)
    require(len(set(folds[train])) > 1, SWAPPED)
    require(
        np.array_equal(left_out, folds == folds[left_out][0]) and len(set(train)) == len(train),
        "The training rows are not the rows outside the fold. Find them by the fold's label, and "
        "negate a mask with ~: a minus sign on row numbers counts from the end.",
    )
    require(left_out[new].any(), TRAINING_ERROR)
    return left_out


def check_predictions(
    answer: Answer,
    args: tuple[Any, ...],
    selections: Callable[[np.ndarray], dict[Columns, str]],
    otherwise: str,
) -> None:
    """Check each call of nearest_label.

    For a fold's mask, `selections` gives each set of columns its diagnosis: "" for the right one.
    """
    X, y, _, folds = args
    for X_train, y_train, X_new in answer.calls_to("nearest_label"):
        if not np.size(X_new):  # a label that no row has
            continue
        (train, columns), (new, new_columns) = locate(X_train, X), locate(X_new, X)
        fold = check_split(train, new, folds)
        require(np.array_equal(y_train, y[train]), "The classes are not those of the same rows.")
        require(columns == new_columns, OTHER_FEATURES)
        diagnosis = selections(fold).get(columns, otherwise)
        require(not diagnosis, diagnosis)


def check_inner_scores(answer: Answer, X: np.ndarray, ms: list[int], folds: np.ndarray) -> None:
    """Check each call of honest_error from within nested_error."""
    calls = answer.calls_to("honest_error")
    for X_inner, _, _, labels in calls:
        rows, columns = locate(X_inner, X)
        require(
            len(columns) == X.shape[1],
            "The inner scores leak: features are selected before honest_error sees the rows.",
        )
        require(
            np.array_equal(labels, folds[rows]),
            "The inner folds are new ones: use the labels that the training rows already have.",
        )
    require(
        not calls or {int(call[2]) for call in calls} == set(ms), "Not every value in ms is scored."
    )
