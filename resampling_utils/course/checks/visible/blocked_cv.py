"""The visible tests of blocked_cv."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyRegressor

from ..answer import Answer
from ..chance import check_uses_rng, fits_mean, fits_sd, is_normal, is_unrelated
from ..failure import CheckFailed, Unexplained, require
from .common import loss_mistakes, refuse_sizes

# The SD that each mistake gives the shocks, when rho is 0.8 and sd is 4.
WRONG_SHOCKS: dict[str, list[float]] = {
    "`sd` is used for the shocks, but it is the SD of the series: they must be smaller.": [4],
    "The shocks' variance is given where an SD is needed: a square root is missing.": [5.76, 1.44],
    "Multiplying by rho multiplies a variance by rho squared, not by rho.": [1.789, 0.8],
    "The shocks are too large: they supply only the variance that rho takes away.": [6.67, 5.12],
    "The size of the shocks ignores `sd`.": [0.6, 1],
    "`sd` is a standard deviation, but is treated as a variance or squared.": [1.2, 9.6],
}


def check_ar1_noise(answer: Answer) -> None:
    short = answer(7, 0.8, 4.0, np.random.default_rng(0))
    refuse_sizes(
        answer, short.size, dict.fromkeys([6, 8], "The series should hold exactly n values.")
    )
    short = answer(7, 0.8, 4.0, np.random.default_rng(0), shape=(7,))
    require(np.any(short % 1), "The values are whole numbers: keep them in an array of floats.")
    require(short[0] != 0, "The first value should be normal with standard deviation `sd`, not 0.")
    require(short.all(), "Some values are never filled in: check where the loop starts and stops.")
    require(
        not np.isclose(
            [short.mean(), short.std(), short.std(ddof=1)], [0, 4, 4], 1e-12, 1e-12
        ).any(),
        "The series is standardised afterwards, which changes it: give the shocks the right size.",
    )
    check_uses_rng(answer, 7, 0.8, 4.0)
    if not fits_sd(shocks := check_series(answer, 800, 0.8, 4.0, seed=3), 2.4):
        size = check_series(answer, 8000, 0.8, 4.0, seed=3).std()
        is_right_at_1 = fits_sd(check_series(answer, 800, 0.8, 1.0, seed=3), 0.6)
        require(
            not (is_right_at_1 and 3.5 < size < 4.5),
            "This is right only when `sd` is 1: rho squared multiplies the series' variance too.",
        )
        for diagnosis, sizes in WRONG_SHOCKS.items():
            require(not np.isclose(size, sizes, rtol=0.04).any(), diagnosis)
        raise Unexplained("The shocks do not have the size that keeps the series' SD at `sd`.")
    require(is_normal(shocks, 0, 2.4), "The shocks are not normal.")
    starts = [answer(3, 0.95, 4.0, rng)[0] for rng in np.random.default_rng(4).spawn(60)]
    require(
        is_normal(starts, 0, 4) or not fits_sd(starts, 4 * (1 - 0.95**2) ** 0.5),
        "The first value is only as large as a shock. Draw it with SD `sd`, and start the loop "
        "at 1, so that it is not overwritten.",
    )
    require(
        is_normal(starts, 0, 4),
        "The first value should be normal with standard deviation `sd` too.",
    )


def check_series(answer: Answer, n: int, rho: float, sd: float, seed: int) -> np.ndarray:
    """Check how each value follows from the last, and return the shocks."""
    noise = answer(n, rho, sd, np.random.default_rng(seed), shape=(n,))
    before, shocks = noise[:-1], noise[1:] - rho * noise[:-1]
    require(shocks[1:].std() > 1e-6, "Every step needs its own draw of the shock.")
    if not is_unrelated(shocks, before):
        raise CheckFailed(_wrong_memory(answer))
    require(fits_mean(shocks, 0, shocks.std()), "The shocks do not have mean 0.")
    return shocks


def _wrong_memory(answer: Answer) -> str:
    """Tell what a series carries forward, from its correlations one and two steps apart."""
    noise = answer(8000, 0.8, 4.0, np.random.default_rng(5), shape=(8000,))
    one, two = (np.corrcoef(noise[lag:], noise[:-lag])[0, 1] for lag in (1, 2))
    if abs(one) < 0.07 and abs(two) < 0.07:
        return (
            "The values are independent: the value before is left out, never updated, or not yet "
            "built when it is used. Build the series one value at a time."
        )
    if one > 0.35 and abs(two) < 0.07:
        return "rho multiplies the previous shock. It should multiply the series' previous value."
    return "Each value should be rho times the value before it, plus a fresh shock."


def check_blocked_folds(answer: Answer) -> None:
    check_folds(answer, 11, 3, 1, "VVVV.TTTTTT TTT.VVVV.TT TTTTTTT.VVV")
    check_folds(answer, 6, 2, 0, "VVVTTT TTTVVV")
    check_folds(answer, 6, 4, 0, "VVTTTT TTVVTT TTTTVT TTTTTV")
    check_folds(answer, 9, 4, 4, "VVV....TT ...VV.... T....VV.. TTT....VV")


def check_folds(answer: Answer, n: int, n_folds: int, gap: int, right: str) -> None:
    """Compare the folds with `right`, which draws each as a word of V, T and dots."""
    folds = answer.raw(n, n_folds, gap)
    require(
        np.iterable(folds) and len(list(folds)) == n_folds,
        "Return a list with one pair for each fold: check which lines are inside the loop.",
    )
    drawn = " ".join(_draw(n, pair) for pair in folds)
    marks = set(zip(right, drawn, strict=True))
    blocks = [word.strip("T.") for word in drawn.split()]
    before = {(a, b) for a, b in zip(_up_to_block(right), _up_to_block(drawn), strict=False)}
    for seen, diagnosis in [
        (
            drawn.replace(".", "V") == right.translate(str.maketrans("VT.", "TVV")),
            "The pair is reversed: train comes first.",
        ),
        (
            any(set(block) - {"V"} for block in blocks),
            "The blocks are not consecutive rows: do not shuffle them or deal them out.",
        ),
        (
            drawn.count("V") < n,
            "The blocks are not cut as stated: some rows are in none. Do the first blocks get "
            "the rows left over, and does each keep its last row?",
        ),
        (drawn.count("V") > n, "The blocks overlap: the gap is not for validation either."),
        (
            any((a == "V") != (b == "V") for a, b in marks),
            "The blocks are not cut as stated: the first blocks get one extra row each.",
        ),
        (
            "T" not in drawn,
            "Every training set is empty. A training row lies before the block or after it, "
            "never both: join the two conditions with |, not &.",
        ),
        ((".", "T") in before, "A training row lies in the gap before the block."),
        ((".", "T") in marks, "A training row lies in the gap after the block."),
        (("T", ".") in before, "A row beyond the gap is missing from training, before the block."),
        (("T", ".") in marks, "A row beyond the gap is missing from training, after the block."),
    ]:
        call = f"Call: blocked_folds({n}, {n_folds}, {gap})"
        values = answer.details(call, f"Expected: {right}", f"Received: {drawn}")
        require(not seen, diagnosis, values)


def _up_to_block(words: str) -> str:
    return "".join(word.partition("V")[0] for word in words.split())


def _draw(n: int, pair: Any) -> str:
    try:
        train, validation = (np.array(list(part)) for part in pair)
    except (TypeError, ValueError):
        raise CheckFailed("Each fold should be a pair: (train, validation).") from None
    require(bool not in (train.dtype, validation.dtype), "These are masks: return row numbers.")
    require(
        train.ndim == validation.ndim == 1,
        "Each part should be a flat array. np.where returns a tuple: take its first item.",
    )
    require(
        all(part.dtype.kind in "iu" for part in (train, validation) if part.size),
        "Row numbers must be integers, or they cannot index an array.",
        "NumPy makes floats of them if you join them to an empty list.",
    )
    rows = [*train, *validation]
    require(
        all(row in range(n) for row in rows),
        "Row numbers run from 0 to n - 1: check the first and the last fold.",
    )
    require(
        len(set(rows)) == len(rows),
        "A row appears twice in the same fold. Is a validation row also in `train`? "
        "A negative slice bound counts from the end.",
    )
    return "".join("V" if i in validation else "T" if i in train else "." for i in range(n))


def check_split_error(answer: Answer) -> None:
    X, y = np.arange(7.0)[:, None], np.array([1.0, 2, 4, 8, 3, 9, 7])
    splits = [(np.array([4, 5, 6]), np.array([0, 1, 2])), (np.array([0, 1]), np.array([5, 6]))]
    args = DummyRegressor(), X, y, splits  # it predicts the mean of its training responses
    held_out, predictions = y[[0, 1, 2, 5, 6]], np.repeat([19 / 3, 1.5], [3, 2])
    require(answer(*args).size == 1, "Return one number: the mean over all the predictions.")
    easier = {
        "One fold is scored rightly, but the folds are not pooled over all their rows.": (
            (*args[:3], splits[1:]),
            43.25,
        )
    }
    answer.expect(
        args,
        167 / 6,
        "This is not the mean squared error over the validation rows.",
        {
            "The gap is ignored: fit on `train`, not on all rows outside the block.": 20.7815,
            "This is the training error: the model has seen the rows it predicts.": [
                9.1061,
                3.8333,
                1.3333,
                9.8265,
                3.2361,
                1.2778,
            ],
            "The folds count equally, but a larger fold should count for more.": [30.4028, 60.8056],
            "The predictions are compared with the responses of other rows.": [
                np.mean((y[rows] - predictions) ** 2) for rows in ([0, 1, 2, 0, 1], [0, 1, 2, 3, 4])
            ],
            "The total is divided by n, but not every row was predicted.": 19.881,
            "The fold means are divided by a number of rows: pool the errors instead.": [
                12.1611,
                8.6865,
            ],
            "Rows that were never predicted are counted as errors.": 30.3095,
            "The roles are swapped: each pair is (train, validation).": 30.3333,
            "The total is divided by the number of folds, not of predictions.": 69.5833,
            "Only the first fold counts: return after the loop has ended.": 17.5556,
            "Only the last fold counts. Start the list or total before the loop, and add to it "
            "inside the loop, without replacing it.": [43.25, 17.3],
            "The model is fitted only once: each fold needs its own fit.": [12.0444, 18.65],
            **loss_mistakes(lambda loss: loss(held_out, predictions)),
            "The errors are absolute, not squared, and the folds count equally.": 5.25,
        },
        tolerance=1e-4,
        easier=easier,
    )
    answer.expect(
        (*args[:3], [splits[0], (np.array([0, 1]), np.array([6]))]),
        (3 * 158 / 9 + 30.25) / 4,
        "Each fold should count as often as it has validation rows, not training rows.",
    )
