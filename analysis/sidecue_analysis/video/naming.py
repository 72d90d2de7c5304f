"""Weighs name captions and portraits against voices and faces. Where the evidence conflicts, nobody is named."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from statistics import fmean
from typing import Generic, NamedTuple, TypeVar

from sidecue_analysis.knowledge import name_key
from sidecue_analysis.video.name_captions import bare_name, could_be_same

MOUTH_STEP = 0.25
SURE, LIKELY = 0.9, 0.7

_MOST = 0.8
_LEAST_SPEECH = 1.0
_LONGEST_CAPTION = 60.0
"""A name that stays longer is the programme's, unless the whole programme is one voice."""
_TALKING = 2.0
"""How much a talking mouth's contrast changes in a step, in tenths of the face's brightness."""
_INTRODUCES_SELF = re.compile(r"\b(?:i m|i am|name s|name is|ich bin|heisse|name ist|soy|me llamo|je suis|m appelle) $")


@dataclass(frozen=True)
class Person:
    name: str
    role: str | None = None
    id: str | None = None
    confidence: float = SURE


class Sentence(NamedTuple):
    """`label` is the speaker that the subtitles give."""

    start: float
    end: float
    text: str
    label: str | None = None


class NameCaption(NamedTuple):
    start: float
    end: float
    person: Person


class Turn(NamedTuple):
    start: float
    end: float
    voice: int


class Face(NamedTuple):
    """A track. `mouth` says how open the mouth looks at each `MOUTH_STEP`."""

    start: float
    end: float
    face: int | None
    portrait: str | None
    mouth: Sequence[int]

    def movement(self, start: float, end: float) -> float:
        first, last = (max(round((time - self.start) / MOUTH_STEP), 0) for time in (start, end))
        return fmean([abs(after - before) for before, after in pairwise(self.mouth[first:last])] or [0])


T = TypeVar("T", Sentence, NameCaption, Turn, Face)


class _Timeline(Generic[T]):
    def __init__(self, things: Iterable[T]) -> None:
        self.all: list[T] = sorted(things, key=lambda one: one.start)
        self._reach: list[float] = []
        for one in self.all:
            self._reach.append(max([one.end, *self._reach[-1:]]))

    def during(self, start: float, end: float) -> list[tuple[T, float]]:
        """What overlaps that time, and for how long."""
        first, last = bisect_left(self._reach, start), bisect_left(self.all, end, key=lambda one: one.start)
        shared = [(one, min(one.end, end) - max(one.start, start)) for one in self.all[first:last]]
        return [(one, seconds) for one, seconds in shared if seconds > 0]


