"""The test's end of the link. It trusts nothing that it receives."""

import base64
import io
import json
import pickle
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType, MethodType
from typing import Any

from ...tracebacks import Error
from ..failure import CheckFailed
from .data import PLAIN, Reader
from .handle import Handle, Transport, name_of, perform


@dataclass(frozen=True)
class Outcome:
    """What came of one use of the student's code."""

    value: Any = None
    error: Error | None = None
    offence: str = ""  # the forbidden library that it called
    matrices: int = 0  # how many different ones it solved


class JudgeSide:
    """Sends requests to the student's side, and serves its calls to the test's own objects."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.use: Callable[..., Any] = perform  # what a handle to a student's object calls
        self.lent: list[Any] = []
        self.used: set[int] = set()  # the ids of the lent objects that the student's code used
        self.calls: deque[tuple[Any, Any, Any]] = deque(maxlen=100)  # of those, in the last request
        self.refusal: CheckFailed | None = None  # raised by a spy or a stand-in

    def ask(self, action: str, args: tuple, kwargs: dict[str, Any], **options: Any) -> Outcome:
        self.calls.clear()
        reply = self.transport(self._pickle((action, args, kwargs, options)))
        if self.refusal:
            refusal, self.refusal = self.refusal, None
            raise refusal
        try:
            data = json.loads(reply)
            return Outcome(
                Reader(self.use, self.lent).read(data.get("value")),
                Error.from_data(data["error"]) if "error" in data else None,
                str(data["offence"]),
                int(data["matrices"]),
            )
        except Exception:  # malformed data fails in as many ways as there are libraries
            raise CheckFailed(
                "The result is of a kind that the check cannot read.",
                "Return numbers, lists, arrays or tables, as the question asks.",
            ) from None

    def lend(self, value: Any) -> Handle:
        """Make a handle, through which the student's code can use `value` where it is."""
        self.lent.append(value)
        return _Lent(perform, len(self.lent) - 1, name_of(value))

    def serve(self, request: bytes) -> bytes:
        """Use a lent object for the student's code. Its generators advance as if used there."""
        reader = Reader(self.use, self.lent)
        try:
            action, number, args, kwargs = reader.read(json.loads(request))
            self.used.add(id(self.lent[number]))
            value = perform(action, self.lent[number], *args, **kwargs)
            if action == "call":
                self.calls.append((self.lent[number], args, kwargs))
            return self._pickle((value, None, [g.bit_generator.state for g in reader.generators]))
        except Exception as error:
            if isinstance(error, CheckFailed):
                self.refusal = self.refusal or error
            return self._pickle((None, Error.of(error, {}), []))

    def _pickle(self, message: tuple) -> bytes:
        buffer = io.BytesIO()
        _Pickler(buffer, self).dump(message)
        return base64.b64encode(buffer.getvalue())


class _Lent(Handle):
    """A handle to the test's own object, on its way to the student's side."""


class _Pickler(pickle.Pickler):
    """Copies data and the libraries' objects. Whatever the test itself defines stays here."""

    def __init__(self, file: io.BytesIO, side: JudgeSide) -> None:
        super().__init__(file)
        self.side = side

    def persistent_id(self, value: Any) -> Any:
        if type(value) in PLAIN:
            return None
        if not isinstance(value, Handle) and _is_tests_own(value):
            value = self.side.lend(value)
        if isinstance(value, Handle):
            return isinstance(value, _Lent), value._number, value.__name__
        return None


def _is_tests_own(value: Any) -> bool:
    if isinstance(value, MethodType):
        return _is_tests_own(value.__self__)
    definition = value if isinstance(value, type | FunctionType) else type(value)
    module = definition.__module__
    if module == "__main__" or module not in sys.modules or "<" in definition.__qualname__:
        return True
    in_notebook = module == "builtins" and isinstance(value, FunctionType)
    return in_notebook or module.startswith("resampling_utils.course.checks.")
