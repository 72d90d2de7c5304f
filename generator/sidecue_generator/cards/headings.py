"""The phrases of a clause that could head its card, and what tells the right one. English only."""

import re
from collections.abc import Iterator

from sidecue_analysis import layers
from sidecue_analysis.extraction import Tagged, can_be_verb, is_role
from sidecue_analysis.ranking import Features
from sidecue_analysis.text import sentence_case
from sidecue_generator.cards.fact_features import subject_of
from sidecue_generator.outline import Outline

_LONGEST = 7
"""In words."""
_PHRASE = re.compile("[ANP](?:[ANP]|(?<=P)(?:S|9(?![NP])))*(?<=[NP9])")
_COMPLEMENT = re.compile(f"OD?{_PHRASE.pattern}|ID?P+(?![NPS])")


def headings(outline: Outline, clause: Tagged) -> dict[str, Features]:
    """Return each noun phrase and name. A person is named in full, or not at all."""
    found: dict[str, Features] = {}
    for first, last in _spans(outline, clause):
        name = outline.show.document.select(layers.Name).at(clause.words[last - 1].begin)
        person = bool(name and name.type == "person" and not re.search("[OIS]", clause.tags[first:last]))
        said = outline.full_name(name) if name and person else clause.say(first, last)
        if said and last - first <= _LONGEST and not (person and clause.tags[last : last + 1] == "N"):
            found.setdefault(sentence_case(said), _features(outline, clause, first, last, person))
    return found


def _spans(outline: Outline, clause: Tagged) -> Iterator[tuple[int, int]]:
    for match in _PHRASE.finditer(clause.tags):
        first, last = match.span()
        if clause.after(clause.text.language.table("statements").pattern("measure"), first):
            continue  # "Percent of the harvest" is nothing without its figure.
        if complement := _COMPLEMENT.match(clause.tags, last):
            yield first, complement.end()
        yield first, last
    for name in outline.show.document.select(layers.Name).covered(*clause.span(0, len(clause.words))):
        first, last = clause.index(name.begin), clause.index(name.end - 1) + 1
        if first < last <= len(clause.words):
            yield first, last


def _features(outline: Outline, clause: Tagged, first: int, last: int, person: bool) -> Features:
    document, language, subject = outline.show.document, outline.language, subject_of(clause)
    tags, span = clause.tags[first:last], clause.span(first, last)
    core = len(re.split("[OI]", tags)[0]) or 1
    head, named = clause.words[first + core - 1], "P" in tags
    name = document.select(layers.Name).at(head.begin)
    is_subject = bool(subject and first < subject.last and last >= subject.last)
    story = outline.story(span[0])
    repeats = outline.show.text.count(outline.show.text[slice(*span)], story.begin, story.end)
    return {
        "subject": is_subject,
        "named_subject": is_subject and named,
        "within_subject": bool(subject and subject.first <= first < subject.verb) and not is_subject,
        "before_subject": bool(subject and last <= subject.first),
        "object": clause.tags[:first].rstrip("D")[-1:] in ("V", "G"),
        "predicate": clause.tags[:first].rstrip("DB")[-1:] == "X",
        "after_preposition": clause.tags[:first].rstrip("D")[-1:] in ("I", "O"),
        "late": first / len(clause.words),
        "person": person,
        "place": bool(name and name.type == "place"),
        "named": named,
        "all_name": set(tags) <= set("PO9"),
        "long_name": "PP" in tags and not person,
        "one_noun": tags == "N",
        "compound": "NN" in tags or "PN" in tags,
        "adjective": tags[0] == "A",
        "long": max(len(tags) - 3, 0) / 2,
        "complement": core < len(tags),
        "cut_off": clause.tags[last : last + 1] in ("O", "N", "P", "S", "C") and last < len(clause.tags),
        "cut_into": first > 0 and clause.tags[first - 1] in "NP9C" and not person,
        "definite": clause.key(first - 1) == "the" and not named,
        "date": head.key in language.months or head.key in language.words("units"),
        "amount": first > 0 and clause.tags[first - 1] == "9",
        "vague": head.key in language.words("common") or head.key in language.table("terms").words("empty"),
        "role": is_role(language, language.lexicon.lemma(head.lower)),
        "verb": tags[core - 1] == "N" and core > 1 and can_be_verb(language, head.lower),
        "commonness": min(language.lexicon.zipf(word.head) for word in clause.words[first:last]) / 2 - 2,
        "central": max((one.score for one in document.select(layers.Keyphrase).covered(*span)), default=0.0),
        "repeated": min(repeats - 1, 3) / 2,
    }
