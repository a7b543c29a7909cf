"""Choosing which column is which: by name, checked against the content, or by content alone."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import polars as pl

from spsa.core.errors import InputError
from spsa.tables import dates, names
from spsa.tables.options import ReadOptions
from spsa.tables.ratings import is_blank, parse_rating
from spsa.tables.table import Table, filled

_PROSE_WORDS = 3


class Columns(NamedTuple):
    text: tuple[str, ...] = ()
    title: str | None = None
    rating: str | None = None
    date: str | None = None
    group: str | None = None

    @property
    def parts(self) -> list[str]:
        """The columns that make up a review's text, in order."""
        return [name for name in (self.title, *self.text) if name is not None]


class Chooser:
    """Picks columns of one table. A column that has been picked is not offered again."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.free = table.sample.columns
        self.notes: list[str] = []

    def choose(self, choices: ReadOptions, roles: Sequence[str]) -> Columns:
        text = tuple(dict.fromkeys(self.find(name) for name in choices.text_columns))
        given = {role: getattr(choices, f"{role}_column") for role in roles}
        found = {
            role: None if str(name).lower() == "none" else self.find(name)
            for role, name in given.items()
            if name is not None
        }
        self.free = [name for name in self.free if name not in (*text, *found.values())]
        text = text or self.text()
        for role in roles:
            if role not in found:
                found[role] = getattr(self, role)()
        return Columns(text, **found)

    def find(self, wanted: str) -> str:
        """The column that the user means by a name, however it is cased, or by a position."""
        columns, wanted = self.table.sample.columns, str(wanted)
        keys: list[Callable[[str], str]] = [str, lambda n: re.sub(r"[\W_]", "", names.fold(n))]
        for key in keys:
            if len(found := [name for name in columns if key(name) == key(wanted)]) == 1:
                return found[0]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(columns):
            return columns[int(wanted) - 1]
        close = get_close_matches(wanted, columns, 1)
        hint = f"Did you mean {close[0]!r}?" if close else f"It has {listed(columns)}."
        raise InputError(f"{self.table.name} has no column {wanted!r}. {hint}")

    def text(self) -> tuple[str, ...]:
        side_fits = self._fits("side")
        sides = [
            name
            for name, fit in side_fits.items()
            if self._words(name) >= (1 if fit.exact else _PROSE_WORDS) or not len(self.values(name))
        ]
        if not any(self._words(name) >= 1.5 for name in sides):
            sides = []
        ranks = {
            name: (fit.exact and fit.score > 0, words >= _PROSE_WORDS, words > 0, fit)
            for name, fit in self._fits("text").items()
            if name not in sides
            if (words := self._words(name)) >= _PROSE_WORDS
            or (fit.exact and fit.score > 0 and not self._mostly(name, _is_value))
        }
        plain = {name: rank for name, rank in ranks.items() if rank[0]}
        if plain and len(sides) == 1 and not side_fits[sides[0]].exact:
            sides = []  # A lone "Good for" beside the review is not half of it.
        ranks = plain if sides else ranks
        main = self._best("text", ranks)
        chosen = [name for name in self.table.sample.columns if name == main or name in sides]
        self.free = [name for name in self.free if name not in chosen]
        return tuple(chosen) or (self._text_by_content(),)

    def _text_by_content(self) -> str:
        words = {
            name: self._words(name)
            for name in self.free
            if not names.is_ruled_out(name) and not self._mostly(name, _is_value)
            if len(self.free) == 1 or not self._mostly(name, _is_proper_name)
        }
        most = max(words.values(), default=0)
        enough = most >= _PROSE_WORDS or (most > 0 and self.table.sample.width == 1)
        # Short texts will do where the column's name is missing, or at least not against it.
        short = [
            name
            for name, count in words.items()
            if count and (not names.words_of(name) or names.fit(name, "text"))
        ]
        if enough:
            words = {name: count for name, count in words.items() if count > most / 2}
        chosen = self._best("text", dict.fromkeys(words if enough else short, ()))
        if chosen is None:
            raise InputError(
                f"{self.table.name} has no column that looks like review text among"
                f" {listed(self.table.sample.columns)}. Name it with --text-column."
            )
        return chosen

    def title(self) -> str | None:
        # Some exports call the product's name "title". That one comes in long runs.
        ranks = {
            name: fit
            for name, fit in self._fits("title").items()
            if self._words(name) and (fit.score > 2 or not self._in_runs(name))
            if not set(self.values(name).str.to_lowercase()) <= {"mr", "mrs", "ms", "miss", "dr"}
        }
        return self._best("title", ranks, required=False)

    def rating(self) -> str | None:
        ranks: dict[str, tuple] = {}
        for name, fit in self._fits("rating").items():
            words = set(names.words_of(name))
            # A "rate" may be a price, and a "hotel rating" may be the same for all its reviews.
            sure = fit.exact and not words & {"rate", "points"}
            rated = self._mostly(name, parse_rating if sure else _is_small_rating)
            own = self._varies(name) and not self._per_group(name)
            rated = rated and (sure or own)
            # A column that is plainly called the rating must not be dropped for its odd values.
            if rated or (fit.exact and words & {"rating", "star"}):
                verdict = words & {"recommend", "recommended", "voted"}
                ranks[name] = (rated, not verdict, fit.exact, own, fit.score)
        if not ranks:
            # In a table whose names mean something, unknown numbers are nights or party sizes.
            nameless = not any(map(names.is_known, self.table.sample.columns))
            ranks = dict.fromkeys(self._starred(nameless), ())
        return self._best("rating", ranks)

    def _starred(self, bare_numbers: bool) -> list[str]:
        found = []
        for name in self.free:
            if names.is_ruled_out(name) or not self._mostly(name, parse_rating):
                continue
            cells = self.values(name)
            values = [rating.value for cell in cells if (rating := parse_rating(cell))]
            counting = len(values) > 2 and values == [values[0] + i for i in range(len(values))]
            bare = bare_numbers and min(values) >= 1 and max(values) <= 10 and not counting
            marked = cells.str.contains(r"[★⭐]|(/|of|von|sur) ?(5|10)\b|(?i)star|bubble").all()
            if (bare or marked) and self._varies(name):
                found.append(name)
        return found

    def date(self) -> str | None:
        def is_date(name: str) -> bool:
            cells = self.values(name).head(100).to_frame("cell")
            days = cells.select(dates.without_times(pl.col("cell"))).to_series()
            return sum(bool(dates.readings(day)) for day in days) > len(days) / 2

        fits = self._fits("date")
        ranks = {name: fit for name, fit in fits.items() if is_date(name)}
        if not ranks:
            written = r"^\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b|^\d{4}-\d\d-\d\dT"
            ranks = {
                name: names.Fit(False, 0)
                for name in self.free
                if not names.is_ruled_out(name)
                if self.values(name).str.contains(written).any() and is_date(name)
            }
        unread = [
            n for n, fit in fits.items() if fit.exact and fit.score > 0 and len(self.values(n))
        ]
        if unread and not ranks:
            self.notes.append(f"{unread[0]!r} does not hold calendar dates, so it is not used")
        return self._best("date", ranks, required=False)

    def group(self) -> str | None:
        ranks = {
            name: fit
            for name, fit in self._fits("group").items()
            if len(self.values(name))
            # On review sites a bare "location" is where the reviewer lives, or a rating of it.
            if names.words_of(name) != ("location",)
            or (self._repeats(name, 10) and not self._mostly(name, _is_value) and self._anonymous())
        }
        return self._best("group", ranks, required=False)

    def identity(self) -> dict[str, str]:
        """The columns that say which review a row is, and who wrote it."""
        ids = [n for n in self.free if names.words_of(n) in (("review", "id"), ("id",))]
        found = {"id": ids, "author": list(filter(names.is_personal, self.free))}
        return {role: columns[0] for role, columns in found.items() if columns}

    def named(self, role: str) -> str | None:
        """The column whose name is exactly a name for `role`."""
        return self._best(role, {name: fit for name, fit in self._fits(role).items() if fit.exact})

    def by_content(self, role: str, test: Callable[[str], object]) -> str | None:
        """The column whose cells pass `test`, unless its name says that it is something else."""
        allowed = [n for n in self.free if not (names.is_ruled_out(n) or names.fit(n, "text"))]
        return self._best(role, {name: () for name in allowed if self._mostly(name, test)})

    def values(self, name: str) -> pl.Series:
        return filled(self.table.sample[name])

    def _best(self, role: str, ranks: Mapping[str, tuple], required: bool = True) -> str | None:
        """The top of `ranks`. Columns that tie and differ are an error if the role matters much."""
        if not ranks:
            return None
        top = max(ranks.values())
        first, *rivals = (name for name, rank in ranks.items() if rank == top)
        if any(not self.values(name).equals(self.values(first)) for name in rivals):
            candidates = listed([first, *rivals])
            if required:
                advice = f"Choose with --{role}-column" if role in Columns._fields else "Keep one"
                advice += " (repeat it to read several)." if role == "text" else "."
                raise InputError(
                    f"{self.table.name} has several columns that could be the {role}:"
                    f" {candidates}. {advice}"
                )
            self.notes.append(f"the {role} could be any of {candidates}; see --{role}-column")
        self.free = [name for name in self.free if name != first]
        return first

    def _fits(self, role: str) -> dict[str, names.Fit]:
        return {name: fit for name in self.free if (fit := names.fit(name, role))}

    def _words(self, name: str) -> float:
        """Words in the average filled cell."""
        counts = self.values(name).head(200).str.head(1000).str.count_matches(names.WORD)
        return int(counts.sum()) / max(len(counts), 1)

    def _mostly(self, name: str, test: Callable[[str], object]) -> bool:
        cells = [cell for cell in self.values(name).head(200) if not is_blank(cell)]
        return sum(bool(test(cell)) for cell in cells) > len(cells) / 2

    def _repeats(self, name: str, times: int) -> bool:
        return self.values(name).n_unique() * times <= len(self.values(name))

    def _in_runs(self, name: str) -> bool:
        return self.values(name).rle().len() * 5 <= len(self.values(name))

    def _varies(self, name: str) -> bool:
        return self.values(name).n_unique() > 1

    def _per_group(self, name: str) -> bool:
        return any(
            self._repeats(group, 3) and self.table.sample[group, name].n_unique() == n_groups
            for group in self._fits("group")
            if (n_groups := self.table.sample[group].n_unique()) > 1
        )

    def _anonymous(self) -> bool:
        return not any(map(names.is_personal, self.table.sample.columns))


def _is_proper_name(cell: str) -> bool:
    words = cell.split()
    return 1 < len(words) < 6 and words[0].istitle() and words[-1].istitle() and cell[-1].isalpha()


def _is_small_rating(cell: str) -> bool:
    rating = parse_rating(cell)
    return rating is not None and (rating.value <= 10 or rating.out_of is not None)


def _is_value(cell: str) -> bool:
    """Whether a cell is a number, a rating or a date rather than words."""
    return bool(re.fullmatch(r"[\d\s.,:/TZ+-]+|true|false", cell, re.I) or parse_rating(cell))


def listed(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in columns[:20])
    return shown + (f" and {len(columns) - 20} more" if len(columns) > 20 else "")
