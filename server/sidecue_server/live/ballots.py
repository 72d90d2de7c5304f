"""Answers on their way to the broker. A crowd gives the same few, which are marked and stored in bulk."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter

from sidecue_server.live import choices, messages
from sidecue_server.live.broker import ANSWER_BATCH, Alike, Broker, Exceptions
from sidecue_server.live.frames import message
from sidecue_server.live.members import Member, Viewer, one_copy, write_to_each
from sidecue_server.live.records import NEVER, Answer, RefusedError, UnavailableError
from sidecue_server.live.session import Session

MAX_KNOWN_MESSAGES, MAX_KNOWN_BYTES = 256, 256


@dataclass(slots=True)
class _Known:
    """While the log ends at `seq`, this answer is `marked` at any time from `earliest` to `latest`, less the lag."""

    given: messages.Answer
    marked: Answer
    seq: int
    earliest: float
    latest: float
    pile: "_Pile | None" = None


@dataclass(slots=True)
class _Pile:
    """Equal answers that wait for the broker's next batch. `phones` are in the order of `viewers`."""

    given: messages.Answer
    marked: Answer
    seq: int
    viewers: list[Viewer] = field(default_factory=list)
    phones: list[Member] = field(default_factory=list)
    room: int = ANSWER_BATCH

    def add(self, phone: Member, viewer: Viewer) -> bool:
        """A viewer's second answer must not overtake their first by joining an older pile."""
        if not self.room or (viewer.unstored and self.phones):
            return False
        self.viewers.append(viewer)
        self.phones.append(phone)
        self.room -= 1
        viewer.unstored += 1
        return True


class Ballots:
    """`count` is told how many answers were acknowledged."""

    def __init__(self, session: Session, broker: Broker, count: Callable[[int], None]) -> None:
        self._session, self._broker, self._count = session, broker, count
        self._known: dict[bytes, _Known] = {}
        self._piles: dict[tuple[str, Answer], _Pile] = {}

    def cast_known(self, phone: Member, viewer: Viewer, data: bytes) -> bool:
        """Take a message that repeats another viewer's answer byte for byte. False if it needs decoding and `cast`."""
        known, session = self._known.get(data), self._session
        if known is None or known.given.cue in viewer.answers:
            return False
        now, lag, pile = self._broker.now(), viewer.lag, known.pile
        then = (now if now > session.since else session.since) - lag.seconds * 1000
        if lag.earlier or known.seq != session.seq or not known.earliest <= then < known.latest:
            try:
                self._add(phone, viewer, known.given, self._mark(viewer, known.given, data))
            except RefusedError:
                return False
        elif not (pile and pile.add(phone, viewer)):
            known.pile = self._add(phone, viewer, known.given, known.marked)
        return True

    def cast(self, phone: Member, viewer: Viewer, given: messages.Answer, data: bytes) -> None:
        """`data` is the message as it came. Raises RefusedError if the question cannot take the answer."""
        if standing := viewer.answers.get(given.cue):
            self._tell_standing(phone, given, standing)
        else:
            self._add(phone, viewer, given, self._mark(viewer, given, data))

    def _mark(self, viewer: Viewer, given: messages.Answer, data: bytes) -> Answer:
        session, now = self._session, max(self._broker.now(), self._session.since)
        marked = session.mark(given.cue, given.choice, now, viewer.lag)
        if len(data) > MAX_KNOWN_BYTES:
            return marked
        then = NEVER if viewer.lag.earlier else now - viewer.lag.seconds * 1000
        if len(self._known) >= MAX_KNOWN_MESSAGES:
            self._known.clear()
        if latest := session.marks_alike_until(given.cue, then):
            self._known[data] = _Known(given, marked, session.seq, then, latest)
        elif data not in self._known:
            self._known[data] = _Known(given, marked, session.seq, NEVER, 0)
        return marked

    def _add(self, phone: Member, viewer: Viewer, given: messages.Answer, marked: Answer) -> _Pile:
        pile = self._piles.get((given.cue, marked))
        if not (pile and pile.add(phone, viewer)):
            pile = self._piles[given.cue, marked] = _Pile(given, marked, self._session.seq)
            self._broker.add_answers(partial(self._take, pile), partial(self._stored, pile))
            pile.add(phone, viewer)
        return pile

    def _close(self, pile: _Pile) -> None:
        pile.room = 0
        if self._piles.get((pile.given.cue, pile.marked)) is pile:
            del self._piles[pile.given.cue, pile.marked]

    def _take(self, pile: _Pile) -> Alike:
        self._close(pile)
        viewers = list(dict.fromkeys(map(attrgetter("id"), pile.viewers)))  # One may have left and come back.
        return Alike(self._session.record.uid, pile.given.cue, *pile.marked, viewers, pile.seq)

    def _stored(self, pile: _Pile, exceptions: Exceptions | Exception) -> None:
        self._close(pile)
        cue, marked, stored = one_copy(pile.given.cue), one_copy(pile.marked), []
        for phone, viewer in zip(pile.phones, pile.viewers, strict=True):
            viewer.unstored -= 1
            if isinstance(exceptions, Exception):
                phone.tell(UnavailableError(), cue=cue)
            elif not exceptions or viewer.id not in exceptions:
                viewer.answers[cue] = marked
                stored.append(phone)
            elif standing := exceptions[viewer.id]:
                viewer.keep(cue, standing)
                self._tell_standing(phone, pile.given, standing)
            else:
                phone.tell(RefusedError("closed", "the question has closed"), cue=cue)
        pile.viewers.clear()
        pile.phones.clear()
        write_to_each(stored, [phone.descriptor for phone in stored], message("ack", cue=cue))
        self._count(len(stored))

    def _tell_standing(self, phone: Member, given: messages.Answer, standing: Answer) -> None:
        item = self._session.cues.get(given.cue)
        try:
            same = item is None or not item.is_question or choices.pack(item.body, given.choice) == standing[0]
        except RefusedError:
            same = False
        if same:
            phone.write(message("ack", cue=given.cue))
        else:
            (choice,) = self._session.choices_of({given.cue: standing}).values()
            phone.tell(RefusedError("already_answered", "the first answer stands"), cue=given.cue, choice=choice)
