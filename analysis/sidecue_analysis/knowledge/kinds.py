"""What type an imported entity is, from its classes or else from its English description."""

import re
from collections.abc import Collection

from sidecue_analysis.knowledge.entity import EntityType

# An entity of several classes takes the first type here: Berlin is a city before it is a state.
_CLASSES: dict[EntityType, str] = {
    "person": "Q5 Person",
    "city": "Q515 Q1549591 Q1093829 Q1637706 Q5119 Q62049 Q3957 Q42744322 Q747074 Q484170 Q532 Q200250 Q1187811 "
    "Q2074737 Q2039348 Q15284 Q486972 Q1357964 Q7930989 City Town Village",
    "region": "Q35657 Q1221156 Q13390680 Q12443800 Q10864048 Q180673 Q11828004 Q5852411 Q3336843 Q107390 Q34876 "
    "Q47168 Q36784 Q16110 Q10742 AdministrativeRegion",
    "place": "Q3624078 Q3024240 Q5107 Q48349 Q417175 Country",
    "organisation": "Q43229 Q4830453 Q6881511 Q783794 Q891723 Q3918 Q875538 Q902104 Q23002054 Q23002039 Q38723 "
    "Q18127 Q215380 Q5741069 Q46970 Q476028 Q7278 Q11032 Q1110794 Q163740 Q484652 Q245065 Q327333 Q17156793 Q6979593 "
    "Q12973014 Q2085381 Q31855 Q2581649 Q1055028 Q79913 Organisation Company Band University SoccerClub PoliticalParty",
    "work": "Q11424 Q229390 Q202866 Q7725634 Q571 Q47461344 Q5398426 Q1259759 Q581714 Q21198342 Q63952888 Q482994 "
    "Q134556 Q7366 Q105543609 Q3305213 Q7889 Q7397 Q35127 Work Film Book Album Song TelevisionShow",
    "event": "Q198 Q178561 Q180684 Q1190554 Q1656682 Q10931 Q40231 Q7944 Q13418847 Q132241 Q2223653 Q159821 Event "
    "MilitaryConflict",
    "language": "Q34770 Q1288568 Q33742 Q152559 Language",
    "currency": "Q8142 Currency",
}
_NOUNS: dict[EntityType, str] = {
    "person": "actor actress activist architect artist astronaut astronomer athlete author businessman businesswoman "
    "chemist cinematographer comedian composer cricketer designer director economist editor engineer entrepreneur "
    "explorer filmmaker footballer historian inventor journalist lawyer marshal mathematician musician novelist "
    "painter philosopher physicist player poet politician producer programmer rapper scientist screenwriter sculptor "
    "singer singer-songwriter statesman writer",
    "city": "city town village capital municipality commune metropolis seat megacity",
    "region": "state province region county prefecture oblast canton voivodeship governorate district",
    "place": "country continent island islands archipelago river lake sea ocean mountain mountains volcano desert "
    "peninsula strait gulf bay valley waterfall glacier park canal bridge building skyscraper tower palace castle "
    "cathedral church mosque temple lighthouse stadium airport monument square street neighborhood neighbourhood "
    "borough empire kingdom territory plateau cemetery site",
    "organisation": "company corporation organization organisation university college school agency party club team "
    "band duo manufacturer chain airline bank newspaper publisher broadcaster label museum institute institution "
    "conglomerate retailer studio foundation association subsidiary business orchestra alliance",
    "work": "film series novel book album song single opera painting poem play sitcom miniseries magazine podcast "
    "novella musical symphony website documentary manga anime game",
    "event": "war battle conflict conflicts revolution election earthquake massacre attack attacks rebellion siege "
    "invasion crisis pandemic uprising disaster festival holiday tournament championship genocide",
    "language": "language",
    "currency": "currency",
}
_TYPE_OF_NOUN = {noun: type for type, nouns in _NOUNS.items() for noun in nouns.split()}
_CLASS_SETS = {type: frozenset(classes.split()) for type, classes in _CLASSES.items()}
_LIFE = frozenset({"P19", "P569", "P570"})
_AFTER_HEAD = re.compile(
    r"[,;(]| (?:in|of|by|from|for|on|at|to|with|that|which|who|between|about|near|during|depicting)\b"
    r"| \w+ed (?:in|by|on|as)\b"
)
_CONDITION = re.compile(r"state of (?!the\b)[a-z]+ (?![A-Z])")
_UNREAL = re.compile(r"\b(fictional|character|deity|god|goddess|type|genre|form|class|kind)\b")


def type_of(classes: Collection[str], label: str, description: str) -> EntityType:
    """`classes` are Wikidata ids, DBpedia class names, or the ids of the properties that it has."""
    listed = next((type for type, members in _CLASS_SETS.items() if not members.isdisjoint(classes)), None)
    if is_common_noun(label):
        return listed if listed in ("person", "language", "currency") else "other"
    head = _AFTER_HEAD.split(description[:200].lower(), maxsplit=1)[0]
    if _UNREAL.search(head):
        return listed or "other"
    described = _named_in(head)
    if described == "region" and (description[1:].islower() or _CONDITION.match(description)):
        described = None  # A state of mind, or a region of the brain: a real one is said to be somewhere.
    if listed == "person" and described == "organisation" and "Q5" not in classes:
        return described  # Lists of people, from which some dumps take the class, include bands and duos.
    return listed or described or ("other" if _LIFE.isdisjoint(classes) else "person")


def _named_in(head: str) -> EntityType | None:
    """The last noun decides: a `film and television writer` is no film. A `town and port` is still a town."""
    nouns = [part.split()[-1] for part in head.split(" and ") if part.strip() not in ("", "series")]
    types = [_TYPE_OF_NOUN.get(noun) for noun in reversed(nouns)]
    return next((type for index, type in enumerate(types) if type and not (index and type in ("work", "event"))), None)


def is_common_noun(label: str) -> bool:
    """Wikidata writes `village` in lower case: it is described as a settlement, but is none."""
    return label.islower()
