"""Turn a student's values into JSON, and back. Reading it runs nothing of theirs.

None, booleans, numbers and strings stand for themselves. All else is a list: a tag, then parts.
"""

import base64
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from .handle import Handle, name_of

PLAIN = (type(None), bool, int, float, str)
CONTAINERS = {"list": list, "tuple": tuple, "set": set}
DTYPE = re.compile(r"[<>|][biufcUmM]\d+(\[\w+\])?")  # never "O": those bytes would be pointers


class Writer:
    """Writes one message. `lend` keeps an object that is not data, and returns its number."""

    def __init__(self, lend: Callable[[Any], int]) -> None:
        self.lend = lend
        self.generators: list[np.random.Generator] = []

    def write(self, value: Any) -> Any:
        if type(value) in PLAIN:
            return value
        if isinstance(value, Handle):
            return ["yours", value._number]
        if isinstance(value, type) or hasattr(type(value), "predict"):  # a forest is iterable too
            return ["mine", self.lend(value), name_of(value)]
        if isinstance(value, str):
            return str(value)
        if isinstance(value, np.generic) and value.dtype.kind in "biuf":
            return [
                "scalar",
                value.dtype.str,
                float(value) if value.dtype.kind == "f" else int(value),
            ]
        if isinstance(value, np.random.Generator) and type(value.bit_generator) is np.random.PCG64:
            self.generators.append(value)
            return ["generator", value.bit_generator.state]
        return self._library_value(value) or self._other(value)

    def _library_value(self, value: Any) -> Any:
        pd, sp = sys.modules.get("pandas"), sys.modules.get("sympy")
        if pd and isinstance(value, pd.Series):
            return self._tagged("series", [np.asarray(value), np.asarray(value.index), value.name])
        if pd and isinstance(value, pd.DataFrame):
            columns = [np.asarray(column) for _, column in value.items()]
            return self._tagged("frame", [columns, np.asarray(value.index), list(value.columns)])
        if sp and isinstance(value, sp.Basic | sp.MatrixBase):
            from .expressions import to_tree

            return ["expression", to_tree(value)]
        return self._array(np.asarray(value)) if hasattr(type(value), "__array__") else None

    def _other(self, value: Any) -> Any:
        if isinstance(value, float | Fraction | Decimal):
            return float(value)
        if isinstance(value, int):
            return int(value)
        if isinstance(value, Mapping):
            return self._tagged("dict", value.items())
        if isinstance(value, Iterable):  # generators and ranges too
            is_set = isinstance(value, set | frozenset)
            return self._tagged(
                "tuple" if isinstance(value, tuple) else "set" if is_set else "list", value
            )
        return ["mine", self.lend(value), name_of(value)]

    def _array(self, array: np.ndarray) -> Any:
        if DTYPE.fullmatch(array.dtype.str):
            content = base64.b64encode(array.tobytes()).decode()
            return ["array", array.dtype.str, array.shape, content]
        return self._tagged("objects", [array.shape, *array.ravel().tolist()])

    def _tagged(self, tag: str, parts: Iterable[Any]) -> list[Any]:
        return [tag, *map(self.write, parts)]


class Reader:
    """Reads one message. `lent` holds the test's own objects, which may be handed back."""

    def __init__(self, use: Callable[..., Any], lent: list[Any]) -> None:
        self.use, self.lent = use, lent
        self.generators: list[np.random.Generator] = []

    def read(self, data: Any) -> Any:
        match data:
            case ["yours", int(number)]:
                return self.lent[number]
            case ["mine", int(number), str(name)]:
                return Handle(self.use, number, name)
            case ["scalar", str(dtype), int() | float() as number] if DTYPE.fullmatch(dtype):
                return np.dtype(dtype).type(number)
            case ["array", str(dtype), list(shape), str(content)] if DTYPE.fullmatch(dtype):
                return np.frombuffer(bytearray(base64.b64decode(content)), dtype).reshape(shape)
            case ["generator", dict(state)]:
                self.generators.append(np.random.Generator(np.random.PCG64(0)))
                self.generators[-1].bit_generator.state = state
                return self.generators[-1]
            case ["expression", tree]:
                from .expressions import from_tree

                return from_tree(tree)
            case [str(tag), *parts]:
                return _build(tag, [self.read(part) for part in parts])
        if type(data) not in PLAIN:
            raise ValueError("not a value")
        return data


def _build(tag: str, parts: list[Any]) -> Any:
    if tag in CONTAINERS:
        return CONTAINERS[tag](parts)
    if tag == "dict":
        return dict(parts)
    if tag == "objects":
        return np.fromiter(parts[1:], dtype=object).reshape(parts[0])
    import pandas as pd

    values, index, names = parts
    if tag == "series":
        return pd.Series(values, index, name=names)
    return pd.DataFrame(dict(enumerate(values)), index).set_axis(names, axis=1)
