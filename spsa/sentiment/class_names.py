"""Naming the published model's classes after sampling.

Its weak priors let the classes settle on topics, and a topic can end up under the wrong name.
"""

from dataclasses import replace

import numpy as np

from spsa.core.shards import FIXED_POINT, Shards, fixed
from spsa.sampling.gibbs import Posterior
from spsa.sampling.renaming import NAMINGS, totals_by_naming
from spsa.sentiment.mixture import Mixture
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.reviews import position_classes


def name_classes(posterior: Posterior, readout: Mixture, examples: Shards) -> Posterior:
    """The posterior under the names that best fit `examples`, which are shards of `RatedText`."""
    totals = examples.sum(_theta_by_class, readout) / FIXED_POINT
    # Each class counts the same, however few examples it has.
    shares = totals / totals.sum(axis=1, keepdims=True).clip(1)
    naming = NAMINGS[totals_by_naming(shares).argmax()]
    return replace(
        posterior,
        phi=posterior.phi[naming],
        phi_std=posterior.phi_std[naming],
        word_counts=posterior.word_counts[naming],
        theta=posterior.theta.map(np.take, naming, 1),
    )


def _theta_by_class(shard: RatedText, readout: Mixture) -> np.ndarray:
    """(stated class, sampled class) the total expected θ of the documents, in fixed point."""
    stated = position_classes(shard.positions)[:, None] == np.arange(3)
    return stated.T @ fixed(readout.score_corpus(shard.corpus).probabilities)
