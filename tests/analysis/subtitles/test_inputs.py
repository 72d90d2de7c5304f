"""Files of the kinds that broadcasters have, beside a video and inside it."""

import pytest

from sidecue_analysis.subtitles import read_embedded, read_subtitles, subtitles_beside, warn_of_unused_tracks
from sidecue_core import SidecueError
from tests.support.needs import INPUTS

PICTURE = "-f lavfi -i testsrc=s=64x48:r=30:d=4"
LEAVES, REACHES, GOES_ON = "The ship leaves Mombasa.", "It reaches Zanzibar.", "The cargo goes on to Lisbon."


def timed(captions):
    return [(caption.start, caption.end, caption.text) for caption in captions]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("short-cp1252.srt", [(1, 3, "Él vive en España.")]),
        ("colon-ms.ttml", [(2.04, 4.92, LEAVES), (6.76, 9.28, REACHES), (10.12, 12.8, GOES_ON)]),
        ("dup-id.ttml", [(2, 4, LEAVES), (6, 9, REACHES)]),
        ("two-langs.dfxp", [(2, 5, "Das Schiff verlässt Mombasa am Morgen."), (6, 9, "Es erreicht Sansibar.")]),
        ("fps23.stl", [(2.002, 5.005, "München and Zürich"), (3003, 3006.003, "Late.")]),
        ("signs.ass", [(2, 5, "The ship leaves Mombasa, at dawn."), (9, 12, REACHES)]),
        ("plain.smi", [(2, 5, LEAVES)]),
        ("br.srt", [(1, 3, "The ship leaves Mombasa at dawn."), (4, 6, "When a<b and c>d it holds.")]),
    ],
)
def test_a_subtitle_file(name, expected):
    assert timed(read_subtitles(INPUTS / name, pytest.fail, "de")) == expected


def test_a_label_that_a_tag_follows():
    captions = read_subtitles(INPUTS / "labels.srt", pytest.fail)
    assert [caption.speaker for caption in captions] == ["Announcer", "Marta", "Marta", None]


def test_timecode_from_one_hour():
    warnings = []
    assert read_subtitles(INPUTS / "onehour.srt", warnings.append)[0].start == 2
    assert ["start at 01:00:00" in warning and "`offset` 3600" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("names", "language", "chosen"),
    [
        (["show.en.sdh.srt"], "", 0),
        (["show.eng.forced.srt", "show.eng.cc.srt"], "en", 1),
        (["show.en-US.vtt", "show.ger.srt", "show.srt"], "de", 1),
        (["show.pt-BR.srt", "SHOW.SRT"], "", 1),
        (["show.en.srt", "show_es-419.ass"], "es", 1),
        (["show.hi.srt", "show.en.hi.srt"], "en", 1),
        (["show.de.srt", "Subs/show (French) [SDH].srt"], "fr", 1),
        (["show.mp4.srt"], "", 0),
        (["show.en.forced.srt", "show.en.non-forced.srt"], "", 1),
        (["show.English (forced).srt", "show.English (United States).srt"], "", 1),
        (["show_track3_[eng].srt"], "", 0),
        (["show.en.closedcaptions.vtt"], "", 0),
        (["Subs/2_English.srt", "Subs/3_German.srt"], "de", 1),
        (["Subs/other/2_English.srt", "Subs/show/2_English.srt", "other.mp4"], "", 1),
        (["Subs/2_English.srt", "other.mp4"], "", None),
        (["show.part2.srt", "show2.srt", "show.2.srt", "show-it.srt", "show-it.mp4", "show.en.forced.srt"], "", None),
    ],
)
def test_the_subtitles_beside_a_video(tmp_path, names, language, chosen):
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = subtitles_beside(tmp_path / "show.mp4", language, lambda _: None)
    assert found == (None if chosen is None else tmp_path / names[chosen])


def test_xml_beside_a_video_counts_only_if_it_is_ttml(tmp_path):
    (tmp_path / "show.xml").write_text("<programme><title>Harbour Days</title></programme>")
    (tmp_path / "show.de.xml").write_bytes((INPUTS / "two-langs.dfxp").read_bytes())
    assert subtitles_beside(tmp_path / "show.mp4", "", pytest.fail) == tmp_path / "show.de.xml"


