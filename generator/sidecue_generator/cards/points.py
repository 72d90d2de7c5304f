"""Cards for key points: the programme's most telling facts, each under the name of what it is about.

They are fillers, so only the best of a lull is aired.
"""

import re
from collections.abc import Iterator

from sidecue_analysis import layers
from sidecue_analysis.extraction import Tagged, as_sentence, asserted_clauses, is_role
from sidecue_analysis.text import sentence_case
from sidecue_analysis.topics import titles_of
from sidecue_core.cues import Card, Entity
from sidecue_generator.candidate import Candidate, digest, stable_id
from sidecue_generator.outline import Outline

PATIENCE_SECONDS = 100.0
_YEARS, _FIGURES, _RECORDS, _DETAIL, _LENGTH = 1.5, 0.8, 1.0, 0.4, 0.1
"""What a point's merit gains by each, and what it loses for each word beyond `_GLANCE`."""
_GLANCE = 22
_WORTHWHILE = 1.3
"""The least merit."""
_EVERYDAY, _RARE = 4.6, 4.0
"""On the Zipf scale. A word that is commoner than the first tells nothing new."""
_HARSH = -1.5
"""A valence. Beside a name, such a word may be a reproach."""
_HEADING = 7
"""In words."""
_ADVERBIAL = r"[IBG][^W,]*,|I[BD]?[9PN]+?(?=[DPN])|I(?=D?9)"
_SUBJECT = re.compile(f"(?:{_ADVERBIAL})?(D?)([ANPS9]*[NP9])((?:[OI]D?[ANPS9]*[NP9])*)(?:,[^,]*,)?B?(?=[VX])")
_MONEY = re.compile("[$£€]")
_YEAR = re.compile(r"(?:1\d|20)\d\ds?")


def point_cards(outline: Outline) -> Iterator[Candidate]:
    show = outline.show
    if outline.is_clip or layers.is_recognised(show.document) or not outline.language.lexicon.has_tags:
        return
    for index, sentence in enumerate(outline.sentences):
        for clause in asserted_clauses(sentence):
            merit = _merit(outline, clause)
            fit = merit >= _WORTHWHILE and outline.is_factual(index) and _is_fair(outline, clause)
            if fit and (title := _title(outline, clause)):
                yield _offer(outline, clause, sentence_case(title), merit)


def _offer(outline: Outline, clause: Tagged, title: str, merit: float) -> Candidate:
    text, evidence = as_sentence(clause.say(0, len(clause.words))), outline.evidence(clause.begin, clause.end)
    entity = Entity(f"fact:{digest(text)[:10]}", title, "fact")
    body = Card(
        v=1,
        title=title,
        text=text,
        entity=entity,
        source=outline.source,
        evidence=evidence,
        confidence=0.7,
        origin="programme",
    )
    return Candidate(
        id=stable_id("c", entity.id),
        family="point",
        body=body,
        earliest=evidence.end,
        patience=PATIENCE_SECONDS,
        weight=min(0.06 * merit, 0.35),
        filler=True,
        topics=frozenset({f"sentence:{clause.begin}", f"shown:{clause.begin}"}),
    )


def _title(outline: Outline, clause: Tagged) -> str:
    """The clause's subject, if a viewer who has not listened knows who or what that is."""
    document, match = outline.show.document, _SUBJECT.match(clause.tags)
    if not match:
        return ""
    start, stop, end = *match.span(2), match.end(3)
    role, name = (document.select(kind).at(clause.words[stop - 1].begin) for kind in (layers.Role, layers.Name))
    if isinstance(role, layers.Role):
        # Their own card tells their role.
        return role.name if not role.harmed and role.said[0] < clause.begin and _is_notable(clause, match.end()) else ""
    if isinstance(name, layers.Name) and name.type == "person":
        said = outline.show.text[name.begin : name.end]
        return said if " " in said and _is_notable(clause, match.end()) else ""
    if match[3] and clause.key(stop - 1) in outline.language.words("common"):
        start = stop + 1 + (clause.tags[stop + 1] == "D")  # "Part of" heads nothing.
    end = stop if end - start > _HEADING and "P" in match[2] else end
    if end - start > _HEADING or not _is_identified(outline, clause, start, end):
        return ""
    general = _is_kept(outline, clause, start, end) and _is_general(clause, match.end())
    # "Ada's youngest son" is no record.
    names = document.select(layers.Name).covered(*clause.span(start, end))
    owned = "S" in clause.tags[start:end] or any(one.type == "person" for one in names)
    told = _is_dated(clause) if owned else _is_striking(clause) or re.search("9(?!O)", clause.tags) or general
    return clause.say(start, end) if told else ""  # The rest is only narration.


def _is_notable(clause: Tagged, verb: int) -> bool:
    """Of a person, only a date, a record or an achievement is."""
    language = clause.text.language
    deed = language.lexicon.lemma(clause.words[verb].lower) in language.table("roles").words("deeds")
    return _is_striking(clause) or (deed and not clause.find(_MONEY))


