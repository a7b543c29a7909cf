"""Skip-gram vectors, trained by gensim."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from spsa.core.errors import InputError
from spsa.orientation.word_vectors import WordSequence

_LONGEST_TEXT = 10_000  # gensim ignores whatever follows.


def gensim_texts(text: WordSequence) -> list[list[str]]:
    words = np.array(text.words.vocabulary.words, dtype=object)
    return [
        words[text.rows[start : min(start + _LONGEST_TEXT, end)]].tolist()
        for begin, end in pairwise(text.offsets.tolist())
        for start in range(begin, end, _LONGEST_TEXT)
    ]


def train_skipgram(
    text: WordSequence,
    dimensions: int,
    window: int,
    epochs: int,
    seed: int,
    workers: int,
    advance: Callable[[float], None],
) -> np.ndarray:
    try:
        from gensim.models import Word2Vec
        from gensim.models.callbacks import CallbackAny2Vec
    except ImportError:
        raise InputError(
            "Skip-gram needs gensim, which comes with spsa's `skipgram` extra but cannot be"
            ' installed on Python 3.14 or later. vectors="glove" needs nothing more.'
        ) from None

    class Report(CallbackAny2Vec):
        def on_epoch_end(self, model: Word2Vec) -> None:
            advance(1)

    model = Word2Vec(
        gensim_texts(text),
        sg=1,
        vector_size=dimensions,
        window=window,
        epochs=epochs,
        min_count=1,
        seed=seed,
        workers=workers,
        callbacks=[Report()],
    )
    return model.wv[text.words.vocabulary.words]