@pytest.mark.parametrize(
    ("title", "cues", "is_read"), [("Vital-Signs", 8, True), ("Signs", 2, False), ("Commentary", 8, False)]
)
def test_a_lone_track_may_bear_the_programmes_title(ffmpeg, tmp_path, title, cues, is_read):
    lines = (f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n},900\nLine {n}.\n\n" for n in range(cues))
    (tmp_path / "lines.srt").write_text("".join(lines))
    tracks = "-map 0 -map 1 -c:s copy -metadata:s:s:0"
    path = ffmpeg("a.mkv", PICTURE, "-i", tmp_path / "lines.srt", tracks, f"title={title}")
    warnings = []
    warn_of_unused_tracks(path, warnings.append)
    assert (not warnings) == is_read


@pytest.mark.parametrize("text", ["¿Qué? ¡Sí! ½ °C", "© Télé, 20 m²", "Geht´s? § 5, ¼ l", "Café™ ± 5 µm"])
def test_short_windows_1252_text_with_signs(tmp_path, text):
    (tmp_path / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:03,000\n{text}\n", "cp1252")
    assert timed(read_subtitles(tmp_path / "a.srt", pytest.fail)) == [(1, 3, text)]


def test_the_full_dialogue_is_chosen_and_named_and_another_can_be():
    path, warnings = INPUTS / "signs-first.mkv", []
    assert len(read_embedded(path, warnings.append)) == 3
    assert "using its subtitle track 2 (eng, 'Full dialogue'), not track 1 (eng, 'Signs & Songs')" in warnings[0]
    assert len(read_embedded(path, pytest.fail, number=1)) < 3
    with pytest.raises(SidecueError, match="no subtitle track 7 that can be read; it has track 1"):
        read_embedded(path, pytest.fail, number=7)


@pytest.mark.parametrize(
    "marked", ["-disposition:s:0 forced", "-disposition:s:0 comment", "-metadata:s:s:0 title=Audiokommentar"]
)
def test_a_flag_or_a_title_rules_a_track_out(ffmpeg, marked):
    files = "-i", INPUTS / "labels.srt", "-i", INPUTS / "signs.ass"
    path = ffmpeg("a.mkv", PICTURE, *files, "-map 0 -map 1 -map 2 -c:s copy", marked)
    assert [caption.text for caption in read_embedded(path, print)] == ["The ship leaves Mombasa, at dawn.", REACHES]


def test_a_track_of_pictures_is_named(tmp_path):
    path, warnings = tmp_path / "a.mkv", []
    path.write_bytes((INPUTS / "signs-first.mkv").read_bytes().replace(b"S_TEXT/UTF8", b"S_HDMV/PGS\0"))
    warn_of_unused_tracks(path, warnings.append)
    assert "track 2 (eng, 'Full dialogue', pictures) cannot be read as text" in warnings[1]


def test_times_count_from_the_first_picture():
    assert [caption.start for caption in read_embedded(INPUTS / "start10.mp4", pytest.fail)] == [2, 6, 10]


def test_a_cea_608_track():
    captions = read_embedded(INPUTS / "c608.mov", pytest.fail)
    assert [(round(caption.start), caption.text) for caption in captions] == [(2, LEAVES), (7, REACHES)]


@pytest.mark.parametrize("codec", ["libx264 -bf 2", "mpeg2video -bf 2"])
def test_cea_608_captions_inside_the_picture(ffmpeg, tmp_path, codec):
    """The byte pairs go into H.264 by hand. FFmpeg then carries them into a stream whose pictures are reordered."""
    letters = bytes(byte if byte.bit_count() % 2 else byte | 0x80 for byte in b"WE SAIL AT DAWN.")
    pairs = b"\x80\x80" * 18 + bytes.fromhex("9420942094709470") + letters + bytes.fromhex("942f942f")
    pairs = pairs.ljust(180, b"\x80") + bytes.fromhex("942c942c").ljust(60, b"\x80")
    delimiter = b"\0\0\0\1\x09"
    pictures = ffmpeg("a.h264", PICTURE, "-pix_fmt yuv420p -bf 0 -x264-params aud=1").read_bytes().split(delimiter)[1:]
    with (tmp_path / "b.h264").open("wb") as stream:
        for index, picture in enumerate(pictures):
            data = b"\xb5\x00\x31GA94\x03\x41\xff\xfc" + pairs[2 * index : 2 * index + 2] + b"\xff"
            stream.write(
                delimiter + picture[:1] + b"\0\0\1\x06\x04" + bytes([len(data)]) + data + b"\x80" + picture[1:]
            )
    path = ffmpeg("a.ts", "-r 30 -i", tmp_path / "b.h264", f"-c:v {codec} -a53cc 1")
    assert timed(read_embedded(path, pytest.fail)) == [
        (pytest.approx(1, abs=0.1), pytest.approx(3, abs=0.1), "WE SAIL AT DAWN.")
    ]
