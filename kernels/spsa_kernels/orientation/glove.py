"""AdaGrad steps on the GloVe objective (Pennington, Socher and Manning, 2014)."""

import numpy as np

from spsa_kernels.jit import fast_kernel

LEARNING_RATE = 0.05
# As in the authors' code, a wild early error moves a vector only so far.
LARGEST_ERROR = 100.0


@fast_kernel
def descend(
    rows: np.ndarray,
    columns: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    words: np.ndarray,
    contexts: np.ndarray,
) -> float:
    """One step per entry, in order. Returns the sum of the weighted squared errors.

    `words` and `contexts` are (V, 2 * (dimensions + 1)): a vector and its bias, then the running
    sums of their squared gradients.
    """
    width = np.uint64(words.shape[1] // 2)
    bias = width - np.uint64(1)
    rate, limit = np.float32(LEARNING_RATE), np.float32(LARGEST_ERROR)
    loss = 0.0
    for entry in range(len(rows)):
        word, context = np.uint64(rows[entry]), np.uint64(columns[entry])
        error = words[word, bias] + contexts[context, bias] - targets[entry]
        for axis in range(bias):
            error += words[word, axis] * contexts[context, axis]
        loss += weights[entry] * error * error
        error = weights[entry] * min(max(error, -limit), limit)
        for axis in range(bias):
            of_word, of_context = error * contexts[context, axis], error * words[word, axis]
            word_sum, context_sum = words[word, width + axis], contexts[context, width + axis]
            words[word, axis] -= rate * of_word / np.sqrt(word_sum)
            contexts[context, axis] -= rate * of_context / np.sqrt(context_sum)
            words[word, width + axis] = word_sum + of_word * of_word
            contexts[context, width + axis] = context_sum + of_context * of_context
        words[word, bias] -= rate * error / np.sqrt(words[word, width + bias])
        contexts[context, bias] -= rate * error / np.sqrt(contexts[context, width + bias])
        words[word, width + bias] += error * error
        contexts[context, width + bias] += error * error
    return loss
