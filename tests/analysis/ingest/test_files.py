import json

import av
import pytest

from sidecue_analysis.ingest import Extras, ingest
from sidecue_core.errors import SidecueError

SRT = "1\n00:00:01,000 --> 00:00:03,000\nGrüße aus Köln, schön, dass Sie zuhören.\n"


@pytest.fixture
def take(sqlite_store, tmp_path):
    def take(name, content=None, **extras):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return ingest(sqlite_store, tmp_path / name, Extras(**extras), take.warnings.append)

    take.warnings = []
    return take


def record_silence(path, **tags):
    with av.open(str(path), "w") as container:
        container.metadata.update(tags)
        stream = container.add_stream("flac", rate=8000, layout="mono")
        frame = av.AudioFrame(format="s16", layout="mono", samples=16000)
        frame.planes[0].update(bytes(32000))
        frame.sample_rate = 8000
        container.mux([*stream.encode(frame), *stream.encode(None)])


def test_the_same_subtitles_make_one_item_however_they_are_saved(take):
    item, new = take("evening.srt", SRT)
    assert (new, item.kind, item.title, item.original) == (True, "captions", "evening", {"file": "evening.srt"})
    for name, content in [
        ("COPY.SRT", SRT.replace("\n", "\r\n").encode("cp1252")),
        ("copy.txt", SRT.encode("utf-16")),
        ("copy.vtt", "WEBVTT\n\n" + SRT.replace(",000", ".000")),
    ]:
        assert take(name, content) == (item, False)
    assert take("later.srt", SRT.replace(":01,", ":02,"))[0].id != item.id


def test_spacing_and_the_form_of_accents_make_no_second_text(take):
    assert take("a.txt", "Schön so.\n")[0].id == take("b.txt", "Scho\u0308n\xa0so.  \r\n\r\n")[0].id


def test_an_id_is_the_same_in_every_release(take):
    assert take("a.txt", "Plain words.\r\n")[0].id == "77063d8eb7657e06"
    assert take("a.srt", SRT)[0].id == "e84e3191c3075301"


def test_ingesting_again_adds_metadata_and_forgets_none(take, tmp_path):
    take("a.txt", "Words", metadata={"name": "First", "genre": ["News"]})
    (tmp_path / "a.info.json").write_text(json.dumps({"uploader": "Wire", "formats": ["x" * 99] * 999}))
    item, new = take("a.txt", metadata={"name": "Second"})
    assert (new, item.title, item.metadata["genre"], item.metadata["publisher"]) == (False, "Second", ["News"], "Wire")
    assert item.original == {"file": "a.txt", "uploader": "Wire"}
    assert take.warnings == [f"{tmp_path / 'a.info.json'}: left out, being over 32 KiB each: formats"]


def test_media_brings_its_tags_and_later_the_subtitles_beside_it(take, sqlite_store, tmp_path):
    record_silence(tmp_path / "talk [1].flac", title="The talk", date="2014", genre="Science", language="eng")
    (tmp_path / "talk [1].vtt").write_text('WEBVTT\n\nq\n00:01.000 --> 00:02.000\n{"v":1,"kind":"card"}\n')
    item, _ = take("talk [1].flac")
    assert (item.kind, item.original["track_language"]) == ("media", "eng")
    expected = {"@type": "AudioObject", "name": "The talk", "datePublished": "2014", "duration": "PT2S"}
    assert item.metadata.items() >= expected.items()
    assert "inLanguage" not in item.metadata
    (tmp_path / "talk [1].de.srt").write_text(SRT)
    (tmp_path / "talk [1].en.srt").write_text(SRT.replace("Grüße", "Greetings"))
    assert take("talk [1].flac", metadata={"inLanguage": "en"})[0].kind == "captioned-media"
    assert sqlite_store.document(item.id).views["transcript"].text.startswith("Greetings")
    assert "using talk [1].en.srt, not talk [1].de.srt" in take.warnings[0]
    (tmp_path / "talk [1].flac").rename(tmp_path / "moved")
    moved, new = take("moved")
    assert (new, moved.kind, moved.files) == (False, "captioned-media", {"media": str(tmp_path / "moved")})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("absent.srt", None, "cannot be read"),
        (".", None, "not a folder"),
        ("empty.txt", " \n", "has no text"),
        ("broken.mp4", "not a video", "cannot be read as video"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n", "video or audio"),
        ("paper.pdf", "%PDF-1.4", "save this as text first"),
        ("big.txt", "word " * 1_700_000, "limit of 8 MiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_the_cause(take, sqlite_store, tmp_path, name, content, cause):
    with pytest.raises(SidecueError, match=cause) as caught:
        take(name, content)
    assert (str(caught.value.file), sqlite_store.size()) == (str(tmp_path / name), 0)
