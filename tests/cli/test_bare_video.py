import json
import re
import shutil

import pytest

from sidecue_core.track import read_track
from tests.support.needs import ROOT, shared
from tests.support.servers import Started

SAMPLE = ROOT / "sample_media"
PICTURE, TONE = "-f lavfi -i color=s=64x48:d=4", "-f lavfi -i sine=d=4"


def srt(path, text):
    path.write_text(f"1\n00:00:01,000 --> 00:00:03,000\n{text}\n", "utf-8")
    return path


def heard(sidecue, *words):
    result = sidecue("transcript", *words, "--json")
    assert result.code == 0, result.err
    return json.loads(result.out)


def steps(sidecue, *words):
    return [step["analyser"] for step in json.loads(sidecue("plan", *words, "--json").out)["steps"]]


def mentions(document):
    times = document.views["transcript"].times
    return [(span.features["id"], times(span.begin, span.end)[0]) for span in document.layers["entities"].spans]


@pytest.mark.timeout(900)
def test_the_sample_show_needs_no_subtitles(places_data, speech_model, voice_model, tmp_path):
    from sidecue import generate

    video = tmp_path / "show.mp4"
    shutil.copy(SAMPLE / "show.mp4", video)
    options = {"glossary": SAMPLE / "glossary.csv", "speech_model": speech_model, "voice_model": voice_model}
    bare, subtitled = (generate(source, data=places_data, **options) for source in (video, SAMPLE / "show.vtt"))
    wanted, found = mentions(subtitled.document), mentions(bare.document)
    in_time = [id for id, time in wanted if any(id == other and abs(time - when) <= 1 for other, when in found)]
    assert len(wanted) >= 15
    assert len(in_time) >= 0.9 * len(wanted)

    shown = [span.features for span in bare.document.layers["onscreen"].spans]
    assert [(one["name"], one["role"]) for one in shown[:2]] == [
        ("Clara Winslow", "Presenter"),
        ("Martin Ashby", "Coffee roaster"),
    ]
    assert len(bare.document.layers["onscreen"].data["shots"]) == 8
    for caption in bare.captions:
        assert caption.speaker == ("Martin Ashby" if 95 < caption.start < 124 else "Clara Winslow")
    cards = {cue.body["title"]: cue for cue in bare.cues if cue.body.get("text", "").startswith("Now speaking")}
    assert cards.keys() == {"Clara Winslow", "Martin Ashby"}
    assert 96 < cards["Martin Ashby"].start < cards["Martin Ashby"].end < 124
    assert not 95 < cards["Clara Winslow"].start < 124
    assert {span.features["speaker"] for span in bare.document.layers["quotes"].spans} == {
        "Clara Winslow",
        "Martin Ashby",
    }


def test_a_speaker_is_named_from_the_caption(sidecue, places_data, speech_model, voice_model, monkeypatch, tmp_path):
    clip = shared("media/obama_speech.mp4")
    captions = heard(sidecue, clip)
    assert {caption["speaker"] for caption in captions} == {"President Obama"}
    assert "two years of negotiations" in captions[0]["text"]
    assert sidecue("generate", clip, "-o", tmp_path / "cues.vtt").code == 0
    (card,) = read_track((tmp_path / "cues.vtt").read_bytes(), "cues")
    assert (card.body["title"], card.body["text"], card.body["review"]) == ("President Obama", "Now speaking.", True)

    assert sidecue("ingest", clip).code == sidecue("worker", "--until-idle").code == 0
    found = sidecue("search", "negotiations", "--filter", "speaker=President Obama", "--segments", "--json")
    assert [round(hit["start"]) for hit in json.loads(found.out)["hits"]] == [1]

    monkeypatch.delenv("SIDECUE_VOICE_MODEL")
    assert heard(sidecue, clip)[0]["speaker"] == "President Obama"
    assert heard(sidecue, clip, "--no-speakers")[0]["speaker"] is None


def played(server, stage_on):
    session = Started(*re.search(r"player/(\w+).*#key=(\S+)", server.printed_url).groups())
    return stage_on([server], session=session).get().json()["show"]


def test_play_shows_what_it_heard_and_says_when_browsers_cannot_play_a_file(
    places_data, speech_model, ffmpeg, start_server, stage_on
):
    video = ffmpeg("our_show.avi", "-t 4.8 -i", SAMPLE / "show.mp4", "-s 320x180")
    server = start_server("play", video, "--no-speakers", "--speech-model", speech_model)
    show = played(server, stage_on)
    assert "Clara Winslow" in server.http.get(show["subtitles"]).text
    assert "our_show.avi: many browsers cannot play mpeg4 video" in server.log()


def test_play_takes_a_cue_track_alone(start_server, stage_on, tmp_path):
    card = '{"v":1,"kind":"card","title":"Kenya","text":"A country."}'
    (tmp_path / "our_show.en.vtt").write_text(f"WEBVTT\n\nkenya\n00:01.000 --> 00:09.000\n{card}\n")
    show = played(start_server("play", tmp_path / "our_show.en.vtt"), stage_on)
    assert (show["title"], show["subtitles"], show["duration"]) == ("our show", None, 9)


