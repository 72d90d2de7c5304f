"""Live analysis: the planned analysers, run again over the latest captions whenever more arrive."""

import re
from collections import deque
from dataclasses import dataclass, replace

from sidecue_analysis.analyser import Context
from sidecue_analysis.document import TRANSCRIPT, Document
from sidecue_analysis.layers import Sentence
from sidecue_analysis.pipeline import Goal, Plan, plan, run
from sidecue_analysis.subtitles import Block, Line, to_captions
from sidecue_analysis.transcript import Caption, document_from_captions

WINDOW_CHARACTERS = 2400
LANGUAGE_CHARACTERS = 400
"""The language that is detected in this much text holds for the rest of the show."""

_USUAL_PACE, _FASTEST_PACE = 15, 30
_ENDS = re.compile(r"(?<!\.)[.!?。][\"'”’»)\]]*$")
_TITLE = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt)\.$", re.IGNORECASE)


@dataclass(frozen=True)
class Analysis:
    """One analysis. Sentences are whole up to the time `finished`, and no name before `settled` can still grow."""

    document: Document
    cues: tuple[str, ...]
    """The kinds of cue whose required layers were all made."""
    finished: float
    settled: float
    end: float


class Window:
    """Plans at the start, and once more if the language had to be detected: never for each caption."""

    def __init__(self, goal: Goal, context: Context, language: str | None) -> None:
        self._goal, self._context = goal, replace(context, live=True)
        self._metadata = {"inLanguage": language} if language else {}
        self._captions: deque[Caption] = deque()
        self._size = 0
        self._end = 0.0
        self.plan = self._plan()

    def add(self, text: str, speaker: str | None, at: float) -> None:
        """Take a caption that arrived `at` seconds into the show. Captions that come in a burst run on from there."""
        start = max(self._end, at - len(text) / _USUAL_PACE)
        self._end = max(at, start + len(text) / _FASTEST_PACE)
        for caption in to_captions([Block(start, self._end, [Line(" ".join(text.split()), speaker)], "")]):
            self._captions.append(self._continued(caption, text))
            self._size += len(caption.text) + 1
        while self._size > WINDOW_CHARACTERS and len(self._captions) > 1:
            self._size -= len(self._captions.popleft().text) + 1

    def analyse(self, *, paused: bool = False) -> Analysis:
        """An analyser that fails loses its own layer and those that need it. `paused` ends the last sentence."""
        document = document_from_captions(self._captions, dict(self._metadata))
        for failure in run(self.plan, document, self._context, keep_going=True):
            self._context.warn(f"{failure}. The other analysers go on")
        cues = self.plan.achieved(document).cues
        if not self._metadata and self._size >= LANGUAGE_CHARACTERS and document.analysed_language:
            self._metadata = {"inLanguage": document.analysed_language}
            self.plan = self._plan()
        return Analysis(document, cues, *self._progress(document, paused), self._end)

    def _plan(self) -> Plan:
        return plan(document_from_captions([], dict(self._metadata)), self._goal, self._context, live=True)

    def _continued(self, caption: Caption, text: str) -> Caption:
        """A caption that names the speaker of the one before is no new turn."""
        same = self._captions and caption.speaker and caption.speaker == self._captions[-1].speaker
        return replace(caption, turn=False) if same and ">>" not in text else caption

    def _progress(self, document: Document, paused: bool) -> tuple[float, float]:
        view = document.views[TRANSCRIPT]
        tail = view.text[-20:]
        if paused or (_ENDS.search(tail) and not _TITLE.search(tail)):
            return self._end, self._end
        sentences = document.select(Sentence)
        finished = sentences[-2].end if len(sentences) > 1 else 0
        # "New" may become "New York", and "Bank of" may go on. Two more words, or a comma, show that a name is over.
        settled = len(view.text) if tail.endswith((",", ";", ":")) else len(view.text.rsplit(" ", 2)[0])
        offsets = finished, max(finished, settled if view.text.count(" ") > 1 else 0)
        first, second = ((view.times(0, offset) or (0, 0))[1] if offset else 0.0 for offset in offsets)
        return first, second
