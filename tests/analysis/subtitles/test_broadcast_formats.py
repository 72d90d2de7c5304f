import struct

import pytest

from sidecue_analysis.subtitles import parse_subtitles
from sidecue_core import SidecueError


def parse(data):
    warnings = []
    captions = parse_subtitles(data.encode() if isinstance(data, str) else data, "show", warnings.append)
    return [(caption.start, caption.end, caption.text, caption.speaker) for caption in captions], warnings


def ttml(body, parameters="", head=""):
    names = "http://www.w3.org/ns/ttml"
    spaces = f'xmlns="{names}" xmlns:ttp="{names}#parameter" xmlns:ttm="{names}#metadata" xmlns:s="{names}#styling"'
    return f"<tt {spaces} {parameters}><head>{head}</head>\n<body>{body}</body></tt>"


def stl(*subtitles, programme_start=b"10000000"):
    header = (b"850STL25.0110009".ljust(238) + b"%05d" % len(subtitles)).ljust(256) + programme_start
    blocks = (
        struct.pack("<BHBB8BBBB", 0, number, 0xFF, 0, *start, *end, 20, 2, comment) + text.ljust(112, b"\x8f")
        for number, (start, end, text, comment) in enumerate(subtitles)
    )
    return header.ljust(1024) + b"".join(blocks)


def scc(text):
    odd = bytes(byte if byte.bit_count() % 2 else byte | 0x80 for byte in text.encode())
    return (odd + b"\x80" * (len(odd) % 2)).hex(" ", 2)


def test_ttml_nested_times_ticks_and_agents():
    head = '<metadata><ttm:agent xml:id="a"><ttm:name>Host</ttm:name></ttm:agent></metadata>'
    body = """<div begin="10s"><p begin="10000t" dur="2s" ttm:agent="a">Good
        <span>even</span>ing<br/>&lt;all&gt;</p>
        <p><span begin="00:00:05.5" end="6s">Two</span> <span begin="6s" end="7000ms">words</span></p>
        <p begin="soon">Lost</p></div>"""
    captions, warnings = parse(ttml(body, 'ttp:tickRate="10000"', head))
    assert captions == [(11, 13, "Good evening <all>", "Host"), (15.5, 17, "Two words", None)]
    assert warnings == ["show, line 5: skipped a cue with a malformed timestamp: 'soon'"]


@pytest.mark.parametrize(
    ("head", "body", "expected"),
    [
        ("", '<p begin="1s" end="2s">A <span s:display="none">no</span> b</p>', [(1, 2, "A b")]),
        (
            '<styling><style xml:id="h" s:visibility="hidden"/></styling>',
            '<p begin="1s" end="2s" style="h">No <span s:visibility="visible">yes</span></p>',
            [(1, 2, "yes")],
        ),
        ("", '<p begin="1s" end="9s" s:display="none"><set begin="2s" dur="3s" s:display="auto"/>A</p>', [(3, 6, "A")]),
        ('<layout><region xml:id="r" begin="4s" end="6s"/></layout>', '<p region="r">A</p>', [(4, 6, "A")]),
        (
            "",
            '<div timeContainer="seq"><p dur="2s">A</p><div><p dur="1s">B</p></div><p begin="1s" end="3s">C</p></div>',
            [(0, 2, "A"), (2, 3, "B"), (4, 6, "C")],
        ),
        ("", '<div begin="10s"><p begin="1s" dur="2s"><i>A</i></p></div>', [(11, 13, "A")]),
        ("", '<p begin="00:00:01:5" end="00:00:02:500">A</p>', [(1.005, 2.5, "A")]),
        (
            "",
            '<div xml:lang="en"><p begin="1s" end="2s">A</p></div>'
            '<div xml:lang="fr"><p begin="2s" end="3s">B</p></div>',
            [(1, 2, "A"), (2, 3, "B")],
        ),
    ],
    ids=["display", "visibility", "set", "region", "seq", "offset", "milliseconds", "languages in turn"],
)
def test_ttml_gives_what_is_seen(head, body, expected):
    assert parse(ttml(f"<div>{body}</div>", head=head)) == ([(*one, None) for one in expected], [])


def test_ttml_drop_frame_timecode():
    clock = 'ttp:timeBase="smpte" ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001" ttp:dropMode="dropNTSC"'
    captions, _ = parse(ttml('<div><p begin="01:10:00:00" end="01:10:02:00">Hi</p></div>', clock))
    assert captions == [(599.999, 602.001, "Hi", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ttml("<div>"), "line 2: not well-formed"),
        ("<html><p>Hi</p></html>", "expected TTML"),
        ('<!DOCTYPE tt [<!ENTITY a "b">]>' + ttml('<div><p begin="1s">&a;</p></div>'), "entities"),
        (ttml("<div>" * 5000 + "</div>" * 5000), "depth"),
        (ttml("", 'ttp:frameRate="0"'), "positive numbers"),
    ],
    ids=["open tag", "html", "entity", "deep", "rate"],
)
def test_unusable_xml_is_refused(text, message):
    with pytest.raises(SidecueError, match=message):
        parse(text)


def test_stl_counts_from_the_programme_and_leaves_out_slates_and_comments():
    data = stl(
        ((0, 0, 0, 0), (0, 0, 0, 8), b"ARCHIVE 1", 0),
        ((10, 0, 1, 0), (10, 0, 2, 0), b"Check this name", 1),
        ((10, 0, 2, 5), (10, 0, 4, 20), b"\x0d\x0b\x0bGuten Abend\x0a\x0a\x8a\x8a\x0d\x0b\x0baus K\xc8oln.", 0),
    )
    captions, warnings = parse(data + b"cut")
    assert captions == [(2.2, 4.8, "Guten Abend aus Köln.", None)]
    assert len(warnings) == 2


def test_scc_pop_on_from_the_first_hour():
    text = f"Scenarist_SCC V1.0\n\n01:00:01;00\t9420 9420 9470 9470 {scc('HELLO KENYA.')} 942f 942f\n\nnoise\n"
    ((start, end, *said),), warnings = parse(text + "01:00:04;00 942c 942c\n")
    assert (start, end, said) == (pytest.approx(1.3, abs=0.1), pytest.approx(4, abs=0.1), ["HELLO KENYA.", None])
    assert "show, line 5: skipped" in warnings[0]


def test_scc_roll_up_gives_each_line_once():
    lines = [">> HOST: WE SAIL", "FROM PERU", "TO CHILE", "AT DAWN."]
    rows = (f"00:00:0{2 * n};00\t9426 9426 94ad 94ad 9470 9470 {scc(line)}" for n, line in enumerate(lines, 1))
    captions, _ = parse("\n\n".join(["Scenarist_SCC V1.0", *rows]))
    assert [caption[2:] for caption in captions] == [("WE SAIL", "HOST"), *((line, None) for line in lines[1:])]


def test_scc_paint_on_gives_each_line_once():
    painted = [("9152", "WE SAIL"), ("9172", "FROM PERU"), ("9252", "TO CHILE."), ("9152", "AT DAWN.")]
    rows = [f"00:00:0{2 * n};00\t9429 9429 {row} {row} {scc(line)}" for n, (row, line) in enumerate(painted, 1)]
    captions, _ = parse("\n\n".join(["Scenarist_SCC V1.0", *rows, "00:00:12;00\t942c 942c"]))
    assert [caption[2] for caption in captions] == [line for _, line in painted]
