"""Who someone is, in the programme's own words: titles, appositions, "X is a…" and a speaker's own introduction."""

import re
from collections.abc import Iterator
from functools import cached_property

from sidecue_analysis.extraction import descriptors
from sidecue_analysis.extraction.descriptors import Descriptor
from sidecue_analysis.extraction.role_phrases import Found, Name, RolePhrases
from sidecue_analysis.extraction.statements import clause_end, stands_alone, statement

_AFFILIATION = re.compile(r"(?:[OL]D?[PRH]++(?:[OLC]D?[PRH]++(?![NQS])){0,2}(?![QS]))?")
_AGE = re.compile(r"(?:,9(?=,))?")
_CLAUSE_OPENING = re.compile(r"(?:^|[,WC-]|^B|^I9)[DAPNRT]{0,5}$")
_DEED_WORDS = range(3, 15)
_HARSH = -1.2
"""A word of this valence or less may make a deed a reproach."""


class Introductions(RolePhrases):
    """The roles that one sentence gives to the people in it."""

    @cached_property
    def _asks(self) -> bool:
        sentence = self.sentence
        return (
            sentence.key(len(sentence.tags) - 1) == "?" and ":" not in sentence.text.text[sentence.begin : sentence.end]
        )

    def of(self, name: Name) -> Iterator[Found]:
        """Yield each role that the sentence gives to this person."""
        finders = (
            self._title,
            self._office,
            self._shared,
            self._apposition,
            self._fronted,
            self._predicate,
            self._equation,
        )
        for find in (*finders, self._named, self._work, self._employer, self._credit):
            if found := self._fit(find(name)):
                yield found

    def after(self, opener: str, start: int) -> Found | None:
        """Return what a clause at or just after the word `start` says of a pronoun: `he_is`, `i_am` or `you_are`."""
        if self._asks and not (opener == "you_are" and "," in self.tags[start + 2 :]):
            return None
        for index in range(start, min(len(self.tags), start + 4)):
            if self.tags[index - 1 : index] in ("", ",", "C", "W", "Q", "B"):
                found = None if self._is_supposed(index) else self._said_of(opener, index)
                if found := self._fit(found):
                    return found
        return None

    def deed(self, name: Name) -> Found | None:
        """Return what the person does in this sentence, if it is an achievement or their work."""
        verb = self._affiliation(name[1])
        verb += self.tags[verb : verb + 1] == ","
        verb += self._is(verb, "who")
        if not self._is(verb - 1, "who") and not self._is_subject(name):
            return None
        acts = re.compile("B?(?:V|XG)(?=[DMNPAQRHLI9])").match(self.tags, verb)
        lemma = acts and self._language.lexicon.lemma(self.sentence.words[acts.end() - 1].lower)
        last = self._deed_end(acts.end()) if acts and lemma in self._table.words("deeds") else None
        if not last or last - verb not in _DEED_WORDS:
            return None
        sentence, valences = self.sentence, self._language.lexicon.valences()
        harsh = any(valences.get(word.lower, 0) <= _HARSH for word in sentence.words[verb:last])
        specific = re.search("[P9]", self.tags[verb:last]) or self.tags.count("N", verb, last) > 1
        doubted = sentence.has(self._language.words("negations") | self._table.words("objects"), verb, last)
        if harsh or doubted or not specific or not stands_alone(sentence, verb, last):
            return None
        return self._fit(Found(sentence.say(verb, last), name[0], last))

    def allows(self, first: int, last: int, person: str) -> bool:
        """Return whether these words may be a person's role: not another's, and not past, supposed, denied or unfit."""
        sentence, table, start = self.sentence, self._table, max(first - 2, 0)
        qualifiers = table.words("were") | table.words("unreal") | table.words("former")
        others = (name for name in self.people if sentence.say(*name) not in person)
        return not (
            sentence.has(qualifiers | self._language.words("negations"), start, first)
            or self._is_supposed(first)
            or sentence.find(table.pattern("unfit"), start, last)
            or any(own.first < last and first < own.last for name in others for own in self.of(name))
        )

    def _fit(self, found: Found | None) -> Found | None:
        return None if not found or self.sentence.find(self._table.pattern("unfit"), found.first, found.last) else found

    def _said_of(self, opener: str, index: int) -> Found | None:
        if (start := self._past(opener, index)) and (found := self._role_at(start, index)):
            return found
        if opener == "he_is" and self._is(index, "subjects"):
            return self._after_copula(index + 1, index) or self._doing(index + 1, index)
        return self._own_work(index) if opener == "i_am" and self._is(index, "i") else None

    def _own_work(self, index: int) -> Found | None:
        """What a speaker says that they do, as in "I run the Harbour Café", in the third person."""
        if self._is(index + 1, "were"):
            return self._after_was(index + 1, index)
        start = self._past("i_do", index)
        last = start and self._object_end(index + 1, start)
        if not start or not last or not re.search("[PQ]|[AN].*N", self.tags[start:last]):
            return None
        return Found(
            f"{self._table.data['does'][self.sentence.key(start - 1)]} {self.sentence.say(start, last)}", index, last
        )

    def _deed_end(self, start: int) -> int | None:
        """The end of the clause, without a "today" or a second verb."""
        last = clause_end(self.sentence, start)
        more = re.compile("C(?:U|B?[VXG])|B$|(?<=N)G(?=D)").search(self.tags, start, last) if last else None
        return more.start() if more else last

    def _title(self, name: Name) -> Found | None:
        """As in "harbour master Ada Okafor" and "the mayor of Leeds, Ada Okafor,"."""
        first, last = name
        end = first - (self.tags[first - 1 : first] == "T")
        comma = self.tags[end - 1 : end] == ","
        phrase = self._ending_at(end - comma, comma) if not comma or self._is_set_off(name) else None
        if not phrase or (comma and self._is_anothers(phrase.first)) or not self._can_be_title(phrase, name):
            return None
        # "Historian Ada Okafor of Leeds University" has her affiliation after the name.
        reach, role = self._affiliation(last), self._worded(phrase, titular=True)
        if role and reach > last and phrase.head + 1 == phrase.last and not self._language.head_first:
            joined = ", " if self.tags[last] == "O" else f" {self.sentence.say(last, last + 1)} "
            return Found(role + joined + self.sentence.say(last + 1, reach), phrase.first, reach)
        return self._found(role, phrase.first, last)

    def _office(self, name: Name) -> Found | None:
        """As in "the head of the navy, Admiral Ada Okafor,"."""
        title = re.search("(?<=,)R{1,2}$", self.tags[: name[0]])
        ranked = title and self.sentence.words[title.start()].capitalised and self.tags[name[1] : name[1] + 1] in ",."
        found = self._title((title.start(), name[1])) if title and ranked else None
        return found if found and self.tags[found.first - 1 : found.first] not in (",", "C") else None

    def _can_be_title(self, phrase: Descriptor, name: Name) -> bool:
        if phrase.first == 0 and self.tags[0] != "D" and self.sentence.is_cut_off:
            return False
        # In "That is the ruler Ada Okafor used", a clause follows the noun.
        if self.tags[phrase.first - 1 : phrase.first + 1] in ("XD", "SD") and re.match(
            "[VX]|G[.,]", self.tags[name[1] :]
        ):
            return False
        # The title may end a name, as in "One Nation leader", or the name be a place: "a vet in Ely, Cambs".
        clipped = (
            phrase.first > 1
            and self.tags[phrase.first - 1] == "B"
            and self.sentence.words[phrase.first - 1].capitalised
        )
        placed = re.search("LP+,$", self.tags[: name[0]]) and not self._is(phrase.first, "our")
        clipped = clipped or (self._is(phrase.first - 1, "judging") and self.tags[phrase.first] == "R")
        # The first word of "Mine Owners' chairman" is taken for a pronoun.
        clipped = clipped or (
            phrase.first == 1 and bool(re.match("UP+S", self.tags)) and self.sentence.key(0).isalpha()
        )
        if clipped or ((placed or self._is(phrase.head, "corporate")) and not self.is_personal(name)):
            return False
        # "The first President Roe" tells one namesake from another.
        return name[1] - name[0] > 1 or not self.sentence.has(
            self._table.words("restrictive"), phrase.first, phrase.head
        )

    def _is_anothers(self, first: int) -> bool:
        """Whether a role before a comma and a name may not be that person's.

        In "She is the mayor, Ben Roe.", Ben is addressed. In "Ada Okafor, the mayor, Ben Roe", it may be either's.
        """
        predicate = self.sentence.tags[first - 1 : first] == "X"
        if predicate and not self.sentence.find(self._table.pattern("presents"), 0, first):
            return True
        return (first == 1 and self.sentence.tags[0] == "I") or bool(
            re.search("(Q|(?<![ILOP])P+),$", self.tags[:first])
        )

    def _shared(self, name: Name) -> Found | None:
        """As in "pilots Ada Okafor and Ben Roe", "pilots like Ada Okafor" and "Ada Okafor and Ben Roe are pilots"."""
        tags = self.tags
        start = re.search("(?:Q+(?:,C?|C))*$", tags[: name[0]]).start()  # type: ignore[union-attr]
        end = re.compile("(?:(?:,?C|,)Q+)*").match(tags, name[1]).end()  # type: ignore[union-attr]
        several = "C" in tags[start:end]
        if several and self._is(end, "are") and self._is_subject((start, end)):
            phrase = self._plural_at(end + 1)
            return self._in_singular(phrase, start, phrase.last) if phrase and tags[end + 1] != "D" else None
        head = next(
            (at - 1 for at in (start - 1, start - 2) if at > 0 and self._past("such_as", at) == start), start - 1
        )
        noun = self._singular(head)
        if not noun or noun in self._table.words("corporate") or not (several or head < start - 1):
            return None
        first = self._phrase_start(head)
        # In "told reporters Ada Okafor and Ben Roe were…", a clause starts.
        told = first > 0 and tags[first - 1] in "VGC" and tags[end : end + 1] in ("V", "X", "G")
        return (
            None
            if told or tags[first - 1 : first] == "C"
            else self._in_singular(Descriptor(first, head, head + 1, head + 1), first, end)
        )

    def _in_singular(self, phrase: Descriptor, first: int, last: int) -> Found | None:
        role, noun = self._worded(phrase._replace(last=phrase.core), titular=True), self._singular(phrase.head)
        if not role or not noun or re.search("[9C]", self.tags[phrase.first : phrase.core]):
            return None
        return self._found(role.replace(self.sentence.words[phrase.head].text, noun), first, last)

    def _fronted(self, name: Name) -> Found | None:
        """As in "A judge in Leeds, Ada Okafor knows…". After "as", only a verb in the present shows that it holds."""
        start, comma = int(self._is(0, "as")), name[0] - 1
        if comma < 2 or self.tags[comma] != "," or self.tags[name[1] : name[1] + 1] not in ("V", "X") or self._asks:
            return None
        present = self._language.lexicon.tag(self.sentence.key(name[1])) == "VBZ"
        opens = present if start else self.sentence.key(0) in self._language.words("indefinite")
        found = self._role_at(start, 0) if opens else None
        return found._replace(last=name[1]) if found and found.last == comma else None

    def _is_set_off(self, name: Name) -> bool:
        """Whether a name after a comma is closed by one too, and is neither addressed nor the start of a list."""
        following = self.tags[name[1] : name[1] + 3]
        you = self.sentence.has(self._table.words("you"), max(name[0] - 5, 0), name[0])
        addressed = self._asks or (you and not self._is(name[0] - 2, "presenting"))
        return following[:1] in ("", ",", ".", "-") and following[:2] != ",Q" and following != ",CQ" and not addressed

    def _affiliation(self, last: int) -> int:
        match = _AFFILIATION.match(self.tags, last)
        linked = self.tags[last : last + 1] == "O" or self.sentence.key(last) in self._table.words("affiliating")
        # "Presidents Okafor and Roe of Kenya and Peru" have one country each.
        shared = match and "C" in match[0] and re.search("QC[RT]*Q+$", self.tags[:last])
        return match.end() if match and linked and not shared else last

    def _apposition(self, name: Name) -> Found | None:
        """As in "Ada Okafor, a former judge," and "Ada Okafor, who is a judge"."""
        end = self._affiliation(name[1])
        end = _AGE.match(self.tags, end).end()  # type: ignore[union-attr]
        if self._is_complement(name) or self._asks:
            return None
        if self.tags[end : end + 1] not in (",", "-"):
            return self._without_comma(name)
        # German has one word for "who" and "the".
        if self._is(end + 1, "who") and not re.match("DA*R", self.tags[end + 1 :]):
            return self._after_copula(end + 2, name[0]) or self._doing(end + 2, name[0])
        found = self._role_at(end + 1 + self._is(end + 1, "still"), name[0])
        if not found:
            return None
        # "…, the mayor, Ben Roe, and…" may as well be the next name's role.
        next_name = re.compile(r",T?Q+(?:,(?!D?[APN]*R)|[.-]|$)").match(self.tags, found.last)
        had_title = self.tags[max(name[0] - 2, 0) : name[0]] == "R,"
        return None if next_name or (had_title and self.tags[found.last : found.last + 2] == ",Q") else found

    def _without_comma(self, name: Name) -> Found | None:
        """Captions may have "Meet Ada Okafor a judge from Leeds". "They made Ada Okafor a judge" is no introduction."""
        introduced = self.sentence.find(self._table.pattern("presents"), max(name[0] - 7, 0), name[0])
        indefinite = self.sentence.key(name[1]) in self._language.words("indefinite")
        object_of_verb = self.tags[name[0] - 1 : name[0]] in ("V", "G", "N") and not introduced
        fits = indefinite and name[1] - name[0] > 1 and (introduced or name[0] == 0) and not object_of_verb
        return self._role_at(name[1], name[0]) if fits else None

    def _is_complement(self, name: Name) -> bool:
        """In "the son of Ada Okafor, a judge", either may be the judge. So too in "Ben Roe and Ada Okafor, a judge"."""
        before = re.search("([NRQ])O[TR]*$", self.tags[: name[0]])
        if not before or before[1] != "N":
            return bool(before)
        # In "the words of Ada Okafor, a judge", only one of the two is a person.
        key, kin = self.sentence.key(before.start()), self._language.table("names").words("private_roles")
        if self._language.lexicon.tag(key) == "NNS":
            return False
        return key in kin | self._table.words("persons") or not self._language.lexicon.has_tags

    def _predicate(self, name: Name) -> Found | None:
        """As in "Ada Okafor is the harbour master"."""
        return self._after_copula(self._affiliation(name[1]), name[0]) if self._is_subject(name) else None

    def _is_subject(self, name: Name) -> bool:
        opens = _CLAUSE_OPENING.search(self.tags[: name[0]]) is not None or (name[0] == 1 and self._is(0, "after"))
        return opens and not self._asks and not self.tags[: name[0]].endswith("QC") and not self._is_supposed(name[0])

    def _is_supposed(self, index: int) -> bool:
        sentence = self.sentence
        return bool(sentence.find(self._table.pattern("supposing"), 0, index))

    def _equation(self, name: Name) -> Found | None:
        """As in "The harbour master is Ada Okafor"."""
        verb = name[0] - 1
        if not self._is(verb, "is") or self.tags[verb] != "X" or self.tags[name[1] : name[1] + 1] not in ",.":
            return None
        start = int(self._is(0, "our"))
        match = descriptors.grammar(self._language, "R").after.fullmatch(self.tags, start, verb)
        if not match or self._asks or not descriptors.is_plain(self.sentence, start, verb):
            return None
        return self._found(self._worded(Descriptor(0, match.start("head"), verb, verb)), 0, name[1])

    def _named(self, name: Name) -> Found | None:
        """As in "a young pilot named Ada Okafor"."""
        verb = name[0] - 1
        phrase = self._ending_at(verb, comma=False) if self._is(verb, "named") and not self._asks else None
        # "The mayor called Ada Okafor" rang her up.
        if not phrase or self.sentence.key(phrase.first) not in self._language.words("indefinite"):
            return None
        has_verb = re.search("[VX]", self.tags[:verb]) or re.search("^G|[VX]", self.tags[name[1] :])
        if not has_verb or (self._is(phrase.head, "corporate") and not self.is_personal(name)):
            return None
        return self._found(self._worded(phrase, titular=True), phrase.first, name[1])

    def _work(self, name: Name) -> Found | None:
        """As in "Ada Okafor runs the ferry"."""
        reach = self._affiliation(name[1])
        if not self.is_personal(name):
            return None
        set_off = self.tags[name[0] - 1 : name[0]] == self.tags[reach : reach + 1] == ","
        if self._is_subject(name) and (found := self._doing(reach + set_off, name[0])):
            return found
        if self._is(reach, "who") and not self._is_complement(name):
            return self._after_copula(reach + 1, name[0]) or self._doing(reach + 1, name[0])
        return None

    def _employer(self, name: Name) -> Found | None:
        """As in "Ada Okafor of Leeds University" and "the BBC's Ada Okafor"."""
        owner = re.search("(?<![PHOQ])[PH]+(?=S$)", self.tags[: name[0]])
        first, last = owner.span() if owner else (name[1] + 1, self._affiliation(name[1]))
        first -= bool(owner) and self.sentence.key(first - 1) in self._language.words("definite")
        if first >= last or name[1] - name[0] not in (2, 2 + (not owner)) or not self.is_personal(name):
            return None
        reports = bool(
            self.sentence.find(self._table.pattern("reporting"), max(name[0] - 3, 0), max(last, name[1]) + 1)
            or any(self._past("dispatch", at) == name[0] for at in range(name[0])[-5:])
        )
        # "NASA's James Webb telescope" is no person.
        if (self.tags[name[1] : name[1] + 1] == "N" and not reports) or not self._is_body(first, last, rare=reports):
            return None
        said = self.sentence.say(first, last)
        said = said[0].lower() + said[1:] if first == 0 and self.tags[0] == "D" else said
        role = self._table.say("reporting" if reports else "from", name=said)
        return Found(role, min(first, name[0]), max(last, name[1]), bare=True)

    def _is_body(self, first: int, last: int, *, rare: bool = False) -> bool:
        """Whether a name is surely an organisation's. With `rare`, an unknown word will do."""
        words = self.sentence.words[first + (first == 0 and self.tags[0] == "D") : last]
        heads, body = self._language.cues.organisation_heads, self._table.pattern("organisation")
        if any(
            re.fullmatch("[A-Z]{3,5}|The", word.text) or (rare and not self._language.lexicon.zipf(word.lower))
            for word in words
        ):
            return True
        return len(words) > 1 and any(word.lower in heads or body.fullmatch(word.key) for word in words)

    def is_personal(self, name: Name) -> bool:
        """Whether the name is surely a person's, as it must be where the words would fit a firm or a team too."""
        given = self._language.lexicon.is_given_name(self.sentence.words[name[0]].lower.partition("-")[0])
        initial = len(self.sentence.key(name[0]).replace(".", "")) <= 2 and "." in self.sentence.words[name[0]].text
        return given or initial or name[1] - name[0] == 1 or self.tags[name[0] - 1 : name[0]] == "T"

    def _credit(self, name: Name) -> Found | None:
        """As in "The bridge was designed by Ada Okafor", where the whole sentence is needed."""
        sentence, (first, last) = self.sentence, name
        start = re.search("(?:Q+C)?[APNRT]*$", self.tags[:first]).start()  # type: ignore[union-attr]
        verb = re.compile("(?:CQ+)?").match(self.tags, last).end()  # type: ignore[union-attr]
        passive = any(
            sentence.after(self._table.pattern("done_by"), index) == start
            for index in (start - 2, start - 3)
            if index >= 0
        )
        done = sentence.after(self._table.pattern("do"), verb)
        has_an_object = done and sentence.key(done) not in self._language.words("prepositions")
        if last - first < 2 or not self.is_personal(name) or not (passive or has_an_object):
            return None
        if (
            sentence.key(0) in self._language.table("statements").words("subordinators")
            and "," not in self.tags[:first]
        ):
            return None  # The main clause is about something else.
        said = statement(sentence, through=last if passive else verb + 2)
        return Found(said.removesuffix("."), 0, len(self.tags), bare=True) if said else None
