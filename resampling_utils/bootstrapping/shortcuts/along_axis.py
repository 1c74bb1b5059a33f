"""Any statistic with an `axis` argument, called on a whole table of resamples at once."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ..._utils.parallel import BATCH_NUMBERS
from ..._utils.validation import Array
from ..data.samples import Data, Edit
from ..estimator import agree
from ..schemes import Independent, Resamples
from ..statistics import Statistic, quietly


class AlongAxis(Statistic):
    """It passes tables only once they have given what the plain call gives on a few resamples."""

    def prepare(self) -> list[Edit]:
        self.columns = self.data.columns() or []
        if self.columns and isinstance(self.scheme, Independent):
            self.columns = [np.concatenate(self.columns)]
        self.in_tables = bool(self.columns) and self._choose_table_call()
        if not self.in_tables:
            return super().prepare()
        self.batch_size, self.batch_scale = BATCH_NUMBERS, 4
        return []  # it gives the same on bare arrays, so labels do not matter to it

    def _choose_table_call(self) -> bool:
        """Prefer SciPy's bare function. SciPy never leaves `axis` out, so that needs no halves."""
        given = self.function
        if bare := without_input_checks(given):
            self.function = bare
            if self._tables_work(try_halves=False):
                return True
        self.function = given
        return self._tables_work(try_halves=True)

    def _tables_work(self, try_halves: bool) -> bool:
        """Try a table of the data and some resamples, and learn which way round its values are."""
        drawn = self.scheme.draw(self.n, 1, np.random.default_rng(0))
        if not isinstance(drawn, np.ndarray):
            return False
        if try_halves:
            drawn = np.vstack([drawn, *self._halves()])
        if (plain := self.trial(drawn, [])) is None:
            return False
        rows, plain = np.vstack([drawn, np.arange(self.n)]), np.vstack([plain, self.estimate])
        self.resamples_last = True  # as SciPy asks
        if not agree(quietly(lambda: self.on_table(rows)), plain):
            self.resamples_last = False
            return agree(quietly(lambda: self.on_table(rows)), plain)
        return True

    def _halves(self) -> Iterator[Array]:
        """Yield resamples of each column's lower half, and of its upper half.

        Random resamples often share the data's maximum or median. They would not expose a function
        that takes such a summary of the whole table, by leaving `axis` out of one call.
        """
        samples = self.data.samples()
        parts = np.split(np.arange(self.n), np.flatnonzero(np.diff(samples)) + 1)
        for column in self.columns:
            orders = [rows[column[rows].argsort()] for rows in parts]
            for step in (1, -1):
                yield np.concatenate([order[::step].repeat(2)[: len(order)] for order in orders])

    def on_rows(self, resamples: Resamples) -> Array:
        if self.in_tables and isinstance(resamples, np.ndarray):
            return self.on_table(resamples)
        return super().on_rows(resamples)

    def on_table(self, rows: Array) -> Array:
        tables = [column.take(rows) for column in self.columns]
        if isinstance(self.scheme, Independent):
            tables = [tables[0][:, part] for part in self.scheme.columns_of_each(rows)]
        values = np.asarray(self.function(*tables, axis=-1), dtype=float)
        return (values.T if self.resamples_last else values).reshape(len(rows), -1)


def without_input_checks(function: Any) -> Callable[..., Any] | None:
    """Return a function of scipy.stats without its search for NaN, which is slow."""
    is_partial = type(function) is partial and not function.args
    inner, options = (function.func, function.keywords) if is_partial else (function, {})
    is_scipys = inner is getattr(sys.modules.get("scipy.stats"), getattr(inner, "__name__", ""), 0)
    if is_scipys and not any(map(callable, options.values())):
        return partial(call_unwrapped, inner, **options)
    return None


def call_unwrapped(function: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    return inspect.unwrap(function)(*args, **options)


def plain_or_along_axis(function: Callable[..., Any], data: Data, name: str) -> Statistic:
    axis = None
    with suppress(ValueError):  # some built-in functions have no signature
        axis = inspect.signature(function).parameters.get("axis")
    if axis is None:
        return Statistic(function, data, name)
    if axis.default is axis.empty:  # as SciPy allows
        function = partial(function, axis=0)
    return AlongAxis(function, data, name)
