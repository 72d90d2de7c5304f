"""Better chapter titles, where the models are there: the writer proposes one, and the embedder picks among them all."""

from collections.abc import Sequence

from msgspec.structs import replace

from sidecue_analysis.lang import get_language
from sidecue_analysis.layers import Story
from sidecue_analysis.models import Embedder, Models
from sidecue_analysis.text import sentence_case, tokenize
from sidecue_analysis.topics import Titles
from sidecue_generator.outline import Outline

MOST_STORIES = 60
"""The later stories of a longer show keep the titles that the rules gave them."""
_PROMPT = "Write a short title for this part of a TV programme:\n\n{}"
_DIGEST_WORDS = 170
_PIECE_WORDS = 60
_MOST_PIECES = 8
_WORDS = range(2, 12)
_RULES_LEAD = 0.04
"""Another title must be this much closer to the story than the rules' own, to replace it."""


def titled(outline: Outline, stories: list[Story]) -> list[Story]:
    """Return the same stories, each with the best title that can be had."""
    settings = outline.show.settings
    models = Models(settings.models, settings.cache)
    if not (embedder := models.embedder) or not stories:
        return stories
    titles, some = Titles(outline.show.document), stories[:MOST_STORIES]
    bounds = [(outline.index(story.begin), outline.index(story.end - 1) + 1) for story in some]
    written = [""] * len(some)
    if (writer := models.writer) and get_language(outline.show.language).has_models:
        written = writer.complete([(_PROMPT.format(titles.digest(*span, _DIGEST_WORDS)), "") for span in bounds])
    better = []
    for story, span, proposed in zip(some, bounds, written, strict=True):
        others = [
            *titles.alternatives(*span),
            *[sentence_case(proposed.rstrip("."))] * _is_sound(outline, story, proposed),
        ]
        better.append(
            replace(story, title=_closest(embedder, outline.show.text[story.begin : story.end], story.title, others))
        )
    return better + stories[MOST_STORIES:]


def _is_sound(outline: Outline, story: Story, title: str) -> bool:
    """Whether a title has only the story's names and the show's words, and does not ask, quote or accuse."""
    language, text = outline.language, outline.sentences[0].text
    words = [token for token in tokenize(title, language) if token.is_word]
    content = [token for token in words if token.stem or token.key not in language.closed_class]
    said = {form for token in text.words(story.begin, story.end) for form in (token.stem, token.key)}
    said |= {token.stem for token in text.words(0, len(text.text)) if not token.capitalised}
    known = all(
        (token.stem or token.key) in said or token.key in language.table("topics").words("framing") for token in content
    )
    stems = [token.stem for token in content if token.stem]
    patterns = [*map(language.table("roles").pattern, ("harmed", "charged")), language.pattern("coarse")]
    unfit = (
        any(pattern.search(title.lower()) for pattern in patterns)
        or any(mark in title for mark in '?"“(')
        or " '" in f" {title}"
    )
    personal = any(token.key in language.words("personal") | language.words("negations") for token in words)
    return len(words) in _WORDS and known and 1 < len(stems) == len(set(stems)) and not unfit and not personal


def _closest(embedder: Embedder, text: str, own: str, others: Sequence[str]) -> str:
    """The title nearest in meaning to the story as a whole, in which its opening counts twice."""
    if not others:
        return own
    words = text.split()
    step = max(len(words) // _MOST_PIECES, _PIECE_WORDS)
    pieces = [" ".join(words[first : first + _PIECE_WORDS]) for first in range(0, len(words), step)]
    story = embedder.embed([pieces[0], *pieces]).mean(axis=0)
    titles = [own, *others] if own else list(others)
    scores = embedder.embed(titles) @ story / float(story @ story) ** 0.5
    scores[0] += _RULES_LEAD * bool(own)
    return titles[int(scores.argmax())]
