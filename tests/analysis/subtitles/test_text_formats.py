import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_analysis.subtitles import parse_subtitles, reader
from sidecue_core import SidecueError
from sidecue_core.track import format_time


def parse(text, warn=pytest.fail):
    return parse_subtitles(text.encode() if isinstance(text, str) else text, "show", warn)


def timed(text, warn=pytest.fail):
    return [(caption.start, caption.end, caption.text) for caption in parse(text, warn)]


def vtt(*texts):
    cues = (f"{format_time(2 * n)} --> {format_time(2 * n + 2)}\n{text}" for n, text in enumerate(texts))
    return "\n\n".join(["WEBVTT", *cues])


def spoken(*texts):
    return [(caption.speaker, caption.text) for caption in parse(vtt(*texts))]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-16", "Grüße aus Köln"),
        ("utf-16-be", "Grüße aus Köln"),
        ("cp1252", "Le président a déclaré que la réforme était nécessaire. Ça commence après l’été."),
        ("cp1252", "Malmö and Tromsø"),
        *(("cp1252", words) for words in ("Ça va très bien.", "¿Qué tal? ¡Olé!", "Perché è così?", "É a mãe dele.")),
        ("utf-8", "É"),
        ("iso8859-2", "Dzień dobry, jesteśmy w Łodzi, są tu książki."),
        ("cp1251", "Добрый вечер, мы начинаем нашу программу."),
        ("shift_jis", "こんばんは、東京からお伝えします。"),
    ],
)
def test_encodings(encoding, words):
    assert timed(f"1\r\n00:00:01,000 --> 00:00:02,000\r\n{words}\r\n".encode(encoding)) == [(1, 2, words)]


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,500 --> 00:00:02,000\nOne\n2\n00:00:03,000 --> 00:00:04,000\n1984\n",
        "1\n\n00:00:01,500 --> 00:00:02,000\n\nOne\n\n2\n\n00:00:03,000 --> 00:00:04,000\n\n1984\n",
        "1\r\r\n00:00:01,50-->00:00:02,00 X1:1\r\r\nOne\r\r\n\r\r\n2\r\r\n00:00:03,00 -> 00:00:04,00\r\r\n1984",
        "WEBVTT FILE\n\nStyle:\n::cue {}\n##\n\n0:03.0 --> 0:04.0\n1984\n \nid\n0:01.5 --> 0:02.0\n<i>One</i>",
        "0:00:01.500,0:00:02.000\n{\\an8}<font color='red'>One</font>\n\n0:00:03.000,0:00:04.000\n1984\n\x1a",
    ],
)
def test_loose_layouts(text):
    assert timed(text) == [(1.5, 2, "One"), (3, 4, "1984")]


def test_a_skipped_block_is_a_warning_with_its_line():
    warnings = []
    text = "1\n00:00:01,000 --> 00:00:02,000\nOne\n\n2\n00:00:xx,000 --> 00:00:04,000\nTwo\n\n3\nno times\nThree\n"
    assert timed(text, warnings.append) == [(1, 2, "One")]
    assert [warning.partition(":")[0] for warning in warnings] == ["show, line 6", "show, line 9"]


def test_only_real_tags_and_entities_go():
    assert spoken("a <b and c > d &lt;i&gt; R&D this&para <inaudible>") == [
        (None, "a <b and c > d <i> R&D this&para <inaudible>")
    ]


def test_hls_segments_rejoin_cues_across_a_clock_wrap():
    def segment(ticks, cue):
        return f"WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:{ticks % 2**33},LOCAL:00:00:00.000\n\n{cue}\n"

    first = 2**33 - 90_000
    text = segment(first, "00:04.000 --> 00:06.000\nAcross")
    text += segment(first + 540_000, "00:00.000 --> 00:01.000\nAcross\n\n00:05.000 --> 00:07.000\nTwice")
    text += segment(first + 540_000, "00:05.000 --> 00:07.000\nTwice")
    assert timed(text) == [(4, 7, "Across"), (11, 13, "Twice")]


@given(st.lists(st.text("abcdef", min_size=4, max_size=4), min_size=2, max_size=12, unique=True), st.integers(2, 4))
def test_rolling_captions_give_each_line_once(lines, rows):
    screens = ["\n".join(lines[max(0, last - rows) : last]) for last in range(1, len(lines) + 1)]
    assert [text for _, text in spoken(*screens)] == lines


def test_a_line_that_grows_word_by_word_is_timed_to_the_word():
    first, second = parse(vtt("we", "we left", "we left Oslo", "we left Oslo\nat", "we left Oslo\nat dawn"))
    assert (first.text, first.marks, second.text) == ("we left Oslo", ((2, 2), (7, 4)), "at dawn")


