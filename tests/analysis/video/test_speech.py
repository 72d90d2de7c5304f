import numpy as np
import pytest

from benchmarks.video import word_errors
from sidecue_analysis.media import RATE, read_sound
from tests.support.needs import ROOT, shared

pytestmark = pytest.mark.usefixtures("speech_model")
SHOW = ROOT / "sample_media/show.mp4"


def words(document):
    return document.views["transcript"].text


def test_read_speech_is_recognised_with_few_errors(analyse_media, ffmpeg):
    clips = sorted(shared("media/librivox").glob("*.wav"))
    inputs = [word for clip in clips for word in ("-i", clip)]
    joined = ffmpeg("joined.wav", *inputs, f"-filter_complex concat=n={len(clips)}:v=0:a=1")
    said = " ".join(clip.with_suffix(".txt").read_text() for clip in clips)
    errors, count = word_errors(said, words(analyse_media(joined, "transcript")))
    assert errors / count <= 0.1


@pytest.mark.parametrize(
    "source",
    [
        "anullsrc=d=20",
        "anoisesrc=d=20:c=pink:seed=1",
        "aevalsrc=d=20:exprs='0.2*exp(-3*mod(t,0.5))*(sin(2*PI*220*t*pow(2,mod(floor(2*t)*5,12)/12))+sin(2*PI*165*t))'",
    ],
    ids=["silence", "noise", "music"],
)
def test_music_and_silence_give_no_words(analyse_media, ffmpeg, source):
    path = ffmpeg("quiet.wav", "-f lavfi -i", source)
    assert words(analyse_media(path, "transcript", metadata={"keywords": ["Helen Marsh"]})) == ""
    assert analyse_media.warnings == [f"{path}: no speech was heard in it"]


def test_a_name_is_spelt_as_the_metadata_has_it_or_else_as_the_knowledge_does(analyse_media, ffmpeg):
    clip = ffmpeg("clip.wav", "-ss 44.5 -t 7 -i", SHOW)
    assert "Mombasa" in words(analyse_media(clip, "transcript"))
    about = {"description": "By road to Mombassa, as old maps spell it."}
    assert "Mombassa" in words(analyse_media(clip, "transcript", metadata=about))


def test_an_interrupted_run_goes_on_where_it_stopped(analyse_media, ffmpeg, monkeypatch):
    from sidecue_analysis.video.whisper import Recogniser

    clip, hear, calls = ffmpeg("clip.wav", "-t 42 -i", SHOW), Recogniser.hear, []

    def interrupted(*arguments):
        calls.append(len(arguments[1]))
        if len(calls) == 2:
            raise KeyboardInterrupt
        return hear(*arguments)

    monkeypatch.setattr(Recogniser, "hear", interrupted)
    with pytest.raises(KeyboardInterrupt):
        analyse_media(clip, "transcript")
    text = words(analyse_media(clip, "transcript"))
    assert text.startswith("Good evening")
    assert "Nairobi" in text
    assert words(analyse_media(clip, "transcript")) == text
    assert calls == [calls[0], calls[1], calls[1]]
    assert [path.suffix for path in (analyse_media.data / "layers/v1").iterdir()] == [".json"]


def test_speech_keeps_its_time_across_the_blocks_of_a_long_sound(media_extras):
    from sidecue_analysis.video.whisper import voiced

    speech = np.concatenate(list(read_sound(shared("media/jfk.flac"), pytest.fail)))
    sound = np.concatenate([np.zeros(53 * RATE, np.float32), speech, np.zeros(70 * RATE, np.float32), speech])
    stretches = list(voiced(np.array_split(sound, 500), 2.0, 0.1))
    assert [time for one in stretches for time in (one.start, one.end)] == pytest.approx([53, 64, 134, 145], abs=0.6)
    for one in stretches:
        assert np.array_equal(one.samples, sound[round(one.start * RATE) : round(one.end * RATE)])
