"""What a rating or a label says about a document's θ, and the posterior that follows."""

from dataclasses import replace

import numpy as np

from spsa.core.arguments import seed_of
from spsa.core.shards import FIXED_POINT, Shards, fixed
from spsa.sampling.gibbs import Documents, Posterior, sample_posterior
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.repeats import sampled_documents
from spsa.sentiment.reviews import position_classes
from spsa.sentiment.settings import Settings, schedule_of
from spsa.sentiment.terms import TermIndex, TermText
from spsa.text.vocabulary import offsets_of
from spsa_kernels.ragged import drop_missing, take_rows

# The classes' shares at one to five stars; other ratings fall between.
_GRADED_SHARES = np.array(
    [[0.9, 0.08, 0.02], [0.6, 0.35, 0.05], [0.15, 0.7, 0.15], [0.02, 0.4, 0.58], [0.01, 0.04, 0.95]]
)


def graded_shares(positions: np.ndarray) -> np.ndarray:
    stars = np.linspace(0, 1, len(_GRADED_SHARES))
    return np.column_stack([np.interp(positions, stars, shares) for shares in _GRADED_SHARES.T])


def pseudo_counts(shard: RatedText, lengths: np.ndarray, settings: Settings) -> np.ndarray:
    """(D, 3) the observed sentiment; in the paper 10 - 2γ on one class and γ on the others."""
    if settings.graded_stars:
        shares = graded_shares(shard.positions)
    else:
        shares = np.eye(3)[position_classes(shard.positions)]
    shares = np.where(np.isnan(shard.stated_shares), shares, shard.stated_shares)
    noise = shard.gammas[:, None] / 10
    trials = np.maximum(settings.n_trials, settings.anchor * lengths)[:, None]
    return np.where(
        np.isnan(shard.positions)[:, None], 0, trials * ((1 - 3 * noise) * shares + noise)
    )


def learn_posterior(rated_terms: Shards, terms: TermIndex, settings: Settings) -> Posterior:
    """Sample φ and θ from shards of (`RatedText`, `TermText`)."""
    documents = rated_terms.map(_documents, terms, settings)
    if settings.head:
        documents = documents.map_each(_only, sampled_documents(rated_terms))
    if not settings.sampler:
        counts = documents.sum(_expected_counts, terms.n_columns) / FIXED_POINT
        total = counts.sum(axis=1, keepdims=True) + settings.beta * terms.n_columns
        phi = (counts + settings.beta) / total
        spread = np.sqrt(phi * (1 - phi) / (total + 1))
        return Posterior(phi, spread, counts, documents.map(_prior_means), None)  # type: ignore[arg-type]
    return sample_posterior(
        documents,
        terms.n_columns,
        settings.beta,
        schedule_of(settings),
        seed_of(settings.random_state),
        n_jobs=settings.n_jobs,
        verbose=settings.verbose,
    )


def _documents(pair: tuple[RatedText, TermText], terms: TermIndex, settings: Settings) -> Documents:
    shard, text = pair
    columns = terms.columns(text.terms, text.sentence_offsets)
    offsets = text.document_token_offsets
    unrated = np.isnan(shard.positions)
    if unrated.any():
        columns[np.repeat(unrated, np.diff(offsets))] = -1
    tokens, offsets = drop_missing(columns.reshape(-1), 2 * offsets)
    prior = settings.alpha + pseudo_counts(shard, np.diff(offsets), settings)
    return Documents(tokens, offsets, prior.astype(np.float32), shard.first_document)


def _only(documents: Documents, is_kept: np.ndarray) -> Documents:
    """The same documents and priors, with the tokens of the kept ones alone."""
    if is_kept.all():
        return documents
    tokens = take_rows(documents.tokens, documents.offsets, np.flatnonzero(is_kept))[0]
    offsets = offsets_of(np.diff(documents.offsets) * is_kept)
    return replace(documents, tokens=tokens, offsets=offsets)


def _prior_means(documents: Documents) -> np.ndarray:
    return documents.prior / documents.prior.sum(axis=1, keepdims=True, dtype=np.float64)


def _expected_counts(documents: Documents, n_columns: int) -> np.ndarray:
    shares = fixed(_prior_means(documents))
    lengths = np.diff(documents.offsets)
    counts = [np.bincount(documents.tokens, np.repeat(s, lengths), n_columns) for s in shares.T]
    return np.array(counts, np.int64)
