"""A chapter cue at the start of each topic that has a title."""

from collections.abc import Iterator

from sidecue_core.cues import Chapter
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.programme.common import has_layers, is_tragic, source
from sidecue_generator.show import Show

MIN_SECONDS = 12.0


def chapters(show: Show) -> Iterator[Candidate]:
    if not has_layers(show, "segments") or len(show.spans("segments")) < 2:
        return
    used = set()
    for segment in show.spans("segments"):
        title = segment.features["title"]
        start, stop = show.times(segment.begin, segment.end)
        if not title or title in used or stop - start < MIN_SECONDS:
            continue
        # A chapter waits for its title to be spoken, so that it gives nothing away.
        named = segment.begin + max(show.text[segment.begin : segment.end].lower().find(title.lower()), 0)
        if is_tragic(show, segment.begin, named + len(title)):
            continue
        used.add(title)
        evidence = show.evidence(named, named + len(title))
        yield Candidate(
            id=stable_id("chapter", title),
            family="chapter",
            body=Chapter(v=1, title=title, source=source(show), evidence=evidence, confidence=0.7),
            earliest=show.times(named, named + len(title))[1],
            patience=min((stop - start) / 3, 20.0),
            weight=0.45,
        )
