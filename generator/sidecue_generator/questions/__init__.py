"""Questions from the knowledge. Only the families listed here are asked, each on properties that it names itself.

None of them reads health, cause of death, ethnicity, religion or partners.
"""

from collections.abc import Iterator

from sidecue_core.cues import Quiz
from sidecue_generator import about
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.questions import borders, makers, people, places, years
from sidecue_generator.questions.draft import Draft, Family
from sidecue_generator.reference import Reference
from sidecue_generator.subjects import Subject

LEAST_CONFIDENCE = 0.6
ROOM_FOR_CARDS = 15.0
PATIENCE_SECONDS = 40.0

FAMILIES: dict[str, dict[str, Family]] = {
    "country": {
        "capital": places.capital,
        "currency": places.currency,
        "language": places.language,
        "neighbour": borders.neighbour,
        "larger": borders.larger,
    },
    "city": {"country": places.country},
    "person": {"birthplace": people.birthplace, "office": people.office, "year": years.year, "first": years.first},
    "organisation": {
        "founder": makers.founder,
        "headquarters": people.headquarters,
        "year": years.year,
        "first": years.first,
    },
    "work": {"author": makers.author, "director": makers.director, "year": years.year, "first": years.first},
    "event": {"year": years.year},
}


def questions(reference: Reference) -> Iterator[Candidate]:
    for subject in reference.subjects.values():
        entity = subject.entry
        if reference.blocks(entity, "question") or not reference.existed(entity) or not reference.name(entity):
            continue
        for family, ask in FAMILIES.get(entity.type, {}).items():
            if draft := ask(reference, entity, reference.show.random(family, entity.id)):
                yield from _offers(reference, subject, family, draft)


def _offers(reference: Reference, subject: Subject, family: str, draft: Draft) -> Iterator[Candidate]:
    id = stable_id("q", family, subject.entry.id)
    options, answer = reference.show.options(id, draft.right, draft.wrong)
    weight = draft.weight + 0.25 * subject.importance + reference.show.random("weight", id).uniform(-0.04, 0.04)
    moments = [moment for moment in subject.moments if moment.confidence >= LEAST_CONFIDENCE]
    for moment in moments[:1] if draft.before_card else moments:
        yield Candidate(
            id=id,
            family=family,
            body=Quiz(
                v=1,
                question=draft.question,
                options=options,
                answer=answer,
                explanation=draft.explanation,
                entity=about.entity(subject.entry, reference.language),
                source=draft.source,
                evidence=moment.evidence,
                confidence=round(moment.confidence * draft.certainty, 2),
            ),
            earliest=moment.at + (0 if draft.before_card else ROOM_FOR_CARDS),
            patience=8.0 if draft.before_card else PATIENCE_SECONDS,
            weight=weight,
            spoilers=draft.spoilers,
            topics=draft.topics,
            from_knowledge=True,
        )
