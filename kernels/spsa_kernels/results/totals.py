"""What a search for each word would count, for every word at once."""

import numpy as np

from spsa_kernels.jit import kernel


@kernel
def term_totals(
    tokens: np.ndarray,
    word_terms: np.ndarray,
    clause_offsets: np.ndarray,
    review_clauses: np.ndarray,
    labels: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add to `totals` (terms, 4): reviews by class, each counting once, and all that match.

    Label 3 is a clause without evidence.
    """
    n_terms = len(totals)
    counts = np.zeros((n_terms, 4), np.int64)
    last_clause = np.zeros(n_terms, np.int64)
    met = np.empty(n_terms, np.int64)
    for review in range(len(review_clauses) - 1):
        n_met = 0
        for clause in range(review_clauses[review], review_clauses[review + 1]):
            for position in range(clause_offsets[clause], clause_offsets[clause + 1]):
                term = word_terms[tokens[position]]
                if last_clause[term] <= review_clauses[review]:
                    met[n_met] = term
                    n_met += 1
                if last_clause[term] <= clause:
                    last_clause[term] = clause + 1
                    counts[term, labels[clause]] += 1
        for place in range(n_met):
            term = met[place]
            judged = max(1, counts[term, 0] + counts[term, 1] + counts[term, 2])
            for label in range(3):
                totals[term, label] += counts[term, label] / judged
                counts[term, label] = 0
            totals[term, 3] += 1
