"""Chance that is the same on every machine, and can be read for any day without generating those before it.

Only integer hashing and + - × ÷ are used. A library's `exp` or normal draws differ in the last bit between
processors and releases, and that would change the snapshot's hash.
"""

import zlib
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
_MASK = 2**64 - 1
_UNIT_VARIANCE = 3.4641016151377544  # The square root of 12.


def seed_of(owner: int, subject: str) -> int:
    return _mix((owner << 32) + zlib.crc32(subject.encode()))


def between(owner: int, subject: str, low: float, high: float) -> float:
    return low + (high - low) * (seed_of(owner, subject) >> 11) / 2**53


def pick(owner: int, subject: str, choices: Sequence[Item]) -> Item:
    return choices[seed_of(owner, subject) % len(choices)]


def uniform(seed: int, steps: np.ndarray) -> np.ndarray:
    """A number from 0 to 1 for each whole number in `steps`."""
    return (_mix(steps.astype(np.uint64) + np.uint64(seed)) >> np.uint64(11)) / 2**53


def jitter(seed: int, steps: np.ndarray) -> np.ndarray:
    """Independent draws with mean 0 and variance 1."""
    return (uniform(seed, steps) - 0.5) * _UNIT_VARIANCE


def wander(seed: int, steps: np.ndarray, octaves: int) -> np.ndarray:
    """Like a random walk with steps of variance near 1, but it stays in bounds beyond 2**octaves steps."""
    total = np.zeros(len(steps))
    height = 0.5
    for octave in range(octaves):
        cell, within = np.divmod(steps, 1 << octave)
        first = int(cell.min())
        knots = jitter(seed, np.arange(first, cell.max() + 2) + (octave << 40))
        left = knots[cell - first]
        total += height * (left + (knots[cell - first + 1] - left) * (within / (1 << octave)))
        height *= 1.4142135623730951
    return total


def grow(logs: np.ndarray) -> np.ndarray:
    """Close to `exp`, by repeated squaring."""
    factor = 1 + logs / 4096
    for _ in range(12):
        factor = factor * factor
    return factor


def _mix(state: Any) -> Any:
    """SplitMix64, on a whole number or an array of them."""
    state = (state * 0x9E3779B97F4A7C15) & _MASK
    state = ((state ^ (state >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    state = ((state ^ (state >> 27)) * 0x94D049BB133111EB) & _MASK
    return state ^ (state >> 31)
