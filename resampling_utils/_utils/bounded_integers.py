"""The very numbers that ``rng.integers`` gives, worked out a whole array at a time.

NumPy multiplies 32 random bits by the bound, and keeps the top 32 bits of the product. If the
rest are below 2**32 % bound, it throws those bits away and takes the next (Lemire's method).
"""

from typing import Any

import numpy as np

from .validation import Array

FEW = 8000  # NumPy's own loop is quicker for fewer draws


class Below:
    """Integers below one bound, or below a bound for each column."""

    def __init__(self, bounds: Any) -> None:
        self.bounds = np.asarray(bounds, dtype=np.int64)
        self.narrow, self.limits = self.bounds.astype(np.uint32), 2**32 % self.bounds
        self.limit = int(self.limits.max())
        # For a bound of 1 NumPy takes no bits, and a larger one than this overflows the product.
        self.in_range = self.bounds.min() > 1 and self.bounds.max() <= 2**31

    def draw(self, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        """Return ``rng.integers(bounds, size=shape)``."""
        size = shape[0] * shape[1]
        is_worthwhile = size >= FEW and size * self.limit < 2**32  # as bits are seldom thrown away
        if not (is_worthwhile and self.in_range and type(rng.bit_generator) is np.random.PCG64):
            return rng.integers(self.bounds, size=shape)
        bits = random_bits(rng, size).reshape(shape)
        while (rest := bits * self.narrow).min() < self.limit and (bad := rest < self.limits).any():
            bits = np.append(np.delete(bits, bad.argmax()), random_bits(rng, 1)).reshape(shape)
        products = bits.astype(np.int64)
        products *= self.bounds
        return np.right_shift(products, 32, out=products)


def random_bits(rng: np.random.Generator, size: int) -> Array:
    """Draw `size` 32-bit numbers. PCG64 makes two at a time, and may have one left from before."""
    before = rng.bit_generator.state["has_uint32"]
    pairs, after = divmod(size - before, 2)
    first = [rng.integers(2**32, size=1, dtype=np.uint32)] if before else []
    middle = rng.bit_generator.random_raw(pairs).astype("<u8", copy=False).view("<u4")
    last = [rng.integers(2**32, size=1, dtype=np.uint32)] if after else []
    return np.concatenate([*first, middle, *last]) if before or after else middle