class Naming:
    """`turns` is None if voices were not told apart. A caption then names only the sentences under it.

    `stand_ins` are the times at which the screen says that an interpreter or an actor is heard.
    """

    def __init__(
        self,
        sentences: Iterable[Sentence],
        captions: Iterable[NameCaption],
        turns: Iterable[Turn] | None,
        faces: Iterable[Face],
        stand_ins: Sequence[tuple[float, float]] = (),
    ) -> None:
        self._sentences, self._turns, self._faces = _Timeline(sentences), _Timeline(turns or ()), _Timeline(faces)
        self._has_voices, self._stand_ins = turns is not None, stand_ins
        alone = len({turn.voice for turn in self._turns.all}) == 1
        self._captions = _Timeline(one for one in captions if alone or one.end - one.start <= _LONGEST_CAPTION)
        clear = [one for one in self._captions.all if self._stands_alone(one)]
        self.faces = self._name_faces(clear)
        self._credible = _Timeline(one for one in clear if self._is_of_speaker(one))
        self.voices = self._name_voices()

    def speaker(self, sentence: Sentence) -> Person | None:
        if self._has_voices:
            voice = self._voice(sentence.start, sentence.end, least=(sentence.end - sentence.start) / 3)
            person = None if voice is None else self.voices.get(voice)
        else:
            over = self._credible.during(sentence.start, sentence.end)
            covered = sum(seconds for _, seconds in over) > (sentence.end - sentence.start) / 2
            person = _agreed([one.person for one, _ in over]) if covered else None
            person = person and replace(person, confidence=LIKELY)
        return person if person and not _denies(sentence, person) else None

    def _voice(self, start: float, end: float, least: float = _LEAST_SPEECH) -> int | None:
        """The voice that has nearly all the speech of that time."""
        heard: dict[int, float] = defaultdict(float)
        for turn, seconds in self._turns.during(start, end):
            heard[turn.voice] += seconds
        enough = max(_MOST * sum(heard.values()), least)
        return next((voice for voice, seconds in heard.items() if seconds >= enough), None)

    def _stands_alone(self, caption: NameCaption) -> bool:
        beside = self._captions.during(caption.start, caption.end)
        return all(seconds <= 1 or could_be_same(one.person.name, caption.person.name) for one, seconds in beside)

    def _shown(self, start: float, end: float) -> list[Face]:
        """The faces of that time. Of one that was lost and found again, its longest track stands for it."""
        found = sorted(self._faces.during(start, end), key=lambda pair: pair[1])
        total: dict[int | None, float] = defaultdict(float)
        for face, seconds in found:
            total[face.face] += seconds
        return list({face.face: face for face, _ in found if total[face.face] >= (end - start) / 2}.values())

    def _talker(self, start: float, end: float) -> Face | None:
        """The face whose lips move, and far more than any other's."""
        ranked = sorted(self._shown(start, end), key=lambda face: -face.movement(start, end))
        moves = [face.movement(start, end) for face in ranked] + [0.0, 0.0]
        return ranked[0] if moves[0] >= max(_TALKING, 1.5 * moves[1]) else None

    def _subject(self, caption: NameCaption) -> Face | None:
        shown = self._shown(caption.start, caption.end)
        sole = len(shown) == 1 and caption.person.confidence >= SURE
        return shown[0] if sole else self._talker(caption.start, caption.end)

    def _name_faces(self, captions: Sequence[NameCaption]) -> dict[int, Person]:
        claims = [(one.face, Person(one.portrait)) for one in self._faces.all if one.portrait and one.face is not None]
        claims += [
            (face.face, one.person) for one in captions if (face := self._subject(one)) and face.face is not None
        ]
        return _settled(claims)

    def _is_of_speaker(self, caption: NameCaption) -> bool:
        """Not so if the caption is under a silent face or somebody else's, or the speaker talks of that person."""
        start, end, person = caption
        shown, subject = self._shown(start, end), self._subject(caption)
        if any(start < until and since < end for since, until in self._stand_ins):
            return False
        if shown and all(face.movement(start, end) < _TALKING for face in shown):
            return False
        if subject and subject.portrait and not could_be_same(subject.portrait, person.name):
            return False
        voice = self._voice(start, end)
        for sentence, _ in self._sentences.during(start - 10, end + 10):
            if voice is None:
                theirs = min(sentence.end, end) - max(sentence.start, start) > 0.5
            else:
                theirs = self._voice(sentence.start, sentence.end, least=0) == voice
            if theirs and _denies(sentence, person):
                return False
        return True

    def _name_voices(self) -> dict[int, Person]:
        claims = [(self._voice(one.start, one.end), one.person) for one in self._credible.all]
        spoken: dict[int, float] = defaultdict(float)
        seen: dict[tuple[int, int], float] = defaultdict(float)
        for start, end, voice in self._turns.all:
            spoken[voice] += end - start
            for at in range(int(end - start) // 3 + 1):
                piece = start + 3 * at, min(start + 3 * at + 3, end)
                if (face := self._talker(*piece)) and face.face in self.faces:
                    seen[voice, face.face or 0] += piece[1] - piece[0]
        # A reporter is often heard over somebody else's moving lips, but seldom most of the time.
        claims += [
            (voice, replace(self.faces[face], confidence=LIKELY))
            for (voice, face), seconds in seen.items()
            if seconds >= max(0.6 * spoken[voice], 3) and not self._speaks_of(voice, self.faces[face])
        ]
        borrowed = {self._voice(*times) for times in self._stand_ins}
        return _settled((voice, person) for voice, person in claims if voice is not None and voice not in borrowed)

    def _speaks_of(self, voice: int, person: Person) -> bool:
        own = (one for one in self._sentences.all if self._voice(one.start, one.end, least=0) == voice)
        return any(_denies(sentence, person) for sentence in own)


def _denies(sentence: Sentence, person: Person) -> bool:
    """The subtitles give another speaker, or the sentence speaks of the person as of somebody else."""
    name = bare_name(person.name)
    if sentence.label and not (could_be_same(sentence.label, person.name) or bare_name(sentence.label) == name[:1]):
        return True
    said = f" {name_key(sentence.text)} "
    before, found, _ = said.partition(f" {name[-1]} ")
    if not found or not any(name_key(word) == name[-1] and not word.islower() for word in sentence.text.split()):
        return False
    words = before.split()
    lead_ins = (" ".join(words[: len(words) - skipped]) + " " for skipped in range(min(len(words), 4)))
    signs_off = len(words) < len(name) and sentence.text.count(",") > 0 and len(said.split()) < 9
    return not (signs_off or any(map(_INTRODUCES_SELF.search, lead_ins)))


def _agreed(people: Sequence[Person]) -> Person | None:
    """The one person that they all are, with the fullest name and the commonest role."""
    names = list(dict.fromkeys(one.name for one in people))
    if not names or not all(could_be_same(*pair) for pair in combinations(names, 2)):
        return None
    best = max(people, key=lambda one: (one.id is not None, len(bare_name(one.name))))
    roles = Counter(one.role for one in people if one.role).most_common(1)
    return Person(best.name, roles[0][0] if roles else None, best.id, max(one.confidence for one in people))


def _settled(claims: Iterable[tuple[int, Person]]) -> dict[int, Person]:
    """Those that have one name, which no other has."""
    claimed: dict[int, list[Person]] = defaultdict(list)
    by_surname: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for number, person in claims:
        claimed[number].append(person)
        by_surname[bare_name(person.name)[-1]].add((number, person.name))
    settled = {}
    for number, people in claimed.items():
        if agreed := _agreed(people):
            namesakes = by_surname[bare_name(agreed.name)[-1]]
            if not any(other != number and could_be_same(name, agreed.name) for other, name in namesakes):
                settled[number] = agreed
    return settled
