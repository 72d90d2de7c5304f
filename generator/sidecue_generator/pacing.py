"""How long a cue needs on a phone."""

from sidecue_core.cues import Body, Card, Chapter, Estimate, Quiz, Quote, Related

CHARACTERS_A_SECOND = 20
REVEAL_SECONDS = 7.0
"""After a question: the server's grace for late answers, then time to read the verdict."""
GAP_SECONDS = 0.5
LINGER_SECONDS = 20.0
"""A card or a quote stays up to this long when nothing follows it."""


def seconds_for(body: Body) -> float:
    """The least time for which a cue is shown: enough to read it and, for a question, to think and tap."""
    match body:
        case Quiz():
            return _reading([body.question, *body.options], extra=10, least=15, most=30)
        case Estimate():
            return _reading([body.question], extra=13, least=17, most=30)
        case Card():
            return _reading([body.title, body.text], extra=2 + len(body.facts) / 2, least=6, most=14)
        case Quote():
            return _reading([body.text], extra=3, least=7, most=16)
        case Related():
            return _reading([body.title, body.text], extra=3, least=8, most=12)
        case Chapter():
            return _reading([body.title, body.text], extra=3, least=5, most=10)
    return 10.0


def seconds_after(body: Body) -> float:
    """The quiet that follows a cue."""
    return REVEAL_SECONDS if isinstance(body, Quiz | Estimate) else GAP_SECONDS


def _reading(texts: list[str], *, extra: float, least: int, most: int) -> float:
    return float(min(max(round(extra + sum(map(len, texts)) / CHARACTERS_A_SECOND), least), most))
