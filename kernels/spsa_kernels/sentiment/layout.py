"""The columns of the arrays that the head reads and writes."""

# What each token signals. A text's first features are these, summed and scaled by its length.
LISTED_POSITIVE, LISTED_NEGATIVE, LEARNED_POSITIVE, LEARNED_NEGATIVE = range(4)
FIRST_TRAIT = LEARNED_POSITIVE
TRAITS = ("positive", "negative", "middling", "neutral", "late", "terse", "slot", "slot_polarity")
N_TRAITS = len(TRAITS)
PHRASE_POSITIVE, PHRASE_NEGATIVE, WISHED, INTENSIFIED = range(10, 14)
FIRST_CUE = 14
CUES = ("negator", "contrast", "middling", "story", "we", "you", "question", "excess")
N_CUES = len(CUES)
FIRST_TAUGHT = 22  # Three class scores, learned from the user's labels.
N_SIGNALS = 25
ROW = 32  # Rows of signals are padded to two whole vectors.

# The other features: the peaks of the first four signals, and what follows from the sums.
FIRST_PEAK, N_PEAKS = N_SIGNALS, 4
STRENGTH, SIGN, SATURATION, MIXED, LENGTH, BIAS, SEVERAL, N_FEATURES = range(29, 37)
# The features that carry an opinion, as opposed to a manner of writing.
OPINIONS = (*range(4), *range(PHRASE_POSITIVE, FIRST_CUE), *range(FIRST_PEAK, STRENGTH))

# A head has a row per feature: three class weights, and the feature's part in the net polarity.
POLARITY = 3
# There is one for texts that the built-in word lists cover and one for texts they don't.
COVERED, FOREIGN = range(2)

# Word flags. The low two bits hold the word's role in negation, and each cue has a bit.
ROLE_BITS = 3
CONTRAST, INTENSIFIER, WISH, EVIDENCE = 4, 8, 16, 32
CUE_SHIFT = 8

# Columns for words and phrases alike: the listed score for each head (NaN: the phrase has none).
# Then, for a word, how foreign it is and, for a phrase, its learned score, length and whether a
# longer phrase starts with it.
FOREIGNNESS = 2
PHRASE_SCORE, PHRASE_LENGTH, PHRASE_CONTINUES = range(2, 5)
