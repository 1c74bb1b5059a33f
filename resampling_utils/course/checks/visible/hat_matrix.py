"""The visible tests of hat_matrix."""

from typing import Any

import numpy as np
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.outliers_influence import OLSInfluence
from sympy import MatrixSymbol

from ..answer import Answer
from ..failure import CheckFailed, require
from .common import loss_mistakes, refuse_sizes

A_INV, ROW, LEVERAGE = np.array([[0.6, -0.2], [-0.2, 0.1]]), np.array([1, 3]), 0.3
X, Y = np.array([[1.0, 0], [1, 1], [1, 2], [1, 5]]), np.array([1.0, 3, 2, 7])
H, FITTED = np.array([15, 9, 7, 25]) / 28, np.array([27, 59, 91, 187]) / 28
LEFT_OUT = np.array([12 / 13, 32 / 19, 11 / 3, 4])
LOOCV = 3.37874
WIDER = np.array([[1.0, 0, 2], [1, 1, 0], [1, 2, 3], [1, 5, 1], [1, 3, 3]]), [1.0, 3, 2, 7, 5]
ONE_PREDICTOR = "This works for one predictor, but X may have any number of columns."


def check_remove_row(answer: Answer) -> None:
    A, b = np.array([[5, 10], [10, 30]]), np.array([18, 43])
    A_without, b_without = np.array([[4, 7], [7, 21]]), np.array([16, 37])
    answer.expect(
        (A, b, ROW, 2),
        (A_without, b_without),
        "Step 1: the expressions do not equal the sums over the remaining rows.",
        {
            "Step 1: row i is counted twice instead of being removed.": [
                (2 * A - A_without, ...),
                (..., 2 * b - b_without),
            ],
            "Step 1: this is row i's own term, not what is left without it.": [
                (A - A_without, ...),
                (..., b - b_without),
            ],
            "Step 1: A is unchanged, but row i contributes to it too.": (A, ...),
            "Step 1: b is unchanged, but row i contributes to it too.": (..., b),
            "Step 1: row i's term in b involves its response too.": (..., b - ROW),
            "Step 1: x.T * x is a number, but row i's term in A is a matrix.": [
                (A - 10 * table, ...) for table in (np.eye(2), 1)
            ],
            "Step 1: the expression for A is right; the one for b is not.": (A_without, ...),
            "Step 1: the expression for b is right; the one for A is not.": (..., b_without),
        },
    )


def _correction_mistakes(step: int, start: Any, right: Any) -> dict[str, Any]:
    """Mistakes in an expression that adds a correction, with a denominator, to `start`."""
    h, change = LEVERAGE, right - np.asarray(start)
    top = change * (1 - h)
    results = {
        "the correction has the wrong sign.": start - change,
        "check the sign in the denominator.": [start + top / (1 + h), start - top / (1 + h)],
        "the denominator is missing.": [start + top, start - top],
        "the correction is multiplied by what should be its denominator.": start + top * (1 - h),
        "the denominator is not quite right.": [
            start + top / wrong for wrong in (h, (1 - h) ** 2, 1 - h**2)
        ],
        "the leverage belongs in the denominator alone.": [start + h * change, start + h * top],
        "only the correction has a denominator.": (start + top) / (1 - h),
        "this is only the change, not the new value.": [change, -change],
        "nothing has changed: the correction is missing.": start,
        "the old value is only rescaled. Matrices cannot be reordered to make h.": start / (1 - h),
    }
    return {f"Step {step}: {says}": result for says, result in results.items()}


