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


date = argument(values.date)
density = argument(values.density)
language = argument(values.language)
offset = argument(values.offset)
