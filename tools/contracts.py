"""Two kinds of contract for import-linter, which `pyproject.toml` uses."""

from collections.abc import Iterator
from importlib import import_module

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class _Listing(Contract):
    def faults(self, graph: ImportGraph) -> Iterator[str]:
        raise NotImplementedError

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        faults = sorted(self.faults(graph))
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for fault in check.metadata["faults"]:
            output.print_error(fault)


class Faces(_Listing):
    """From outside, a subpackage offers only its `__init__`, and the modules that its `__all__` names."""

    packages = fields.ListField(subfield=fields.StringField())

    def faults(self, graph: ImportGraph) -> Iterator[str]:
        for face in (child for package in self.packages for child in graph.find_children(package)):
            inside = graph.find_descendants(face)
            offered = {f"{face}.{name}" for name in getattr(import_module(face), "__all__", ())} if inside else set()
            for module in inside - offered:
                for importer in graph.find_modules_that_directly_import(module) - inside - {face}:
                    yield f"{importer} imports {module}. Import from {face} instead."


class OneImporter(_Listing):
    """Each of these outside packages is imported by one module."""

    packages = fields.ListField(subfield=fields.StringField())

    def faults(self, graph: ImportGraph) -> Iterator[str]:
        for package in self.packages:
            if len(importers := graph.find_modules_that_directly_import(package)) != 1:
                yield f"{package} is imported by {', '.join(sorted(importers)) or 'nothing'}."
