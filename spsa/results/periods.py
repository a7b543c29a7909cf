"""The days, weeks, months, quarters or years that a trend is drawn over."""

from typing import Any, NamedTuple

import numpy as np

from spsa.core.errors import InputError

# NumPy's unit, how many of them make a period, and which one it starts on (day 4 was a Monday).
UNITS = {
    "day": ("D", 1, 0),
    "week": ("D", 7, 4),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 0),
}
_FEWEST_PERIODS, _MOST_PERIODS, _MOST_PERIODS_ON_REQUEST = 8, 36, 400
_FEWEST_REVIEWS_PER_PERIOD = 30
_LEAST_REACH_DAYS = 3 * 365  # A date this near the middle of the others is never a stray.


def period_numbers(dates: Any, unit: str) -> Any:
    """The period of each date, counted from the one in which 1970 began."""
    numpy_unit, length, origin = UNITS[unit]
    return (dates.astype(f"M8[{numpy_unit}]").astype(np.int64) - origin) // length


def period_starts(numbers: np.ndarray, unit: str) -> np.ndarray:
    numpy_unit, length, origin = UNITS[unit]
    return (numbers * length + origin).astype(f"M8[{numpy_unit}]").astype("M8[D]")


def check_unit(unit: str | None) -> None:
    if unit is not None and unit not in UNITS:
        raise InputError(f"The period must be one of {', '.join(UNITS)}, not {unit!r}.")


class Periods(NamedTuple):
    unit: str
    edges: np.ndarray  # (P + 1,) datetime64[D]; empty where no review has a date

    @classmethod
    def covering(cls, dates: np.ndarray, unit: str | None = None) -> "Periods":
        """By default, the finest that are few enough to read and full enough to mean something."""
        dates = dates[~np.isnat(dates)]
        if not len(dates):
            return cls("", dates)
        # A stray 1970 must not squeeze two years of reviews into one bar.
        early, late = np.quantile(dates.astype(np.int64), [0.03, 0.97], method="nearest")
        reach = max(2 * (late - early), _LEAST_REACH_DAYS)
        dates = dates[np.abs(dates.astype(np.int64) - (early + late) / 2) <= reach]
        most = np.clip(len(dates) // _FEWEST_REVIEWS_PER_PERIOD, _FEWEST_PERIODS, _MOST_PERIODS)
        ends = np.array([dates.min(), dates.max()])
        fitting = (name for name in UNITS if np.ptp(period_numbers(ends, name)) < most)
        chosen = unit or next(fitting, "year")
        first, last = period_numbers(ends, chosen)
        if chosen != "year" and last - first >= _MOST_PERIODS_ON_REQUEST:
            raise InputError(
                f"The dates cover {last - first + 1:,} {chosen}s, and a trend can show"
                f" {_MOST_PERIODS_ON_REQUEST}. Choose a longer --period, or give --since."
            )
        return cls(chosen, period_starts(np.arange(first, last + 2), chosen))

    @property
    def names(self) -> list[str]:
        starts = self.edges[:-1].astype(str).tolist()
        if self.unit == "quarter":
            return [f"{start[:4]} Q{(int(start[5:7]) + 2) // 3}" for start in starts]
        return [start[: {"year": 4, "month": 7}.get(self.unit)] for start in starts]

    @property
    def change_unit(self) -> str:
        """What changes are measured in unless the user chooses: months, if there are two."""
        if self.unit not in ("day", "week"):
            return "month"
        days = (self.edges[-1] - self.edges[0]).astype(int)
        return "month" if days >= 56 else "week" if days >= 14 else "day"

    def of(self, dates: np.ndarray) -> np.ndarray:
        """The period of each date, or -1 for a missing or stray one."""
        periods = np.searchsorted(self.edges, dates, side="right") - 1
        return np.where(periods < len(self.edges) - 1, periods, -1)  # NaT sorts last.
