"""A text's score from its words' scores."""

import numpy as np

from spsa_kernels.jit import kernel
from spsa_kernels.text.roles import CONCESSION, CONTRAST

# The weight of what precedes "but", and of a clause that opens with "although".
OUTWEIGHED = 0.4


@kernel
def mean_scores(
    tokens: np.ndarray,
    negated: np.ndarray,
    sentence_offsets: np.ndarray,
    document_offsets: np.ndarray,
    row_of: np.ndarray,
    roles: np.ndarray,
    is_comma: np.ndarray,
    scores: np.ndarray,
) -> np.ndarray:
    """Each document's weighted mean of `scores[row, negated]`, or NaN if no word has a row."""
    means = np.empty(len(document_offsets) - 1, np.float64)
    for document in range(len(means)):
        total = total_weight = 0.0
        for sentence in range(document_offsets[document], document_offsets[document + 1]):
            part = part_weight = 0.0
            weight = 1.0
            for position in range(sentence_offsets[sentence], sentence_offsets[sentence + 1]):
                token = tokens[position]
                if roles[position] & CONTRAST:
                    part *= OUTWEIGHED
                    part_weight *= OUTWEIGHED
                if roles[position] & (CONTRAST | CONCESSION) or is_comma[token]:
                    weight = OUTWEIGHED if roles[position] & CONCESSION else 1.0
                if row_of[token] >= 0:
                    part += weight * scores[row_of[token], np.int64(negated[position])]
                    part_weight += weight
            total += part
            total_weight += part_weight
        means[document] = total / total_weight if total_weight else np.nan
    return means
