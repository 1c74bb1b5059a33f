"""Independent samples, such as a treated group and a control group. In plain form::

    for _ in range(n_resamples):
        new_a = a[rng.integers(len(a), size=len(a))]
        new_b = b[rng.integers(len(b), size=len(b))]
        replicates.append(statistic(new_a, new_b))

The rows are numbered on from one sample to the next, so that each sample is a stratum.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..._utils.validation import Array
from ...rstream import Runs, Stream
from .base import ROWS, Resamples, Scheme


class Independent(Scheme):
    """Resample each of several samples on its own, by its own scheme."""

    def __init__(self, schemes: Sequence[Scheme], sizes: Sequence[int]) -> None:
        self.schemes, self.sizes = schemes, sizes
        self.runs = Runs(sizes)
        self.starts = self.runs.starts

    def draw(self, n: int, count: int, rng: Stream) -> Resamples:
        if all(scheme == ROWS for scheme in self.schemes):
            return self.runs.resample(rng, count)
        samples = list(zip(self.schemes, self.sizes, self.starts, strict=True))
        return [
            np.concatenate(
                [scheme.draw(size, 1, rng)[0] + start for scheme, size, start in samples]
            )
            for _ in range(count)
        ]

    def columns_of_each(self, rows: Array) -> list[slice]:
        """Say where each sample lies in a resample, or in a table of like resamples."""
        first = rows if rows.ndim == 1 else rows[0]
        edges = [*first.searchsorted(self.starts).tolist(), len(first)]
        return [slice(start, stop) for start, stop in pairwise(edges)]

    def split(self, rows: Array) -> list[Array]:
        """Return a resample's positions within each sample."""
        parts = zip(self.columns_of_each(rows), self.starts, strict=True)
        return [rows[part] - start for part, start in parts]

    def units(self, n: int) -> Array:
        return number_on([s.units(size) for s, size in zip(self.schemes, self.sizes, strict=True)])

    def strata(self, n: int) -> Array:
        return number_on([s.strata(size) for s, size in zip(self.schemes, self.sizes, strict=True)])


def number_on(labels: list[Array]) -> Array:
    """Join lists of labels that each start at 0, so that no two lists share a label."""
    starts = np.cumsum([0] + [each.max() + 1 for each in labels[:-1]])
    return np.concatenate([each + start for each, start in zip(labels, starts, strict=True)])
