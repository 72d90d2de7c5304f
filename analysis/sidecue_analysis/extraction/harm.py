"""Whether a person is a victim, a patient or accused, and so gets no card."""

import re

from sidecue_analysis.extraction.role_phrases import Name
from sidecue_analysis.extraction.tagging import Tagged

_KINDS = ("harmed", "charged", "died_now")


def is_harmed(sentence: Tagged, name: Name) -> bool:
    """Return whether harm is done to them: "killed Okafor", "Okafor was killed" or "the hostage Okafor"."""
    passive = re.match(r"(,[^,]*,)?W?(X+B?G|S[AN]|VU)", sentence.tags[name[1] :])
    before = re.search(r"[VG]D?[APN]*$|NOD?[APN]*$", sentence.tags[: name[0]])
    spans = [(name[1], name[1] + passive.end())] if passive else []
    spans += [(before.start(), name[0])] if before else []
    pattern = sentence.text.language.table("roles").pattern
    called = re.search("[APN]+,?$", sentence.tags[: name[0]])
    labelled = called and sentence.find(pattern("unfit"), called.start(), name[0])
    return bool(labelled) or any(sentence.find(pattern("harmed"), *span) for span in spans)


def is_introduced_with_harm(sentence: Tagged, name: Name) -> bool:
    """Whoever only reports it, as in "Police chief Ada Okafor said that two were killed", is not harmed."""
    if not _tells_of_harm(sentence) or _deals_with_harm(sentence, name):
        return False
    says = sentence.find(sentence.text.language.table("roles").pattern("reports"), max(name[0] - 5, 0), name[1] + 10)
    if not says:
        return True
    verb = sentence.index(says.start())
    between = (name[1], verb) if verb >= name[1] else (verb, name[1] + 3)
    return _tells_of_harm(sentence, *between) or "W" in sentence.tags[verb : name[0]]


def goes_on_to_harm(sentence: Tagged) -> bool:
    """As in "She was killed on Monday", of someone who has just been introduced."""
    table = sentence.text.language.table("roles")
    pronoun = sentence.find(table.pattern("he"), 0, 6)
    if not pronoun or sentence.find(table.pattern("reports")):
        return False
    first = sentence.index(pronoun.start())
    return _tells_of_harm(sentence, max(first - 2, 0), first + 6)


def _deals_with_harm(sentence: Tagged, name: Name) -> bool:
    """As in "Mayor Ada Okafor met the families of the victims": the holder of an office acts, and nobody is charged."""
    language, table = sentence.text.language, sentence.text.language.table("roles")
    verb = re.compile("B?(?:V|XG)").match(sentence.tags, name[1])
    if not verb or sentence.key(name[0] - 1) not in language.cues.offices or sentence.find(table.pattern("charged")):
        return False
    acts = language.lexicon.lemma(sentence.words[verb.end() - 1].lower) in table.words("acts")
    goes_on = re.search("[CW,]B?[XVG]|IG", sentence.tags[verb.end() :]) or sentence.find(table.pattern("he"), name[1])
    return acts and not goes_on and not _tells_of_harm(sentence, 0, verb.end() + 2)


def _tells_of_harm(sentence: Tagged, *span: int) -> bool:
    return any(sentence.find(sentence.text.language.table("roles").pattern(kind), *span) for kind in _KINDS)
