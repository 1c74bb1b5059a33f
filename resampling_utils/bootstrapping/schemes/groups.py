"""Schemes for rows in groups: draw within strata, or draw whole clusters."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..._utils.row_indices import from_runs
from ..._utils.validation import Array, invalid, one_per_row
from ...rstream import Runs, Stream, integers
from .base import InPieces, Resamples


@dataclass(frozen=True, eq=False)
class Grouped(InPieces):
    """A scheme for rows in groups. After `for_data`, the labels are an array."""

    labels: Any
    column: str | None = field(default=None, kw_only=True, repr=False)  # where they came from

    def for_data(self, data: Any, n: int) -> Self:
        labels = self.labels
        if isinstance(labels, str):
            if labels not in getattr(data, "columns", ()):
                raise invalid("labels", "a column of data, or one label for each row", labels)
            labels = data[labels]
        values = one_per_row("labels", labels, n).copy()
        return replace(self, labels=values, column=getattr(labels, "name", None))

    @cached_property
    def codes(self) -> Array:
        """Each row's group, numbered by first appearance."""
        return pd.factorize(self.labels)[0]

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.codes)

    @cached_property
    def order(self) -> Array:
        """The rows, group by group."""
        return np.argsort(self.codes, kind="stable")

    @cached_property
    def starts(self) -> Array:
        """Where each group begins in `order`."""
        return np.cumsum(self.sizes) - self.sizes


@dataclass(frozen=True, eq=False)
class Strata(Grouped):
    """Draw rows within each stratum, so that the strata keep their sizes.

    Parameters
    ----------
    labels : labels or str
        Each row's stratum, or the name of the column that holds it.

    Examples
    --------
    >>> import numpy as np
    >>> import resampling_utils as ru
    >>> ru.bootstrap([0, 0, 9], np.mean, scheme=Strata(["a", "a", "b"]), rng=1).se
    0.0
    """

    def pick(self, n: int, count: int, rng: Stream) -> Array:
        """Draw places in `order`, stratum by stratum."""
        return self.runs.resample(rng, count)

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.sizes)

    def piece_totals(self, terms: Array) -> Array:
        return terms[..., self.order]

    def rows_of(self, n: int, drawn: Array) -> Resamples:
        # Each row is replaced by one of its own stratum, so a column of labels stays valid.
        return self.order.take(drawn).take(self.places, axis=1)

    @cached_property
    def places(self) -> Array:
        """Where each row is in `order`."""
        return np.argsort(self.order)

    def strata(self, n: int) -> Array:
        return self.codes

    def unit_sums(self, scores: Array, rows: Array) -> Array:
        means = np.add.reduceat(scores[..., self.order], self.starts, axis=-1) / self.sizes
        return scores - means[..., self.codes]


@dataclass(frozen=True, eq=False)
class Clusters(Grouped):
    """Draw whole clusters with replacement, as many as there are.

    Parameters
    ----------
    labels : labels or str
        Each row's cluster, or the name of the column that holds it.
    relabel : bool, optional
        Whether to give each copy of a cluster its own label, so that ``groupby`` keeps the copies
        apart. By default that is done if the statistic needs it, and doubt is an error.

    Examples
    --------
    >>> import numpy as np
    >>> import resampling_utils as ru
    >>> result = ru.bootstrap([1, 3, 5, 7], np.mean, scheme=Clusters([0, 0, 1, 1]), rng=1)
    >>> np.unique(result.replicates)
    array([2., 4., 6.])
    """

    relabel: bool | None = None

    def pick(self, n: int, count: int, rng: Stream) -> Array:
        """Draw the clusters' numbers."""
        return integers(rng, len(self.sizes), count, len(self.sizes))

    def piece_totals(self, terms: Array) -> Array:
        """Add up terms, along the last axis, within each cluster."""
        return np.add.reduceat(terms[..., self.order], self.starts, axis=-1)

    def rows_of(self, n: int, drawn: Array) -> Resamples:
        starts, sizes = self.starts[drawn], self.sizes[drawn]
        rows = self.order[from_runs(starts.ravel(), sizes.ravel())]
        return np.split(rows, np.cumsum(sizes.sum(axis=1))[:-1])

    def for_data(self, data: Any, n: int) -> Self:
        scheme = super().for_data(data, n)
        if len(scheme.sizes) < 2:
            raise invalid("labels", "made of at least 2 different labels", scheme.labels[0])
        return scheme

    def units(self, n: int) -> Array:
        return self.codes

    def as_resample(self, n: int) -> Array:
        return self.order

    def unit_sums(self, scores: Array, rows: Array) -> Array:
        opens_a_cluster = rows == self.order[self.starts[self.codes[rows]]]
        return np.add.reduceat(scores, np.flatnonzero(opens_a_cluster), axis=-1)
