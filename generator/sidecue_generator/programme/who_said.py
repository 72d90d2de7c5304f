"""Questions that ask who said a notable line."""

from collections.abc import Iterator

from sidecue_analysis import layers
from sidecue_analysis.text import sentence_case
from sidecue_core.cues import Quiz, Source
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.programme.script import Script, stems
from sidecue_generator.programme.statements import is_off_limits
from sidecue_generator.show import Show

WORDS = range(7, 26)
_WEIGHT = 0.55
_CONFIDENCE = 0.8


def who_said(show: Show) -> Iterator[Candidate]:
    """A line is notable if the programme itself quotes it, and it stands alone. Every option is a full name."""
    quotes = [quote for quote in show.document.select(layers.Quote) if quote.reported]
    if not quotes or show.spoken_language != show.language:
        return
    script = Script(show)
    people = [name for name in script.names if name.type == "person" and not script.is_guarded(name.begin, name.end)]
    for quote in quotes:
        speaker, line = script.full_name(quote.speaker), script.said(quote.begin, quote.end).rstrip(",;:.")
        if not speaker or not _stands_alone(script, quote):
            continue
        taken, wrong = stems(script.parse(f"{line} {speaker}")), list[str]()
        for name in sorted(people, key=lambda name: abs(name.begin - quote.begin)):
            other, sentence = script.said(name.begin, name.end), script.sentences.at(name.begin) or name
            own = stems(script.parse(other))
            if script.is_surely_a_person(other) and taken.isdisjoint(own) and len(wrong) < 3:
                wrong += [] if is_off_limits(script, sentence.begin, sentence.end) else [other]
                taken |= own
        if len(wrong) < 2 or stems(script.parse(speaker)) & stems(script.parse(line)):
            continue
        cue_id = stable_id("q", "who_said", line)
        options, answer = show.options(cue_id, speaker, wrong)
        evidence = show.evidence(quote.begin, quote.end)
        body = Quiz(
            v=1,
            question=script.table.say("who_said", quote=script.table.say("quoted", text=sentence_case(line))),
            options=options,
            answer=answer,
            explanation=script.table.say("said_by", speaker=speaker),
            source=Source(script.table.say("source")),
            evidence=evidence,
            confidence=_CONFIDENCE,
            origin="programme",
        )
        yield Candidate(
            id=cue_id,
            family="who_said",
            body=body,
            earliest=evidence.end + 5,
            patience=45.0,
            weight=_WEIGHT,
            spoilers=((line,),),
            topics=frozenset({f"quote:{quote.begin}"}),
        )


def _stands_alone(script: Script, quote: layers.Quote) -> bool:
    begin, end = quote.begin, quote.end
    words, language = script.text.words(begin, end), script.language
    leaning = language.words("pointers") | language.words("connectives")
    if len(words) not in WORDS or len(stems(words)) < 3 or not words[0].capitalised or words[0].key in leaning:
        return False
    if any(word.key in language.words("pointers") - script.table.words("inner") for word in words):
        return False
    unfinished = any(mark in script.said(begin, end) for mark in ("...", "…", "--", '"', "["))
    return not (unfinished or script.says("chatter", begin, end) or is_off_limits(script, begin, end))
