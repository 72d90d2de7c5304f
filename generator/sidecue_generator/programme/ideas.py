"""Questions about the programme's ideas, written by a language model and checked against the transcript."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from sidecue_analysis.lang import fold, get_language
from sidecue_analysis.text import Text, text_of
from sidecue_core.cues import Quiz, Source
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.programme.common import capitalised, has_layers, is_tragic, quoted, wording
from sidecue_generator.show import Show

PASSAGE = range(200, 1200)
"""How many characters the model is given at a time."""
MAX_PASSAGES = 40
MAX_SECONDS = 900
MAX_FAILURES = 3
QUOTE_WORDS = range(5, 61)

_INSTRUCTIONS = """\
You write a quiz for people who are watching a television programme. The user sends a passage of its transcript. \
Write one multiple-choice question in {language} about an idea in the passage: why something happened, or what a thing \
does. It must make sense on its own. Never ask about health, death, ethnicity, religion or partners.
Reply with one JSON object with these keys:
"quote": the sentence of the passage that supports the answer, copied word for word
"question": the question
"answer": the right answer, in a few words
"wrong": three plausible but false answers, as long as the right one and of the same form"""

_Option = Annotated[str, Meta(min_length=1, max_length=120)]


class _Draft(Struct):
    quote: Annotated[str, Meta(max_length=600)]
    question: Annotated[str, Meta(min_length=10, max_length=240)]
    answer: _Option
    wrong: Annotated[list[_Option], Meta(min_length=2, max_length=3)]


class _Unfit(Exception):
    """Why a reply gives no question."""


def idea_questions(show: Show) -> Iterator[Candidate]:
    if not show.settings.llm or not has_layers(show):
        return
    from sidecue_generator.programme.chat import Chat, Unavailable

    passages = _passages(show)
    instructions = _INSTRUCTIONS.format(language=get_language(show.language).name)
    schema = msgspec.json.schema(_Draft)["$defs"]["_Draft"] | {"additionalProperties": False}
    lost: Counter[str] = Counter()
    failures, deadline = 0, time.monotonic() + MAX_SECONDS
    with closing(Chat(show.settings.llm, show.settings.llm_model, show.settings.llm_key)) as chat:
        if passages:
            show.warn(f"asking the language model about {len(passages)} passage{'s' * (len(passages) > 1)}")
        for number, (begin, end) in enumerate(passages):
            if failures == MAX_FAILURES or time.monotonic() > deadline:
                lost["not asked, as the server kept failing or was too slow"] += len(passages) - number
                break
            try:
                reply = chat.ask(instructions, show.text[begin:end], schema, show.settings.seed)
                failures = 0
                yield _candidate(show, _draft(reply), begin, end)
            except (Unavailable, _Unfit) as error:
                failures += isinstance(error, Unavailable)
                lost[str(error)] += 1
    if lost:
        causes = "; ".join(f"{cause} ({count})" for cause, count in lost.most_common())
        show.warn(f"the language model gave no question for {lost.total()} of {len(passages)} passages: {causes}")


def _passages(show: Show) -> list[tuple[int, int]]:
    """Whole sentences of one topic, clear of tragedy, spread evenly over the show."""
    starts = {segment.begin for segment in show.spans("segments")}
    passages: list[tuple[int, int]] = []
    broken = True
    for sentence in show.spans("sentences"):
        if is_tragic(show, sentence.begin, sentence.end):
            broken = True
        elif broken or sentence.begin in starts or sentence.end - passages[-1][0] >= PASSAGE.stop:
            passages.append((sentence.begin, sentence.end))
            broken = False
        else:
            passages[-1] = (passages[-1][0], sentence.end)
    passages = [(begin, end) for begin, end in passages if end - begin in PASSAGE]
    count = min(len(passages), MAX_PASSAGES)
    return [passages[index * len(passages) // count] for index in range(count)]


def _draft(reply: str) -> _Draft:
    """Models wrap their JSON in code fences, chat and reasoning."""
    reply = reply.rpartition("</think>")[2]
    try:
        return msgspec.json.decode(reply[max(reply.find("{"), 0) : reply.rfind("}") + 1], type=_Draft)
    except (ValueError, RecursionError) as error:
        raise _Unfit("the reply is not the JSON that was asked for") from error


def _candidate(show: Show, draft: _Draft, begin: int, end: int) -> Candidate:
    reading = text_of(show.document)
    begin, end = _locate(reading, draft.quote, begin, end)
    question = " ".join(draft.question.split())
    right, *wrong = (capitalised(" ".join(option.split()).rstrip(".")) for option in (draft.answer, *draft.wrong))
    wrong = list({fold(option): option for option in wrong if option and fold(option) != fold(right)}.values())
    said = reading.folded[begin:end]
    if not right or len(wrong) < 2 or any(len(option) > 12 and fold(option) in said for option in wrong):
        raise _Unfit("the wrong options are repeated, or are true")
    shortest, *_, longest = sorted(map(len, [right, *wrong]))
    if longest > max(2 * shortest, shortest + 15):
        raise _Unfit("the options differ too much in length")
    if not question.endswith("?"):
        raise _Unfit("the question is not a question")
    everything = fold(" | ".join([question, right, *wrong, said]))
    if any(reading.language.pattern(name).search(everything) for name in ("private", "coarse")):
        raise _Unfit("the subject is one that is never asked about")
    cue_id = stable_id("q", "idea", question)
    options, answer = show.options(cue_id, right, wrong)
    evidence = show.evidence(begin, end)
    sentence = show.document.layers["sentences"].at(begin)
    body = Quiz(
        v=1,
        question=question,
        options=options,
        answer=answer,
        explanation=wording(show.language).say("explanation", quote=quoted(show, show.text[begin:end])),
        source=Source(wording(show.language).say("model_source")),
        evidence=evidence,
        confidence=0.5,
        review=True,
    )
    topics = frozenset({f"sentence:{sentence.begin if sentence else begin}"})
    return Candidate(
        id=cue_id, family="idea", body=body, earliest=evidence.end + 1, patience=60, weight=0.7, topics=topics
    )


def _locate(reading: Text, quote: str, begin: int, end: int) -> tuple[int, int]:
    """Where the passage has the quote's words, in order and with none between. Case and punctuation may differ."""
    words = re.findall(r"\w+", fold(quote))
    if len(words) not in QUOTE_WORDS:
        raise _Unfit("the quote is too short or too long")
    match = re.compile(r"\b" + r"\W+".join(words) + r"\b").search(reading.folded, begin, end)
    if not match:
        raise _Unfit("the quote is not in the transcript")
    return match.span()
