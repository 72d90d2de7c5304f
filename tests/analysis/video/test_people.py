import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from benchmarks.video import right_speaker
from sidecue_analysis.video.naming import Face
from sidecue_analysis.video.portraits import name_of
from tests.support.needs import shared


def test_two_speakers_are_told_apart(analyse_media, voice_model):
    folder = shared("media/two-speakers")
    turns = analyse_media(folder / "sample.wav", "voices", voice_model=str(voice_model)).layers["voices"].data["turns"]
    assert {voice for _, _, voice in turns} == {0, 1}
    assert right_speaker(turns, folder / "sample.rttm") >= 0.8


def test_a_face_is_known_again_in_a_later_shot_and_named_by_its_portrait_alone(analyse_media, ffmpeg, tmp_path):
    clip, portraits = shared("media/obama_speech.mp4"), tmp_path / "portraits"
    cut = "-filter_complex [0:v]split[a][b];[a]trim=0:1[c];[b]trim=4:5,setpts=PTS-STARTPTS,hflip[d];[c][d]concat -an"
    portraits.mkdir()
    shutil.copy(shared("media/faces/biden.jpg"), portraits / "joe_biden.jpg")
    (portraits / "Nobody.png").write_text("no picture")
    layer = analyse_media(ffmpeg("two.mp4", "-i", clip, cut), "faces", portraits=str(portraits)).layers["faces"]
    tracks = layer.data["tracks"]
    assert sorted(round(track["start"]) for track in tracks) == [0, 0, 1, 1]
    assert sorted(track["face"] for track in tracks) == [0, 0, 1, 1]
    assert len({(track["face"], track["portrait"]) for track in tracks}) == 2
    assert {track["portrait"] for track in tracks} == {"Joe Biden", None}
    assert analyse_media.warnings == [f"{portraits / 'Nobody.png'}: cannot be read as a picture, so it is not used"]


def test_the_talking_face_is_told_from_the_listening_one(analyse_media, media_extras):
    tracks = analyse_media(shared("media/obama_speech.mp4"), "faces").layers["faces"].data["tracks"]
    faces = [Face(**track) for track in tracks if track["end"] - track["start"] > 4]
    listening, talking = sorted(face.movement(face.start, face.end) for face in faces)
    assert listening < 1.5 < 3 < talking


@pytest.mark.parametrize(
    "name", ["Ada Lovelace.jpg", "ada_lovelace-2.png", "Ada Lovelace (1).JPG", "ADA-LOVELACE.webp"]
)
def test_a_portrait_is_named_by_its_file(name):
    assert name_of(Path(name)) == "Ada Lovelace"


def test_more_prints_than_can_be_linked_still_find_their_groups(media_extras):
    from sidecue_analysis.video.clusters import MAX_LINKED, cluster

    random = np.random.default_rng(1)
    truth = np.arange(MAX_LINKED + 500) // 7 % 3
    vectors = np.eye(16)[truth] + random.normal(0, 0.05, (len(truth), 16))
    assert cluster(np.vstack([vectors, np.eye(16)[9]]), "cosine", 0.5, 4) == [*truth, None]


def test_a_checkpoint_that_holds_more_than_tensors_is_refused(sidecue, media_extras, tmp_path):
    with zipfile.ZipFile(tmp_path / "campplus_cn_common.bin", "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps(Path("anything")))
    result = sidecue("model", "--voices", tmp_path)
    assert result.code == 2
    assert "expected tensors alone, got pathlib" in result.err