def test_written_subtitles_come_before_speech(sidecue, places_data, media_extras, ffmpeg, tmp_path):
    bare = ffmpeg("bare.mp4", PICTURE, TONE)
    assert steps(sidecue, bare, "--no-speakers")[:2] == ["onscreen", "speech"]
    assert "speakers" in steps(sidecue, bare)
    video = ffmpeg("show.mkv", "-i", bare, "-i", srt(tmp_path / "inner.srt", "<i>Inside</i>\nthe café."), "-c copy")
    assert steps(sidecue, video, "--want", "cards")[:2] == ["embedded", "language"]
    (caption,) = heard(sidecue, video)
    assert (caption["text"], caption["start"]) == ("Inside the café.", pytest.approx(1, abs=0.05))
    srt(tmp_path / "show.en.srt", "Beside it.")
    assert heard(sidecue, video)[0]["text"] == "Beside it."
    assert steps(sidecue, video)[0] == "language"
    assert {"speakers", "faces", "speech"} & set(steps(sidecue, video, "--speakers")) == {"speakers", "faces"}


def test_a_real_file_gives_its_embedded_track(sidecue, places_data):
    captions = heard(sidecue, shared("media/nasa_13013.mp4"))
    assert (len(captions), captions[0]["start"], captions[0]["speaker"]) == (4, 0.21, "NAR")


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "mov_text"), ("a.mkv", "ass"), ("a.mkv", "webvtt")])
def test_the_language_chooses_the_track_and_a_forced_one_is_passed_over(
    sidecue, places_data, ffmpeg, tmp_path, name, codec
):
    tracks = [word for text in ("Sign", "Hello", "Hallo") for word in ("-i", srt(tmp_path / f"{text}.srt", text))]
    languages = "-metadata:s:s:0 language=eng -metadata:s:s:1 language=eng -metadata:s:s:2 language=ger"
    video = ffmpeg(
        name, PICTURE, *tracks, f"-map 0 -map 1 -map 2 -map 3 -c:s {codec} -disposition:s:0 forced", languages
    )
    assert [heard(sidecue, video, "--language", code)[0]["text"] for code in ("en", "de")] == ["Hello", "Hallo"]


def test_a_truncated_video_is_used_as_far_as_it_goes(sidecue, places_data, speech_model, ffmpeg):
    video = ffmpeg("cut.mp4", "-t 24 -i", SAMPLE / "show.mp4", "-c copy -movflags +faststart")
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    result = sidecue("transcript", video, "--no-speakers")
    assert result.code == 0
    assert "Clara Winslow" in result.out
    assert result.err.count("so it may be cut short") == 1


def test_a_show_with_no_speech_gives_an_empty_track(sidecue, places_data, speech_model, ffmpeg):
    result = sidecue("generate", ffmpeg("tone.wav", TONE))
    assert (result.code, result.out.strip()) == (0, "WEBVTT")
    assert "no speech was heard" in result.err
    assert "Few cards" not in result.err


@pytest.mark.parametrize("command", ["generate", "transcript", "plan"])
def test_a_file_with_no_audio_or_no_media_is_refused(sidecue, places_data, media_extras, ffmpeg, tmp_path, command):
    (tmp_path / "page.mp4").write_text("<html>Not found</html>")
    for path, cause in [
        (ffmpeg("mute.mp4", PICTURE), "has no audio track"),
        (tmp_path / "page.mp4", "as video or audio"),
    ]:
        result = sidecue(command, path)
        assert result.code == 2
        assert result.err.startswith(f"sidecue: {path}: ")
        assert cause in result.err


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--speech-model", "./absent"], "`sidecue model` with --speech"),
        (["--voice-model", "."], "`sidecue model` with --voices and this folder as --output"),
        (["--portraits", "absent"], "expected a folder of portraits"),
    ],
)
def test_a_missing_model_names_the_command_that_prepares_it(sidecue, places_data, media_extras, ffmpeg, words, advice):
    result = sidecue("transcript", ffmpeg("tone.wav", TONE), *words)
    assert result.code == 2
    assert advice in result.err


def test_a_missing_extra_names_the_command_that_installs_it(sidecue, places_data, ffmpeg, monkeypatch):
    monkeypatch.setattr("sidecue_analysis.video.requirements.find_spec", lambda name: None)
    result = sidecue("generate", ffmpeg("tone.wav", TONE))
    assert result.code == 2
    assert 'pip install ".[speech]"' in result.err


def test_a_prepared_model_can_become_the_standing_one(sidecue, speech_model, tmp_path):
    assert sidecue("model", "--speech", speech_model).code == 0
    standing = tmp_path / "data/models/speech-v1"
    assert sorted(path.name for path in standing.iterdir()) == sorted(path.name for path in speech_model.iterdir())
