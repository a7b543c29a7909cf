"""The days, weeks, months, quarters or years that a trend is drawn over."""

from typing import NamedTuple

import numpy as np

_MOST_PERIODS = 36
_FEWEST_REVIEWS_PER_PERIOD = 30
_FEWEST_PERIODS = 8
_LEAST_REACH_DAYS = 3 * 365
# Name, NumPy's unit, how many of them, and which one a period starts on (day 4 was a Monday).
_UNITS = [
    ("day", "D", 1, 0),
    ("week", "D", 7, 4),
    ("month", "M", 1, 0),
    ("quarter", "M", 3, 0),
    ("year", "Y", 1, 0),
]


class Periods(NamedTuple):
    unit: str
    edges: np.ndarray  # (P + 1,) datetime64[D]; empty where no review has a date

    @classmethod
    def covering(cls, dates: np.ndarray) -> "Periods":
        """The finest periods that are few enough to read and full enough to mean something."""
        dates = dates[~np.isnat(dates)]
        if not len(dates):
            return cls("", dates)
        # A stray 1970 must not squeeze two years of reviews into one bar.
        early, late = np.quantile(dates.astype(np.int64), [0.03, 0.97], method="nearest")
        reach = max(2 * (late - early), _LEAST_REACH_DAYS)
        dates = dates[np.abs(dates.astype(np.int64) - (early + late) / 2) <= reach]
        most = np.clip(len(dates) // _FEWEST_REVIEWS_PER_PERIOD, _FEWEST_PERIODS, _MOST_PERIODS)
        ends = np.array([dates.min(), dates.max()])
        for name, unit, length, origin in _UNITS:  # noqa: B007
            first, last = (ends.astype(f"M8[{unit}]").astype(np.int64) - origin) // length
            if last - first < most:
                break
        edges = np.arange(first, last + 2) * length + origin
        return cls(name, edges.astype(f"M8[{unit}]").astype("M8[D]"))

    @property
    def names(self) -> list[str]:
        starts = self.edges[:-1].astype(str).tolist()
        if self.unit == "quarter":
            return [f"{start[:4]} Q{(int(start[5:7]) + 2) // 3}" for start in starts]
        return [start[: {"year": 4, "month": 7}.get(self.unit)] for start in starts]

    def of(self, dates: np.ndarray) -> np.ndarray:
        """The period of each date, or -1 for a missing or stray one."""
        periods = np.searchsorted(self.edges, dates, side="right") - 1
        return np.where(periods < len(self.edges) - 1, periods, -1)  # NaT sorts last.
