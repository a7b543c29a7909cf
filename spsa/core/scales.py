"""Rating scales, and how to tell one from the ratings on it."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from spsa.core.errors import InputError

Scale = tuple[float, float]

_MAX_SLIPS = 0.05  # The share of ratings that may be mistyped.


class Rating(NamedTuple):
    value: float
    out_of: float | None = None


def on_scale(rating: Rating, scale: Scale) -> float:
    """A rating that states another top than the scale's, as 8/10 among 4/5, is converted."""
    if rating.out_of in (None, scale[1]):
        return rating.value
    return max(rating.value / rating.out_of * scale[1], scale[0])


def infer_scale(counts: Mapping[Rating, int], where: str) -> Scale | None:
    """The usual scale that holds the ratings. `counts` says how often each occurs."""
    if not counts:
        return None
    stated: Counter[float] = Counter()
    values: Counter[float] = Counter()
    for rating, count in counts.items():
        values[rating.value] += count
        if rating.out_of:
            stated[rating.out_of] += count
    low, high, total = min(values), max(values), values.total()
    if stated:
        top = stated.most_common(1)[0][0]
        if all(rating.out_of or rating.value <= top for rating in counts):
            return (0 if low < 1 or top == 100 else 1, top)
    if low < 0 and high <= -low:
        return (low, -low)
    if low == 0 and high in (1, 4) and len(values) > high / 2:
        return (0, high)
    if high <= 1 and low < 1:
        return (0, 1)
    # A few slips, or one code such as 99 for "no answer", must not stretch the scale.
    for top in (5, 10):
        above = {value: count for value, count in values.items() if value > top}
        n_above = sum(above.values())
        is_code = len(above) == 1 and high >= top + 4 and n_above <= total / 4 and total >= 20
        are_slips = n_above <= max(1, total * _MAX_SLIPS) and total >= 8
        highest = max((value for value in values if value <= top), default=0)
        # A ten-point scale has about as many sixes as fives.
        if not above or is_code or (are_slips and (values[highest] > n_above or min(above) > 10)):
            if top == 10 and highest == 7 and values[7] >= 20:
                return (1, 7)
            if top == 5:
                return (0.5 if 0.5 in values else 0 if 0 < low < 1 else 1, 5)
            return (0 if any(0 <= value < 1 for value in values) else 1, 10)
    if low >= 10 and high <= 50 and all(value % 5 == 0 for value in values):
        return (10, 50)
    if low >= 20 and high <= 100 and all(value % 20 == 0 for value in values):
        return (20, 100)
    if low >= 0 and 50 < high <= 100:
        return (0, 100)
    raise InputError(
        f"{where} runs from {low:g} to {high:g}, which is no usual rating scale."
        " Give --rating-scale LOW-HIGH, or --rating-column for another column or none."
    )


def scale_text(scale: Scale) -> str:
    return f"{scale[0]:g} to {scale[1]:g}"
