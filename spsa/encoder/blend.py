"""When the encoder is asked, and how its logits and the fast model's are added up.

Three logits say two things: the polarity, which is positive against negative, and the neutrality,
which is neutral against those two. Each model has a weight for each. All the figures here were
chosen on English development sentences, with their domain left out of both models.
"""

from typing import NamedTuple

import numpy as np

_POLARITY, _NEUTRALITY = np.array([-1, 0, 1]), np.array([-1, 2, -1])
# With this many labels, the weights are halfway from those for none to those for many.
_HALFWAY_LABELS = 30


class Blend(NamedTuple):
    """Model files keep theirs. The defaults are for a model without labels."""

    sure: float = 0.6  # from this probability on, the fast model answers alone
    fast_polarity: float = 0.78
    fast_neutrality: float = 0.12  # where word lists are unsure, they know little of neutrality
    encoder_polarity: float = 0.54
    encoder_neutrality: float = 0.72
    neutral: float = 0.24  # added to the neutral logit

    @classmethod
    def for_labels(cls, n_labels: int) -> "Blend":
        """Labels teach the fast model what is neutral, and both models how common that is."""
        many = cls()._replace(
            fast_polarity=0.6,
            fast_neutrality=0.65,
            encoder_polarity=0.5,
            encoder_neutrality=0.5,
            neutral=0,
        )
        share = n_labels / (n_labels + _HALFWAY_LABELS)
        return cls(*(a + share * (b - a) for a, b in zip(cls(), many, strict=True)))

    def fast_part(self, logits: np.ndarray) -> np.ndarray:
        return logits @ _scaling(self.fast_polarity, self.fast_neutrality)

    def encoder_part(self, logits: np.ndarray, alone: np.ndarray) -> np.ndarray:
        """It counts in full in the rows where it is `alone`: the fast model knows no word."""
        weighed = logits @ _scaling(self.encoder_polarity, self.encoder_neutrality)
        return np.where(alone[:, None], logits, weighed + np.array([0, self.neutral, 0]))


def _scaling(polarity: float, neutrality: float) -> np.ndarray:
    """(3, 3) what multiplies logits to give the two these weights."""
    pairs = (polarity, _POLARITY), (neutrality, _NEUTRALITY)
    return np.sum([weight * np.outer(axis, axis) / (axis @ axis) for weight, axis in pairs], axis=0)
