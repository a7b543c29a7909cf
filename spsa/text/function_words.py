"""Words that negate or turn a sentence, in the languages that reviews most often come in."""

from functools import cache

import numpy as np

from spsa.text.corpus import Corpus
from spsa.text.vocabulary import KeyIndex, Vocabulary, keys_of
from spsa_kernels.text import codes, negation

NEGATORS = """
    not no never none nothing nobody nowhere neither nor without hardly barely scarcely rarely
    nicht kein keine keinen keinem keiner nie nichts ohne pas jamais aucun aucune rien sans
    nunca nada sin ni não nem sem non senza niet geen nooit inte ikke не нет без 不 没 沒 无 無
""".split()
# What follows one of these outweighs what went before.
CONTRASTS = """
    but however nevertheless nonetheless aber jedoch allerdings sondern mais cependant pero
    porém però maar но однако 但 却 卻 लेकिन
""".split()
# What follows one of these is conceded, and the main clause outweighs it.
CONCESSIONS = """
    although though despite whereas albeit obwohl trotz malgré aunque embora sebbene hoewel хотя 虽
""".split()
_FILLERS = """
    a an the be been very so too that at all really even any as it to this of have
""".split()
_OTHER_BARRIERS = ["and", "because", "except", "which", "only", "just", "than"]
FUNCTION_WORDS = NEGATORS + CONTRASTS + CONCESSIONS + _FILLERS + _OTHER_BARRIERS


@cache
def _roles() -> tuple[KeyIndex, np.ndarray]:
    roles = dict.fromkeys(_FILLERS, negation.FILLER) | dict.fromkeys(NEGATORS, negation.NEGATOR)
    roles |= dict.fromkeys(CONTRASTS + CONCESSIONS + _OTHER_BARRIERS, negation.BARRIER)
    return KeyIndex(keys_of(list(roles))), np.array([*roles.values(), negation.PLAIN], np.uint8)


def negation_roles(vocabulary: Vocabulary) -> np.ndarray:
    """(V,) what each token does to a negation (see `spsa_kernels.text.negation`)."""
    index, roles = _roles()
    found = roles[index.find(vocabulary.keys)]
    found[vocabulary.kinds == codes.PUNCTUATION] = negation.BARRIER
    return found


def negated_tokens(corpus: Corpus) -> np.ndarray:
    """(N,) whether each token stands within reach of a negator in its clause."""
    roles = negation_roles(corpus.vocabulary)
    return negation.mark_negated(corpus.tokens, corpus.sentence_offsets, roles)