def test_words_really_said_twice_stay():
    texts = ["No.", "Come here.", "No.", "Why?", "Why? Because.", "Fine."]
    assert [text for _, text in spoken(*texts)] == texts


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["JOHN (V.O.): Hello."], [("JOHN (V.O.)", "Hello.")]),
        (["[Narrator] Dawn.", "[Music] La la"], [("Narrator", "Dawn."), (None, "[Music] La la")]),
        (["- Tea?\n- Please."], [(None, "Tea?"), (None, "Please.")]),
        (["-5 degrees.", "-- and falling"], [(None, "-5 degrees."), (None, "-- and falling")]),
        (["<v A>Hi.</v> <v.loud B>Ho.</v>"], [("A", "Hi."), ("B", "Ho.")]),
        ([">> HOST:", "WELCOME."], [("HOST", "WELCOME.")]),
        (["<i>Narrator:</i>Dawn.", "[Host]<b>Hi</b>"], [("Narrator", "Dawn."), ("Host", "Hi")]),
        (["Note: bring Kenya.", "Step 2: Stir."], [(None, "Note: bring Kenya."), (None, "Step 2: Stir.")]),
        (
            ["She said: Go.", "Go on.", "She said: No."],
            [(None, "She said: Go."), (None, "Go on."), (None, "She said: No.")],
        ),
        (["ana b: hi", "Li Wei: hey", "ana b: so"], [("ana b", "hi"), ("Li Wei", "hey"), ("ana b", "so")]),
    ],
)
def test_speaker_marks(texts, expected):
    assert spoken(*texts) == expected


@pytest.mark.parametrize("text", ["a<b and c>d", "if x<v or y>2", "p<i and q>0 holds", "5<s, 7>u"])
def test_comparisons_are_not_tags(text):
    assert spoken(f"<b class='x'>{text}</b>") == [(None, text)]


@pytest.mark.parametrize(
    "credit",
    [
        ["Harbour Days is made possible by", "Tidewater: Here for you."],
        ["Tidewater Bank: Here for you."],
        ["Brought to you by", "TIDEWATER: Here for you."],
    ],
)
def test_a_sponsor_is_no_speaker(credit):
    talk = ["Ann: Hello.", "Ben: Hi.", *(f"Line {number}." for number in range(40)), "Ann: Bye.", "Ben: Bye."]
    said = spoken(*credit, *talk, *credit)
    assert {speaker for speaker, _ in said} == {None, "Ann", "Ben"}
    assert [text for _, text in said].count(credit[-1]) == 2


def test_the_same_text_at_touching_times_is_one_caption():
    cues = ["00:04.000 --> 00:06.000\nAcross", "00:06.000 --> 00:07.000\nAcross", "00:07.100 --> 00:09.000\nAcross"]
    assert timed("\n\n".join(["WEBVTT", *cues])) == [(4, 7, "Across"), (7.1, 9, "Across")]


def test_ssa_with_its_own_order_of_fields_and_a_bad_line():
    text = "[Script Info]\n[Events]\nFormat: Marked, End, Start, Name, Text\n"
    text += "Dialogue: Marked=0,0:00:02.50,0:00:01.00,NTP,{\\p1}m 0 0{\\p0}One, two\nDialogue: 0,soon,later,,Lost"
    warnings = []
    assert [(one.start, one.end, one.text, one.speaker) for one in parse(text, warnings.append)] == [
        (1, 2.5, "One, two", None)
    ]
    assert [warning.partition(":")[0] for warning in warnings] == ["show, line 5"]


def test_sami_in_two_languages():
    text = """<SAMI><HEAD><STYLE><!-- .ENCC {Name: English; lang: en-US;} .FRCC {lang: fr-FR;} --></STYLE></HEAD><BODY>
    <SYNC Start="1000"><P Class=ENCC ID=Source>Ann<P Class=ENCC>Good<br><i>day</i> &amp; all<P Class=FRCC>Bonjour
    <sync start=2500><p class=ENCC>&nbsp;</p><p class=FRCC>&nbsp;</p></sync></BODY></SAMI>"""
    english, french = (parse_subtitles(text.encode(), "show", pytest.fail, code) for code in ("en", "fr"))
    assert [(one.start, one.end, one.text, one.speaker) for one in english] == [(1, 2.5, "Good day & all", "Ann")]
    assert [one.text for one in french] == ["Bonjour"]


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj", "a PDF file"),
        (b"PK\3\4\0\0\0\0", "a ZIP file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "a picture"),
        (b"{\\rtf1\\ansi Hello}", "an RTF document"),
        (b"{25}{50}Hello", "MicroDVD"),
        (b'WEBVTT\r\n\r\na\r\n00:01.000 --> 00:02.000\r\n{"v":1,"kind":"card"}', "a cue track, not subtitles"),
    ],
)
def test_another_kind_of_file_is_named(data, named):
    with pytest.raises(SidecueError, match=f"^show: .*this is {named}"):
        parse(data)


def test_limits(monkeypatch):
    monkeypatch.setattr(reader, "MAX_CUES", 2)
    with pytest.raises(SidecueError, match="limit of 2 cues"):
        parse(vtt("a", "b", "c"))
    with pytest.raises(SidecueError, match="line 3: a cue is longer"):
        parse(vtt("word " * 20_000))


FRAGMENTS = ["WEBVTT", "", "", "1", "00:01.000 --> 00:02.000", "0:1:2,3 --> 0:1:9,45", "-->", "NOTE", ">>", "- A: b"]
FRAGMENTS += ["<v A>", "a <00:01.500>b", "a", "a b", "X-TIMESTAMP-MAP=MPEGTS:9", "10:00:01.000 --> 10:00:00.000"]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25))
def test_any_lines_give_ordered_captions_or_a_message(lines):
    with contextlib.suppress(SidecueError):
        captions = parse("\n".join(lines), lambda _: None)
        assert all(caption.text and 0 <= caption.start <= caption.end for caption in captions)
        assert captions == sorted(captions, key=lambda caption: caption.start)
