"""What a user can say about their files. Whatever is left unsaid is worked out from the files."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from spsa.core.errors import InputError

# The columns besides the text that a command may ask for.
ALL_ROLES = ("title", "rating", "date", "group")
DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class ReadOptions:
    """A column is given by its name or its position from 1; "none" turns one off."""

    text_columns: Sequence[str] = ()
    title_column: str | None = None
    rating_column: str | None = None
    date_column: str | None = None
    group_column: str | None = None
    rating_scale: tuple[float, float] | None = None
    date_order: str | None = None
    worksheet: str | None = None
    encoding: str | None = None
    keep_duplicates: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.text_columns, str):
            object.__setattr__(self, "text_columns", (self.text_columns,))
        scale = self.rating_scale
        if scale is not None and not (
            len(scale) == 2 and -math.inf < scale[0] < scale[1] < math.inf
        ):
            raise InputError(f"The rating scale must be a low and a higher number, not {scale}.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise InputError(f"The date order must be dmy, mdy or ymd, not {self.date_order!r}.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"{self.encoding!r} is not the name of a text encoding.") from None
