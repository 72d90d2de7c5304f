"""What "she", "it" and "the mill" stand for, where the story leaves no doubt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, pairwise

from sidecue_analysis import layers
from sidecue_analysis.text import Token, sentence_case
from sidecue_generator.programme.english.grammar import Clause, Grammar
from sidecue_generator.programme.script import STORY_REACH, Script

PRONOUN_REACH = 4
"""In sentences."""
NAME_REACH = 900
"""In characters: about a minute of speech, after which "the mill" may be another one."""
_ANOTHER_STORY = 150
_AREAS = ("city", "region", "country", "continent")
_THROUGHOUT = 3
"""The only thing of its kind that a show names, if it does so this often, is meant wherever the show speaks of one."""


class Naming:
    def __init__(self, script: Script, grammar: Grammar) -> None:
        self._script, self._grammar = script, grammar

    def subject(self, clause: Clause) -> str | None:
        """The subject's words or, for a pronoun, those that it stands for."""
        said, word = clause.say(clause.subject), clause.sentence.words[clause.subject.first]
        if clause.tags(clause.subject) != "U":
            tags = clause.tags(clause.subject)
            titled = re.search("PP$", tags) and self._script.full_name(said.partition(" ")[2])
            is_name = (tags[0] == "P" or word.quoted or re.match("[NI]C?P|AP$", tags)) and not (
                titled and self._script.is_common(word.text)
            )
            return said if is_name or (clause.subject.first > 0 and tags[0] != "D") else said[0].lower() + said[1:]
        if word.key in ("he", "she"):
            return self._person(clause)
        if (
            word.key == "it"
            and clause.verb.lemma == "take"
            and clause.rest[-1:]
            and clause.rest[-1].kind == "infinitive"
        ):
            return "it"
        made = word.key == "it" and clause.verb.lemma in self._script.table.words("making")
        thing = self.just_introduced(word.begin) if made else None
        return thing or (self._thing(clause, word.key) if word.key in ("it", "they") else None)

    def _person(self, clause: Clause) -> str | None:
        """The subject before "he" or "she", or the last person named if nobody else has come up beside or since."""
        script, pronoun = self._script, clause.sentence.words[clause.subject.first]
        for earlier in reversed(self._grammar.clauses((clause.sentence.begin, clause.sentence.end))):
            name = script.names.at(earlier.sentence.words[earlier.subject.last - 1].begin)
            if earlier.is_main and name and name.type == "person" and name.end < pronoun.begin:
                return script.full_name(script.said(name.begin, name.end))
        for begin, end in self._before(pronoun.begin):
            names = [one for one in script.names.covered(begin, end) if one.type == "person"]
            people = {script.full_name(script.said(one.begin, one.end)) for one in names}
            if self._brings_in_another(names[0].end if names else begin, end) or script.says("relative", begin, end):
                return None
            if people:
                labelled = any(script.text.text[one.end : one.end + 1] == ":" for one in names)
                follows_another = script.says("he_or_she", begin, names[0].begin)
                return people.pop() if len(people) == 1 and not (labelled or follows_another) else None
        return None

    def _brings_in_another(self, begin: int, end: int) -> bool:
        """As "met a teacher" does, but not "was a teacher"."""
        script = self._script
        found = script.text.find(script.table.pattern("somebody"), begin, end)
        return bool(
            found and script.text.text[found.start()].islower() and not script.says("being", begin, found.start())
        )

    def _thing(self, clause: Clause, pronoun: str) -> str | None:
        """The subject of the clause before, if that says only what it is or what was done to it."""
        offset = clause.sentence.words[clause.subject.first].begin
        own = self._grammar.clauses((clause.sentence.begin, clause.sentence.end))
        earlier = [one for one in own if one.subject.first < clause.subject.first]
        if not earlier and not any(one.kind == "other" for one in clause.fronted):
            sentences = islice(self._before(offset), 1, 2)
            earlier = [one for sentence in sentences for one in self._grammar.clauses(sentence)]
        if not earlier or len({one.subject for one in earlier}) > 1:
            return None
        last = earlier[-1]
        if last.sentence.end <= clause.sentence.begin and re.search("[VX]", last.sentence.tags[last.end :]):
            return None
        things = [one for one in last.rest if re.search("[NP]", last.tags(one)) and last.key(one) != "by"]
        describes = last.verb.lemma == "be" and last.rest[:1] and last.rest[0].kind != "prepositional"
        begin, _ = last.sentence.span(last.subject.first, last.subject.last)
        name = self._script.names.at(begin)
        is_measured = any("9" in clause.tags(one) for one in clause.rest)  # Then it may be any part or side of it.
        if ((things or is_measured) and not describes) or (name and name.type == "person"):
            return None
        if is_measured and last.rest[0].kind == "participle":
            return None
        plural = last.verb.auxiliary in ("are", "were", "do", "have")
        if plural != (pronoun == "they") or (last.tags(last.subject) == "U" and last.key(last.subject) != pronoun):
            return None
        return self.subject(last)

    def _before(self, offset: int) -> Iterator[tuple[int, int]]:
        """The sentence up to an offset, and then the same speaker's earlier ones, the latest first."""
        script = self._script
        if own := script.sentences.at(offset):
            yield own.begin, offset
            for one in reversed(
                script.sentences.covered(script.passage(offset, offset + 1, before=PRONOUN_REACH)[0], offset)
            ):
                if one.speaker != own.speaker:
                    return
                yield one.begin, one.end

    def with_names(self, question: str, offset: int) -> str:
        """The question with "Harby Mill" for "the mill" or "this mill", if the story so far has named it."""
        script = self._script
        tokens = script.parse(question)
        for index in range(len(tokens) - 2, 0, -1):
            article, noun, following = tokens[index - 1 : index + 2]
            is_subject = index > 1 and tokens[index - 2].key in script.table.words("before_a_subject")
            last = is_subject and not any(map(script.syntax.is_verb, tokens[index + 2 : index + 3]))
            bare = article.key in ("the", "this") and noun.text.islower() and self._ends_a_phrase(following, last)
            if bare and (name := self._name_of(noun.key, offset)) and name.split()[-1] not in question[: article.begin]:
                name = name[0].upper() + name[1:] if article.capitalised else name
                question = question[: article.begin] + name + question[noun.end :]
        return question

    def topic(self, offset: int) -> str | None:
        """The thing that the story is about: it is named on both sides of an offset, and has no close rival."""
        if self._show_subject:
            return self._show_subject
        name, said = self._leading(offset - STORY_REACH, offset + STORY_REACH)
        return (
            name
            if said and said[0] < offset < said[-1] and any(0 < offset - one < NAME_REACH for one in said)
            else None
        )

    @cached_property
    def _show_subject(self) -> str | None:
        """The thing that a show names all the way through."""
        length = len(self._script.text.text)
        name, said = self._leading(0, length)
        steady = all(later - earlier < length / 4 for earlier, later in pairwise([0, *said, length]))
        return name if steady and len(said) >= max(length / NAME_REACH, 2 * _THROUGHOUT) else None

    def _leading(self, begin: int, end: int) -> tuple[str | None, list[int]]:
        """The thing that is named far more often than any other between two offsets, and where."""
        script = self._script
        offsets: defaultdict[str, list[int]] = defaultdict(list)
        for name in script.names.covered(begin, end):
            joined = re.match(r"\s(?:and|&)\s[A-Z]", script.text.text[name.end : name.end + 6])
            if self._is_a_thing(name) and not (joined or script.is_guarded(name.begin, name.end)):
                offsets[script.said(name.begin, name.end)].append(name.begin)
        ranked = sorted(offsets.items(), key=lambda item: -len(item[1]))
        clear = ranked and all(len(ranked[0][1]) > 1.5 * len(said) for _, said in ranked[1:2])
        return ranked[0] if clear else (None, [])

    def venue(self, offset: int) -> str | None:
        """The house, inn or museum that the show is visiting: the last one named, if it has not moved on since."""
        script = self._script
        named = [one for noun in script.table.words("venues") for one in self._named.get(noun, ())]
        near = sorted(one for one in named if offset - NAME_REACH < one[0] < offset)
        if len({_bare(name) for _, name in near}) != 1:
            return None
        since, segment = script.sentences.at(near[-1][0]), script.show.document.select(layers.Segment).at(offset)
        if not since or (segment and segment.begin > since.begin):
            return None
        moved = any(name.type != "person" for name in script.names.covered(since.end, offset))
        moved = moved or self._meets_another(script.table.words("venues"), since.end, offset)
        return None if moved else sentence_case(_bare(near[-1][1]))

    def _is_a_thing(self, name: layers.Name) -> bool:
        """As opposed to a person, a town or a country."""
        script, said = self._script, self._script.said(name.begin, name.end)
        entry, lexicon = script.linked.get(said), script.text.lexicon
        is_person = name.type == "person" and (script.full_name(said) or lexicon.is_given_name(said.lower()))
        is_area = entry.type in _AREAS if entry else lexicon.is_nationality(said.lower())
        is_person = is_person or any(said in person.split() for person in self._people)
        return not (is_person or is_area or script.is_common(said))

    @cached_property
    def _people(self) -> set[str]:
        said = (self._script.said(name.begin, name.end) for name in self._script.names if name.type == "person")
        return {name for name in said if " " in name and self._script.full_name(name) == name}

    def just_introduced(self, offset: int) -> str | None:
        """What "it" is when it is built or founded: the one thing that the sentence before presents by name."""
        script = self._script
        for begin, end in islice(self._before(offset), 1, 2):
            names = [one for one in script.names.covered(begin, end) if self._is_a_thing(one)]
            if len(names) == 1:
                name = names[0]
                before, after = script.text.folded[begin : name.begin], script.text.folded[name.end : end]
                presented = re.search(r"(?:\b(?:is|was|stands|lies|sits)|['’]s)\s(the\s)?$", before)
                if presented and re.match(r"[.,]|\s(?:in|on|near)\s", after) and not re.search(r"\ban?\b", before):
                    return ("the " if presented[1] else "") + script.said(name.begin, name.end)
        return None

    def _ends_a_phrase(self, following: Token, is_the_verb: bool) -> bool:
        script = self._script
        if following.capitalised or following.gap == "-" or following.key in ("of", "that", "which", "where"):
            return False
        return not script.syntax.tag(following).startswith("NN") or is_the_verb

    def _meets_another(self, nouns: Iterable[str], begin: int, end: int) -> bool:
        another = rf"\b(?:an?|another|other|new|second|next)\s(?:[\w-]+\s){{0,2}}(?:{'|'.join(sorted(nouns))})\b"
        return bool(re.compile(another).search(self._script.text.folded, begin, end))

    def _name_of(self, noun: str, offset: int) -> str | None:
        script = self._script
        kinds = next((one.split() for one in script.table.data["synonyms"]["nouns"] if noun in one.split()), [noun])
        every = sorted(one for kind in kinds for one in self._named.get(kind, ()))
        near = [one for one in every if offset - STORY_REACH < one[0] < offset]
        rivals = [at for at, name in near if _bare(name) != _bare(near[-1][1])]
        # A rival belongs to the story before if it was last named well before this one was first named.
        if near and (not rivals or rivals[-1] + _ANOTHER_STORY < min(at for at, _ in near if at not in rivals)):
            name = near[-1][1]
            last = max(near[-1][0], script.text.text.rfind(_bare(name), 0, offset))
            own = script.sentences.at(last)
            if offset - last < NAME_REACH and not self._meets_another(kinds, own.end if own else last, offset):
                return name
        if len(every) >= _THROUGHOUT and len({_bare(name) for _, name in every}) == 1 and every[0][0] < offset:
            return every[0][1]
        return None

    @cached_property
    def _named(self) -> dict[str, list[tuple[int, str]]]:
        """Where the show names one of each kind, as in "Harby Mill", "Harby, a mill" and "a mill called Harby"."""
        script = self._script
        found: dict[str, list[tuple[int, str]]] = {}
        for name in script.names:
            if not script.is_guarded(name.begin, name.end):
                for noun, words in self._kinds_of(name):
                    found.setdefault(noun, []).append((name.begin, words))
        return found

    def _kinds_of(self, name: layers.Name) -> Iterator[tuple[str, str]]:
        script, said = self._script, self._script.said(name.begin, name.end)
        before = script.text.folded[max(name.begin - 40, 0) : name.begin].replace("\n", " ")
        after = script.said(name.end, name.end + 70) if script.text.text[name.end : name.end + 1] != "-" else ""
        whole = f"the {said}" if before.endswith(" the ") or before == "the " else said
        words = said.lower().split()
        if re.search(r"\w\s[A-Z][\w.]*\s(?:(?:and|&)\s)?$", script.text.text[max(name.begin - 40, 0) : name.begin]):
            return  # Only a part of a longer name.
        whole = f"the {said}" if re.search(r"\w['’]s $", before) else whole
        if words[1:] and (name.type != "person" or not script.full_name(said)):
            yield words[0] if words[0] in script.table.words("leading_heads") else words[-1], whole
            if "of" in words[1:]:
                yield words[words.index("of", 1) - 1], whole
        if match := re.match(r"(?:(['’]s) )?([A-Za-z]+)\b(?![-'’])", after):
            noun = match[2].lower()
            if match[1] and any(noun in one.split() for one in script.table.data["synonyms"]["nouns"]):
                yield noun, f"{said}{match[0]}"
            elif not match[1] and whole != said and script.text.lexicon.tag(noun) in ("NN", ""):
                yield noun, f"{whole} {match[2]}"
        if name.type == "person":
            return
        sentence = script.sentences.at(name.begin)
        if name.type == "organisation" and sentence and script.said(sentence.begin, name.begin) in ("", "The"):
            is_firm = (
                words[-1] in script.table.words("firms") or words[-1] not in script.language.cues.organisation_heads
            )
            yield from [("company", whole)] * is_firm
        opens = not re.search(r"\b(?:in|of|at|on|near|from|to) (?:the )?$", before)
        if opens and (
            match := re.match(
                r"(?:,|is|was) (?:an?|the) (?:[\w'’-]+ ){0,3}?([a-z]+)(?:[,.]| (?:in|on|that|with)\b)", after
            )
        ):
            yield match[1], whole
        if match := re.search(
            r"([a-z]+),? (?:called|named|known as) (?:the )?$|the (island|city|town|village) of $", before
        ):
            yield match[1] or match[2], whole


def _bare(name: str) -> str:
    return name.removeprefix("the ")
