"""Better chapter titles from the local writer, where it is there. A title that fails a check is left to the rules."""

import re
from collections import Counter
from itertools import pairwise

from msgspec.structs import replace

from sidecue_analysis.lang import Language
from sidecue_analysis.layers import Story
from sidecue_analysis.models import prompts
from sidecue_analysis.text import Token, sentence_case, tokenize
from sidecue_analysis.topics import titles_of
from sidecue_generator.outline import Outline

MOST_STORIES = 60
"""The later stories of a longer show keep the titles that the rules gave them."""
_DIGEST_WORDS = 90
"""How much of a story the writer reads."""
_TRIES, _TOKENS = 4, 16
_LONGEST = 9
"""In words."""
_EVERYDAY_ZIPF = 3.0
"""A word that the story lacks must be at least this common."""


def titled(outline: Outline, stories: list[Story]) -> list[Story]:
    """Return the same stories, each with the best title that can be had. One that the show states is kept."""
    show = outline.show
    if not (writer := show.models.writer):
        return stories
    titles, menu = titles_of(show.document), outline.language.table("topics").say("menu")
    bounds = {one: (outline.index(one.begin), outline.index(one.end - 1) + 1) for one in stories[:MOST_STORIES]}
    unstated = [story for story in bounds if story.title != menu and not titles.stated(*bounds[story])]
    show.progress("writing chapter titles with the local model")
    asked = [prompts.title(titles.digest(*bounds[story], _DIGEST_WORDS)) for story in unstated]
    better = {
        story: next(filter(None, (_vetted(outline, story, reply.words) for reply in replies)), "")
        for story, replies in zip(unstated, writer.replies(asked, _TRIES, _TOKENS), strict=True)
    }
    return [replace(story, title=better.get(story) or story.title) for story in stories]


def _vetted(outline: Outline, story: Story, reply: str) -> str:
    """The reply as a title, if it keeps to the story, and claims and accuses nothing."""
    language, title = outline.language, reply.rstrip(".")
    words = [token for token in tokenize(title, language) if token.is_word]
    own = outline.sentences[0].text.words(story.begin, story.end)
    patterns = [*map(language.table("roles").pattern, ("harmed", "charged")), language.pattern("coarse")]
    unfit = any(pattern.search(title.lower()) for pattern in patterns) or re.search("[?\"“(]|(^| )'", title)
    claiming = language.words("personal") | language.words("negations") | language.table("topics").words("claiming")
    claims = any(token.key in claiming and token.text != "US" for token in words)
    if unfit or claims or not 1 < len(words) <= _LONGEST or not _keeps_to(language, words, own):
        return ""
    return _recased(language, title, words, own)


def _keeps_to(language: Language, words: list[Token], own: list[Token]) -> bool:
    """At least half of its words are the story's, and so are all its names and figures."""
    lexicon, said = language.lexicon, {token.stem or token.key for token in own}
    content = [token for token in words if token.stem or token.key not in language.closed_class]
    new = [token for token in content if (token.stem or token.key) not in said]
    is_plain = all(lexicon.is_ordinary(one.lower) and lexicon.zipf(one.lower) >= _EVERYDAY_ZIPF for one in new)
    return is_plain and 0 < len(content) >= 2 * len(new) and not _splices_a_name(language, words, own)


def _splices_a_name(language: Language, words: list[Token], own: list[Token]) -> bool:
    """As "Ada Roe" does, if the story has Ada Okafor and Ben Roe."""
    lexicon, capitalised = language.lexicon, [token for token in own if token.capitalised]
    names = {token.key for token in capitalised if not lexicon.is_ordinary(token.lower)}
    given = {token.key for token in capitalised if lexicon.is_given_name(token.lower, common=True)}
    pairs = {(one.key, other.key) for one, other in pairwise(own)}
    return any(
        one.key in given and other.key in names and (one.key, other.key) not in pairs for one, other in pairwise(words)
    )


def _recased(language: Language, title: str, words: list[Token], own: list[Token]) -> str:
    """The model may give every word a capital. A word keeps one only if the story mostly gives it one."""
    capitals = Counter[str]()
    for token in own:
        capitals[token.key] += 1 if token.capitalised else -1
    for token in words if not language.capitalises_nouns else ():
        if token.text.istitle() and capitals[token.key] <= 0 and language.lexicon.is_ordinary(token.lower):
            title = title[: token.begin] + token.text.lower() + title[token.end :]
    return sentence_case(title)