def _is_general(clause: Tagged, verb: int) -> bool:
    """Whether it tells what something has or does. With "is the soul of", it would only be an image."""
    present = clause.text.lexicon.tag(clause.words[verb].lower) not in ("VBD", "VBN", "VBG", "MD")
    return present and not re.match("XB?(?:D[AN]+[OI][DMP]|A|9O)|XBD", clause.tags[verb:])


def _is_dated(clause: Tagged) -> bool:
    return any(_YEAR.fullmatch(word.key) for word in clause.words)


def _is_striking(clause: Tagged) -> bool:
    return _is_dated(clause) or bool(clause.find(clause.text.language.table("statements").pattern("striking")))


def _is_identified(outline: Outline, clause: Tagged, start: int, stop: int) -> bool:
    """Whether the words `start:stop` have a name or the story's own subject in them, or need no story."""
    language, words, tags = outline.language, clause.words[start:stop], clause.tags[start:stop]
    head, lexicon, article = words[-1], language.lexicon, clause.key(start - 1)
    kept = _is_kept(outline, clause, start, stop)
    vague = (head.key in language.words("common") and not kept) or is_role(language, head.key) or "'" in head.key
    if (
        vague
        or not (head.stem or head.capitalised)
        or article in language.words("indefinite")
        or "9" in tags[0] + tags[-1]
    ):
        return False
    definite, lone = article in language.words("definite"), len(words) == 1
    # "The African nation" stands in for a name, and "the Committee" heads nothing, though "Puffins" does.
    placed = any(lexicon.is_nationality(word.lower) or "-" in word.key for word in words[-2:-1])
    if definite and (placed or (lone and lexicon.is_ordinary(head.lower))):
        return False
    if definite and "P" not in tags and language.table("roles").pattern("organisation").fullmatch(head.key):
        return False  # So does "the sailing school".
    if lone and (lexicon.is_given_name(head.lower, common=True) or is_role(language, lexicon.lemma(head.lower))):
        return False
    generic = not definite and "D" not in tags and (not lone or lexicon.zipf(head.lower) < _RARE)
    return "P" in tags or generic or kept


def _is_kept(outline: Outline, clause: Tagged, start: int, stop: int) -> bool:
    """Whether the words `start:stop` hold a phrase that the story returns to."""
    story, stems = outline.story(clause.begin), {word.stem for word in clause.words[start:stop]}
    ranked = titles_of(outline.show.document).phrases(outline.index(story.begin), outline.index(story.end - 1) + 1)
    return any(one.times > 1 and stems.issuperset(one.stems) for one in ranked)


def _merit(outline: Outline, clause: Tagged) -> float:
    """A point is worth a glance for its dates, figures, records, names and rare words."""
    tags, words, language = clause.tags, clause.words, outline.language
    rest = words[len(re.split("[VX]", tags)[0]) :]
    rare = sum(bool(word.stem) and language.lexicon.zipf(word.lower) < _EVERYDAY for word in rest)
    phrases = outline.show.document.select(layers.Keyphrase).covered(*clause.span(0, len(words)))
    return (
        _YEARS * _is_dated(clause)
        + _FIGURES * ("9" in tags)
        + _RECORDS * bool(clause.find(language.table("statements").pattern("striking")))
        + _DETAIL * (min(len(re.findall("P+", tags)), 2) + min(rare, 4))
        + max((one.score for one in phrases), default=0.0)
        - _LENGTH * max(len(words) - _GLANCE, 0)
    )


def _is_fair(outline: Outline, clause: Tagged) -> bool:
    """Not so for blame beside a name, a step in a tale, praise, what is going on just now, or what is blocked."""
    show, valences, table = outline.show, outline.language.lexicon.valences(), outline.language.table("statements")
    harsh = "P" in clause.tags and any(valences.get(word.lower, 0) <= _HARSH for word in clause.words)
    names = show.document.select(layers.Name).covered(*clause.span(0, len(clause.words)))
    blocked = any(show.settings.blocklist.blocks_option(show.text[one.begin : one.end]) for one in names)
    verb = clause.words[len(re.split("[VX]", clause.tags)[0])]
    penn = outline.language.lexicon.tag(verb.lower)
    narrates = penn in ("VBD", "VBN") and "9" not in clause.tags and len(re.findall("P+", clause.tags)) < 2
    # In "Greek words for the sea", the verb is none.
    if (narrates and not _is_striking(clause)) or (
        penn.startswith("NN") and not re.search("^[^VX]*(X|V[DA9])|,", clause.tags)
    ):
        return False
    # "Them" needs a plural before it.
    them = next((at for at, word in enumerate(clause.words) if word.key in table.words("plural_objects")), 0)
    loose = them and not any(outline.language.lexicon.tag(word.lower) == "NNS" for word in clause.words[:them])
    trails_off = re.search("(?:,[ANP]{1,2}){2}$", clause.tags)  # A list with no "and".
    idle = clause.find(table.pattern("ongoing")) or clause.find(table.pattern("acclaim"))
    return not (harsh or blocked or loose or trails_off or idle)