def check_inverse_without_row(answer: Answer) -> None:
    right, both = np.array([[0.6, -0.2], [-0.2, 0.8 / 7]]), np.outer(ROW, ROW)
    answer.expect(
        (A_INV, ROW, LEVERAGE),
        right,
        "Step 2: the expression is not the inverse of A without row i.",
        {
            "Step 2: this is the inverse after adding row i again, not after removing it.": [
                [0.6, -0.2],
                [-0.2, 1.2 / 13],
            ],
            "Step 2: a factor of the inverse is missing from the numerator, or out of place.": [
                A_INV + top / 0.7
                for top in (both, A_INV @ both, both @ A_INV, A_INV @ A_INV @ both)
            ],
            "Step 2: x.T * x is a number, where the formula has the matrix x * x.T.": (
                A_INV + 10 * A_INV @ A_INV / 0.7
            ),
            "Step 2: the inverse of a difference is not a difference of inverses.": A_INV - both,
            **_correction_mistakes(2, A_INV, right),
        },
    )


def step_2(A_inv: Any, x: Any, h: Any) -> Any:
    """Stand in for step 2 with a symbol, whose value the test supplies."""
    return MatrixSymbol("step_2", *A_inv.shape)


def check_coefficients_without_row(answer: Any) -> None:
    answer.known["step_2"] = np.linalg.inv([[4, 7], [7, 21]])
    beta, right = np.array([2.2, 0.7]), np.array([2.2, 7.2 / 7])
    answer.expect(
        (beta, A_INV, ROW, -2.3, LEVERAGE),
        right,
        "Step 3: the expression does not give the coefficients without row i.",
        {
            "Step 3: the inverse is missing from the correction.": beta + ROW * 23 / 7,
            "Step 3: the residual is missing from the correction.": [2.2, 0.7 - 1 / 7],
            "Step 3: the new inverse multiplies the new b, not the coefficients.": [1.18, -0.36],
            **_correction_mistakes(3, beta, right),
        },
    )


def check_residual_without_row(answer: Answer) -> None:
    answer.expect(
        (1.5, -2.3, 0.4, LEVERAGE),
        1.3 / 7,
        "Step 4: the expression is not the residual of row j without row i.",
        {
            "Step 4: this restates the goal, the case j = i. Derive it for any j.": -23 / 7,
            "Step 4: the goal's formula holds only for the row that is left out.": 15 / 7,
            "Step 4: rows i and j have changed places.": -10.1 / 7,
            "Step 4: the correction comes from row i's residual, not row j's.": 16.5 / 7,
            "Step 4: h_ij and h_ii are mixed up.": [-0.1 / 3, 3.6 / 7, 0.35],
            "Step 4: a factor is missing from the correction.": [-12.5 / 7, 14.5 / 7],
            **_correction_mistakes(4, 1.5, 1.3 / 7),
        },
    )


def check_leverages(answer: Answer) -> None:
    refuse_sizes(
        answer,
        answer(X).shape,
        {
            (4, 4): "This is the whole hat matrix: return only its diagonal.",
            (2,): "There is a value for each column, but each row has a leverage.",
            (2, 2): "This matrix is p by p, but the hat matrix is n by n.",
            (): "This is one number, but each row has its own leverage.",
        },
    )
    answer.expect(
        (X,),
        H,
        "These are not the leverages.",
        {
            "The inverse is missing from the hat matrix.": [4, 50, 156, 834],
            "`1 / A` and `A ** -1` invert each entry, not the matrix.": [
                0.25,
                8 / 15,
                53 / 60,
                7 / 3,
            ],
            "These are the rows' squared lengths: the middle factor is missing.": [1, 2, 5, 26],
            "These are the row sums of the hat matrix, not its diagonal.": [1, 1, 1, 1],
            "These are one minus the leverages.": 1 - H,
            "The intercept column is left out, but it counts too.": [X[:, 1] ** 2 / 30, H - 0.25],
        },
    )
    _expect_wider(answer, WIDER[:1], [0.53479, 0.76541, 0.41551, 0.833, 0.45129])


def _expect_wider(answer: Answer, args: Any, right: Any) -> None:
    try:
        answer.expect(args, right, ONE_PREDICTOR, tolerance=1e-5)
    except CheckFailed as failure:
        raise CheckFailed(ONE_PREDICTOR, *str(failure).splitlines()[1:]) from None


def _solves_for_12_rows(answer: Answer) -> int:
    answer(np.vander(np.arange(12.0), 2, increasing=True), np.sqrt(np.arange(12.0)))
    return answer.matrices_solved


