"""The map of the point words."""

import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from spsa.core.errors import InputError
from spsa.core.files import replacing
from spsa.orientation.model import OrientationModel

FORMATS = (".png", ".svg", ".pdf")
_MOST_WORDS = 120  # More labels than this cannot be read.
_NEGATIVE, _UNKNOWN, _POSITIVE = "#b3261e", "#777777", "#1f5fa8"


def check_drawable(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The map's name must end in {', '.join(FORMATS)}, but it is {path.name}.")
    if find_spec("matplotlib") is None:
        raise InputError(
            "Drawing the map needs spsa's `plot` extra; `pip install matplotlib` provides it."
        )


def draw_words(axes: Any, words: Sequence[str], places: np.ndarray, sides: np.ndarray) -> None:
    """Blue where `sides` is above zero and red where below. Labels keep out of each other's way."""
    colours = np.select([sides > 0, sides < 0], [_POSITIVE, _NEGATIVE], _UNKNOWN).tolist()
    axes.scatter(*places.T, c=colours, s=9)
    axes.margins(0.1)
    axes.set(xlabel="First principal axis", ylabel="Second principal axis")
    axes.figure.draw_without_rendering()
    taken: list[Any] = []
    for word, place, colour in zip(words, places, colours, strict=True):
        style = {"color": colour, "fontsize": 8, "va": "center", "parse_math": False}
        label = axes.annotate(word, place, (3, 0), textcoords="offset points", **style)
        for rise, side in ((rise, side) for rise in (0, 7, -7, 14, -14) for side in (1, -1)):
            label.set(position=(3 * side, rise), ha="left" if side > 0 else "right")
            if not (box := label.get_window_extent()).count_overlaps(taken):
                taken.append(box)
                break
        else:
            label.remove()


def save_map(model: OrientationModel, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    shown = np.argsort(-model.counts[model.point_rows], kind="stable")[:_MOST_WORDS]
    rows = model.point_rows[shown]
    figure = Figure(figsize=(10, 7.5), layout="constrained")
    axes = figure.subplots()
    axes.set_title("Point words by similarity of use (blue: positive, red: negative)")
    suffix = path.suffix.lower()
    # An SVG that keeps its text as text is shown in the viewer's fonts, which cover more scripts.
    with warnings.catch_warnings(record=True) as caught, rc_context({"svg.fonttype": "none"}):
        warnings.simplefilter("always")
        words = model.vocabulary.take(rows).words
        draw_words(axes, words, model.point_map[shown], model.scores[rows, 0])
        with replacing(path) as file:
            figure.savefig(file, format=suffix[1:], dpi=120)
    if suffix != ".svg" and any("Glyph" in str(warning.message) for warning in caught):
        warnings.warn("The map's font lacks some letters; an .svg map shows them.", stacklevel=2)
