"""What particular tools write."""

from sidecue_analysis.subtitles import parse_subtitles


def read(*texts, seconds=2.0):
    cues = (f"00:{at * seconds:06.3f} --> 00:{(at + 1) * seconds:06.3f}\n{text}" for at, text in enumerate(texts))
    captions = parse_subtitles("\n\n".join(["WEBVTT", *cues]).encode(), "show.vtt", print)
    return [(caption.start, caption.end, caption.text, caption.speaker) for caption in captions]


def test_hard_spaces_and_loose_word_times_are_no_text():
    assert read(r"\h\hGood<00:00:01.5> evening\hall") == [(0, 2, "Good evening all", None)]


def test_a_diariser_s_labels_are_speakers():
    assert read("[SPEAKER_00]: Hello.", "[Ann]: Hi.") == [(0, 2, "Hello.", "SPEAKER_00"), (2, 4, "Hi.", "Ann")]


def test_a_line_highlighted_word_by_word_is_given_once():
    cues = "<u>We</u> love Rome", "We <u>love</u> Rome", "We love <u>Rome</u>"
    assert read(*cues, seconds=0.5) == [(0, 1.5, "We love Rome", None)]


def test_html_entities_in_ttml():
    ttml = b'<tt><body><p begin="1s" end="2s">Caf&eacute;&nbsp;&amp; &lt;bar&gt;</p></body></tt>'
    assert [caption.text for caption in parse_subtitles(ttml, "show.xml", print)] == ["Café & <bar>"]
