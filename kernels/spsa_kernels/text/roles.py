"""What a word or phrase does in its sentence, as bits. docs/language-packs.md explains each."""

FORWARD_NEGATOR, BACKWARD_NEGATOR, BARRIER, SKIPPED, EXCEPTION = (1 << bit for bit in range(5))
CONTRAST, CONCESSION, CONJUNCTION = (1 << bit for bit in range(5, 8))
INTENSIFIER, DIMINISHER, EXCESS, WISH, REQUEST, MIDDLING = (1 << bit for bit in range(8, 14))
STORY, WE, YOU, DETERMINER, COPULA, JOINER, COMMON = (1 << bit for bit in range(14, 21))
THING, VAGUE = 1 << 21, 1 << 22
# The word holds its own negator, as Czech "nefunguje" and Turkish "beğenmedim" do.
NEGATING_AFFIX = 1 << 23
# An opinion that no negator turns, since it includes one ("pas mal") or always comes with one.
HOLDS_NEGATOR = 1 << 24

NEGATOR = FORWARD_NEGATOR | BACKWARD_NEGATOR
FUNCTION_WORD = (
    (NEGATOR | CONTRAST | CONCESSION | CONJUNCTION)
    | (INTENSIFIER | DIMINISHER | EXCESS)
    | (WE | YOU | DETERMINER | COPULA | JOINER | COMMON)
)
ALL = (1 << 25) - 1
