"""Lets a package offer names whose modules need an extra or are slow to load."""

import ast
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any


def lazy_names(package: str) -> Callable[[str], Any]:
    """A module `__getattr__` (PEP 562) that carries out the package's imports under `if TYPE_CHECKING` at first use."""

    def load(name: str) -> Any:
        if name not in _homes(package):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(_homes(package)[name]), name)

    return load


@cache
def _homes(package: str) -> dict[str, str]:
    """The module of each name. The package's own modules are left out, since Python imports those by itself."""
    source = Path(str(import_module(package).__file__)).read_bytes()
    blocks = [node for node in ast.parse(source).body if isinstance(node, ast.If)]
    imports = [node for block in blocks for node in block.body if isinstance(node, ast.ImportFrom)]
    return {one.name: node.module for node in imports if node.module and node.module != package for one in node.names}
