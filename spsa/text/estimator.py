"""What every estimator here has in common."""

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Tells scikit-learn that X is one column of strings."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags
