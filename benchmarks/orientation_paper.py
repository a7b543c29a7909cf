"""Kim and Shin's Tables 2 and 3 and their three figures, beside the published numbers."""

from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import pearsonr, spearmanr

from benchmarks.measure import print_table
from spsa import OrientationScorer, PMIScorer
from spsa.orientation.drawing import draw_words
from spsa.orientation.fitting import train_vectors
from spsa.orientation.parameters import WINDOW_AND_EPOCHS, OrientationParameters
from spsa.orientation.phrases import find_phrases, point_tokens, usual_tags
from spsa.orientation.word_vectors import WordVectors
from spsa.orientation.words import common_words
from spsa.text.corpus import tokenize
from spsa.text.vocabulary import Vocabulary

CUTOFFS = range(2, 10)
PUBLISHED_MAP_WORDS = 82
# Pearson and Spearman, by trainer and window.
PUBLISHED_TABLE_2 = {
    "skipgram": {3: (0.33, 0.32), 5: (0.29, 0.29), 7: (0.27, 0.26), 10: (0.25, 0.24)},
    "glove": {3: (0.28, 0.33), 5: (0.27, 0.30), 7: (0.28, 0.34), 10: (0.28, 0.34)},
}
# The best cut-off and its accuracy.
PUBLISHED_TABLE_3 = {
    ("skipgram", "semi-supervised"): (8, 0.66),
    ("skipgram", "unsupervised"): (5, 0.63),
    ("glove", "semi-supervised"): (3, 0.63),
    ("glove", "unsupervised"): (9, 0.57),
}
PUBLISHED_PMI = 0.57


def repeat(movies, treebank, sst, labels, expected_ratings, sst_words, cache, out):
    """`treebank` is all of SST, which gives the point words; `sst` is its polar sentences."""
    out.mkdir(parents=True, exist_ok=True)
    corpus = tokenize(movies)
    spaces = {
        (trainer, window): space_of(corpus, trainer, window, cache)
        for trainer, windows in PUBLISHED_TABLE_2.items()
        for window in windows
    }

    def fit(trainer, cutoff, window=None, ratings=None):
        space = spaces[trainer, window or WINDOW_AND_EPOCHS[trainer][0]]
        # The space is trained already, so the fit has no use for the reviews.
        scorer = OrientationScorer.paper(vectors=space, cutoff=cutoff)
        return scorer.fit([], point_texts=treebank, word_ratings=ratings)

    phrased = tokenize(treebank)
    print(f"\nThe treebank holds {len(find_phrases(phrased).starts):,} phrases (paper: 17,716).")
    sizes = {cutoff: len(point_tokens(phrased, cutoff)) for cutoff in CUTOFFS}
    variance_by_tag(sst_words, out)
    first_axes(fit, sizes, sst_words, out)
    scorers = {
        (trainer, kind): [
            fit(trainer, cutoff, ratings=expected_ratings if "semi" in kind else None)
            for cutoff in CUTOFFS
        ]
        for trainer, kind in PUBLISHED_TABLE_3
    }
    correct = {model: [s.predict(sst) == labels for s in fits] for model, fits in scorers.items()}
    accuracy_by_cutoff(correct, sizes, out)
    phrases_only(scorers["skipgram", "semi-supervised"], sst, labels)
    table_3(correct, PMIScorer().fit(movies), sst, labels)


def space_of(corpus, trainer, window, cache):
    _, epochs = WINDOW_AND_EPOCHS[trainer]
    name = f"{trainer}-{corpus.n_documents}-reviews-window{window}-{epochs}-epochs.npz"
    if cache and (cache / name).exists():
        arrays = dict(np.load(cache / name))
        return WordVectors(Vocabulary.from_arrays(arrays), arrays["vectors"])
    parameters = OrientationParameters(vectors=trainer, window=window, random_state=0)
    space = train_vectors(parameters, corpus, common_words(corpus, corpus.token_counts(), 5))
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(cache / name, vectors=space.vectors, **space.vocabulary.to_arrays())
    return space


def variance_by_tag(sst_words, out):
    by_tag = defaultdict(list)
    for tag, label in zip(usual_tags(list(sst_words)), sst_words.values(), strict=True):
        by_tag[tag].append(label)
    variances = {tag: np.var(found) for tag, found in by_tag.items() if len(found) >= 5}
    tags = sorted(variances, key=variances.get, reverse=True)
    share = sum(variances[tag] for tag in tags[:4]) / sum(variances.values())
    print_table(
        "Tags whose words' SST labels vary most (tags with at least five words)",
        ["", "top four", "their share of the summed variances"],
        [["measured", ", ".join(tags[:4]), f"{share:.0%}"], ["paper", "JJS, RBR, JJ, RB", "37%"]],
    )
    figure = Figure(figsize=(8, 3), layout="constrained")
    axes = figure.subplots()
    colours = ["C0" if tag.startswith(("JJ", "RB")) else "0.7" for tag in tags]
    axes.bar(tags, [variances[tag] for tag in tags], color=colours)
    axes.set(ylabel="Variance of SST labels (0 to 4)", title="Adjectives and adverbs in blue")
    axes.tick_params("x", labelsize=8)
    figure.savefig(out / "orientation-tags.png", dpi=90)


