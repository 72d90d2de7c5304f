import io

import pytest

from sidecue_cli.caption_lines import read_captions

SAID = ["Fish & chips in São Paulo since", "1963", "and still today."]


def read(data):
    warnings = []
    captions = list(read_captions(io.BytesIO(data if isinstance(data, bytes) else data.encode()), warnings.append))
    return captions, warnings


@pytest.mark.parametrize(
    "data",
    [
        "Fish & chips in São Paulo since\n1963\nand still today.",
        "\ufeff  Fish & chips in São Paulo since \r\n\r\n1963\r\nand still today.\r\n",
        "Fish & chips in São Paulo since\r1963\rand still today.\r",
        '{"text": "Fish & chips in São Paulo since", "start": 1}\n{"text": "1963"}\n{"text": "and still today."}\n',
        '[{"text": "Fish & chips in São Paulo since"}, {"text": "1963"}]\n[ {"text": "and still today."} ]\n',
        "{\\an8}<i>Fish & chips in São Paulo since</i>\n1963\nand still today.",
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Fish & chips in São Paulo since</i>\n1963\n\n"
        "2\n00:00:03,000 --> 00:00:04,000\nand still today.\n",
        "WEBVTT\nKind: captions\n\nNOTE no speech\n\nfirst\n00:01.000 --> 00:02.000 line:0\n"
        "Fish &amp; chips in <00:01.500><c>São Paulo</c> since\n1963\n\n00:03.000 --> 00:04.000\nand still today.",
    ],
)
def test_every_form_of_a_feed_gives_the_same_words(data):
    captions, warnings = read(data)
    assert ([caption.text for caption in captions], warnings) == (SAID, [])


@pytest.mark.parametrize("data", ['{"text": "Hello", "speaker": "Ada"}', "00:01.000 --> 00:02.000\n<v Ada>Hello"])
def test_the_speaker_is_kept(data):
    (caption,), _ = read(data)
    assert (caption.speaker, caption.text) == ("Ada", "Hello")


@pytest.mark.parametrize("line", ["{laughter} Good evening", "[MUSIC] Good evening", "If 2 < 3 and 5 > 4"])
def test_brackets_in_speech_stay(line):
    captions, warnings = read(line)
    assert ([caption.text for caption in captions], warnings) == ([line], [])


def test_a_long_line_is_cut_between_words():
    captions, _ = read("word " * 500)
    assert [len(caption.text.split()) for caption in captions] == [200, 200, 100]


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b'{"words": 1}', "expected"), (b"S\xe3o Paulo", "not UTF-8"), (b"x" * 200_000, "64 KiB"), (b"a\0b\0", "UTF-8")],
    ids=["json", "latin", "long", "utf-16"],
)
def test_a_bad_line_is_reported_and_the_feed_goes_on(line, cause):
    captions, (warning,) = read(b"Before\n" + line + b"\nAfter\n")
    assert [caption.text for caption in captions] == ["Before", "After"]
    assert warning.startswith("standard input, line 2: skipped")
    assert cause in warning
