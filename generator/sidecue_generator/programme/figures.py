"""Wrong numbers and years that look as likely as the right one."""

import random
from collections.abc import Collection
from decimal import ROUND_HALF_UP, Decimal

OPTIONS = 4


def wrong_years(year: int, latest: int | None, avoid: Collection[int], chance: random.Random) -> list[int]:
    """Three, on both sides of `year` and none after `latest`. Empty where that cannot be done."""
    gaps = range(1, 4) if year >= 1990 else range(2, 8) if year >= 1850 else range(6, 30)
    sides: list[list[int]] = []
    for direction in -1, 1:
        side: list[int] = []
        other = year
        while len(side) < 2:
            room = latest - other if latest and direction > 0 else gaps.stop
            if room <= 0:
                break
            other += direction * min(chance.choice(gaps), room)
            side += [] if other in avoid else [other]
        sides.append(side)
    earlier, later = sides
    if not later:
        return []
    return earlier + later[:1] if len(later) < 2 or chance.random() < 0.5 else earlier[:1] + later


def wrong_numbers(
    value: Decimal, least: Decimal, most: Decimal | None, avoid: Collection[Decimal], chance: random.Random
) -> list[Decimal]:
    """Two or three, as round as `value`, among which it is equally likely to take each rank.

    A value near a limit gets fewer options rather than a rank that gives it away, and none if that leaves a coin toss.
    """
    ratio = Decimal(str(round(chance.uniform(1.15, 1.4), 2)))
    below = [step for step in _ladder(value, 1 / ratio, chance) if step >= least and step not in avoid]
    above = [step for step in _ladder(value, ratio, chance) if (most is None or step <= most) and step not in avoid]
    count = min(len(below), len(above), OPTIONS - 1)
    if count < 2:
        return []
    rank = chance.randrange(count + 1)
    return below[:rank] + above[: count - rank]


def _ladder(value: Decimal, ratio: Decimal, chance: random.Random) -> list[Decimal]:
    """Steps away from `value` that end as it does: in the same zeros, in a five or a zero, or in the same decimals."""
    unit = _unit(value)
    steps, step = [], value
    for _ in range(OPTIONS + 1):
        if ratio < 1 and step == unit and unit >= 10:
            unit /= 10  # Below 100 come 80 and 60.
        rounded = (step * ratio / unit).to_integral_value(ROUND_HALF_UP) * unit
        step = min(rounded, step - unit) if ratio < 1 else max(rounded, step + unit)
        if value / unit > 20 and value / unit % 10 and step / unit % 10 == 0 and unit % 5:
            step += unit * chance.choice((1, 2)) * (1 if ratio > 1 else -1)  # No round number beside an exact one.
        if step <= 0:
            break
        steps.append(step)
    return steps


def _unit(value: Decimal) -> Decimal:
    exponent = int(value.as_tuple().exponent)
    if exponent < 0:
        return Decimal(1).scaleb(exponent)
    digits = str(int(value))
    kept = digits.rstrip("0")
    unit = Decimal(10 ** (len(digits) - len(kept)))
    if len(kept) > 1:
        return unit * 5 if kept.endswith("5") else unit
    if value == 10:
        return Decimal(2)
    return unit / 2 if kept in "12" and unit > 1 else unit
