"""The part of a feed that runs in a process of its own. The server never imports this."""

import gc
from collections.abc import Collection
from dataclasses import replace

from sidecue_analysis.analyser import Context
from sidecue_analysis.pipeline import Goal
from sidecue_analysis.window import Window
from sidecue_core.cues import to_body
from sidecue_core.errors import OptionError, SidecueError
from sidecue_generator import Settings
from sidecue_generator.live import KINDS, Director
from sidecue_generator.pacing import seconds_for
from sidecue_server.captions.messages import Outcome, Turn

PAUSE_SECONDS = 4.0
"""A sentence with no full stop is over once no caption has come for this long."""

_REHEARSAL = "Dr Ada Moreau came from Nairobi to Kenya and Brazil in 1963. The journey took 40 days."


class Analyst:
    def __init__(self, goal: Goal, language: str | None, context: Context, settings: Settings) -> None:
        self._window = Window(goal, context, language)
        if not self._window.plan.cues or not KINDS.keys() >= set(self._window.plan.cues):
            raise OptionError(f"a live show can have {' and '.join(KINDS)}, and no other cues", option="want")
        self._director = Director(context.knowledge, settings, context.warn)
        self._begun = False
        self._open_since: float | None = None
        # Word lists and maps load at their first use, which the first caption has no time for.
        quiet = replace(context, warn=lambda message: None)
        for text in (_REHEARSAL, _REHEARSAL.upper()):
            rehearsal = Window(goal, quiet, language)
            rehearsal.add(text, None, 0)
            Director(context.knowledge, settings, quiet.warn).hear(rehearsal.analyse(), 0)
        gc.freeze()  # A collection that walked those tables would hold a caption up.

    def begin(self, offered: Collection[str] | None) -> None:
        """`offered` is None at the start of a show. Later, it has the ids of the cues that were already made."""
        self._begun = True
        if offered is not None:
            self._director.join_late(offered)

    def turn(self, turn: Turn) -> Outcome:
        if not self._begun:  # This process took the place of one that died, and knows nothing of the show so far.
            raise SidecueError("its process had ended")
        for caption, at in turn.captions:
            self._window.add(caption.text, caption.speaker, at)
        paused = not turn.captions and self._open_since is not None and turn.now - self._open_since >= PAUSE_SECONDS
        if turn.captions or paused:
            analysis = self._window.analyse(paused=paused)
            self._open_since = turn.now if analysis.finished < analysis.end else None
            self._director.hear(analysis, turn.now)
        offers = self._director.offers(turn.now, held=turn.held, free=turn.free)
        cues = [(id, to_body(body), seconds_for(body)) for id, body in offers]
        return Outcome(cues, self._director.sombre, self._director.waiting + (self._open_since is not None))