def first_axes(fit, sizes, sst_words, out):
    """Table 2 and the PCA maps, at the cut-off that comes nearest to the paper's 82 words."""
    cutoff = min(sizes, key=lambda cutoff: abs(sizes[cutoff] - PUBLISHED_MAP_WORDS))
    figure = Figure(figsize=(12, 5.5), layout="constrained")
    table = []
    for axes, (trainer, windows) in zip(
        figure.subplots(1, 2), PUBLISHED_TABLE_2.items(), strict=True
    ):
        for window, published in windows.items():
            scorer = fit(trainer, cutoff, window)
            gold = np.array([sst_words.get(word, np.nan) for word in scorer.point_words_])
            pair = scorer.point_map_[np.isfinite(gold), 0], gold[np.isfinite(gold)]
            measured = (abs(correlation(*pair).statistic) for correlation in (pearsonr, spearmanr))
            table.append([trainer, window, *measured, *(f"{value:.2f}" for value in published)])
            if window == WINDOW_AND_EPOCHS[trainer][0]:
                axes.set_title(f"{trainer}, window {window} (SST: blue positive, red negative)")
                draw_words(axes, scorer.point_words_, scorer.point_map_, gold - 2)
    print_table(
        f"Table 2: first axis against SST's labels ({sizes[cutoff]} words, cut-off {cutoff})",
        ["vectors", "window", "Pearson", "Spearman", "paper's Pearson", "paper's Spearman"],
        table,
    )
    figure.savefig(out / "orientation-maps.png", dpi=80)


def accuracy_by_cutoff(correct, sizes, out):
    curves = {", ".join(model): np.mean(rows, axis=1) for model, rows in correct.items()}
    print_table(
        "Accuracy on all polar SST sentences, by cut-off (paper: 495 to 30 point words)",
        ["", *CUTOFFS],
        [["point words", *sizes.values()], *([name, *curve] for name, curve in curves.items())],
    )
    figure = Figure(figsize=(6.5, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        style = {
            "color": "C0" if "skipgram" in name else "C1",
            "ls": "-" if "semi" in name else ":",
        }
        axes.plot(CUTOFFS, curve, marker="o", label=name, **style)
    axes.set(xlabel="Cut-off frequency", ylabel="Accuracy on polar SST")
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(out / "orientation-cutoffs.png", dpi=90)


def phrases_only(scorers, sst, labels):
    """The paper does not say which words make up a text's mean. This is the narrower reading."""
    corpus = tokenize(sst)
    positions = np.add.outer(find_phrases(corpus).starts, [0, 1]).ravel()
    documents = np.searchsorted(corpus.document_token_offsets, positions, "right") - 1
    texts = [""] * len(sst)
    for document, token in zip(documents, corpus.tokens[positions], strict=True):
        texts[document] += corpus.vocabulary.words[token] + " "
    best = max(scorer.score(texts, labels) for scorer in scorers)
    print(f"\nFrom the words of its phrases alone, semi-supervised skip-gram reaches {best:.3f}.")


def table_3(correct, pmi, sst, labels):
    documents, scores = pmi.model_.score_phrases(tokenize(sst), None)
    covered = np.unique(documents)
    table = []
    for model, (cutoff, published) in PUBLISHED_TABLE_3.items():
        curve = np.array(correct[model])[:, covered].mean(axis=1)
        best = CUTOFFS[curve.argmax()]
        table.append([", ".join(model), best, curve.max(), cutoff, f"{published:.2f}"])
    right, evidence = pmi.predict(sst) == labels, pmi.has_evidence(sst)
    table.append(["PMI-IR", "", right[covered].mean(), "", f"{PUBLISHED_PMI:.2f}"])
    print_table(
        f"Table 3: best accuracy on the {len(covered):,} sentences with a phrase (paper: 7,646)",
        ["", "cut-off", "accuracy", "paper's cut-off", "paper's accuracy"],
        table,
    )
    print(
        f"\nOf their {len(scores):,} phrases, {np.isfinite(scores).sum():,} pass PMI-IR's"
        f" four-hit floor. On the {evidence.sum():,} sentences that hold one of those, its accuracy"
        f" is {right[evidence].mean():.3f}; the others count as positive."
    )
