import pytest

from sidecue_analysis.analyser import Context
from sidecue_analysis.document import Layer
from sidecue_analysis.video.layer_cache import LayerCache
from sidecue_analysis.video.progress import Meter


@pytest.fixture
def layer_cache(tmp_path):
    def open_shelf(*key):
        context = Context(knowledge=None, data=tmp_path, warn=open_shelf.warnings.append)
        return LayerCache(context, tmp_path / "show.mp4", "thing", *key)

    (tmp_path / "show.mp4").write_bytes(b"one")
    open_shelf.warnings = []
    return open_shelf


def making(value):
    def make(warn):
        warn(f"made {value}")
        return Layer("thing", data={"value": value})

    return make


def test_a_layer_is_made_once_and_warns_each_time(layer_cache):
    assert [layer_cache().layer(making(value)).data["value"] for value in (1, 2)] == [1, 1]
    assert layer_cache.warnings == ["made 1", "made 1"]


def test_another_key_a_changed_file_or_a_damaged_copy_makes_it_again(layer_cache, tmp_path):
    layer_cache().layer(making(1))
    assert layer_cache("other").layer(making(2)).data["value"] == 2
    (tmp_path / "show.mp4").write_bytes(b"another")
    assert layer_cache().layer(making(3)).data["value"] == 3
    for kept in tmp_path.glob("layers/v1/*.json"):
        kept.write_text("[{")
    assert layer_cache().layer(making(4)).data["value"] == 4


def test_the_meter_tells_the_time_left_from_this_run_alone():
    now, said = [0.0], []
    meter = Meter("listening", 3600, said.append, lambda: now[0])
    meter.skip_to(1800)
    for now[0], position in [(1, 1810), (10, 1900), (11, 1910), (170, 3500)]:
        meter(position)
    assert said == ["listening: 53%, about 3 min left", "listening: 97%, about 10 s left"]


def test_loading_a_model_does_not_count_towards_the_time_left():
    now, said = [0.0], []
    meter = Meter("listening", 600, said.append, lambda: now[0])
    for now[0], position in [(60, 30), (66, 60)]:
        meter(position)
    assert said == ["listening: 5%", "listening: 10%, about 2 min left"]
