"""What a rating or a label says about a document's θ, and the posterior that follows."""

from dataclasses import replace
from operator import itemgetter

import numpy as np

from spsa.core.arguments import seed_of
from spsa.core.shards import FIXED_POINT, Shards
from spsa.sampling.gibbs import Documents, Posterior, sample_posterior
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.repeats import sampled_documents
from spsa.sentiment.reviews import position_classes
from spsa.sentiment.settings import Settings, schedule_of
from spsa.sentiment.term_sums import totals_by_term
from spsa.sentiment.terms import TermIndex, TermText
from spsa_kernels.ragged import split_rows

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
    if settings.head:
        rated_terms = rated_terms.map_each(_only, sampled_documents(rated_terms))
    # The head is as accurate with counted pairs as with sampled ones, which would double the time.
    n_sampled = terms.n_word_columns if settings.head else terms.n_columns
    split = rated_terms.map(_documents, terms, n_sampled if settings.sampler else 0, settings)
    sampled, counted = split.map(itemgetter(0)), split.map(itemgetter(1))
    if settings.sampler:
        posterior = sample_posterior(
            sampled,
            n_sampled,
            settings.beta,
            schedule_of(settings),
            seed_of(settings.random_state),
            n_jobs=settings.n_jobs,
            verbose=settings.verbose,
        )
    else:
        nothing = np.empty((3, 0))
        posterior = Posterior(nothing, nothing, nothing, sampled.map(_prior_means), None)  # type: ignore[arg-type]
    counts = counted.zip(posterior.theta).sum(_expected_counts, terms.n_columns) / FIXED_POINT
    return _with_counts(posterior, counts[:, posterior.phi.shape[1] :], settings.beta)


def _only(pair: tuple[RatedText, TermText], is_kept: np.ndarray) -> tuple[RatedText, TermText]:
    """The shard with no terms in the documents that are not kept."""
    shard, text = pair
    if not is_kept.all():
        is_kept = np.repeat(is_kept, np.diff(text.document_token_offsets))
        text = text._replace(terms=np.where(is_kept, text.terms, -1))
    return shard, text


def _documents(
    pair: tuple[RatedText, TermText], terms: TermIndex, n_sampled: int, settings: Settings
) -> tuple[Documents, Documents]:
    """The rated documents' terms in the first `n_sampled` columns of φ, and those in the rest."""
    shard, text = _only(pair, np.isfinite(pair[0].positions))
    columns = terms.columns(text.terms, text.sentence_offsets).reshape(-1)
    parts = split_rows(columns, 2 * text.document_token_offsets, n_sampled)
    lengths = np.diff(parts[0][1] + parts[1][1])
    prior = (settings.alpha + pseudo_counts(shard, lengths, settings)).astype(np.float32)
    return Documents(*parts[0], prior, shard.first_document), Documents(*parts[1], prior)


def _prior_means(documents: Documents) -> np.ndarray:
    return documents.prior / documents.prior.sum(axis=1, keepdims=True, dtype=np.float64)


def _expected_counts(pair: tuple[Documents, np.ndarray], n_columns: int) -> np.ndarray:
    """(3, columns) in fixed point: each token shared out between the classes by its text's θ."""
    documents, theta = pair
    return totals_by_term(documents.tokens, documents.offsets, n_columns, *theta.T).T[:3]


def _with_counts(posterior: Posterior, counts: np.ndarray, beta: float) -> Posterior:
    """The posterior with further columns, whose φ is Dirichlet given these counts."""
    sampled_mass = (posterior.word_counts + beta).sum(axis=1, keepdims=True)
    mass = sampled_mass + (counts + beta).sum(axis=1, keepdims=True)
    phi, share = (counts + beta) / mass, sampled_mass / mass
    return replace(
        posterior,
        phi=np.hstack([posterior.phi * share, phi]),
        phi_std=np.hstack([posterior.phi_std * share, np.sqrt(phi * (1 - phi) / (mass + 1))]),
        word_counts=np.hstack([posterior.word_counts, counts]),
    )
