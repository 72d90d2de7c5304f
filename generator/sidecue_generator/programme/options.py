"""Step 3: wrong options of the answer's own sort and form, from the show, the knowledge and the local models."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from sidecue_analysis import layers
from sidecue_analysis.knowledge import COUNTRY, INSTANCE_OF, Entity
from sidecue_analysis.lang import fold
from sidecue_analysis.models import Models
from sidecue_analysis.text import Token
from sidecue_generator.programme.checks import read
from sidecue_generator.programme.draft import Draft, Rejected
from sidecue_generator.programme.facts import NAMES, NUMERIC, REASONS, Fact
from sidecue_generator.programme.script import STORY_REACH, Script, stems, words_of
from sidecue_generator.programme.statements import is_off_limits
from sidecue_generator.questions import distractors, is_readable
from sidecue_generator.reference import MICROSTATE, Reference, kilometres, population

WRONG = 3
CONSIDERED = 4
"""How many of the likeliest wrong options the models are asked about."""
READER_ACCEPTS = 0.5
"""The probability from which the reader's finding a wrong option as the answer rejects it."""
SURELY_WRONG = 0.65
"""How sure the local writer must be that a phrase is no right answer."""
NOUNS_ALIKE, REASONS_ALIKE = (0.33, 0.72), (0.12, 0.6)
"""A phrase less like the answer than this is of another sort, and one more like it may mean the same."""
_SAME_TOWN_KILOMETRES = 30
_TO_THE_POINT = 0.45
"""How well a phrase from another sentence of the show must fit."""
_GUESSES = 16
_LIKELY_TRUE = 1
"""The model's first guess at a reason, made without the passage, is often true as well."""
_NEAREST = 60
_KNOWN_ZIPF = 2.5
_TERM_ZIPF = 4.0
_GREAT_CITY = 1_000_000

_GUESS = "Answer the question. {question}"
_JUDGE = '{passage}\n\nQuestion: {question}\nBased on the passage, is "{option}" a correct answer, yes or no?'


