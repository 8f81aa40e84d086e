"""How far a figure moved between two surveys, in standard errors, with small samples allowed for."""

from collections.abc import Sequence
from math import copysign, fsum, log1p, sqrt
from typing import NamedTuple

_NOTHING = 1e-12


class Sample(NamedTuple):
    size: int
    mean: float
    sd: float
    least: float
    most: float


def paired_sigmas(differences: Sequence[float]) -> float | None:
    """Scores the differences between paired groups of seeds. Returns None if all are equal and not 0.

    Student's t is put on the normal scale, by Wallace's approximation.

    >>> paired_sigmas([1, 1, 0, 1, 1, 1, 2, 1, 1, 0, 1, 1]), paired_sigmas([1, -1, 0, 2]), paired_sigmas([3, 3])
    (3.96, 0.68, None)
    """
    count, freedom = len(differences), len(differences) - 1
    mean = fsum(differences) / max(count, 1)
    variance = fsum((each - mean) ** 2 for each in differences) / max(freedom, 1)
    if variance < _NOTHING:
        return None if abs(mean) > _NOTHING else 0
    t_squared = mean**2 * count / variance
    return round(copysign(sqrt((freedom - 0.5) * log1p(t_squared / freedom)), mean), 2)


def unpaired_sigmas(old: Sample, new: Sample) -> float | None:
    """Scores the difference of two means against their pooled variance, which is what luck alone would give.

    One rare level can move a small sample far, so the variance has Bernstein's term for that.
    """
    if not (old.size and new.size):
        return 0
    size, difference = old.size + new.size, new.mean - old.mean
    within = (old.size * old.sd**2 + new.size * new.sd**2) / size
    between = old.size * new.size * (difference / size) ** 2
    weight = 1 / old.size + 1 / new.size
    one_level = (max(old.most, new.most) - min(old.least, new.least)) / min(old.size, new.size)
    variance = (within + between) * weight + one_level * abs(difference) / 3
    return round(difference / sqrt(variance), 2) if variance > _NOTHING**2 else 0
