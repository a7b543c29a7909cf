"""Invented reviews whose words have known sides, in any alphabet."""

import numpy as np

ENGLISH = {
    "positive": "excellent lovely superb friendly spotless wonderful charming pleasant".split(),
    "negative": "poor dirty rude awful noisy terrible shabby dreadful".split(),
    "frames": ["The {noun} was {adjective}.", "We had a {adjective} {noun}."],
}
RUSSIAN = {
    "positive": "отличный чистый уютный прекрасный удобный тихий светлый приятный".split(),
    "negative": "плохой грязный шумный ужасный тесный старый тёмный грубый".split(),
    "frames": ["Этот {noun} был {adjective}.", "У нас {adjective} {noun}."],
}
# Each review sticks to one topic, which is a stronger signal than its side.
TOPICS = [
    "room bed shower towel pillow lamp".split(),
    "pool beach bar garden terrace gym".split(),
    "soup waiter menu table dessert coffee".split(),
]


def reviews(n=400, language=ENGLISH, seed=0):
    """Texts and their labels. One adjective in eight goes against its review."""
    rng = np.random.default_rng(seed)
    sides = ("negative", "positive")
    texts, labels = [], []
    for _ in range(n):
        side, topic = rng.integers(2), TOPICS[rng.integers(len(TOPICS))]
        sentences = [
            rng.choice(language["frames"]).format(
                noun=rng.choice(topic),
                adjective=rng.choice(language[sides[side ^ (rng.random() < 0.125)]]),
            )
            for _ in range(rng.integers(3, 8))
        ]
        texts.append(" ".join(sentences))
        labels.append(sides[side])
    return texts, labels


def separates(scorer, language=ENGLISH):
    positive, negative = (scorer.score_words(language[side]) for side in ("positive", "negative"))
    return positive.min() > 0 > negative.max()


def vectors():
    """A space whose first axis is sentiment, with noise on the others."""
    rng = np.random.default_rng(0)
    sides = dict.fromkeys(ENGLISH["positive"], 1) | dict.fromkeys(ENGLISH["negative"], -1)
    sides |= dict.fromkeys(TOPICS[0], 0)
    return {word: np.r_[side, 1, rng.normal(0, 0.1, 4)] for word, side in sides.items()}
