"""What the bootstrap's loop needs to know of a statistic or a regression."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from .._utils.parallel import batches, run
from .._utils.validation import Array, whole_number
from ..rstream import Stream
from .schemes import Resamples, Scheme

T = TypeVar("T")
MAX_RESAMPLES = 10**8


def read_n_resamples(n_resamples: Any) -> int:
    return whole_number("n_resamples", n_resamples, 2, MAX_RESAMPLES)


def agree(a: Array | None, b: Array | None) -> bool:
    """Say whether two tables of replicates differ by no more than round-off. None never agrees."""
    if a is None or b is None or a.shape != b.shape:
        return False
    if (a == b).all():
        return True
    spread = np.ptp(np.where(np.isfinite(b), b, 0), axis=0)
    return bool(np.isclose(a, b, rtol=1e-12, atol=1e-6 * spread, equal_nan=True).all())


class Estimator:
    """Something computed from n rows of data, and the scheme that resamples them."""

    name = "statistic"  # for messages
    batch_size = 32  # small, in case it is slow: workers stay busy and the progress bar moves
    batch_scale = 1  # more if each call has a cost of its own that outweighs the cache's gain
    thread_safe = False  # True if it runs only our own NumPy code, and never the user's
    se_is_given = False  # True if the user's own function gives the standard errors
    estimate: Any  # the value on the data: a number, an array or a Series

    def __init__(self, n: int, scheme: Scheme) -> None:
        self.n, self.scheme = n, scheme

    def on_rows(self, resamples: Resamples) -> Array:
        """Return a row of values for each set of row positions."""
        raise NotImplementedError

    def without_each_row(self) -> Array | None:
        """Return the jackknife values, up to a constant, if a formula gives them."""
        return None

    def numbers_drawn(self) -> int:
        """How many numbers `draw` gives for each resample, which sets how many fit in a batch."""
        return self.n

    def draw(self, count: int, rng: Stream) -> Any:
        """Draw what is random in `count` resamples: row positions, unless overridden."""
        return self.scheme.draw(self.n, count, rng)

    def on_draws(self, draws: Any) -> Array:
        """Return the replicates for what `draw` gave."""
        return self.on_rows(draws)

    def why_undefined(self, which: Array) -> tuple[str, str]:
        """Say why the marked quantities are undefined on some resamples, and what to do."""
        return f"the {self.name} is NaN or infinite", (
            "Give it a value on every resample or, if it needs the rows of a rare group, draw "
            "within groups with scheme=Strata(labels)."
        )

    def se(self) -> Array:
        """Return a formula's standard errors on the data, for the studentized interval."""
        raise ValueError(
            "A studentized interval needs each resample's own standard error. Pass bootstrap a "
            'function that gives it, as se=function, or use method="bca".'
        )

    def se_on_draws(self, draws: Any) -> Array:
        """Return the same formula's standard errors on each resample."""
        raise NotImplementedError

    def with_se(self, draws: Any) -> Array:
        """Return the replicates, and beside them their standard errors."""
        return np.hstack([self.on_draws(draws), self.se_on_draws(draws)])

    def batches(self, total: int, numbers_each: int) -> list[slice]:
        return batches(total, max(1, numbers_each // self.batch_scale), self.batch_size)

    def resample(
        self,
        work: Callable[[Any], T],
        n_resamples: int,
        rng: Stream,
        n_jobs: int | None,
        numbers_each: int,
    ) -> Iterator[T]:
        """Draw resamples a batch at a time, and yield what `work` makes of each batch."""
        # Freeing one large block tells the C library to keep smaller ones for reuse. Otherwise
        # it may fetch each batch's memory from the system again, which can double the time.
        np.empty(2**21)
        parts = self.batches(n_resamples, numbers_each)
        tasks = ((self.draw(part.stop - part.start, rng),) for part in parts)
        return run(work, tasks, len(parts), n_jobs, "Resampling", threads=self.thread_safe)
