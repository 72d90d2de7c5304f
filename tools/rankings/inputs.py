"""The programmes and the verdicts that a ranking is fitted to."""

import csv
from contextlib import closing

import sidecue
from sidecue.workspace import Workspace
from sidecue_generator import Show


def shows(paths, options, analysis, pattern="*.*.*"):
    """Yield each programme's name and show. The show has these `options`, and is analysed with those of `analysis`."""
    workspace = Workspace(options, print, None)
    with closing(workspace.knowledge()) as knowledge:
        settings = workspace.settings(knowledge, duration=None, coverage=None)
        for file in sorted(one for path in paths for one in (path.glob(pattern) if path.is_dir() else [path])):
            made = sidecue.generate(file, warn=lambda message: None, **analysis)
            yield file.name.split(".")[0], Show(made.document, knowledge, settings, print)


def read_verdicts(path):
    rows = csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t")
    return {row["id"]: float(row["airable"]) for row in rows}
