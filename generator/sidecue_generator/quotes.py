"""Quote cues: a few notable lines, each by a person who is known by their full name."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sidecue_analysis import layers
from sidecue_analysis.extraction import Tagged, as_sentence, read_label, readings_of, tag
from sidecue_analysis.text import text_of
from sidecue_core.cues import Quote
from sidecue_generator import about
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.outline import Outline
from sidecue_generator.show import Show

WORDS = range(6, 29)
APART_SECONDS = 720.0
"""The least time between two quotes, unless one fills a lull."""
_NOTABLE = 0.3
_EVERYDAY = 4.6
"""On the Zipf scale. A line with no rarer word could be said of anything."""


@dataclass(frozen=True)
class Saying:
    """`merit` runs from 0 to 1."""

    span: layers.Quote
    text: str
    speaker: str
    merit: float


def quotes(show: Show) -> Iterator[Candidate]:
    outline, kept = Outline(show), list[float]()
    linked = {mention.entry.id: mention.entry for mention in show.mentions}
    for saying in sorted(notable_sayings(show), key=lambda one: -one.merit):
        evidence = show.evidence(saying.span.begin, saying.span.end)
        filler = any(abs(evidence.end - other) < APART_SECONDS for other in kept)
        kept += [evidence.end] * (not filler)
        entry = linked.get(saying.span.id or "")
        body = Quote(
            v=1,
            text=saying.text,
            speaker=saying.speaker,
            entity=about.entity(entry, show.language) if entry else None,
            source=outline.source,
            evidence=evidence,
            confidence=0.9,
            origin="programme",
        )
        yield Candidate(
            id=stable_id("quote", saying.text),
            family="quote",
            body=body,
            earliest=evidence.end,
            patience=60.0 if filler else 15.0,
            filler=filler,
            weight=0.1 + 0.3 * saying.merit,
            topics=frozenset({f"quote:{saying.span.begin}"}),
        )


def notable_sayings(show: Show) -> Iterator[Saying]:
    """Yield the lines that stand alone and say something, outside the passages that no game may touch."""
    outline, document = Outline(show), show.document
    if not outline.is_readable or layers.is_recognised(document):
        return
    spans, names = document.select(layers.Quote), _full_names(outline)
    presenters = _presenters(outline, names)
    guarded = [] if show.settings.games_over_tragedy else document.select(layers.Tragedy)
    for span in spans:
        speaker = names.get(span.speaker)
        if not speaker or span.id in show.settings.corrections or (speaker in presenters and not span.reported):
            continue
        line = tag(text_of(document), span.begin, span.end)
        if _stands_alone(line, span.reported) and not any(
            one.begin < span.end and span.begin < one.end for one in guarded
        ):
            merit = _merit(document.select(layers.Keyphrase).covered(span.begin, span.end), line, span.reported)
            if merit >= _NOTABLE and speaker.split()[0] not in show.text[span.begin : span.end]:
                last = len(line.words) - (line.tags[-1] in ",-")
                said = line.say(0, last)
                yield Saying(span, said if said.endswith("!") else as_sentence(said), speaker, merit)


def _full_names(outline: Outline) -> dict[str, str]:
    """The full name of each speaker who has one. A label may give one name alone, if only one person has it."""
    document = outline.show.document
    labels = {one.speaker for one in document.select(layers.Quote)}
    said = {label: read.name for label in labels if (read := read_label(label, outline.language))}
    people = {one.sentence.say(*name) for one in readings_of(document) for name in one.people} if said else set()
    bearers: dict[str, set[str]] = {}
    for name in {*said.values(), *people}:
        for part in (name.split()[0], name.split()[-1]) if " " in name else ():
            bearers.setdefault(part, set()).add(name)
    fitting = {label: {name} if " " in name else bearers.get(name, set()) for label, name in said.items()}
    return {label: min(names) for label, names in fitting.items() if len(names) == 1}


def _presenters(outline: Outline, names: dict[str, str]) -> set[str]:
    """Whoever is the host or has most of the labelled lines is telling the story, and is not quoted."""
    document, full = outline.show.document, {label.lower(): name for label, name in names.items()}
    lines = Counter(
        full.get(one.speaker.lower(), one.speaker) for one in document.select(layers.Caption) if one.speaker
    )
    telling = outline.language.table("roles").words("telling")
    hosts = {one.name for one in document.select(layers.Role) if not telling.isdisjoint(one.role.lower().split())}
    return hosts | {name for name, count in lines.items() if count > lines.total() / 2}


def _stands_alone(line: Tagged, reported: bool) -> bool:
    language, tags = line.text.language, line.tags
    table = language.table("statements")
    if sum(tag not in ",.-" for tag in tags) not in WORDS or "-" in tags[:-1] or "." in tags[:-1]:
        return False
    if any(line.find(language.pattern(name)) for name in ("chatter", "coarse", "private")):
        return False
    if line.find(language.table("roles").pattern("charged")) or line.find(table.pattern("housekeeping")):
        return False
    if reported:
        # A remark from a conversation is nothing to remember.
        return line.key(len(tags) - 1) != "?" and not line.after(table.pattern("lead_in"), 0)
    whole = line.key(len(tags) - 1) in (".", "!") and not line.words[0].text.islower() and "V" in tags.replace("X", "V")
    leans = (
        tags[0] in "CWB"
        or any(line.has(language.words("pointers"), at, at + 1) and tags[at] != "D" for at in range(3))
        or line.has(table.words("deictic"))
        or bool(line.find(table.pattern("they")))
    )
    loose = line.find(language.pattern("hedge")) or line.find(table.pattern("loaded"))
    return (
        whole and bool(line.find(table.pattern("sweeping"))) and not (leans or loose or _is_idle(line) or "9" in tags)
    )


def _is_idle(line: Tagged) -> bool:
    """Whether it only describes a scene, as "In the hall, we have…" does, or names nothing in particular."""
    bland = all(line.text.lexicon.zipf(word.lower) >= _EVERYDAY for word in line.words if word.stem)
    return bland or bool(re.match("ID[ANG]+,", line.tags))


def _merit(phrases: list[layers.Keyphrase], line: Tagged, reported: bool) -> float:
    """A line is notable if the programme itself quotes it, or if it is a truth or an image of the show's subject."""
    language = line.text.language
    if reported:
        return 1.0
    personal = line.has(language.words("personal"), 0, 2)
    likens = bool(re.match("D?[ANP]+XB?D[AN]+O", line.tags))
    narrates = any(
        tag in "VX" and language.lexicon.tag(word.lower) in ("VBD", "VBN")
        for word, tag in zip(line.words, line.tags, strict=True)
    )
    return (
        _NOTABLE
        + 0.15 * (likens or -narrates)
        + 0.3 * max((one.score for one in phrases), default=0.0)
        - 0.1 * personal
        + 0.05 * (len(line.words) < 16)
    )
