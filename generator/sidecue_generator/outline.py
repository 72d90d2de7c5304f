"""A show as an editor would outline it: its stories, and which of them are grim."""

import math
from bisect import bisect_left, bisect_right
from functools import cached_property

from sidecue_analysis import layers
from sidecue_analysis.document import TRANSCRIPT
from sidecue_analysis.extraction import Tagged, tagged_sentences
from sidecue_analysis.lang import get_language
from sidecue_core.cues import Evidence, Source
from sidecue_generator.show import Show

CLIP_SECONDS = 300.0
"""A show shorter than this has no room for asides, so all that it names counts as its subject."""


class Outline:
    def __init__(self, show: Show) -> None:
        self.show = show
        self.language = get_language(show.language)
        self.is_readable = show.spoken_language == show.language and show.document.has(layers.Sentence)
        """Whether the show is in a language whose sentences we can judge."""
        self.source = Source(self.language.table("cards").say("source"))
        guarded = [] if show.settings.games_over_tragedy else show.document.select(layers.Tragedy)
        self.grim = [span for span in guarded if span.grim]

    @cached_property
    def sentences(self) -> list[Tagged]:
        return tagged_sentences(self.show.document) if self.is_readable else []

    @cached_property
    def is_clip(self) -> bool:
        anchors = self.show.document.views[TRANSCRIPT].anchors
        untold = not self.show.document.has(layers.Story)
        return untold or not anchors or self.show.last_words - anchors[0].start < CLIP_SECONDS

    def index(self, offset: int) -> int:
        """Return the index of the sentence that holds a character."""
        return max(bisect_right(self.sentences, offset, key=lambda sentence: sentence.begin) - 1, 0)

    def story(self, offset: int) -> layers.Story:
        return self.show.document.select(layers.Story).at(offset) or layers.Story(0, len(self.show.text), "")

    def story_end(self, time: float) -> float:
        """Return when the story ends whose words have just been spoken."""
        index = bisect_left(self._story_ends, time)
        return self._story_ends[index] if index < len(self._story_ends) - 1 else math.inf

    @cached_property
    def _story_ends(self) -> list[float]:
        return [self.show.times(one.begin, one.end)[1] for one in self.show.document.select(layers.Story)]

    def is_grim(self, begin: int, end: int) -> bool:
        """Return whether these characters touch a story of death, violence or disaster."""
        index = bisect_left(self.grim, end, key=lambda span: span.begin)
        return index > 0 and self.grim[index - 1].end > begin

    def full_name(self, name: layers.Name) -> str:
        """Return the whole name of the person who is mentioned, or nothing if it is unknown or they came to harm."""
        parts, role = (
            self.show.text[name.begin : name.end].split(),
            self.show.document.select(layers.Role).at(name.end - 1),
        )
        if role and parts[-1] in role.name.split():
            parts = [] if role.harmed else role.name.split()
        return " ".join(parts) if len(parts) > 1 else ""

    def evidence(self, begin: int, end: int) -> Evidence:
        """Return exactly these characters as evidence."""
        return Evidence(self.show.text[begin:end], *self.show.times(begin, end))
