"""Pooling the features of a bag's words."""

import numpy as np

from spsa_kernels.jit import fast_kernel


@fast_kernel
def pool_bags(
    words: np.ndarray, offsets: np.ndarray, features: np.ndarray, n_summed: int
) -> np.ndarray:
    """(bags, columns) over the `features` of each bag's words.

    The first `n_summed` columns hold sums. The others hold the highest value, and at least zero.
    """
    pooled = np.zeros((len(offsets) - 1, features.shape[1]), np.float32)
    for bag in range(len(pooled)):
        sums, highest = pooled[bag, :n_summed], pooled[bag, n_summed:]
        for place in range(offsets[bag], offsets[bag + 1]):
            summed, compared = features[words[place], :n_summed], features[words[place], n_summed:]
            for column in range(len(sums)):
                sums[column] += summed[column]
            for column in range(len(highest)):
                highest[column] = max(highest[column], compared[column])
    return pooled
