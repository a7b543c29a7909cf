"""wordings.toml and the packs' synonyms, matched to the words of one export."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from spsa.languages.pack import load_pack, pack_codes
from spsa.text.word_forms import stems


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text("utf-8"))


def listed(code: str, key: str) -> list[str]:
    text = _lists().get(code, {}).get(key, "")
    return [entry for piece in re.split(r"[,\n]", text) if (entry := piece.strip())]


def stem_keys(phrases: list[str], code: str) -> list[str]:
    """What all forms of each phrase have in common."""
    split = [re.split(r"[\s'-]+", phrase) for phrase in phrases]
    found = iter(stems([word for words in split for word in words], code))
    return ["".join(next(found) for _ in words) for words in split]


@cache
def synonym_sets(code: str) -> dict[str, str]:
    """From the key of each word that has synonyms to a key that stands for them all."""
    entries = load_pack(code).words("topics", "things") if code in pack_codes() else []
    sets = [entry.split("/") for entry in entries + listed(code, "related") if "/" in entry]
    keys = iter(stem_keys([word for words in sets for word in words], code))
    members: defaultdict[str, set[str]] = defaultdict(set)
    for words in sets:
        own = {next(keys) for _ in words}
        joined = own.union(*(members[key] for key in own))
        members.update(dict.fromkeys(joined, joined))
    return {key: min(joined) for key, joined in members.items()}
