import importlib
import os
import uuid

import pytest

MODULE = """
from pathlib import Path
from sidecue_analysis import Analyser, Layer
from sidecue_analysis.transcript import Caption, transcript_layer
ANALYSER = Analyser(name={name!r}, version="1", {fields})
"""
PREFIXES = "@prefix : <urn:sidecue:media:> .\n@prefix plan: <urn:sidecue:plan:> .\n@prefix own: <urn:own:> .\n"


@pytest.fixture
def install_analyser(tmp_path, monkeypatch):
    """Install a package with an analyser, for this process and those it starts. `fields` are Python source.

    Each input carries its first variable, and the output carries `new:x`.
    """
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

    def install(name, inputs, output, *, layer=None, cost=1, **fields):
        lines = [f'[] plan:layer "{layer or name}" ; plan:cost {cost}']
        lines += [f'plan:input [ plan:carries "{one.split()[0]}" ; plan:where "{one}" ]' for one in inputs]
        lines += [f'plan:output [ plan:carries "new:x" ; plan:where "{output}" ] .']
        (site / f"{name}.ttl").write_text(PREFIXES + " ;\n".join(lines))
        fields.setdefault("description", f"Path(__file__).with_name('{name}.ttl')")
        fields.setdefault("run", f"lambda document, context: Layer('any', data={{'by': {name!r}}})")
        module = f"plugin_{uuid.uuid4().hex}"
        source = ", ".join(f"{field}={value}" for field, value in fields.items())
        (site / f"{module}.py").write_text(MODULE.format(name=name, fields=source))
        metadata = site / f"{module}-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
        (metadata / "entry_points.txt").write_text(f"[sidecue.analysers]\n{name} = {module}:ANALYSER\n")
        importlib.invalidate_caches()

    return install
