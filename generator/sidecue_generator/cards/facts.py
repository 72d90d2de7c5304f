"""The clauses of a show that state a fact by themselves, each with the chance that an editor would air it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sidecue_analysis import layers
from sidecue_analysis.extraction import Tagged, as_sentence, asserted_clauses, statement
from sidecue_analysis.ranking import chance, with_meaning
from sidecue_generator.cards.fact_features import fact_features, subject_of
from sidecue_generator.outline import Outline

_HOPELESS = 0.1
"""A clause with less of a chance by its form is not shown to the embedder."""
_OPINION_REACH = 2
"""In sentences. So near to an "I think", a sentence is likely to be a guest's view too."""
_HARSH = -1.5
"""A valence. Beside a name, such a word may be a reproach."""
_UNFINISHED_LIST = re.compile("(?:,[ANP]{1,2}){2}$")


class Fact(NamedTuple):
    clause: Tagged
    chance: float


def worded(clause: Tagged) -> str:
    return as_sentence(clause.say(0, len(clause.words)))


def facts(outline: Outline, sentences: Iterable[Tagged]) -> list[Fact]:
    """Return those of English sentences. The embedder, where it is there, also weighs what each is about."""
    clauses = (one for sentence in sentences for one in fair_clauses(outline, sentence))
    described = {one: fact_features(outline, one) for one in clauses}
    found = [Fact(clause, chance("fact", features)) for clause, features in described.items()]
    hopeful = [one.clause for one in found if one.chance >= _HOPELESS]
    if not hopeful or not (embedder := outline.show.models.embedder):
        return found
    meanings = embedder.embed(list(map(worded, hopeful))).tolist()
    weighed = {
        clause: chance("embedded fact", with_meaning(described[clause], meaning))
        for clause, meaning in zip(hopeful, meanings, strict=True)
    }
    return [Fact(one.clause, weighed.get(one.clause, one.chance)) for one in found]


def stated(outline: Outline, begin: int, end: int, least: float) -> str | None:
    """Return the sentence or the clause that holds these characters, if it states a fact by itself.

    In English, it must have the `least` chance. The more that the caller knows of its worth, the lower that can be.
    """
    index = outline.index(begin)
    sentence = outline.sentences[index]
    if outline.language.lexicon.has_tags:
        fair = (one.clause for one in facts(outline, [sentence]) if one.chance >= least)
        return next((worded(one) for one in fair if one.words[0].begin <= begin and end <= one.words[-1].end), None)
    near = outline.sentences[max(index - _OPINION_REACH, 0) : index + _OPINION_REACH + 1]
    opinion = any(one.find(outline.language.table("statements").pattern("opinion")) for one in near)
    return statement(sentence, sentence.index(end)) if _may_be_shown(outline, sentence) and not opinion else None


def fair_clauses(outline: Outline, sentence: Tagged) -> Iterator[Tagged]:
    """Yield the clauses that would do no harm and tell no untruth, however well or badly they read."""
    for clause in asserted_clauses(sentence):
        whole = subject_of(clause) and not _UNFINISHED_LIST.search(clause.tags) and not _has_stand_in(clause)
        if whole and _may_be_shown(outline, sentence) and not _is_unfair(outline, clause):
            yield clause


def _may_be_shown(outline: Outline, sentence: Tagged) -> bool:
    """Whether it is surely heard right, and is neither grim nor the programme's talk about itself."""
    if outline.is_grim(sentence.begin, sentence.end) or layers.is_recognised(outline.show.document):
        return False
    return not sentence.find(outline.language.table("statements").pattern("housekeeping"))


def _is_unfair(outline: Outline, clause: Tagged) -> bool:
    """Whether it has blame beside a name, or a name that is blocked."""
    show, valences = outline.show, outline.language.lexicon.valences()
    names = show.document.select(layers.Name).covered(*clause.span(0, len(clause.words)))
    blamed = any(one.type != "place" for one in names) and any(
        valences.get(word.lower, 0) <= _HARSH for word in clause.words
    )
    return blamed or any(show.settings.blocklist.blocks_option(show.text[one.begin : one.end]) for one in names)


def _has_stand_in(clause: Tagged) -> bool:
    """Nothing tells which "the company", "the Committee" or "the African nation" is."""
    language = clause.text.language
    for match in re.finditer("D([AP]*)[NP](?![NPOW])", clause.tags):
        *_, before, head = clause.words[slice(*match.span())]
        placed = language.lexicon.is_nationality(before.lower) or before.head == "based"
        listed = language.table("statements").words("placed" if placed else "stand_ins")
        unnamed = "P" not in clause.tags[: match.start()] and (placed or not match[1])
        if unnamed and clause.key(match.start()) == "the" and head.key in listed:
            return True
    return False
