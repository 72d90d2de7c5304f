"""The layers below the front ends call an option by its keyword, which each front end words for itself."""

import ast
import re

import pytest

from tests.support.needs import ROOT

FLAG_OR_VARIABLE = re.compile(r"(?<![\w-])--[a-z]{2}|SIDECUE_[A-Z]")


@pytest.mark.parametrize("package", ["analysis/sidecue_analysis", "generator/sidecue_generator", "sidecue/sidecue"])
def test_no_text_names_a_flag_or_an_environment_variable(package):
    texts = [
        node.value
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert texts
    assert [text for text in texts if FLAG_OR_VARIABLE.search(text)] == []
