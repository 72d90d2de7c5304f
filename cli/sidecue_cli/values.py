"""The library's readers of typed values, as `argparse` wants them."""

import argparse
from collections.abc import Callable
from typing import TypeVar

from sidecue import values

T = TypeVar("T")


def argument(read: Callable[[str], T]) -> Callable[[str], T]:
    def typed(text: str) -> T:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return typed


def number(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if least <= (value := kind(text.replace(",", "."))) <= most:
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"expected a number from {least:g} to {most:g}, got {text[:60]!r}")

    return parse


date = argument(values.date)
density = argument(values.density)
language = argument(values.language)
offset = argument(values.offset)
