"""Cross-validation of spsa, beside simpler methods, on the user's own labels."""

import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spsa.core.classes import CLASSES, Scores
from spsa.evaluation import bootstrap, results
from spsa.evaluation.bootstrap import estimate, macro_f1
from spsa.evaluation.results import ClassScore, CurvePoint, Evaluation, MethodScore, Mistake
from spsa.evaluation.source_reviews import find_reviews, fold_groups, star_answers
from spsa.evaluation.verdicts import too_few, verdicts
from spsa.sentiment.reviews import Reviews
from spsa.tables.labels import LabelTable
from spsa.text.corpus import tokenize
from spsa.text.scorer import Passages, Scorer

N_FOLDS = 5
FEWEST_LABELS = 20
FEWEST_GROUPS = 10
_N_MISTAKES = 10
# The share of each fold's training labels at each point of the learning curve.
_CURVE_SHARES = (0, 1 / 8, 1 / 4, 1 / 2, 1)


class Fold(NamedTuple):
    training: np.ndarray  # rows in random order, so that any start of it is a fair sample
    test: np.ndarray


def evaluate_model(
    model: Scorer,
    reviews: Reviews,
    labels: LabelTable,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Evaluation:
    """The same for a model fitted on `reviews`. Each fold replaces any labels that it has seen."""
    texts, codes = np.array(labels.texts, dtype=object), labels.codes
    scored = np.ones(len(codes), bool) if labels.random is None else labels.random
    counts = np.bincount(codes[scored], minlength=3).tolist()
    evaluation = Evaluation(len(codes), sum(counts), dict(zip(CLASSES, counts, strict=True)))

    sentences = tokenize(labels.texts, n_jobs)
    source_reviews = find_reviews(sentences, reviews.corpus(n_jobs, spans=False))
    groups = fold_groups(sentences, source_reviews, labels.review_ids)
    evaluation.verdicts = too_few(
        evaluation, len(set(groups[scored])), FEWEST_LABELS, FEWEST_GROUPS
    )
    if evaluation.verdicts:
        return evaluation

    folds = list(make_folds(codes, groups, scored, seed))
    curve = [_held_out(model, texts, codes, folds, share, n_jobs) for share in _CURVE_SHARES]
    curve_answers = [scores.codes for scores in curve]
    ours = curve_answers[-1]
    rivals = _rival_answers(texts, codes, folds)
    stars = star_answers(source_reviews, reviews.rating_classes())
    if len(set(groups[scored & (stars >= 0)])) >= FEWEST_GROUPS:
        rivals[results.STARS] = stars

    def resample(*answers: np.ndarray) -> np.ndarray:
        # One seed draws the same resamples in every call, which pairs the comparisons.
        rows = np.array(answers)[:, scored]
        return bootstrap.resample_confusions(codes[scored], rows, groups[scored], seed)

    curve_confusions = resample(*curve_answers)
    confusions = curve_confusions[-1]
    our_scores = macro_f1(confusions)
    evaluation.methods = [MethodScore(results.SPSA, estimate(our_scores), None, sum(counts))]
    for name, answers in rivals.items():
        theirs, ours_on_same = resample(answers, np.where(answers < 0, -1, ours))
        evaluation.methods.append(_compare(name, theirs, ours_on_same))
    evaluation.methods.append(_compare(results.CHANCE, bootstrap.by_chance(confusions), confusions))

    mean_training = np.mean([len(fold.training) for fold in folds])
    curve_scores = macro_f1(curve_confusions)
    evaluation.learning_curve = [
        CurvePoint(round(share * mean_training), estimate(scores))
        for share, scores in zip(_CURVE_SHARES, curve_scores, strict=True)
    ]
    evaluation.n_folds = len(folds)
    evaluation.confusion = confusions[0].astype(int).tolist()
    evaluation.classes = _class_scores(confusions)
    evaluation.mistakes = _mistakes(texts, codes, curve[-1], scored)
    evaluation.verdicts = verdicts(evaluation, estimate(our_scores - curve_scores[0]))
    return evaluation


def make_folds(
    codes: np.ndarray, groups: np.ndarray, scored: np.ndarray, seed: int
) -> Iterator[Fold]:
    """Test each scored row once, training on every row outside the tested groups."""
    from sklearn.model_selection import StratifiedGroupKFold

    rows = np.flatnonzero(scored)
    splitter = StratifiedGroupKFold(N_FOLDS, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # The verdicts say so.
        tests = [rows[test] for _, test in splitter.split(rows, codes[rows], groups[rows])]
    order = np.random.default_rng(seed).permutation(len(codes))
    for test in filter(len, tests):
        yield Fold(order[~np.isin(groups[order], groups[test])], test)


def _held_out(
    model: Scorer,
    texts: np.ndarray,
    codes: np.ndarray,
    folds: Sequence[Fold],
    share: float,
    n_jobs: int | None,
) -> Scores:
    probabilities, evidence = np.zeros((len(texts), 3)), np.zeros(len(texts), bool)
    for training, test in folds:
        rows = training[: round(share * len(training))]
        refitted = model.with_labels(list(texts[rows]), codes[rows])
        passages = Passages(list(texts[test]))
        probabilities[test], evidence[test] = refitted.score_passages(passages, n_jobs)
    return Scores(probabilities, evidence)


def _rival_answers(
    texts: np.ndarray, codes: np.ndarray, folds: Sequence[Fold]
) -> dict[str, np.ndarray]:
    from spsa.baselines import SVMClassifier, VaderClassifier

    names = np.array(CLASSES)
    vader, svm, majority = np.full((3, len(texts)), -1)
    for training, test in folds:
        for answers, rival in (
            (vader, VaderClassifier()),
            (svm, SVMClassifier(class_weight="balanced")),
        ):
            rival.fit(texts[training], names[codes[training]])
            answers[test] = np.searchsorted(names, rival.predict(texts[test]))
        majority[test] = np.bincount(codes[training]).argmax()
    return {results.VADER: vader, results.SVM: svm, results.MAJORITY: majority}


def _compare(name: str, theirs: np.ndarray, ours: np.ndarray) -> MethodScore:
    scores = macro_f1(theirs)
    lead = estimate(macro_f1(ours) - scores)
    return MethodScore(name, estimate(scores), lead, round(theirs[0].sum()))


def _class_scores(confusions: np.ndarray) -> list[ClassScore]:
    precisions, recalls = (
        [None if np.isnan(scores[0]) else estimate(scores) for scores in measure(confusions).T]
        for measure in (bootstrap.precision, bootstrap.recall)
    )
    counts = confusions[0].sum(axis=1).astype(int).tolist()
    return [ClassScore(*row) for row in zip(CLASSES, counts, precisions, recalls, strict=True)]


def _mistakes(
    texts: np.ndarray, codes: np.ndarray, scores: Scores, scored: np.ndarray
) -> list[Mistake]:
    answers = scores.codes
    confidence = scores.probabilities[np.arange(len(answers)), answers]
    wrong = np.flatnonzero(scored & (answers != codes))
    return [
        Mistake(texts[row], CLASSES[codes[row]], CLASSES[answers[row]], float(confidence[row]))
        for row in wrong[np.argsort(-confidence[wrong], kind="stable")][:_N_MISTAKES]
    ]
