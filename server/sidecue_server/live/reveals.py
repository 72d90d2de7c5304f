"""The `reveal` messages of a session, and the `recap` at its end."""

from sidecue_server.live import choices
from sidecue_server.live.frames import encode, message
from sidecue_server.live.members import Viewer
from sidecue_server.live.session import Session

_NOBODY = b',"choice":null,"correct":null,"points":null,"score":null,"rank":null}'


class Reveals:
    """The part of each that is the same for everyone is serialised once, and kept without its closing brace."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._shared: dict[str, bytes] = {}
        for cue in session.questions:
            self.update(cue)

    def __contains__(self, cue: str) -> bool:
        return cue in self._shared

    def update(self, cue: str) -> None:
        question = self._session.questions[cue]
        if not question.is_revealed:
            self._shared.pop(cue, None)
            return
        body = question.item.body
        reveal = {"type": "reveal", "cue": cue, **choices.solution(body), **question.outcome()}
        reveal |= {"explanation": body.get("explanation"), "evidence": body.get("evidence")}
        self._shared[cue] = encode({**reveal, "void": question.state == "void"})[:-1]

    def one(self, cue: str, viewer: Viewer | None) -> bytes:
        if viewer is None:
            return self._shared[cue] + _NOBODY
        session, answer = self._session, viewer.answers.get(cue)
        choice = correct = b"null"
        if answer:
            question = session.questions[cue]
            choice = encode(choices.unpack(question.item.body, answer[0]))
            if question.state == "closed":
                correct = encode(choices.is_right(question.item.body, answer[0]))
        own = choice, correct, session.points(cue, answer), viewer.score, session.ranks.of(viewer.score)
        return self._shared[cue] + b',"choice":%b,"correct":%b,"points":%d,"score":%d,"rank":%d}' % own

    def all(self, viewer: Viewer | None) -> bytes:
        """The items of a JSON list."""
        return b",".join([self.one(cue, viewer) for cue in self._shared])

    def recap(self, viewer: Viewer, players: int) -> bytes:
        session = self._session
        standing = {"score": viewer.score, "rank": session.ranks.of(viewer.score), "players": players}
        return message("recap", **standing, right=session.right(viewer.answers), asked=len(session.asked()))
