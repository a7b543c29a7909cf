"""The layout of the two tables that drive the scanner, and the kinds of token that it finds."""

# Columns of the character table, which has a row per code point. BARE is the letter without its
# accents. The folded form ends at a zero.
CLASS, COMBINING, SCRIPT, BARE, FOLDED, CHARACTER_COLUMNS = 0, 1, 2, 3, 4, 8

# Character classes. Words are runs of LOWER to MARK; SOLO scripts have no spaces between words.
UNSEEN, LOWER, UPPER, DIGIT, MARK, SOLO, IGNORED, SPACE, NEWLINE, PARAGRAPH = range(10)
PERIOD, STOP, APOSTROPHE, CLOSER, BULLET, OTHER_PUNCTUATION, PICTURE, SIGN = range(10, 18)

# Columns of the table of special words, which is sorted by key. The stem ends at a zero.
KEY, ROLE, STEM, SPECIAL_COLUMNS = 0, 1, 2, 9
# The roles are bits, since languages may use one word in several ways.
CONTRACTION, TITLE, NAMING, ABBREVIATION, NUMBERING, COUNTED = (1 << bit for bit in range(6))
DOMAIN, LINK_START = 1 << 6, 1 << 7

WORD, NUMBER, SYMBOL, PUNCTUATION = range(4)
