"""A chapter cue at the start of each story that is not grim, and of each section of a story that has lulls."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from sidecue_analysis.layers import Story
from sidecue_analysis.topics import titles_of
from sidecue_core.cues import Chapter
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.headlines import titled
from sidecue_generator.outline import Outline
from sidecue_generator.programme.sections import section_starts
from sidecue_generator.show import Show

MIN_SECONDS = 12.0
_LONGEST_PATIENCE = 60.0


def chapters(show: Show, aired: Sequence[float] = ()) -> Iterator[Candidate]:
    """With the times at which cues are `aired`, the lulls between them get sections, which are the last of fillers."""
    outline, stories = Outline(show), show.document.select(Story)
    if not outline.is_readable or (len(stories) < 2 and outline.is_clip):
        return
    airable = [part for story in stories if (part := _clear_part(outline, story))]
    cuts = section_starts(outline, aired) if aired else []
    openings, parts = {one.begin for one in airable}, [part for one in airable for part in _divided(outline, one, cuts)]
    titles = titles_of(show.document)
    last: Story | None = None
    for part in titled(outline, parts):
        start, stop = show.times(part.begin, part.end)
        if not part.title or (last and last.end == part.begin and not titles.adds_to(part.title, last.title)):
            last = Story(last.begin, part.end, last.title) if last and last.end == part.begin else last
            continue
        last, evidence = part, show.evidence(part.begin, part.begin + 1)
        yield Candidate(
            id=stable_id("chapter", part.title, round(start / 600)),
            family="chapter",
            body=Chapter(
                v=1, title=part.title, source=outline.source, evidence=evidence, confidence=0.7, origin="programme"
            ),
            earliest=start,
            patience=min((stop - start) / 2, _LONGEST_PATIENCE),
            weight=0.95 if part.begin in openings else 0.01,
            filler=part.begin not in openings,
        )


def _clear_part(outline: Outline, story: Story) -> Story | None:
    """The story from its first sentence that is not grim, unless most of it is."""
    sentences = outline.sentences[outline.index(story.begin) : outline.index(story.end - 1) + 1]
    clear = [one for one in sentences if not outline.is_grim(one.begin, one.end)]
    if 2 * len(clear) <= len(sentences):
        return None
    start, stop = outline.show.times(clear[0].begin, story.end)
    return Story(clear[0].begin, story.end, story.title) if stop - start >= MIN_SECONDS else None


def _divided(outline: Outline, story: Story, cuts: list[int]) -> list[Story]:
    """The story in parts, each under a title of its own. A section that has none stays with the part before it."""
    titles, first, last = titles_of(outline.show.document), outline.index(story.begin), outline.index(story.end - 1) + 1
    if not (inner := cuts[bisect_right(cuts, first) : bisect_left(cuts, last)]):
        return [story]
    whole, parts, end = (first, last), list[Story](), story.end
    opening = next(filter(None, titles.opening_titles((first, inner[0]), whole)), story.title)
    taken = {opening}
    for cut in reversed(inner):
        title = next((one for one in titles.section_titles(cut, last) if one not in taken), "")
        section = _clear_part(outline, Story(outline.sentences[cut].begin, end, title))
        if section and (title or outline.show.models.writer):
            parts.insert(0, section)
            taken.add(title)
            last, end = cut, outline.sentences[cut].begin
    return [Story(story.begin, end, opening), *parts] if parts else [story]