def check_loocv_by_refitting(answer: Answer) -> None:
    squares = (Y - LEFT_OUT) ** 2
    refuse_sizes(answer, answer(X, Y).size, {4: "These are the n errors: return their mean."})
    answer.expect(
        (X, Y),
        LOOCV,
        "This is not the mean squared error of the left-out rows.",
        {
            "This is the training error: each row is still in the fit that predicts it.": 0.61607,
            "Each fit should predict only the row that it left out.": [0.46933, 1.19669],
            "The last row is never left out.": [squares[:-1].sum() / n for n in (3, 4)],
            "The first row is never left out.": [squares[1:].sum() / n for n in (3, 4)],
            "Only one row's error counts: look at what is inside the loop.": [
                *squares[[0, -1]],
                *squares[[0, -1]] / 4,
            ],
            "A prediction is a matrix product, written @, not *.": 7.69943,
            "The intercept column is left out of the fit.": 1.14792,
            **loss_mistakes(lambda loss: loss(Y, LEFT_OUT)),
        },
        tolerance=2e-5,
    )
    _expect_wider(answer, WIDER, 1.4293)
    answer.expect(
        (X[[0, 1, 1, 2, 3]], [1.0, 3, 4, 3, 7]),
        1.07228,
        "Rows with equal values are left out together: leave a row out by its position.",
        tolerance=2e-5,
    )
    require(
        not 0 < _solves_for_12_rows(answer) < 12,
        "The model is not refitted for each row: the shortcut belongs to the next question.",
    )


def library_leverages(X: np.ndarray) -> np.ndarray:
    """Stand in for leverages."""
    return OLSInfluence(OLS(np.zeros(len(X)), X).fit()).hat_matrix_diag


def check_loocv_shortcut(answer: Answer) -> None:
    e = Y - FITTED

    def dividing_by(*divisors: Any) -> list[float]:
        return [np.mean((e / divisor) ** 2) for divisor in divisors]

    refuse_sizes(answer, answer(X, Y).size, {4: "These are the n errors: return their mean."})
    answer.expect(
        (X, Y),
        LOOCV,
        "This is not the value that the formula gives.",
        {
            "This is the training error: the leverages are not used.": dividing_by(1),
            "The divisor uses the whole hat matrix, not its diagonal.": 1.66633,
            "The fitted values need the whole fit, not the leverages alone.": np.mean(Y**2),
            "lstsq's second result is the sum of squares, not the residuals.": np.mean(
                (e @ e / (1 - H)) ** 2
            ),
            "Every residual meets every leverage: one of them is a column, not 1-D.": np.mean(
                np.divide.outer(e, 1 - H) ** 2
            ),
            "The divisor belongs inside the square.": dividing_by((1 - H) ** 0.5),
            "The residual belongs inside the square.": np.mean(e / (1 - H) ** 2),
            "Each row needs its own leverage, not the average one.": [
                *dividing_by(0.5),
                np.mean(e**2) / np.mean((1 - H) ** 2),
            ],
            "The residuals shrink here, but leaving a row out makes them grow.": dividing_by(
                1 / (1 - H), 1 + H
            ),
            "The divisor is not one minus the leverage.": dividing_by(
                H, 1 - H**2, (1 - H**2) ** 0.5, (1 - H) ** 2
            ),
            "The whole residual is divided, by the whole divisor: check the brackets.": [
                np.mean((Y - FITTED / (1 - H)) ** 2),
                np.mean((e - H) ** 2),
            ],
            "The numerator should be the residual, not the response or the fitted value.": [
                np.mean((top / (1 - H)) ** 2) for top in (Y, FITTED)
            ],
            **loss_mistakes(lambda loss: loss(Y, LEFT_OUT)),
        },
        tolerance=2e-5,
    )
    _expect_wider(answer, WIDER, 1.4293)
    require(_solves_for_12_rows(answer) < 12, "The model is refitted for each row: use one fit.")
