"""A video whose clock does not start at zero, played in Chromium."""

import pytest

from tests.support.browser_fixtures import TV

BRIGHTNESS = """() => {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.drawImage(document.querySelector("video"), 0, 0, 1, 1);
  return context.getImageData(0, 0, 1, 1).data[0];
}"""


@pytest.mark.parametrize("name", ["show.mp4", "show.webm"])
def test_subtitles_and_cues_match_the_picture(ffmpeg, start_server, open_page, tmp_path, name):
    white_from_two_to_four = "-f lavfi -i color=black:s=64x48:r=5:d=6 -vf negate=enable='between(t,2,4)'"
    video = ffmpeg(name, white_from_two_to_four, "-pix_fmt yuv420p -output_ts_offset 10")
    (tmp_path / "show.srt").write_text("1\n00:00:02,000 --> 00:00:04,000\nWhite.\n")
    card = '{"v":1,"kind":"card","title":"White","text":""}'
    (tmp_path / "cues.vtt").write_text(f"WEBVTT\n\na\n00:02.000 --> 00:04.000\n{card}\n")
    player = open_page(start_server("play", video, "--cues", tmp_path / "cues.vtt").printed_url, TV)
    element = player.locator("video").element_handle()
    while not element.evaluate("(video) => video.readyState > 1"):
        player.wait_for_timeout(50)
    assert element.evaluate("(video) => video.duration") == pytest.approx(6, abs=0.3)
    for second, is_white in ((1, False), (3, True)):
        seek = "(video, to) => new Promise((done) => { video.onseeked = done; video.currentTime = to; })"
        element.evaluate(seek, second)
        assert (player.evaluate(BRIGHTNESS) > 128) == is_white
    subtitles = "(video) => [...video.textTracks].find((track) => track.kind === 'subtitles').activeCues?.[0]?.text"
    assert element.evaluate(subtitles) == "White."
