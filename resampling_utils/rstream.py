"""R's random numbers, and the few draws that the library makes from any generator."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np
from scipy.special import ndtri

from ._utils.bounded_integers import Below
from ._utils.validation import Array, invalid, number, whole_number

LONG_RUN = 20_000  # draws below one bound that repay a call of their own


class RStream:
    """The stream that R (3.6 or later) gives after ``set.seed(seed)``.

    Pass one as `rng` to get R's folds and resamples.

    Parameters
    ----------
    seed : int
        The argument of ``set.seed``.

    Examples
    --------
    >>> RStream(1234).sample(10)  # R's sample(10), less one
    array([9, 5, 4, 3, 0, 7, 1, 6, 8, 2])
    """

    def __init__(self, seed: int) -> None:
        state = whole_number("seed", seed, -(2**31) + 1, 2**31 - 1)
        scrambled = [state := (69069 * state + 1) % 2**32 for _ in range(51 + 624)]
        self._bits = np.random.MT19937(0)
        key = np.array(scrambled[51:], dtype=np.uint32)
        self._bits.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}

    def runif(self, n: int, low: float = 0.0, high: float = 1.0) -> Array:
        """Draw n uniform numbers, as ``runif(n, low, high)`` does."""
        n, low = whole_number("n", n, 0), number("low", low)
        if number("high", high, low) == low:
            return np.full(n, low)  # R draws nothing here
        raw = self._bits.random_raw(n)
        return low + (high - low) * np.maximum(raw, 0.5) * 2.0**-32  # R never returns 0

    def rnorm(self, n: int, mean: Any = 0.0, sd: float = 1.0) -> Array:
        """Draw n normal numbers, as ``rnorm(n, mean, sd)`` does. `sd` is not a variance."""
        n = whole_number("n", n, 0)
        if np.shape(mean) not in [(), (n,)]:
            raise invalid("mean", f"one number, or {n} numbers", mean)
        if number("sd", sd, 0) == 0:
            return np.zeros(n) + mean  # R draws nothing here
        coarse, fine = self.runif(2 * n).reshape(n, 2).T
        return mean + sd * ndtri((np.floor(2**27 * coarse) + fine) / 2**27)

    def sample(self, n: int, size: int | None = None, replace: bool = False) -> Array:
        """Draw `size` positions from 0..n-1, as ``sample(n, size, replace) - 1`` does."""
        n = whole_number("n", n, 1, 2**31 - 1)
        size = n if size is None else whole_number("size", size, 0, None if replace else n)
        if replace:
            return self._indices(n, size)
        if n > 10**7 and size <= n / 2:  # here R draws with replacement and skips repeats
            seen: dict[int, None] = {}
            while len(seen) < size:
                seen.update(dict.fromkeys(self._indices(n, size - len(seen)).tolist()))
            return np.array(list(seen), dtype=np.int64)
        pool, drawn = np.arange(n), np.empty(size, dtype=np.int64)
        for i in range(size):
            slot = self._indices(n - i, 1)[0]
            drawn[i], pool[slot] = pool[slot], pool[n - i - 1]
        return drawn

    def _indices(self, bound: int, size: int) -> Array:
        """Draw just enough bits, 16 at a time, and reject what reaches `bound`."""
        bits = (bound - 1).bit_length()
        kept = [np.empty(0, dtype=np.int64)]
        while size:
            value = self._bits.random_raw(size * (bits // 16 + 1)).view(np.int64) >> 16
            if bits >= 16:
                value = value[::2] << 16 | value[1::2]
            value &= 2**bits - 1
            kept.append(value[value < bound])
            size -= len(kept[-1])
        return np.concatenate(kept)


Stream = np.random.Generator | RStream
Seed = int | Stream | None


def as_stream(rng: Any) -> Stream:
    """Turn the `rng` argument into something to draw from."""
    if isinstance(rng, RStream | np.random.Generator):
        return rng
    if isinstance(rng, Integral):
        return np.random.default_rng(whole_number("rng", rng, 0))
    if rng is None or isinstance(rng, np.random.SeedSequence | np.random.BitGenerator):
        return np.random.default_rng(rng)
    raise invalid("rng", "None, a whole number, a NumPy Generator or an RStream", rng)


def bookmark(rng: Stream) -> Callable[[], Stream]:
    """Return a function that gives a new stream, at the place where `rng` is now."""
    if isinstance(rng, RStream):
        return partial(deepcopy, deepcopy(rng))
    return partial(generator_at, type(rng.bit_generator), rng.bit_generator.state)


def generator_at(kind: Any, state: Any) -> np.random.Generator:
    bits = kind(0)
    bits.state = state
    return np.random.Generator(bits)


def permutation(rng: Stream, n: int) -> Array:
    return rng.sample(n) if isinstance(rng, RStream) else rng.permutation(n)


def uniform(rng: Stream, n: int, low: float, high: float) -> Array:
    return rng.runif(n, low, high) if isinstance(rng, RStream) else rng.uniform(low, high, n)


def normal(rng: Stream, n: int) -> Array:
    return rng.rnorm(n) if isinstance(rng, RStream) else rng.standard_normal(n)


def binomial(rng: Stream, trials: Array, chances: Array, count: int) -> Array:
    """Draw `count` rows of successes. From an RStream, they are ``qbinom(runif(...), ...)``."""
    if not isinstance(rng, RStream):
        return rng.binomial(trials, chances, (count, len(chances)))
    from scipy import stats

    return stats.binom.ppf(rng.runif(count * len(chances)).reshape(count, -1), trials, chances)


def poisson(rng: Stream, means: Array, count: int) -> Array:
    """Draw `count` rows of counts. From an RStream, they are ``qpois(runif(...), means)``."""
    if not isinstance(rng, RStream):
        return rng.poisson(means, (count, len(means)))
    from scipy import stats

    return stats.poisson.ppf(rng.runif(count * len(means)).reshape(count, -1), means)


def integers(rng: Stream, bound: int, count: int, size: int) -> Array:
    """Draw `count` rows of `size` integers below `bound`."""
    if isinstance(rng, RStream):
        return rng.sample(bound, count * size, replace=True).reshape(count, size)
    return Below(bound).draw(rng, (count, size))


class Runs:
    """The numbers 0..n-1, cut into runs of these sizes."""

    def __init__(self, sizes: Any) -> None:
        self.sizes, self.starts = sizes, np.cumsum(sizes) - sizes
        self.below, self.offsets = Below(np.repeat(sizes, sizes)), np.repeat(self.starts, sizes)

    def resample(self, rng: Stream, count: int) -> Array:
        """Draw `count` rows, in each of which every run is resampled on its own."""
        n = len(self.offsets)
        if isinstance(rng, np.random.Generator) and n < LONG_RUN * len(self.sizes):
            drawn = self.below.draw(rng, (count, n))
            return np.add(drawn, self.offsets, out=drawn)
        drawn = np.empty((count, n), dtype=np.int64)
        for row, (start, size) in product(drawn, zip(self.starts, self.sizes, strict=True)):
            np.add(integers(rng, size, 1, size)[0], start, out=row[start : start + size])
        return drawn
