"""The head's features, and the columns of the arrays that its kernels read and write.

Each token gives a row of signals. A sentence's first features are the sums of those rows, divided
by the root of its length. A signal named positive or negative is a size, and never below zero.
"""

from spsa_kernels.text import roles

# The score that a word list gives the word or phrase, after any negation.
LISTED_POSITIVE, LISTED_NEGATIVE = 0, 1
# What the reviews taught about the word:
#   positive, negative   how far it goes with high or low ratings
#   middling             how far it goes with middle ratings
#   neutral              how often its sentences hold no opinion
#   late, terse          how late in a review, and how short, its sentences are (verdicts are both)
#   slot                 how far it stands where opinion words stand, such as after "was"
#   slot_polarity        its polarity, counted only as far as it stands there
TRAITS = ("positive", "negative", "middling", "neutral", "late", "terse", "slot", "slot_polarity")
FIRST_TRAIT, N_TRAITS = 2, len(TRAITS)
LEARNED_POSITIVE, LEARNED_NEGATIVE = FIRST_TRAIT, FIRST_TRAIT + 1
# How far the word and the one before it, as a pair, go with high or low ratings.
PAIR_POSITIVE, PAIR_NEGATIVE = 10, 11
# Listed praise that is only wished for ("should be clean"); a listed score after "very".
WISHED, INTENSIFIED = 12, 13
# A listed score that is said of something ("was dirty"); a listed fault only named ("the noise").
PREDICATED, NAMED = 14, 15
# Cues are 1 on a word of the kind, and hint at how the sentence is meant.
QUESTION_MARK, EXCLAMATION_MARK, KNOWN = (1 << bit for bit in range(25, 28))
CUES = {
    "negator": roles.NEGATOR | roles.NEGATING_AFFIX,
    "contrast": roles.CONTRAST | roles.CONCESSION,
    "middling": roles.MIDDLING,
    "story": roles.STORY,
    "we": roles.WE,
    "you": roles.YOU,
    "question": QUESTION_MARK,
    "excess": roles.EXCESS,
    "exclamation": EXCLAMATION_MARK,
    "request": roles.REQUEST,
    "wish": roles.WISH,
    "intensifier": roles.INTENSIFIER,
}
FIRST_CUE, N_CUES = 16, len(CUES)
# Three class scores that the user's labels, or liked and disliked parts, gave the word.
FIRST_TUNED = 29
N_SIGNALS = 32  # two whole vectors

# The largest value in the sentence of each of the first four signals.
FIRST_PEAK, N_PEAKS = N_SIGNALS, 4
# Features of the whole text. Its net polarity is a weighted sum of the first 16 signals.
STRENGTH = 36  # the size of the net polarity
SIGN = 37  # the net polarity, squashed to between -1 and 1
SATURATION = 38  # the size of SIGN
MIXED = 39  # the lesser of listed praise and listed complaint
# Listed praise and listed complaint, each squashed to at most 1: the first fault counts the most.
ANY_PRAISE, ANY_COMPLAINT = 40, 41
LENGTH = 42  # rises towards 1 with the length of the sentences
BIAS = 43  # always 1
SEVERAL = 44  # 0 for one or two sentences, rising towards 1 with more
N_FEATURES = 45
# The features that carry an opinion, as opposed to a manner of writing.
OPINIONS = (*range(4), *range(PAIR_POSITIVE, FIRST_CUE), *range(FIRST_PEAK, STRENGTH))
# Several sentences that agree are surer than one: OPINIONS grow by their number to this power.
AGREEMENT_POWER = 0.3

# A sentence's pooled row holds its features up to the peaks, the factor that scaled its sums, and
# how much it counts in its text. The row is padded to three whole vectors.
N_POOLED = FIRST_PEAK + N_PEAKS
SCALE, ATTENTION, POOLED_ROW = N_POOLED, N_POOLED + 1, 48

# A head has a row per feature: three class weights, and the feature's part in the net polarity.
POLARITY = 3

# What the model notes of a word beside its pack's row: its number among the learned words (-1 for
# none); its marks (QUESTION_MARK, EXCLAMATION_MARK, or KNOWN if the reviews gave it a meaning); and
# its rows of tuned class scores, plain and negated (0 for none).
LEARNED_WORD, MARKS, TUNED_PLAIN, TUNED_NEGATED, NOTE_COLUMNS = range(5)
