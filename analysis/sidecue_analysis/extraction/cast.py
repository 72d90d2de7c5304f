"""The people and organisations that a programme introduces, followed from one mention to the next."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sidecue_analysis import layers
from sidecue_analysis.document import Document
from sidecue_analysis.extraction.labels import read_label
from sidecue_analysis.extraction.organisations import organisations
from sidecue_analysis.extraction.people import People, is_vague
from sidecue_analysis.extraction.role_phrases import Found, Name
from sidecue_analysis.extraction.roles import Introductions
from sidecue_analysis.extraction.sharing import shared
from sidecue_analysis.extraction.spelling import misspelt
from sidecue_analysis.extraction.tagging import Tagged, tagged_sentences
from sidecue_analysis.lang import fold
from sidecue_analysis.text import text_of

_NEAR = 25
"""In sentences. A title before a surname is that of a person named in full at most this far away."""
_JUST_NAMED = 8
_DEED_REACH = 3
"""In sentences. So soon after a title, it is still the presenter who tells what its bearer did."""


class Given(NamedTuple):
    """A role, and the characters of the programme that give it."""

    role: str
    begin: int
    end: int
    bare: bool
    past: bool = False


class Mention(NamedTuple):
    """`sentence` is an index. Where a label names the speaker, the mention is the first word of their turn."""

    sentence: int
    begin: int
    end: int
    given: Given | None = None


@dataclass
class Member:
    name: str
    type: str
    mentions: list[Mention] = field(default_factory=list)
    harmed: bool = False
    """The programme tells of harm to them, or introduces them with a charge or a diagnosis."""


@shared(layers.Sentence, layers.Name)
def readings_of(document: Document) -> list[Introductions]:
    """Return each sentence with the people in it."""
    people = People(document, text_of(document).language)
    return [Introductions(one, list(people.in_sentence(one))) for one in tagged_sentences(document)]


class Cast:
    def __init__(self, document: Document) -> None:
        self.text = text_of(document)
        self._people = People(document, self.text.language)
        self._table = self.text.language.table("roles")
        self.readings = readings_of(document)
        self.members: dict[str, Member] = {}
        self._by_surname: dict[str, list[Member]] = {}
        self._by_given_name: dict[str, list[Member]] = {}
        named = [(index, name) for index, reading in enumerate(self.readings) for name in reading.people]
        full = {pair for pair in named if self._people.is_full(self.readings[pair[0]].sentence.words[slice(*pair[1])])}
        for index, name in sorted(full):
            self._add(self._person(self.readings[index].sentence.say(*name)), index, name)
        self._add_speakers(document)
        for index, name in named:
            if name[1] - name[0] == 1 and (member := self._bearer(index, name)):
                self._add(member, index, name)
        said = Counter(self.readings[index].sentence.say(*name) for index, name in full)
        doubtful = misspelt(dict(sorted(said.items())), self.text.language)
        self.members = {key: one for key, one in self.members.items() if one.name not in doubtful}
        if not layers.is_recognised(document):
            self._add_organisations()
        for member in self.members.values():
            member.mentions.sort(key=lambda mention: mention.begin)
            if member.type == "person":
                self._add_deed(member)

    def roles(self) -> Iterator[layers.Role]:
        """Yield each mention from the first role on, with the fullest role that has been given by then."""
        for member in self.members.values():
            best: Given | None = None
            for mention in member.mentions:
                if mention.given and (best is None or _fullness(mention.given) > _fullness(best)):
                    best = mention.given
                if best:
                    said = (best.begin, best.end)
                    yield layers.Role(
                        mention.begin, mention.end, member.name, member.type, best.role, said, best.bare, member.harmed
                    )

    def given(self, index: int, found: Found) -> Given:
        """The evidence is the whole sentence, unless the rest of that tells of harm or of a charge."""
        sentence = self.readings[index].sentence
        grim = any(sentence.find(self._table.pattern(name)) for name in ("harmed", "charged", "died"))
        whole = not grim and len(sentence.words) <= 60
        return Given(
            found.role,
            *((sentence.begin, sentence.end) if whole else sentence.span(found.first, found.last)),
            found.bare,
            found.past,
        )

    def give(self, member: Member, mention: Mention, given: Given) -> None:
        """Give a role at one of a member's mentions."""
        member.mentions[member.mentions.index(mention)] = mention._replace(given=given)
        sentence = self.readings[mention.sentence].sentence
        self._note_harm(member, mention.sentence, (sentence.index(mention.begin), sentence.index(mention.end)), True)

    def _person(self, name: str) -> Member:
        """The member of this name. A middle name may be left out, but a different one makes another person."""
        parts = [
            part for part in fold(name).replace(".", "").split() if part not in self._table.words("after_names")
        ] or [name]
        # "Don" is short for "Donald", but "Paul" is not for "Paula".
        givens = (fold(one.name).split()[0] for one in self._by_surname.get(parts[-1], ()))
        alike = (
            one
            for one in givens
            if abs(len(one) - len(parts[0])) > 1 and (one.startswith(parts[0]) or parts[0].startswith(one))
        )
        key = f"{next(alike, parts[0]) if len(parts[0]) > 2 else parts[0]} {parts[-1]}"
        middle = fold(self.members[key].name).replace(".", "").split()[1:-1] if key in self.members else []
        if middle and parts[1:-1] and [part[0] for part in middle] != [part[0] for part in parts[1:-1]]:
            key = " ".join(parts)
        if key not in self.members:
            self.members[key] = Member(name, "person")
            self._by_surname.setdefault(parts[-1], []).append(self.members[key])
            self._by_given_name.setdefault(parts[0], []).append(self.members[key])
        return self.members[key]

    def _bearer(self, index: int, name: Name) -> Member | None:
        """Whom a surname stands for. One that is never said in full is a member only if it has a telling title."""
        reading = self.readings[index]
        surname, titled = reading.sentence.key(name[0]), reading.tags[name[0] - 1 : name[0]] == "R"
        if surname in self._by_surname and surname in self._by_given_name and not titled:
            return None
        if bearers := self._by_surname.get(surname):
            near = [one for one in bearers if any(abs(index - other.sentence) <= _NEAR for other in one.mentions)]
            fitting = near if len(bearers) > 1 or titled else bearers
            return fitting[0] if len(fitting) == 1 else None
        if called := self._by_given_name.get(surname) or self._shortened(surname):
            return self._called(called, index, name)
        word = reading.sentence.words[name[0]]
        if not self._people.is_sure_surname(word, reading.sentence.key(name[0] - 1)):
            return None
        if surname not in self.members and titled and any(not found.bare for found in reading.of(name)):
            self.members[surname] = Member(word.text, "person")
        return self.members.get(surname)

    def _shortened(self, short: str) -> list[Member]:
        """Those whom a short first name may stand for, as "Chris" does for "Christine"."""
        if len(short) < 3 or not self.text.lexicon.is_given_name(short):
            return []
        return [one for given, members in self._by_given_name.items() if given.startswith(short) for one in members]

    def _called(self, called: list[Member], index: int, name: Name) -> Member | None:
        """A guest is called by their first name. That gives a role only soon after they were named in full."""
        member = called[0]
        if len(called) > 1 or not any(0 < index - other.sentence <= 2 * _NEAR for other in member.mentions):
            return None
        named = (one for one in member.mentions if " " in self.text.text[one.begin : one.end])
        if any(0 <= index - one.sentence <= _JUST_NAMED for one in named):
            return member
        member.mentions.append(Mention(index, *self.readings[index].sentence.span(*name)))
        return None

    def _add(self, member: Member, index: int, name: Name) -> None:
        reading = self.readings[index]
        found = [self.given(index, one) for one in reading.of(name)]
        if all(one.bare for one in found):
            found += self._by_pronoun(index, name)
        given = max(found, key=_fullness, default=None)
        member.mentions.append(Mention(index, *reading.sentence.span(*name), given))
        self._note_harm(member, index, name, bool(given))

    def _note_harm(self, member: Member, index: int, name: Name, introduces: bool) -> None:
        member.harmed |= self._tells_of_harm(self.readings[index].sentence, name, introduces)
        member.harmed |= introduces and any(map(self._goes_on_to_harm, self.readings[index + 1 : index + 3]))

    def _goes_on_to_harm(self, reading: Introductions) -> bool:
        """As in "She was killed on Monday", of someone who has just been introduced."""
        sentence = reading.sentence
        pronoun = sentence.find(self._table.pattern("he"), 0, 6)
        if not pronoun or sentence.find(self._table.pattern("reports")):
            return False
        first = sentence.index(pronoun.start())
        kinds = ("harmed", "charged", "died_now")
        return any(sentence.find(self._table.pattern(kind), max(first - 2, 0), first + 6) for kind in kinds)

    def _by_pronoun(self, index: int, name: Name) -> Iterator[Given]:
        """As in "I'm Ada Okafor. I'm the harbour master" and "This is Ada Okafor. She runs the harbour"."""
        sentence, opener = self.readings[index].sentence, self._pronoun_for(self.readings[index], name)
        for other in range(index, min(index + 2 + (opener == "i_am"), len(self.readings))) if opener else ():
            told = self.readings[other]
            start = name[1] + self._to_next_clause(told, name) if other == index else 0
            if found := told.after(opener, start):
                given = self.given(other, found)
                yield given._replace(begin=min(given.begin, sentence.span(*name)[0]))

    def _to_next_clause(self, reading: Introductions, name: Name) -> int:
        """How many words such as "from Leeds" follow a name."""
        return len(re.split("[^LODPH]", reading.tags[name[1] :])[0])

    def _pronoun_for(self, reading: Introductions, name: Name) -> str:
        """The pattern of the pronoun that can only mean this person."""
        sentence, tags = reading.sentence, reading.tags
        if any(sentence.after(self._table.pattern("my_name"), at) == name[0] for at in range(name[0])[-4:]):
            return "i_am"
        if len(reading.people) > 1 or name[1] - name[0] < 2:
            return ""
        if re.fullmatch("(.*,)?[RT]*Q+(,.*|[.])", tags) and sentence.find(self._table.pattern("greets")):
            return "you_are"
        # Neither "Ada Okafor met a judge" nor "Ada Okafor's son" leaves one person for "he".
        rest = re.sub("R+(?=T?Q)", "", tags)
        others = "R" in re.split("Q,?C?U", rest)[0] or "QS" in tags or sentence.find(self._table.pattern("somebody"))
        aside = tags.startswith(("IQ", "LQ")) and not reading.is_personal(name)
        return "" if others or aside else "he_is"

    def _add_deed(self, member: Member) -> None:
        """ "President" says little, and "president who signed the treaty" enough."""
        titled = [one for one in member.mentions if one.given]
        roles = [one.given.role for one in titled if one.given]
        if not roles or any(" " in role and not is_vague(self.text.language, role) for role in roles):
            return
        for mention in member.mentions:
            title = next((one.given for one in titled if 0 <= mention.sentence - one.sentence <= _DEED_REACH), None)
            reading = self.readings[mention.sentence]
            name = (reading.sentence.index(mention.begin), reading.sentence.index(mention.end))
            if title and name in reading.people and (deed := reading.deed(name)):
                given, role = (
                    self.given(mention.sentence, deed),
                    self._table.say("who", role=title.role, deed=deed.role),
                )
                self.give(member, mention, Given(role, min(title.begin, given.begin), given.end, False))
                return

    def _tells_of_harm(self, sentence: Tagged, name: Name, introduces: bool) -> bool:
        """Whoever only reports it, as in "Police chief Ada Okafor said that two were killed", is not harmed."""
        if not introduces:
            # Only as the one to whom it is done: "killed Okafor", "Okafor was killed" or "Okafor's murder".
            passive = re.match(r"(,[^,]*,)?W?(X+B?G|S[AN]|VU)", sentence.tags[name[1] :])
            before = re.search(r"[VG]D?[APN]*$|NOD?[APN]*$", sentence.tags[: name[0]])
            spans = [(name[1], name[1] + passive.end())] if passive else []
            spans += [(before.start(), name[0])] if before else []
            return any(sentence.find(self._table.pattern("harmed"), *span) for span in spans)
        kinds = ("harmed", "charged", "died_now")
        if not any(sentence.find(self._table.pattern(kind)) for kind in kinds):
            return False
        says = sentence.find(self._table.pattern("reports"), max(name[0] - 5, 0), name[1] + 10)
        if not says:
            return True
        verb = sentence.index(says.start())
        between = (name[1], verb) if verb >= name[1] else (verb, name[1] + 3)
        return (
            any(sentence.find(self._table.pattern(kind), *between) for kind in kinds)
            or "W" in sentence.tags[verb : name[0]]
        )

    def _add_speakers(self, document: Document) -> None:
        """A label names a speaker, and may give their role. So may their first words."""
        sentences = document.select(layers.Sentence)
        indexes = {sentence.begin: index for index, sentence in enumerate(sentences)}
        last = None
        for caption in document.select(layers.Caption):
            opens = caption.speaker and (caption.turn or caption.speaker != last)
            last = caption.speaker
            sentence = sentences.at(caption.begin) if opens else None
            label = read_label(caption.speaker, self.text.language) if sentence and caption.speaker else None
            if not sentence or not label or not (words := self.text.words(caption.begin, caption.end)):
                continue
            index, key = indexes[sentence.begin], fold(label.name)
            bearers = [*self._by_surname.get(key, ()), *self._by_given_name.get(key, ())]
            if member := self._person(label.name) if " " in label.name else bearers[0] if len(bearers) == 1 else None:
                own = self.readings[index].after("i_am", 0)
                given = (
                    Given(label.role, sentence.begin, sentence.end, False)
                    if label.role
                    else own and self.given(index, own)
                )
                member.mentions.append(Mention(index, words[0].begin, words[0].end, given))

    def _add_organisations(self) -> None:
        for index, reading in enumerate(self.readings):
            for name, found in organisations(reading):
                said = reading.sentence.say(*name)
                member = self.members.setdefault(f"the {fold(said)}", Member(said, "organisation"))
                member.mentions.append(Mention(index, *reading.sentence.span(*name), self.given(index, found)))
                member.harmed |= self._tells_of_harm(reading.sentence, name, introduces=False)


def _fullness(given: Given) -> tuple[bool, ...]:
    """A later role replaces an earlier one only if it says clearly more."""
    return not given.bare, not given.past, " " in given.role, bool(re.search(r" \w+ (\w+ )*[A-Z]", given.role))
