"""Call a student's function, and say in plain words what is wrong with the result."""

import contextlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..tracebacks import Error
from . import code_mistakes, result_mistakes
from .exceptions import explain
from .failure import CheckFailed, Unexplained, require
from .link import JudgeSide
from .result_mistakes import matches, same_shape
from .wording import brief, shape_in_words


@dataclass(frozen=True)
class Question:
    """What the student was asked for. `question` documents the fields."""

    name: str
    returns: str = "the result"
    without: Sequence[str] = ()
    stand_ins: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    stored: bool = False


class Answer:
    """A student's function or variable, as a test sees it. `question` hands one to the test.

    Attributes
    ----------
    matrices_solved : int
        How many different matrices the last call gave to NumPy's or SciPy's solvers.
        Counted only in questions that have a `without` list.
    """

    def __init__(self, question: Question, link: JudgeSide, unique: dict[str, str]) -> None:
        self.question, self.name, self.link, self.unique = question, question.name, link, unique
        self.parts = [part.strip() for part in question.returns.split(",")]
        self.stand_ins = {name: link.lend(f) for name, f in question.stand_ins.items()}
        self.matrices_solved = 0
        self.hidden = False
        self.draws = True
        link.use = self._use

    def hide_values(self) -> None:
        """Keep inputs and results out of all later messages. Hidden tests start with this."""
        self.hidden = True

    def details(self, *lines: str) -> str:
        """Join lines that quote inputs or results, unless those are hidden."""
        return "" if self.hidden else "\n".join(line for line in lines if line)

    def raw(self, *args: Any) -> Any:
        """Call the function on copies of `args`, and return its result as it is.

        A list of numbers is passed as an array. A result that is not data, such as a fitted model,
        comes as a handle: its methods run beside the student's code.
        """
        if self.question.stored:
            return self.variable(self.name)
        result = self._use("function", self.name, *map(_as_argument, args))
        require(result is not None, f"{self.name} returned None: is the `return` missing?")
        return result

    def variable(self, name: str) -> Any:
        """Return the value of one of the notebook's variables."""
        return self._use("variable", name)

    def calls_to(self, stand_in: str) -> list[tuple[Any, ...]]:
        """Return the arguments that the function gave a stand-in, in its latest run."""
        wanted = self.question.stand_ins.get(stand_in)
        calls = [call for call in self.link.calls if call[0] is wanted]
        return [inspect.signature(f).bind(*args, **kwargs).args for f, args, kwargs in calls]

    def must_be_unique(self, label: str, value: object) -> None:
        """Have the grader hold the work of any two students who give the same `value`."""
        self.unique[label] = str(value)[:200]

    def __call__(self, *args: Any, shape: tuple[int, ...] | None = None) -> Any:
        """Call the function, and return its result as a float array (or a tuple of them).

        With `shape`, each array must be finite and have that shape.
        """
        arrays = self._arrays(args)
        if shape is not None:
            for part, array in zip(self.parts, arrays, strict=True):
                self._check_form(part, array, np.zeros(shape), args)
        return tuple(arrays) if len(arrays) > 1 else arrays[0]

    def expect(
        self,
        args: Sequence[Any],
        expected: Any,
        otherwise: str,
        mistakes: Mapping[str, Any] | None = None,
        tolerance: Any = 1e-8,
        easier: Mapping[str, tuple[Sequence[Any], Any]] | None = None,
    ) -> None:
        """Require the result for `args` to be `expected`.

        Parameters
        ----------
        args : tuple
            The arguments to call the function with.
        expected : array-like
            The right result, or a tuple with an entry for each name in `returns`.
        otherwise : str
            The diagnosis for a wrong result that is none of the `mistakes`.
        mistakes : dict
            Diagnoses, each with the result that its mistake gives, or a list of such results.
            In a tuple, `...` stands for any value. The first match is reported.
        tolerance : float or tuple
            The absolute difference allowed, or a tuple with one for each name in `returns`.
        easier : dict
            Diagnoses, each with the arguments and result of an easier case. If no mistake
            matches, the first case that the function gets right takes the place of `otherwise`.
        """
        arrays = self._arrays(args)
        tolerances = tolerance if isinstance(tolerance, tuple) else [tolerance] * len(arrays)

        def gave(values: Any, results: list[np.ndarray] = arrays) -> bool:
            return all(map(matches, results, self._split(values), tolerances))

        if gave(expected):
            return
        details = self.details(
            self._call(args),
            f"Expected: {brief(*self._split(expected))}",
            f"Received: {brief(*arrays)}",
        )
        for diagnosis, values in (mistakes or {}).items():
            variants = values if self._is_list_of_results(values, expected) else [values]
            require(not any(map(gave, variants)), diagnosis, details)
        comparison = self.parts, arrays, self._split(expected), tolerances
        general = result_mistakes.find(*comparison)
        require(not general, general, details)
        for part, array, right in zip(self.parts, arrays, self._split(expected), strict=True):
            if right is not ...:
                self._check_form(part, array, np.asarray(right, dtype=float), args)
        for diagnosis, (easier_args, result) in (easier or {}).items():
            with contextlib.suppress(CheckFailed):
                if gave(result, self._arrays(easier_args)):
                    otherwise = diagnosis
                    break
        raise Unexplained(otherwise + result_mistakes.wrong_parts(*comparison), details)

    def with_clues(self, failure: CheckFailed) -> CheckFailed:
        """Add what the function's source suggests, ahead of the failure if it explains more."""
        source = self.link.ask("source", (self.name,), {}, without=(), stand_ins={}, draw=True)
        certain, likely = code_mistakes.find(source.value if type(source.value) is str else "")
        if certain or (likely and isinstance(failure, Unexplained)):
            return CheckFailed(*(certain or likely), str(failure), error=failure.error)
        return failure

    def _use(self, action: str, target: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Run some of the student's code, and put any error into words."""
        without = self.question.without
        options = {"without": without, "stand_ins": self.stand_ins, "draw": self.draws}
        outcome = self.link.ask(action, (target, *args), kwargs, **options)
        require(
            not outcome.offence,
            f"{self.name} must be written from scratch, but it calls a library's version.",
            self.details(f"It called {outcome.offence}."),
        )
        error = outcome.error
        if error is None:
            self.matrices_solved = outcome.matrices
            return outcome.value
        if error.library == "matplotlib" and self.draws:
            self.draws = False
            return self._use(action, target, *args, **kwargs)
        if action == "attribute":
            raise AttributeError(*args)
        if action in ("function", "variable") and (error.kind, error.text) == ("NameError", target):
            raise CheckFailed(
                f"{target} is not defined{' as a function' * (action == 'function')}.",
                "Run the cell that defines it, keep its name, and give nothing else the same name.",
                error=error,
            )
        if error.kind == "NotImplementedError":
            raise CheckFailed(
                f"{self.name} is not written yet.",
                "Replace `raise NotImplementedError()` with your code, and run that cell again.",
                error=error,
            )
        call = self._call(args) if action == "function" else ""
        details = self.details(*error.details, call)
        if diagnosis := self._diagnose(error):
            raise CheckFailed(diagnosis, details, error=error)
        raise Unexplained(f"{self.name} stopped with an error: {error.kind}.", details, error=error)

    def _diagnose(self, error: Error) -> str:
        if error.library == "matplotlib":
            return f"A plot inside {self.name} fails on the check's data: draw it in another cell."
        cause = explain(error)
        return cause and f"{self.name} stopped with an error: {error.kind}. {cause}"

    def _is_list_of_results(self, values: Any, expected: Any) -> bool:
        if not (isinstance(values, list) and values):
            return False
        return len(self.parts) > 1 or np.ndim(values[0]) >= np.ndim(expected)

    def _split(self, values: Any) -> list[Any]:
        return list(values) if len(self.parts) > 1 else [values]

    def _unpack(self, result: Any) -> list[Any]:
        """Split a result into the values that the question asks for."""
        count = len(self.parts)
        if count == 1:
            return [result]
        values = list(result) if np.iterable(result) else []
        says = f"{self.name} should return {count} values: {', '.join(self.parts)}."
        if len(values) > count and all(type(v) in (tuple, list) for v in values):
            says += " It returns one group for each round: collect each value in its own list."
        require(len(values) == count, says)
        return values

    def _arrays(self, args: Sequence[Any]) -> list[np.ndarray]:
        values = self._unpack(self.raw(*args))
        try:
            return [np.asarray(value, dtype=float) for value in values]
        except (TypeError, ValueError):
            raise CheckFailed(
                f"{self.name} should return numbers, or lists or arrays of numbers.",
                self.details(f"Received: {brief(*values)}"),
            ) from None

    def _check_form(
        self, part: str, array: np.ndarray, right: np.ndarray, args: Sequence[Any]
    ) -> None:
        shapes = f"Expected {shape_in_words(right)}, received {shape_in_words(array)}."
        details = self.details(self._call(args), shapes)
        if not same_shape(array, right):
            raise Unexplained(f"{self.name}: {part} has the wrong shape.", details)
        if np.isfinite(right).all() and not np.isfinite(array).all():
            raise Unexplained(
                f"{self.name}: {part} holds NaN or infinity.",
                "Look for a division by zero, a negative variance, or an empty selection.",
                self.details(self._call(args)),
            )

    def _call(self, args: Sequence[Any]) -> str:
        return "" if self.question.stored else f"Call: {self.name}({brief(*args)})"


def _as_argument(arg: Any) -> Any:
    is_numbers = isinstance(arg, list) and not any(isinstance(item, tuple) for item in arg)
    return np.array(arg) if is_numbers else arg
