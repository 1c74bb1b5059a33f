"""Check a step of a proof: evaluate the student's SymPy expression exactly, at given points."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp

from ..tracebacks import Error
from .answer import Answer
from .failure import CheckFailed, require


class Formula(Answer):
    """A function from symbols to SymPy expressions, tested as one from numbers to numbers.

    Two different rational functions agree at a random point with probability zero, so a few
    points decide equality, however the expression is written. A 1-D array stands for a column.

    Attributes
    ----------
    known : dict
        Values for other symbols, by name. A stand-in for an earlier step returns such a symbol,
        since the expression itself would give that step away.
    """

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.known: dict[str, Any] = {}

    def _arrays(self, args: Sequence[Any]) -> list[np.ndarray]:
        point = dict(_symbol(f"argument_{i + 1}", arg) for i, arg in enumerate(args))
        values = self._unpack(self.raw(*point))
        point.update(_symbol(name, value) for name, value in self.known.items())
        return [self._evaluate(value, point) for value in values]

    def _diagnose(self, error: Error) -> str:
        if error.kind == "ShapeError":
            return f"{self.name} combines matrices whose shapes do not fit: check each transpose."
        if "Mix of Matrix and Scalar" in error.text:
            return f"{self.name} adds a scalar and a matrix: check the shape of each term."
        if error.kind == "AttributeError" and error.text.startswith("'Mat"):
            return f"In {self.name}, a symbol stands for a whole matrix: use +, -, * and .T on it."
        return super()._diagnose(error)

    def _call(self, args: Sequence[Any]) -> str:
        """Quote a call with numbers, but not one with symbols, whose names mean nothing."""
        return "" if isinstance(args[0], sp.Basic) else super()._call(args)

    def _evaluate(self, value: Any, point: dict[Any, Any]) -> np.ndarray:
        require(
            isinstance(value, sp.Expr | sp.MatrixBase),
            f"{self.name} should return a SymPy expression in its arguments, without NumPy.",
        )
        require(
            value.free_symbols <= set(point),
            f"{self.name} uses a symbol that is not one of its arguments.",
        )
        require(
            not any(power.exp.is_negative and power.rows != 1 for power in value.atoms(sp.MatPow)),
            f"{self.name} inverts a matrix: that restates the step instead of working it out.",
        )
        try:
            number = _substitute(value, tuple(point.items()))
            array = np.array(number.tolist() if number.is_Matrix else number, dtype=float)
        except (TypeError, ValueError, NotImplementedError):
            raise CheckFailed(
                f"{self.name} gives an expression that cannot be evaluated.",
                "Look for a division by zero or by a matrix.",
            ) from None
        return array[:, 0] if array.shape[1:] == (1,) else array


@functools.lru_cache(maxsize=256)  # a judge meets the same right expression all through a class
def _substitute(expression: Any, point: tuple[tuple[Any, Any], ...]) -> Any:
    number = expression.xreplace(dict(point)).doit()
    return number.as_explicit() if isinstance(number, sp.MatrixExpr) else number


def _symbol(name: str, value: Any) -> tuple[Any, Any]:
    """Pair a symbol of the right shape with `value` as exact fractions."""
    array = np.asarray(value, dtype=float)
    if array.ndim == 0:
        return sp.Symbol(name), sp.Rational(float(array))
    rows = array.reshape(len(array), -1).tolist()
    matrix = sp.ImmutableMatrix([[sp.Rational(entry) for entry in row] for row in rows])
    return sp.MatrixSymbol(name, *matrix.shape), matrix
