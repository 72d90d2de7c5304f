"""The cues of one session: the show's, and the host's own, less those that were withdrawn."""

from sidecue_server.live.records import Options
from sidecue_server.live.script import Item, Script


class RunningOrder:
    """A host's cue takes the place of the show's cue with the same id."""

    __slots__ = ("_options", "clock", "own", "show", "withdrawn")

    def __init__(self, show: Script, options: Options) -> None:
        self.show = show  # Shared with other sessions, and never changed.
        self.own = Script()
        self.clock = Script(usual=120_000)
        self.withdrawn: set[str] = set()
        self._options = options

    def get(self, cue: str) -> Item | None:
        """The cue with this id, even if it was withdrawn."""
        return self.clock.items.get(cue) or self.own.items.get(cue) or self.show.items.get(cue)

    def all(self) -> list[Item]:
        merged = {**self.show.items, **self.own.items, **self.clock.items}
        return sorted(filter(self.fits_clip, merged.values()), key=lambda item: (item.on_clock, item.start))

    def put(self, item: Item) -> None:
        (self.own if item.on_clock else self.clock).discard(item.id)
        (self.clock if item.on_clock else self.own).add(item)

    def between(self, start: float, end: float, since: float, until: float) -> list[Item]:
        """Those that show between two positions or, on the clock, between two times."""
        own, clock, withdrawn = self.own.items, self.clock.items, self.withdrawn
        items = [item for item in self.show.overlapping(start, end) if item.id not in own and item.id not in clock]
        items = [item for item in items + self.own.overlapping(start, end) if self.fits_clip(item)]
        items += self.clock.overlapping(since, until)
        return [item for item in items if item.id not in withdrawn] if withdrawn else items

    def fits_clip(self, item: Item) -> bool:
        """A question must end inside the clip too, unless the video pauses for it."""
        clip = self._options.clip
        if clip is None or item.on_clock:
            return True
        needs_video = item.is_question and not self._options.pause_for_questions
        return clip[0] <= item.start and (item.end if needs_video else item.start) <= clip[1]

    def left_out(self) -> list[Item]:
        """The questions that are partly inside the clip, and are not asked."""
        clip = self._options.clip
        touched = self.show.overlapping(*clip) if clip else []
        return [item for item in touched if item.is_question and not self.fits_clip(item)]