class Options:
    """Nothing is taken from a grim story or a credit, so that no victim, sponsor or reporter becomes an option."""

    def __init__(
        self,
        script: Script,
        reference: Reference,
        facts: Sequence[Fact],
        models: Models,
    ) -> None:
        self._script, self._reference, self._facts = script, reference, facts
        self._embedder, self._reader, self._writer = models.embedder, models.reader, models.writer
        self._linked = script.linked

    def could_serve(self, fact: Fact) -> bool:
        """Whether it is worth wording a question for this fact."""
        if fact.sort in NAMES:
            return len(self._distinct(self._names_like(fact), self._sentence(fact))) >= WRONG
        return fact.sort in (*NUMERIC, "term") or self._writer is not None

    def wrong(self, draft: Draft) -> list[str]:
        """The wrong options of a draft whose answer is no number."""
        fact, right = draft.fact, draft.right(self._script)
        if draft.answer:
            offered = self._checked(draft.wrong, right, fact)
        elif fact.sort in NAMES:
            offered = self._distinct(self._names_like(fact), f"{self._sentence(fact)} {draft.question}")
        else:
            offered = self._phrases_like(draft)
        refuted = self._refuted(draft, offered if fact.sort in NAMES and not self._reader else offered[:CONSIDERED])
        few = draft.answer or len(refuted) <= WRONG
        wrong = refuted if few else distractors(right, refuted, self._script.show.random(draft.question))
        if not wrong or len(wrong) < 2:
            raise Rejected("there are too few options that are surely wrong")
        return wrong

    def _sentence(self, fact: Fact) -> str:
        return self._script.said(fact.statement.begin, fact.statement.end)

    def _checked(self, offered: Iterable[str], right: str, fact: Fact) -> list[str]:
        """A writer's own options."""
        wrong = list({fold(one): one for one in offered if one and fold(one) != fold(right)}.values())
        said = self._script.stems(fact.statement.begin, fact.statement.end)
        wrong = [one for one in wrong if not (own := stems(self._script.parse(one))) or not own <= said]
        if len(wrong) < 2:
            raise Rejected("the wrong options are repeated, or are true")
        if not all(_is_as_long(one, right, slack=15) for one in wrong):
            raise Rejected("the options differ too much in length")
        return wrong

    def _distinct(self, offered: Iterable[str], beside: str, shared: Iterable[str] = ()) -> list[str]:
        """The first few that have no word in common with each other or with `beside`, but for the `shared` stems."""
        allowed = {*shared, *self._heads}
        taken, chosen = stems(self._script.parse(beside)) - allowed, list[str]()
        for option in offered:
            own = (stems(self._script.parse(option)) or {fold(option)}) - allowed
            if own and taken.isdisjoint(own) and not self._script.show.settings.blocklist.blocks_option(option):
                chosen.append(option)
                taken |= own
                if len(chosen) == 2 * CONSIDERED:
                    break
        return chosen

    def _refuted(self, draft: Draft, options: list[str]) -> list[str]:
        """Those that the reader does not take for the answer anywhere in the show, and that the writer calls wrong."""
        script, fact = self._script, draft.fact
        if self._reader:
            places = [
                (option, match)
                for option in options
                for match in list(re.finditer(rf"\b{re.escape(fold(option))}\b", script.text.folded))[:2]
            ]
            pairs = [(draft, script.passage(*match.span(), before=1)) for _, match in places]
            for (option, match), found in zip(places, read(script, self._reader, pairs), strict=True):
                if found.probability >= READER_ACCEPTS and found.begin < match.end() and match.start() < found.end:
                    options = [other for other in options if other != option]
        if self._writer and fact.sort not in NAMES and not draft.has_gap and len(options) >= 2:
            passage = self._sentence(fact)
            prompts = [_JUDGE.format(passage=passage, question=draft.question, option=option) for option in options]
            denials = self._writer.denials(prompts)
            options = [option for option, sure in zip(options, denials, strict=True) if sure >= SURELY_WRONG]
        return options

    # Names.

    @cached_property
    def _heads(self) -> set[str]:
        """Words such as "River" and "University", which names of one sort share."""
        cues = self._script.language.cues
        return {self._script.language.stem(fold(word)) for word in (*cues.place_heads, *cues.organisation_heads)}

    @cached_property
    def _names(self) -> list[tuple[str, str, int, set[str]]]:
        """Each mention of a name in a statement: its words, its type, its offset and the stems of its statement."""
        script = self._script
        return [
            (script.said(name.begin, name.end), name.type, name.begin, script.stems(one.begin, one.end))
            for one in script.sentences
            if (names := script.names.covered(one.begin, one.end)) and not is_off_limits(script, one.begin, one.end)
            for name in names
        ]

    @cached_property
    def _presenters(self) -> set[str]:
        """Those who are named in a link, a trailer or a credit."""
        script = self._script
        links = (one for one in script.sentences if script.says("housekeeping", one.begin, one.end))
        return {script.said(name.begin, name.end) for one in links for name in script.names.covered(one.begin, one.end)}

    @cached_property
    def _speakers(self) -> set[str]:
        """Those whom the captions name as speaking. Nobody would take them for a figure from history."""
        script = self._script
        labels = (name for name in script.names if script.text.text[name.end : name.end + 1] == ":")
        return {script.said(name.begin, name.end) for name in labels} | {one.speaker or "" for one in script.sentences}

    def _names_like(self, fact: Fact) -> Iterator[str]:
        script, right = self._script, Draft(fact=fact, question="").right(self._script)
        entry = self._linked.get(right)
        if entry and entry.type in ("city", "region", "country"):
            yield from self._places_like(entry, right)
            return
        company = script.stems(fact.statement.begin, fact.statement.end) - script.stems(fact.begin, fact.end)
        # The programme says much the same of these, so they might be right too.
        fitting = {said for said, _, _, words in self._names if len(words & company) >= max(2, len(company) / 2)}
        for said, type, _, _ in sorted(self._names, key=lambda name: abs(name[2] - fact.begin)):
            if fact.sort == "person":
                alike = type == "person" and script.is_surely_a_person(said) and said not in self._presenters
                alike = alike and script.full_name(said) == said
                alike = alike and (said in self._speakers) <= (right in self._speakers)
            else:
                alike = type != "person" and self._is_same_sort(said, right)
            if alike and said not in fitting and said != right and _is_as_long(said, right):
                yield said

    def _is_same_sort(self, one: str, other: str) -> bool:
        """Both have the same head word, or the knowledge calls them the same kind of thing."""
        if one in self._linked and other in self._linked:
            first, second = self._linked[one], self._linked[other]
            return first.id != second.id and not set(first.items(INSTANCE_OF)).isdisjoint(second.items(INSTANCE_OF))
        heads = [stems(self._script.parse(name)) & self._heads for name in (one, other)]
        return bool(heads[0]) and heads[0] == heads[1] and " " in one and " " in other

    def _places_like(self, place: Entity, said: str) -> Iterator[str]:
        """Near ones that fit the same words, with the same article and preposition."""
        reference, country = self._reference, self._reference.country(place)
        if place.type == "country":
            peers = [one for one in reference.countries_near(place)[:20] if population(one) > MICROSTATE]
        elif country and place.coordinates:
            found = self._cities_like(place, country) if place.type == "city" else reference.having(COUNTRY, country.id)
            apart = {one.id: kilometres(place, one) or 0 for one in found if one.type == place.type}
            peers = [one for one in found if apart.get(one.id, 0) > _SAME_TOWN_KILOMETRES]
            peers.sort(key=lambda one: apart[one.id])
        else:
            return

        def frame(entity: Entity) -> list[str]:
            forms = reference.forms(entity)
            return [form.replace(forms["name"], "") for form in forms.values()]

        if reference.name(place) == said:
            names = (reference.option(one) for one in peers if frame(one) == frame(place))
            yield from (name for name in names if name and _is_as_long(name, said))

    def _cities_like(self, city: Entity, country: Entity) -> list[Entity]:
        """Those of its region and of its country that are nearest to it in size."""
        region = self._reference.region(city)
        cities = {one.id: one for area in filter(None, (region, country)) for one in self._reference.cities(area)}
        size = max(population(city), 1)
        alike = (one for one in cities.values() if is_readable(one.name) and 1 / 3 < population(one) / size < 5)
        return list(alike) if size < _GREAT_CITY else self._reference.cities(country)[:12]

    # Terms, things and reasons.

    def _phrases_like(self, draft: Draft) -> list[str]:
        script, fact = self._script, draft.fact
        right = script.said(fact.begin, fact.end)
        answer = words_of(script.parse(right))
        around = script.passage(fact.statement.begin, fact.statement.end, before=1, after=1)
        # A reason from another story would be no temptation.
        reach = STORY_REACH if fact.sort in REASONS else len(script.text.text)
        phrases = [(said, offset) for said, offset in self._phrases(fact) if abs(offset - fact.begin) < reach]
        offered = [said for said, offset in phrases if not around[0] <= offset < around[1]]
        borrowed = set(offered) if fact.sort != "term" else set()
        if self._writer and not draft.has_gap:
            start = answer[0].lower if fact.sort in REASONS else ""
            guesses = self._writer.alternatives(_GUESS.format(question=draft.question), start, _GUESSES)
            offered += (self._tidied(guess, draft) for guess in guesses[_LIKELY_TRUE if start else 0 :])
        offered = [one for one in dict.fromkeys(offered) if self._has_the_form(one, answer, fact)]
        if self._embedder and offered:
            # A noun must be like the answer. A reason must be unlike it, but to the point of the question.
            subject, question, *others = self._embedder.embed([right, draft.question, *offered])
            least, most = REASONS_ALIKE if fact.sort in REASONS else NOUNS_ALIKE
            ideal = question if fact.sort in REASONS else subject
            fit = {
                option: float(ideal @ vector)
                for option, vector in zip(offered, others, strict=True)
                if least <= subject @ vector <= most and (option not in borrowed or ideal @ vector >= _TO_THE_POINT)
            }
            offered = sorted(fit, key=lambda one: -fit[one])
        asked = stems(script.parse(draft.question))
        if fact.sort in REASONS:
            return self._distinct(offered, right, asked | {answer[0].stem})
        head = {answer[-1].stem} if answer[1:] else set()
        return self._distinct(offered, f"{script.said(*around)} {draft.question}", head)

    def _tidied(self, guess: str, draft: Draft) -> str:
        """A model's guess in the form of the show's phrases, with no article before a noun and no closing stop."""
        guess = guess.rstrip(". ")
        guess = guess if draft.fact.sort in REASONS else re.sub(r"^(?:an?|the) ", "", guess, flags=re.IGNORECASE)
        return guess[:1].lower() + guess[1:]

    def _phrases(self, fact: Fact) -> list[tuple[str, int]]:
        """Those of the same sort elsewhere in the show, the nearest first, and for a noun the show's key phrases."""
        script = self._script
        ranges = [other.range for other in self._facts if other.sort == fact.sort]
        ranges.sort(key=lambda other: abs(other[0] - fact.begin))
        if fact.sort == "term":
            terms = script.show.document.select(layers.Definition)
            ranges += [
                (one.begin, one.end)
                for one in terms
                if self._is_rare(one) and not script.is_guarded(one.begin, one.end)
            ]
        if fact.sort == "term" and self._embedder:
            every = script.show.document.select(layers.Keyphrase)
            words = len(script.text.words(*fact.range))
            keys = [key for key in every if len(script.text.words(key.begin, key.end)) == words]
            rare = [key for key in keys if self._is_rare(key)]
            near = sorted(rare, key=lambda key: abs(key.begin - fact.begin))[:_NEAREST]
            ranges += [(key.begin, key.end) for key in near if not script.is_guarded(key.begin, key.end)]
        return [(script.said(begin, end), begin) for begin, end in ranges[:_NEAREST]]

    def _is_rare(self, phrase: layers.Keyphrase | layers.Definition) -> bool:
        words = self._script.text.words(phrase.begin, phrase.end)
        return min(map(self._script.syntax.zipf, words)) < _TERM_ZIPF and self._script.syntax.tag(words[-1]) != "RB"

    def _has_the_form(self, option: str, answer: list[Token], fact: Fact) -> bool:
        script, words, right = self._script, self._script.parse(option), self._script.said(*fact.range)
        if not words or any(script.table.pattern(name).search(fold(option)) for name in ("private", "coarse")):
            return False
        if not all(word.is_word and word.key != "s" and script.syntax.zipf(word) >= _KNOWN_ZIPF for word in words):
            return False
        if not script.language.capitalises_nouns and not all(map(script.syntax.is_lower_case, words)):
            return False
        if fact.sort in REASONS:
            leaning = script.language.words("personal") | script.language.words("pointers") - script.language.table(
                "words"
            ).words("inner")
            stands = leaning.isdisjoint(word.key for word in words[2:]) and len(stems(words)) >= 2
            return stands and words[0].key == answer[0].key and bool(words[-1].stem) and _is_as_long(option, right, 15)
        plural = [one[-1].key.endswith(script.language.plural_endings) for one in (words, answer)]
        noun = all(word.stem for word in words) and script.syntax.tag(words[-1]) in ("NN", "NNS", "")
        agrees = plural[0] == plural[1] or fact.sort == "thing"
        return noun and agrees and abs(len(words) - len(answer)) <= 1 and _is_as_long(option, right)


def _is_as_long(option: str, other: str, slack: int = 8) -> bool:
    shorter, longer = sorted((len(option), len(other)))
    return longer <= max(2 * shorter, shorter + slack)
