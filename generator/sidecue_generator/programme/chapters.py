"""A chapter cue at the start of each story that is not grim."""

from collections.abc import Iterator

from sidecue_analysis.layers import Story
from sidecue_core.cues import Chapter
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.headlines import titled
from sidecue_generator.outline import Outline
from sidecue_generator.show import Show

MIN_SECONDS = 12.0
_LONGEST_PATIENCE = 60.0


def chapters(show: Show) -> Iterator[Candidate]:
    outline, stories = Outline(show), show.document.select(Story)
    if not outline.is_readable or (len(stories) < 2 and outline.is_clip):
        return
    airable = [part for story in stories if (part := _clear_part(outline, story))]
    last = None
    for story in titled(outline, airable):
        start, stop = show.times(story.begin, story.end)
        if not story.title or (last and last.title == story.title and last.end == story.begin):
            continue
        last = story
        evidence = show.evidence(story.begin, story.begin + 1)
        yield Candidate(
            id=stable_id("chapter", story.title, round(start / 600)),
            family="chapter",
            body=Chapter(
                v=1, title=story.title, source=outline.source, evidence=evidence, confidence=0.7, origin="programme"
            ),
            earliest=start,
            patience=min((stop - start) / 2, _LONGEST_PATIENCE),
            weight=0.95,
        )


def _clear_part(outline: Outline, story: Story) -> Story | None:
    """The story from its first sentence that is not grim, unless most of it is."""
    sentences = outline.sentences[outline.index(story.begin) : outline.index(story.end - 1) + 1]
    clear = [one for one in sentences if not outline.is_grim(one.begin, one.end)]
    if 2 * len(clear) <= len(sentences):
        return None
    start, stop = outline.show.times(clear[0].begin, story.end)
    return Story(clear[0].begin, story.end, story.title) if stop - start >= MIN_SECONDS else None
