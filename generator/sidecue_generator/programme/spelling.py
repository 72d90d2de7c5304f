"""Whether a name may be shown as the captions spell it. Captioners and recognisers alike guess at unfamiliar ones."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import combinations

from sidecue_analysis import layers
from sidecue_analysis.text import Token
from sidecue_generator.programme.script import Script

_KNOWN_ZIPF = 1.5
_ALIKE = 0.7
"""Two unknown words that share this much of their letters are two spellings of one."""
_USUAL = 5
"""The one that is said this many times as often as the other is not in doubt."""
_SETTLED = 3
"""Two forms that are each said this often are two words, such as an irregular plural and its singular."""
_MOST_COMPARED = 30
"""Of the unknown words with one initial."""


def is_spelled_surely(script: Script, words: str) -> bool:
    """Whether the names in these words are, with the full names for which they stand."""
    names = (script.full_name(word.text) or word.text for word in script.parse(words) if word.capitalised)
    return script.once(_doubtful).isdisjoint(word.key for word in script.parse(" ".join(names)))


def _doubtful(script: Script) -> set[str]:
    """The words of names that neither the lexicon nor the knowledge has, and that are spelled two ways.

    If the captions show that they guess, so are those that are said only once. A person's name always is.
    """
    unknown = [
        (word.key, name.type)
        for name in script.names
        if script.said(name.begin, name.end) not in script.linked
        for word in script.text.words(name.begin, name.end)
        if _is_unknown(script, word)
    ]
    counts = Counter(key for key, _ in unknown)
    varied: set[str] = set()
    for initial in {key[0] for key in counts}:
        for pair in combinations([key for key in counts if key[0] == initial][:_MOST_COMPARED], 2):
            is_inflected = pair[0].rstrip("s") == pair[1].rstrip("s")
            are_two_words = min(counts[key] for key in pair) >= _SETTLED
            if not (is_inflected or are_two_words) and SequenceMatcher(None, *pair).ratio() >= _ALIKE:
                varied.update(one for one in pair if counts[one] < _USUAL * min(counts[key] for key in pair))
    guesses = bool(varied) or layers.is_recognised(script.show.document)
    return varied | {key for key, type in unknown if counts[key] == 1 and (guesses or type == "person")}


def _is_unknown(script: Script, word: Token) -> bool:
    lexicon = script.text.lexicon
    is_a_name = word.capitalised and word.key.isalpha() and not word.text.isupper()
    return is_a_name and lexicon.zipf(word.lower) < _KNOWN_ZIPF and not lexicon.is_personal(word.lower)
