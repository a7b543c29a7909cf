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
from spsa.tables.table import Table, listed

# One word of a text; in scripts without spaces, two letters.
WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}|\S*\pL\S*?(?:\s|$)"
_PROSE_WORDS = 3  # The fewest words in the average cell of a column of prose.
_MIN_ALIKE = 8  # It takes this many rows with one value to show that it is not the review's own.
# A column is worth offering as a filter if its values are this few and, on average, this common.
_MAX_CATEGORIES, _MIN_ROWS_OF_CATEGORY = 100, 5
# Counts, coordinates, dates, e-mail and web addresses, phone numbers, and a street's house number.
_NO_CATEGORY = (
    r"^-?\d+([.,](0|\d{3,}))?$|\d+[-/]\d+[-/]\d|@|://|(\d[ ()-]*){7}|^\d+,? \p{Lu}\pL+ \pL"
)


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
        self.name, self.sample = table.name, table.sample
        self.free = table.sample.columns
        self.notes: list[str] = []
        self.texts: tuple[str, ...] = ()

    def choose(self, choices: ReadOptions, roles: Sequence[str]) -> Columns:
        text = tuple(dict.fromkeys(self.find(name) for name in choices.text_columns))
        found = {
            role: None if str(name).lower() == "none" else self.find(name)
            for role in roles
            if (name := getattr(choices, f"{role}_column")) is not None
        }
        self.take(*text, *found.values())
        self.texts = text = text or self.text()
        return Columns(text, **found, **{r: getattr(self, r)() for r in roles if r not in found})

    def take(self, *taken: str | None) -> None:
        self.free = [name for name in self.free if name not in taken]

    def find(self, wanted: str) -> str:
        """The column that the user means by a name, however it is cased, or by a position."""
        columns, wanted = self.sample.columns, str(wanted)
        keys: list[Callable[[str], str]] = [str, lambda n: re.sub(r"[\W_]", "", names.fold(n))]
        for key in keys:
            if len(found := [name for name in columns if key(name) == key(wanted)]) == 1:
                return found[0]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(columns):
            return columns[int(wanted) - 1]
        close = get_close_matches(wanted, columns, 1)
        hint = f"Did you mean {close[0]!r}?" if close else f"It has {listed(columns)}."
        raise InputError(f"{self.name} has no column {wanted!r}. {hint}")

    def text(self) -> tuple[str, ...]:
        """The review's column, with any of liked and disliked things and a survey's answers."""
        sides = {
            name: fit
            for name, fit in self._fits("side").items()
            if self._words(name) >= (1 if fit.exact else 2) or not len(self.values(name))
            if not self._mostly(name, _is_value) and (fit.exact or not self._is_choice(name))
        }
        sides = sides if any(self._words(name) >= 1.5 for name in sides) else {}
        answers = [
            name
            for name in filter(names.is_question, self.free)
            if self._words(name) >= _PROSE_WORDS and not self._is_choice(name)
            if not self._mostly(name, lambda cell: _is_value(cell) or _is_proper_name(cell))
        ]
        ranks = {
            name: (fit.exact and fit.score > 0, words >= _PROSE_WORDS, words > 0, fit)
            for name, fit in self._fits("text").items()
            if name not in (*sides, *answers)
            if (words := self._words(name)) >= _PROSE_WORDS
            or (fit.exact and fit.score > 0 and not self._mostly(name, _is_value))
        }
        plain = {name: rank for name, rank in ranks.items() if rank[0]}
        if plain and len(sides) == 1 and not any(fit.exact for fit in sides.values()):
            sides = {}  # A lone "Good for" beside the review is not half of it.
        main = self._best("text", plain if sides or answers else ranks)
        chosen = [name for name in self.sample.columns if name in (main, *sides, *answers)]
        self.take(*chosen)
        return tuple(chosen) or (self._text_by_content(),)

    def _text_by_content(self) -> str:
        words = {
            name: self._words(name)
            for name in self.free
            if not names.is_ruled_out(name) and not self._mostly(name, _is_value)
            if len(self.free) == 1 or not self._mostly(name, _is_proper_name)
        }
        prose = [name for name in words if words[name] >= _PROSE_WORDS]
        prose = [name for name in prose if not names.fit(name, "title")] or prose
        # Reviews use many different words. A job's or a room's description repeats a few.
        variety = {n: self.values(n).str.extract_all(WORD).explode().n_unique() for n in prose}
        prose = [name for name in prose if variety[name] > max(variety.values()) / 2]
        # Short texts will do where the column's name is missing, or at least not against it.
        short = [
            name
            for name, count in words.items()
            if count
            and (self.sample.width == 1 or not names.terms_of(name) or names.fit(name, "text"))
        ]
        if chosen := self._best("text", dict.fromkeys(prose or short, ())):
            return chosen
        raise InputError(
            f"{self.name} has no column that looks like review text among"
            f" {listed(self.sample.columns)}. Name it with --text-column."
        )

    def title(self) -> str | None:
        ranks = {}
        for name, fit in self._fits("title").items():
            cells = self.values(name)
            # Some exports call the product's name "title", and some the writer's "Mrs".
            few = cells.n_unique() * 10 <= len(cells) == self.sample.height
            in_runs = cells.rle().len() * 5 <= len(cells) == self.sample.height
            of_product = in_runs or (few and self._mostly(name, _is_proper_name))
            of_person = self._mostly(name, re.compile(r"(?i)(mrs?|ms|miss|dr)\.?").fullmatch)
            own = self._words(name) and not of_person and (fit.score > 2 or not of_product)
            if own or not len(cells):  # A blank column may be filled further on.
                ranks[name] = (len(cells) > 0, fit)
        return self._best("title", ranks, required=False)

    def rating(self) -> str | None:
        ranks: dict[str, tuple] = {}
        for name, fit in self._fits("rating").items():
            # A "rate" may be a price, so its values must look like ratings.
            sure = fit.exact and not names.has(name, "doubtful")
            rated = self._mostly(name, parse_rating if sure else _is_small_rating)
            # A column that is plainly called the rating must not be dropped for its odd values.
            plain = sure and fit.score > 1 and not names.has(name, "text", "recommended")
            scope, n_alike = self._shared_by(name)
            # Whole stars agree by chance, but only in a few reviews or in a file of the best.
            by_chance = n_alike < _MIN_ALIKE or scope == "all rows"
            fractions = self.values(name).str.contains(r"^\d[.,][1-46-9]").any()
            if rated and scope and not (sure and by_chance and not (fractions and n_alike > 1)):
                self.notes.append(f"{name!r} is the same for {scope}, so it is no review's rating")
            elif rated or plain:
                graded = not self._mostly(name, lambda cell: parse_rating(cell) in ((0, 1), (1, 1)))
                advice = names.has(name, "recommended")
                ranks[name] = (rated, graded, fit.exact, not scope, not advice, fit.score)
        ranks = ranks or dict.fromkeys(filter(self._looks_rated, self.free), ())
        return self._best("rating", ranks)

    def _shared_by(self, name: str) -> tuple[str | None, int]:
        """Which rows always share a value, as a hotel's share its average, and how many agree."""
        rows = self.sample.filter(pl.col(name) != "")
        if rows.height > 1 and rows[name].n_unique() == 1:
            return "all rows", rows.n_unique(self.texts) - 1
        for group in self._fits("group"):
            n_groups = rows[group].n_unique()
            if rows.n_unique([group, name]) == n_groups < rows.height - 1:
                n_alike = rows.n_unique([group, *self.texts]) - n_groups
                return f"all reviews of one {group!r}", n_alike
        return None, 0

    def _looks_rated(self, name: str) -> bool:
        cells = self.values(name)
        if names.is_ruled_out(name) or cells.n_unique() < 2 or not self._mostly(name, parse_rating):
            return False
        values = [rating.value for cell in cells if (rating := parse_rating(cell))]
        counting = len(values) > 2 and values == [values[0] + i for i in range(len(values))]
        # In a table whose names mean something, unknown numbers are nights or party sizes.
        nameless = not any(map(names.is_known, self.sample.columns))
        marked = cells.str.contains(r"[★⭐]|[/\pL] ?(5|10)\b|(?i)star|bubble").all()
        return marked or (nameless and min(values) >= 1 and max(values) <= 10 and not counting)

    def date(self) -> str | None:
        fits = self._fits("date")
        ranks = {name: fit for name, fit in fits.items() if self._holds_dates(name)} or {
            name: names.Fit(False, 0)
            for name in self.free
            if name not in fits and not names.is_ruled_out(name)
            if self.values(name).str.contains(r"^\d{1,4}[-/.]\d\d?[-/.]\d{2,4}(\b|T)").any()
            if self._holds_dates(name)
        }
        for name, fit in fits.items():
            if not ranks and fit >= (True, 1) and len(self.values(name)):
                why = "holds only the time of the export" * self._is_one_moment(name)
                self.notes.append(f"{name!r} {why or 'does not hold calendar dates'}; not used")
        return self._best("date", ranks, required=False)

    def _holds_dates(self, name: str) -> bool:
        days = dates.without_times(self._spread(name))
        readable = sum(bool(dates.readings(day)) for day in days) > len(days) / 2
        return readable and not self._is_one_moment(name)

    def _is_one_moment(self, name: str) -> bool:
        """Whether all rows are stamped within an hour or so, as when they are scraped."""
        cells = self.values(name)
        hours = cells.str.extract(r"(\d\d?):\d\d").drop_nulls()
        one_day = dates.without_times(cells).n_unique() == 1
        return len(hours) >= _MIN_ALIKE and hours.n_unique() <= 2 and one_day

    def group(self) -> str | None:
        anonymous = not any(map(names.is_personal, self.sample.columns))
        ranks = {}
        for name, fit in self._fits("group").items():
            cells = self.values(name)
            # On review sites a bare "location" is where the reviewer lives, or a rating of it.
            doubtful = all("doubtful" in term for term in names.terms_of(name))
            places = cells.n_unique() * 10 <= len(cells) and not self._mostly(name, _is_value)
            if len(cells) and (not doubtful or (places and anonymous)):
                ranks[name] = fit
        return self._best("group", ranks, required=False)

    def identity(self) -> dict[str, str]:
        """The columns that say which review a row is and who wrote it, where there are any."""
        n_texts = self.sample.n_unique(self.texts) if self.sample.height else 0
        share = {name: self.values(name).n_unique() / max(n_texts, 1) for name in self.free}
        # A bare "id" or "name" may be the product's, which has far fewer values than the texts.
        ids = [n for n in self.free if names.is_review_id(n) and share[n] > 0.9]
        authors = [n for n in self.free if names.is_personal(n) and share[n] > 0.3]
        ids.sort(key=lambda name: not names.has(name, "review"))
        return {role: found[0] for role, found in (("id", ids), ("author", authors)) if found}

    def categories(self) -> list[str]:
        """The unused columns of a few short values that repeat, except any that may be personal."""
        found = []
        for name in self.free:
            values = (cells := self.values(name)).unique()
            most = min(_MAX_CATEGORIES, len(cells) / _MIN_ROWS_OF_CATEGORY)
            if not 1 < len(values) <= most or len(cells) * 2 < self.sample.height:
                continue
            # People's names share few words, unlike "Double Room" and "Twin Room".
            words = " ".join(values).split()
            people = all(map(_is_proper_name, values)) and len(set(words)) > 0.8 * len(words)
            unfit = values.str.contains(_NO_CATEGORY) | (values.str.len_chars() > 60)
            measure = names.has(name, "votes", "average", "rating", "date", "text")
            if not (people or measure or names.may_identify(name) or unfit.sum() * 4 > len(values)):
                found.append(name)
        return found

    def named(self, role: str) -> str | None:
        """The column whose name is exactly a name for `role`."""
        return self._best(role, {name: fit for name, fit in self._fits(role).items() if fit.exact})

    def by_content(self, role: str, test: Callable[[str], object]) -> str | None:
        """The column whose cells pass `test`, unless its name says that it is something else."""
        allowed = [n for n in self.free if not (names.is_ruled_out(n) or names.fit(n, "text"))]
        return self._best(role, {name: () for name in allowed if self._mostly(name, test)})

    def values(self, name: str) -> pl.Series:
        """A column's values, trimmed, without the blank ones."""
        values = self.sample[name].str.strip_chars()
        return values.filter(values != "")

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
                    f"{self.name} has several columns that could be the {role}:"
                    f" {candidates}. {advice}"
                )
            self.notes.append(f"the {role} could be any of {candidates}; see --{role}-column")
        self.take(first)
        return first

    def _fits(self, role: str) -> dict[str, names.Fit]:
        return {name: fit for name in self.free if (fit := names.fit(name, role))}

    def _spread(self, name: str) -> pl.Series:
        """At most a hundred of a column's values, from all over the sample."""
        return (cells := self.values(name)).gather_every(len(cells) // 100 + 1)

    def _words(self, name: str) -> float:
        """Words in the average filled cell."""
        counts = self._spread(name).str.head(200).str.count_matches(WORD)
        return int(counts.sum()) / max(len(counts), 1)

    def _mostly(self, name: str, test: Callable[[str], object]) -> bool:
        cells = [cell for cell in self._spread(name) if not is_blank(cell)]
        return sum(bool(test(cell)) for cell in cells) > len(cells) / 2

    def _is_choice(self, name: str) -> bool:
        """Whether the cells were ticked from a few options, and not written."""
        cells = self.values(name)
        sentences = cells.str.contains("[.!。]$").any()
        return len(cells) >= 20 and cells.n_unique() <= 8 and not sentences


def _is_proper_name(cell: str) -> bool:
    words = cell.split()
    return 1 < len(words) < 6 and words[0].istitle() and words[-1].istitle() and cell[-1].isalpha()


def _is_small_rating(cell: str) -> bool:
    rating = parse_rating(cell)
    return rating is not None and (rating.value <= 10 or rating.out_of is not None)


def _is_value(cell: str) -> bool:
    """Whether a cell is a number, a rating or a date rather than words."""
    rating = parse_rating(cell)
    in_words = rating and rating.out_of == 5 and cell.replace(" ", "").isalpha()  # "Excellent"
    return bool(re.fullmatch(r"[\d\s.,:/TZ+-]+", cell) or (rating and not in_words))
