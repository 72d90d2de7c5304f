"""Tells what an imported row is to the cues that a show already has."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from sidecue_core.cues import Cue
from sidecue_core.tables import fold

_REWORDED = 0.85
_REWORDED_IN_PLACE = 0.5


@dataclass(frozen=True)
class ImportedCue:
    """A cue, and its `place` in the file, such as `row 7`.

    `exported_as` is the fingerprint that the row had when Sidecue wrote it. A cue that is not placed starts at zero,
    and lasts for the time allowed.
    """

    cue: Cue
    place: str = ""
    exported_as: str | None = None
    is_placed: bool = True

    @property
    def is_edited(self) -> bool:
        """False only for a row that is still as it was exported."""
        return self.exported_as != fingerprint(self.cue)


def fingerprint(cue: Cue) -> str:
    """A digest of a cue's id, times and fields. It starts with a letter, so that spreadsheets leave it as it is.

    Times count to the hundredth of a second, which is all that LibreOffice writes to a CSV file.
    """
    times = [(round(seconds * 1000) + 5) // 10 for seconds in (cue.start, cue.end)]
    body = {name: int(one) if isinstance(one, float) and one.is_integer() else one for name, one in cue.body.items()}
    content = json.dumps([cue.id, *times, body], sort_keys=True)
    return "x" + hashlib.sha256(content.encode()).hexdigest()[:12]


def earlier_version(cue: Cue, candidates: Iterable[Cue]) -> Cue | None:
    """The candidate that `cue` rewords. Sharing the start and the options makes up for greater changes to the words."""
    matcher, best, most = SequenceMatcher(b=_words(cue), autojunk=False), None, 0.0
    for other in candidates:
        has_its_options = set(other.body.get("options") or ()) == set(cue.body.get("options") or ())
        has_its_start = other.start == cue.start
        if other.kind == cue.kind and (has_its_options or has_its_start):
            matcher.set_seq1(_words(other))
            least = _REWORDED_IN_PLACE if has_its_options and has_its_start else _REWORDED
            if matcher.quick_ratio() >= least and (margin := matcher.ratio() - least) >= most:
                best, most = other, margin
    return best


def _words(cue: Cue) -> str:
    return fold(str(cue.body.get("question") or cue.body.get("title") or cue.body.get("text")))[:300]
