import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont


@pytest.fixture
def watch(media_extras):
    """Watches 20 s of pictures, on which `paint(draw, time)` writes."""
    from sidecue_analysis.video.lettering import EVERY, Watcher
    from sidecue_analysis.video.ocr import read_lines

    def run(paint, background=lambda time: Image.new("RGB", (640, 360), "teal")):
        watcher = Watcher(read_lines)
        for time in np.arange(0, 20, EVERY).tolist():
            paint(ImageDraw.Draw(picture := background(time)), time)
            watcher.see(time, np.array(picture))
        return watcher, [(one.start, one.end, *one.lines) for one in watcher.shown()]

    return run


def write(draw, text, left=40, top=280, size=24):
    draw.text((left, top), text, "white", ImageFont.load_default(size))


def test_a_caption_is_read_when_it_comes_and_lasts_until_it_goes(watch):
    def paint(draw, time):
        if 3 <= time < 8 or time >= 15:
            write(draw, "Helen Marsh")
            write(draw, "Harbour master", top=310, size=16)
        elif 8 <= time < 12:
            write(draw, "Tom Baker")

    watcher, shown = watch(paint)
    helen = ("Helen Marsh", "Harbour master")
    assert shown == [(3, 8, *helen), (8, 12, "Tom Baker"), (15, 20, *helen)]
    assert watcher.reads <= 2 * len(shown)


def test_readings_over_changing_scenery_merge_and_each_cut_is_a_shot(watch):
    def scenery(time):
        blocks = np.random.default_rng(int(time // 4)).integers(0, 150, (45, 160, 3), np.uint8)
        return Image.fromarray(blocks).resize((640, 360), Image.Resampling.NEAREST)

    watcher, shown = watch(lambda draw, time: 2 <= time < 14 and write(draw, "Helen Marsh", size=32), scenery)
    assert shown == [(2, 14, "Helen Marsh")]
    assert watcher.shots.starts == [0, 4, 8, 12, 16]
    assert watcher.reads <= 2 * len(watcher.shots.starts)


def test_a_moving_ticker_and_a_title_at_the_top_are_no_captions(watch):
    def paint(draw, time):
        write(draw, "Helen Marsh", top=20)
        write(draw, "Tom Baker wins", left=620 - round(time * 74))

    assert watch(paint)[1] == []
