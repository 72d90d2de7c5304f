"""Finds the cheapest set of actions that reaches a goal, paying once for an action that several others need.

Sharing makes this NP-hard: it is optimal delete-free planning. So this is branch and bound, with the landmark-cut
bound of Helmert and Domshlak. A landmark is a set of actions of which every plan has one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

GOAL = -1
MAX_VISITS = 1_000_000

Costs = dict[int, int]
Landmark = tuple[frozenset[int], int]


class Action(NamedTuple):
    needs: frozenset[int]
    gives: tuple[int, ...]
    cost: int


class Found(NamedTuple):
    """Actions in running order, and which of them gives each fact. `proven` is false if the limit cut the search."""

    actions: list[int]
    makers: dict[int, int]
    proven: bool


def cheapest(actions: Sequence[Action]) -> Found | None:
    return _Search(actions).run()


class _Search:
    def __init__(self, actions: Sequence[Action]) -> None:
        self.actions = actions
        self.visits = 0
        self.readers: dict[int, list[int]] = defaultdict(list)
        self.givers: dict[int, list[int]] = defaultdict(list)
        for number, action in enumerate(actions):
            for fact in action.needs:
                self.readers[fact].append(number)
            for fact in action.gives:
                self.givers[fact].append(number)

    def run(self) -> Found | None:
        costs = self._relevant({number: action.cost for number, action in enumerate(self.actions)})
        best = self._greedy(costs)
        if best is None:
            return None
        least = self._cost(best.actions)
        branches: list[tuple[Costs, list[Landmark], int]] = [(costs, [], 0)]
        while branches:
            if self.visits > MAX_VISITS:
                return best
            costs, landmarks, paid = branches.pop()
            left = self._cut(costs, landmarks, least - paid)
            if left is None:
                continue
            bound = paid + sum(price for _, price in landmarks)
            found = self._greedy({number: cost for number, cost in costs.items() if left[number] == 0})
            assert found, "the landmarks leave a plan that costs nothing more"
            if self._cost(found.actions) < least:
                best, least = found, self._cost(found.actions)
            if bound >= least:
                continue
            # This plan costs more than the bound, so it has two actions of some landmark. Try one out, and then in.
            used = set(found.actions)
            cut, _ = max(landmarks, key=lambda landmark: (len(landmark[0] & used) - 1) * landmark[1])
            choice = max(sorted(cut & used), key=costs.__getitem__)
            costs = self._relevant({number: cost for number, cost in costs.items() if bound + left[number] < least})
            others = [landmark for landmark in landmarks if choice not in landmark[0]]
            branches.append((costs | {choice: 0}, others, paid + costs[choice]))
            branches.append(({number: cost for number, cost in costs.items() if number != choice}, landmarks, paid))
        return best._replace(proven=True)

    def _cut(self, costs: Costs, landmarks: list[Landmark], budget: int) -> Costs | None:
        """Adds landmarks until the goal is free, and returns the costs left over; None if no plan beats the budget."""
        left = dict(costs)
        for cut, price in landmarks:
            budget -= price
            for number in cut & left.keys():
                left[number] -= price
        while budget > 0:
            prices, _, dearest = self._reach(left, max)
            if GOAL not in prices:
                return None
            if prices[GOAL] == 0:
                return left
            zone, entries = [GOAL], []
            inside = {GOAL}
            for fact in zone:
                for number in self.givers[fact]:
                    if number not in dearest:
                        continue
                    if left[number]:
                        entries.append(number)
                    elif (need := dearest[number]) is not None and need not in inside:
                        inside.add(need)
                        zone.append(need)
            cut = frozenset(number for number in entries if dearest[number] not in inside)
            price = min(left[number] for number in cut)
            landmarks.append((cut, price))
            budget -= price
            for number in cut:
                left[number] -= price
        return None

    def _reach(
        self, costs: Costs, combine: Callable[[Iterable[int]], int]
    ) -> tuple[dict[int, int], dict[int, int], dict[int, int | None]]:
        """Dijkstra's search: each fact's price and maker, and each reached action's dearest need."""
        self.visits += len(costs)
        actions = self.actions
        waiting = {number: len(actions[number].needs) for number in costs}
        dearest: dict[int, int | None] = {number: None for number, count in waiting.items() if not count}
        heap = sorted((costs[number], number) for number in dearest)
        prices: dict[int, int] = {}
        makers: dict[int, int] = {}
        while heap:
            price, maker = heappop(heap)
            for fact in actions[maker].gives:
                if fact in prices:
                    continue
                prices[fact], makers[fact] = price, maker
                for number in self.readers[fact]:
                    if number in waiting:
                        waiting[number] -= 1
                        if not waiting[number]:
                            dearest[number] = fact
                            before = combine(map(prices.__getitem__, actions[number].needs))
                            heappush(heap, (before + costs[number], number))
        return prices, makers, dearest

    def _greedy(self, costs: Costs) -> Found | None:
        """The plan that would be cheapest if nothing were shared."""
        _, makers, _ = self._reach(costs, sum)
        if GOAL not in makers:
            return None
        used = self._upstream(lambda fact: [makers[fact]])
        return Found([number for number in dict.fromkeys(makers.values()) if number in used], makers, False)

    def _relevant(self, costs: Mapping[int, int]) -> Costs:
        used = self._upstream(lambda fact: [number for number in self.givers[fact] if number in costs])
        return {number: cost for number, cost in costs.items() if number in used}

    def _upstream(self, givers: Callable[[int], list[int]]) -> set[int]:
        used: set[int] = set()
        facts, seen = [GOAL], {GOAL}
        for fact in facts:
            for number in givers(fact):
                used.add(number)
                facts += self.actions[number].needs - seen
                seen |= self.actions[number].needs
        return used

    def _cost(self, numbers: Iterable[int]) -> int:
        return sum(self.actions[number].cost for number in numbers)
