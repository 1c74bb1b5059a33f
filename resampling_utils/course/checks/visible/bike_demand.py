"""The visible tests of bike_demand, but for its interval."""

from typing import Any

import numpy as np
import pandas as pd

import resampling_utils as ru

from ..answer import Answer
from ..failure import CheckFailed, require

Folds = list[tuple[np.ndarray, np.ndarray]]
MAX_FOLDS = 20


def check_student_id(answer: Answer) -> None:
    value = answer.raw()
    require(isinstance(value, str), "Write your student id as text, between quotes.")
    name = value.strip().casefold()
    require(name not in ("", "...", "ab1234"), "Write your own student id, not the example.")
    answer.must_be_unique("student id", name)


def check_columns(answer: Answer) -> None:
    valid_columns(answer.raw())


def valid_columns(columns: Any) -> list[str]:
    """Return the student's columns as a list, if a forecast could use them."""
    require(
        np.ndim(columns) == 1 and len(columns) and all(isinstance(name, str) for name in columns),
        "columns should be a list of column names, each between quotes.",
    )
    names = list(columns)
    require("bikers" not in names, "The columns leak the answer: `bikers` is the response itself.")
    require(
        not {"casual", "registered"} & set(names),
        "The columns leak the answer: `casual` and `registered` add up to `bikers`, and neither "
        "is known until the hour is over.",
    )
    unknown = sorted(set(names) - set(ru.load_bikeshare()))
    require(not unknown, "A name is not a column of the data.", f"Look at: {unknown}")
    require(len(set(names)) == len(names), "A column is listed twice.")
    return names


def check_make_folds(answer: Answer, student_id: str = "example") -> None:
    data = ru.load_bikeshare(student_id)
    first, again = (valid_folds(answer.raw(data), data) for _ in range(2))
    require(
        all(np.array_equal(one[1], other[1]) for one, other in zip(first, again, strict=False)),
        "The folds change from call to call: fix the seed or `random_state` inside the function.",
    )


def valid_folds(pairs: Any, data: pd.DataFrame) -> Folds:
    """Return the student's folds as arrays, if they mimic the prediction of unseen days."""
    try:
        folds = [(_as_array(train), _as_array(rest)) for train, rest in pairs]
    except (TypeError, ValueError):
        raise CheckFailed(
            "make_folds should return a list of (train, validation) pairs, not fold labels or "
            "a splitter. A splitter's `split` method gives the pairs."
        ) from None
    require(2 <= len(folds) <= MAX_FOLDS, f"There should be from 2 to {MAX_FOLDS} folds.")
    parts, days = [part for fold in folds for part in fold], data["day"].to_numpy()
    require(all(part.size for part in parts), "A fold has no training or no validation rows.")
    require(
        all(part.ndim == 1 and part.dtype.kind in "iu" for part in parts),
        "Each part should be a flat array of row numbers, not a mask or a table.",
    )
    rows = np.concatenate(parts)
    require(rows.max() > 366, "These are days, or positions among the days: return row numbers.")
    require(rows.min() >= 0 and rows.max() < len(data), "The rows are not those of `data`.")
    for train, validation in folds:
        require(not np.isin(validation, train).any(), "A row is in both parts of the same fold.")
        require(
            not np.isin(days[validation], days[train]).any(),
            "The folds split days, as random folds of rows do. Hours of one day are alike, so "
            "keep each day wholly on one side.",
        )
    counts = np.bincount(np.concatenate([rest for _, rest in folds]), minlength=len(data))
    require(counts.min() < 2, "The pairs are reversed, or repeated: validate each row once.")
    require(np.all(counts == 1), "Every row should be a validation row exactly once.")
    require(
        all(len(train) >= 0.8 * (len(data) - len(rest)) for train, rest in folds),
        "Many rows are in neither part of a fold: train on the other days.",
    )
    gaps = [abs(np.unique(days[v])[:, None] - np.unique(days[t])).min(axis=1) for t, v in folds]
    require(
        np.concatenate(gaps).mean() < 18,
        "The folds hold out whole seasons, a harder task than yours: the unseen days lie "
        "scattered among your own.",
    )
    kinds = [data[name].to_numpy() for name in ("weekday", "workingday")]
    require(
        all(any(np.isin(kind[v], kind[t]).any() for t, v in folds) for kind in kinds),
        "Each fold holds out a whole kind of day, such as every Sunday, a harder task than yours. "
        "Group by `day`, not by `weekday`, `workingday` or `day % 7`.",
    )
    return folds


def _as_array(rows: Any) -> np.ndarray:
    return rows if isinstance(rows, np.ndarray) else np.array(list(rows))


def rmse(errors: Any) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))


def errors_on(new: pd.DataFrame, train: pd.DataFrame, model: Any, columns: list[str]) -> np.ndarray:
    """Fit the student's model to `train`. It is shown only the chosen columns of `new`."""
    require(
        hasattr(model, "fit") and hasattr(model, "predict"),
        "make_model should return a regressor, or a pipeline that ends in one.",
    )
    model.fit(train[columns], train["bikers"])
    predictions = np.asarray(model.predict(new[columns]), dtype=float).ravel()
    require(len(predictions) == len(new), "The model should give one prediction for each row.")
    require(np.isfinite(predictions).all(), "Some predictions for new days are NaN or infinite.")
    return new["bikers"].to_numpy() - predictions


def own_work(answer: Answer) -> tuple[pd.DataFrame, list[str]]:
    """Return the student's days and columns."""
    student_id = answer.variable("student_id")
    require(str(student_id).strip(), "Write your student id first.")
    return ru.load_bikeshare(student_id), valid_columns(answer.variable("columns"))


def check_make_model(answer: Answer) -> None:
    data, _ = own_work(answer)
    held_out = data["day"].isin(data["day"].unique()[1::4])
    check_beats_baseline(answer, data[held_out], data[~held_out])


def check_beats_baseline(answer: Answer, new: pd.DataFrame, train: Any = None) -> None:
    """Require a lower error on `new` than each hour's mean gives, from `train` or all own days."""
    data, columns = own_work(answer)
    train = data if train is None else train
    model = answer.raw()
    error = rmse(errors_on(new, train, model, columns))
    baseline = rmse(new["bikers"] - new["hr"].map(train.groupby("hr")["bikers"].mean()))
    values = answer.details(f"On a quarter of your days: RMSE {error:.1f}, against {baseline:.1f}.")
    require(
        error < baseline or not hasattr(model, "classes_"),
        "This is a classifier, which takes each count for a class of its own: use a regressor.",
    )
    require(error < baseline or "hr" in columns, "Without the hour, no model beats the baseline.")
    require(
        error < baseline or not _drops_columns(model),
        "The model does not beat the baseline, and its column transformer drops the columns that "
        'it is not given: set remainder="passthrough".',
    )
    require(
        error < baseline,
        "The model does not beat the baseline on new days. Rentals are far from a straight "
        "line in the hour, and a model that uses distances needs scaled columns.",
        values,
    )


def _drops_columns(model: Any) -> bool:
    parts = model.get_params().values() if hasattr(model, "get_params") else []
    steps = [step for part in parts for step in getattr(part, "transformers_", [])]
    return any(name == "remainder" and action == "drop" for name, action, _ in steps)
