import json

import pytest


def test_a_line_out_for_each_text_with_offsets_in_code_points(sidecue, places_data):
    texts = ["😀 We flew to  Kenya.", "", "Nothing here.", "\ud83d Off to Peru."]
    lines = "\ufeff" + "\r\n\r\n".join(json.dumps({"text": text, "other": 1}) for text in texts)
    result = sidecue("annotate", stdin=lines)
    replies = [json.loads(line)["mentions"] for line in result.out.splitlines()]
    said = [[text[one["begin"] : one["end"]] for one in reply] for text, reply in zip(texts, replies, strict=True)]
    assert (result.code, said) == (0, [["Kenya"], [], [], ["Peru"]])
    assert replies[0][0]["id"] == "geonames:192950"


def test_ids_are_wikidatas_once_it_is_imported(sidecue, full_data):
    result = sidecue("annotate", stdin='{"text": "Angela Merkel flew to Kenya."}')
    assert [mention["id"] for mention in json.loads(result.out)["mentions"]] == ["Q567", "Q114"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Kenya", "expected JSON"),
        ("[" * 100_000, "expected JSON"),
        ('{"text": 3}', 'a string in "text"'),
        ('["text"]', 'a string in "text"'),
        ("x" * (9 << 20), "limit of 8 MiB"),
    ],
    ids=["not JSON", "nested", "number", "list", "too long"],
)
def test_a_bad_line_is_named(sidecue, places_data, line, cause):
    result = sidecue("annotate", stdin='{"text": "Fine."}\n' + line)
    assert (result.code, result.out) == (2, '{"mentions": []}\n')
    assert "standard input, line 2" in result.err
    assert cause in result.err


def test_spotlight_needs_a_url(sidecue):
    result = sidecue("annotate", "--spotlight", "localhost")
    assert (result.code, "--spotlight: expected a URL that starts with http" in result.err) == (2, True)
