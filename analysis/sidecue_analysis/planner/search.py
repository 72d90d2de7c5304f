"""Finds the cheapest set of actions that reaches a goal, paying once for an action that several others need.

Sharing makes this NP-hard: it is optimal delete-free planning. So this is branch and bound, with the landmark-cut
bound of Helmert and Domshlak. A landmark is a set of actions of which every plan has one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

GOAL = -1
MAX_VISITS = 200_000
"""The actions of all branches together. Past this, the best plan so far is the answer."""


class Action(NamedTuple):
    needs: frozenset[int]
    gives: frozenset[int]
    cost: int


class Found(NamedTuple):
    """Actions in running order, and which of them gives each fact. `proven` is false if the limit cut the search."""

    actions: list[int]
    makers: dict[int, int]
    cost: int
    proven: bool = False


def cheapest(actions: Sequence[Action]) -> Found | None:
    root = _Problem(dict(enumerate(actions)))
    best = root.greedy()
    if best is None:
        return None
    branches, visits = [root], 0
    while branches:
        problem = branches.pop()
        visits += len(problem.actions)
        if visits > MAX_VISITS:
            return best
        bound, slack = problem.bound(best.cost)
        if bound >= best.cost:
            continue
        tight = problem.only(number for number in slack if not slack[number]).greedy()
        if tight and tight.cost < best.cost:
            best = tight
        # A plan with an action costs at least the bound plus that action's slack.
        branches += problem.only(number for number in slack if bound + slack[number] < best.cost).split(slack)
    return best._replace(proven=True)


class _Problem:
    """Those of the given actions that lead to the goal."""

    def __init__(self, actions: Mapping[int, Action]) -> None:
        self.givers: dict[int, list[int]] = defaultdict(list)
        for number, action in actions.items():
            for fact in action.gives:
                self.givers[fact].append(number)
        self.actions = {number: actions[number] for number in sorted(_upstream(actions, self.givers.__getitem__))}
        self.readers: dict[int, list[int]] = defaultdict(list)
        for number, action in self.actions.items():
            for fact in action.needs:
                self.readers[fact].append(number)

    def only(self, numbers: Iterable[int]) -> "_Problem":
        return _Problem({number: self.actions[number] for number in numbers})

    def greedy(self) -> Found | None:
        """The plan that would be cheapest if nothing were shared."""
        _, makers, _ = self._reach(sum)
        if GOAL not in makers:
            return None
        used = _upstream(self.actions, lambda fact: [makers[fact]])
        ordered = [number for number in dict.fromkeys(makers.values()) if number in used]
        return Found(ordered, makers, sum(self.actions[number].cost for number in ordered))

    def split(self, slack: Mapping[int, int]) -> list["_Problem"]:
        """A problem for each way to give the dearest fact that is sure to be needed, the most promising last."""
        prices, _, _ = self._reach(max)
        if GOAL not in prices:
            return []
        forced = _upstream(self.actions, lambda fact: self.givers[fact] if len(self.givers[fact]) == 1 else [])
        needed = {GOAL}.union(*(self.actions[number].needs for number in forced))
        fact = max(
            (fact for fact in sorted(needed) if len(self.givers[fact]) > 1), key=prices.__getitem__, default=None
        )
        if fact is None:
            return []
        barred = {
            number: self.actions[number]._replace(gives=self.actions[number].gives - {fact})
            for number in self.givers[fact]
        }
        return [
            _Problem(self.actions | barred | {number: self.actions[number]})
            for number in sorted(barred, key=slack.__getitem__, reverse=True)
        ]

    def bound(self, enough: int) -> tuple[int, dict[int, int]]:
        """A cost that no plan beats, or `enough`; and each action's slack, the part of its cost that is not counted."""
        prices, _, dearest = self._reach(max)
        slack = {number: self.actions[number].cost for number in dearest}
        bound = 0 if GOAL in prices else enough
        while bound < enough and prices[GOAL]:
            landmark = self._landmark(slack, dearest)
            share = min(slack[number] for number in landmark)
            bound += share
            for number in landmark:
                slack[number] -= share
            self._lower(landmark, slack, prices, dearest)
        return bound, slack

    def _landmark(self, slack: Mapping[int, int], dearest: Mapping[int, int | None]) -> set[int]:
        """The actions that enter the zone from which the goal costs nothing more, following dearest needs."""
        zone, inside, entries = [GOAL], {GOAL}, []
        for fact in zone:
            for number in self.givers[fact]:
                if slack.get(number):
                    entries.append(number)
                elif (need := dearest.get(number)) is not None and need not in inside:
                    inside.add(need)
                    zone.append(need)
        return {number for number in entries if dearest[number] not in inside}

    def _lower(
        self, cheaper: Iterable[int], costs: Mapping[int, int], prices: dict[int, int], dearest: dict[int, int | None]
    ) -> None:
        """Brings the result of `_reach(max)` up to date, after some actions became cheaper."""
        heap: list[tuple[int, int]] = []
        while True:
            for number in cheaper:
                needs, gives, _ = self.actions[number]
                need = dearest[number] = max(needs, key=prices.__getitem__) if needs else None
                price = costs[number] + (0 if need is None else prices[need])
                for fact in gives:
                    if price < prices[fact]:
                        prices[fact] = price
                        heappush(heap, (price, fact))
            if not heap:
                return
            _, fact = heappop(heap)
            cheaper = [number for number in self.readers[fact] if dearest.get(number) == fact]

    def _reach(
        self, combine: Callable[[Iterable[int]], int]
    ) -> tuple[dict[int, int], dict[int, int], dict[int, int | None]]:
        """Dijkstra's search: each fact's price and maker, and each reached action's dearest need."""
        waiting = {number: len(action.needs) for number, action in self.actions.items()}
        dearest: dict[int, int | None] = {number: None for number, count in waiting.items() if not count}
        heap = sorted((self.actions[number].cost, number) for number in dearest)
        prices: dict[int, int] = {}
        makers: dict[int, int] = {}
        while heap:
            price, maker = heappop(heap)
            for fact in self.actions[maker].gives:
                if fact in prices:
                    continue
                prices[fact], makers[fact] = price, maker
                for number in self.readers[fact]:
                    waiting[number] -= 1
                    if not waiting[number]:
                        dearest[number] = fact
                        needs, _, cost = self.actions[number]
                        heappush(heap, (cost + combine(map(prices.__getitem__, needs)), number))
        return prices, makers, dearest


def _upstream(actions: Mapping[int, Action], givers: Callable[[int], list[int]]) -> set[int]:
    used: set[int] = set()
    facts, seen = [GOAL], {GOAL}
    for fact in facts:
        for number in givers(fact):
            used.add(number)
            facts += actions[number].needs - seen
            seen |= actions[number].needs
    return used
