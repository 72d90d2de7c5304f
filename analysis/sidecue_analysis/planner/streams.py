"""Connects streams to analysers until no new stream appears, by matching subgraphs alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from sidecue_analysis.planner.model import Binding, Description, Output, Pattern, Triple, variables

MAX_STREAMS = 5_000
MAX_DEPTH = 100
MAX_COMPARISONS = 2_000_000

Index = dict[tuple[str, str], list[Triple]]


class Stream(NamedTuple):
    """The exemplars in one typical message, and what is known about them."""

    elements: frozenset[str]
    facts: frozenset[Triple]


class Use(Struct, frozen=True, eq=False):
    """An analyser with a stream for each input and output. Streams are numbered by their place in `Space.streams`."""

    description: Description
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]


class _Full(Exception):
    pass


class Space:
    """Every stream that the descriptions can make, and every way to make it. `complete` is false if a limit cut it."""

    def __init__(self, descriptions: Sequence[Description], background: Iterable[Triple]) -> None:
        self.streams: list[Stream] = []
        self.uses: list[Use] = []
        self.complete = True
        self._background = _index(background)
        self._numbers: dict[Stream, int] = {}
        self._depths: list[int] = []
        self._indexes: list[Index] = []
        self._exemplars: dict[tuple[str, ...], str] = {}
        self._seen: set[tuple[object, ...]] = set()
        self._comparisons = 0
        try:
            self._explore(descriptions)
        except _Full:
            self.complete = False

    def matches(self, pattern: Pattern) -> bool:
        """Whether any stream fits the pattern."""
        self._comparisons = 0
        try:
            return any(self._match(pattern, number) for number in range(len(self.streams)))
        except _Full:
            self.complete = False
            return False

    def connections(self, patterns: Sequence[Pattern]) -> list[tuple[int, ...]]:
        """Each choice of a stream for every pattern that one substitution allows."""
        self._comparisons = 0
        found: dict[tuple[int, ...], None] = {}
        try:
            options = [
                [(number, binding) for number in range(len(self.streams)) for binding in self._match(pattern, number)]
                for pattern in patterns
            ]
            for inputs, _ in self._join(options, (), {}):
                found[inputs] = None
        except _Full:
            self.complete = False
        return list(found)

    def _explore(self, descriptions: Sequence[Description]) -> None:
        listeners = self._listeners(descriptions)
        matched: list[list[list[tuple[int, Binding]]]] = [[[] for _ in one.inputs] for one in descriptions]
        for description in descriptions:
            if not description.inputs:
                self._use(description, (), {})
        # The list grows as it is read, breadth first. Each choice of inputs is tried when the last of them arrives.
        for number, stream in enumerate(self.streams):
            keys = {None, *(fact[1:] for fact in stream.facts)}
            for which, slot in sorted(chain.from_iterable(listeners.get(key, ()) for key in keys)):
                description, options = descriptions[which], matched[which]
                if fresh := [(number, binding) for binding in self._match(description.inputs[slot], number)]:
                    for inputs, binding in self._join([*options[:slot], fresh, *options[slot + 1 :]], (), {}):
                        self._use(description, inputs, binding)
                    options[slot] += fresh

    def _listeners(self, descriptions: Sequence[Description]) -> dict[tuple[str, str] | None, list[tuple[int, int]]]:
        """Files each input under its rarest predicate and object, so that a stream meets only inputs it may fit."""
        common = {fact[1:] for facts in self._background.values() for fact in facts}
        counts = Counter(fact[1:] for one in descriptions for output in one.outputs for fact in output.facts)
        listeners = defaultdict(list)
        for which, description in enumerate(descriptions):
            for slot, pattern in enumerate(description.inputs):
                keys = [triple[1:] for triple in pattern.triples if triple[2][0] != "?" and triple[1:] not in common]
                listeners[min(keys, key=counts.__getitem__, default=None)].append((which, slot))
        return listeners

    def _match(self, pattern: Pattern, number: int) -> list[Binding]:
        elements, index = self.streams[number].elements, self._indexes[number]
        bindings: list[Binding] = [{}]
        for triple in _narrowest_first(pattern):
            bindings = [
                extended
                for binding in bindings
                for extended in self._extend(binding, triple, index)
                if all(extended[name] in elements for name in pattern.carries if name in extended)
            ]
        return bindings

    def _extend(self, binding: Binding, triple: Triple, index: Index) -> Iterator[Binding]:
        subject, predicate, value = binding.get(triple[0], triple[0]), triple[1], binding.get(triple[2], triple[2])
        key = ("" if subject[0] == "?" else subject, predicate)
        for fact in chain(index.get(key, ()), self._background.get(key, ())):
            self._spend()
            if value[0] == "?":
                if subject != value or fact[0] == fact[2]:
                    yield {**binding, **({subject: fact[0]} if subject[0] == "?" else {}), value: fact[2]}
            elif value == fact[2]:
                yield {**binding, subject: fact[0]} if subject[0] == "?" else binding

    def _join(
        self, options: Sequence[Sequence[tuple[int, Binding]]], inputs: tuple[int, ...], binding: Binding
    ) -> Iterator[tuple[tuple[int, ...], Binding]]:
        if len(inputs) == len(options):
            yield inputs, binding
        elif all(options):
            for number, more in options[len(inputs)]:
                self._spend()
                if all(binding.get(name, term) == term for name, term in more.items()):
                    yield from self._join(options, (*inputs, number), binding | more)

    def _use(self, description: Description, inputs: tuple[int, ...], binding: Binding) -> None:
        depth = 1 + max((self._depths[number] for number in inputs), default=0)
        if depth > MAX_DEPTH:
            self.complete = False
            return
        # An exemplar is named by its analyser and by the terms that the outputs take from the inputs. So the layers
        # of two shows differ, while a cycle that says nothing new comes back to a stream that is already known.
        mentions = sorted({term for output in description.outputs for term in output.mentions})
        origin = (description.name, *(binding[term] for term in mentions if term[0] == "?"))
        for term in mentions:
            if term[0] == "!":
                binding = binding | {term: self._exemplars.setdefault((*origin, term), f"_:{len(self._exemplars)}")}
        known = [self.streams[number].facts for number in inputs]
        outputs = tuple(self._number(self._stream(output, binding, known), depth) for output in description.outputs)
        if (key := (description.name, inputs, outputs)) not in self._seen:
            self._seen.add(key)
            self.uses.append(Use(description, inputs, outputs))

    def _stream(self, output: Output, binding: Binding, known: list[frozenset[Triple]]) -> Stream:
        """Of what the inputs know, the output keeps the facts about its terms, and about the terms of those facts."""
        about = defaultdict(list)
        for fact in chain(((binding.get(s, s), p, binding.get(o, o)) for s, p, o in output.facts), *known):
            about[fact[0]].append(fact)
        self._spend(len(output.facts) + sum(map(len, known)))
        terms = [binding.get(term, term) for term in output.mentions]
        facts: list[Triple] = []
        for term in terms:
            found = about.pop(term, [])
            facts += found
            terms += (fact[2] for fact in found)
        return Stream(frozenset(binding[term] for term in output.carries), frozenset(facts))

    def _number(self, stream: Stream, depth: int) -> int:
        if stream not in self._numbers:
            if len(self.streams) >= MAX_STREAMS:
                raise _Full
            self._numbers[stream] = len(self.streams)
            self.streams.append(stream)
            self._depths.append(depth)
            self._indexes.append(_index(stream.facts))
        return self._numbers[stream]

    def _spend(self, comparisons: int = 1) -> None:
        self._comparisons += comparisons
        if self._comparisons > MAX_COMPARISONS:
            raise _Full


@lru_cache(maxsize=4096)
def _narrowest_first(pattern: Pattern) -> list[Triple]:
    ordered: list[Triple] = []
    left, bound = list(pattern.triples), set[str]()
    while left:
        ordered.append(min(left, key=lambda triple: (triple[0] not in bound, len(variables([triple]) - bound))))
        left.remove(ordered[-1])
        bound |= variables(ordered[-1:])
    return ordered


def _index(facts: Iterable[Triple]) -> Index:
    """Facts by subject and predicate, and by predicate alone. They are sorted, so that every run plans alike."""
    index = defaultdict(list)
    for fact in sorted(facts):
        index[fact[:2]].append(fact)
        index["", fact[1]].append(fact)
    return index
