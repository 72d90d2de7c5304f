import pytest

from sidecue_analysis.knowledge import Entity
from sidecue_core.errors import SidecueError
from sidecue_generator.blocklist import ASPECTS, default_blocklist, extend, read_rules

ISRAEL = Entity(id="Q801", same_as=["iso3166:IL"], labels={"en": "Israel", "fr": "Israël"})


def rules(tmp_path, text, encoding="utf-8"):
    (tmp_path / "list.txt").write_bytes(text.encode(encoding))
    return read_rules(tmp_path / "list.txt")


@pytest.mark.parametrize(
    "line",
    [
        "Perú = capital, map",
        "Perú=Capital MAP  # contested",
        "Perú: capital, maps",
        "Perú;capital;map;;",
        '"Perú","capital, map"',
        "Perú\tcapital\tmap",
        "\n\n# Ours\nPerú = capital\r\nPerú = map\r\n",
    ],
)
def test_a_rule_may_be_typed_in_many_ways(tmp_path, line):
    assert rules(tmp_path, line) == {"Perú": {"capital", "map"}}


def test_a_bare_name_blocks_everything_and_keeps_its_punctuation(tmp_path):
    assert rules(tmp_path, "Washington, D.C.\niso3166:PE", "utf-16") == {
        "Washington, D.C.": ASPECTS,
        "iso3166:PE": ASPECTS,
    }


@pytest.mark.parametrize(
    ("line", "cause"), [("Peru = capitol", "cannot block 'capitol'"), ("= map", "expected a name")]
)
def test_a_bad_rule_is_named_by_its_line(tmp_path, line, cause):
    with pytest.raises(SidecueError, match=f"list.txt, line 2: {cause}"):
        rules(tmp_path, f"Chile\n{line}")


def test_the_operators_line_replaces_ours_under_any_name(tmp_path):
    assert default_blocklist().blocks(ISRAEL, "capital")
    own = extend(default_blocklist(), rules(tmp_path, "ISRAEL = flag\nJerusalem = nothing"))
    assert (own.blocks(ISRAEL, "capital"), own.blocks(ISRAEL, "flag")) == (False, True)
    assert default_blocklist().blocks_option("Jerusalem")
    assert not own.blocks_option("Jerusalem")
