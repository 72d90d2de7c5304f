"""The sample show in the players that broadcasters use, as they come from npm."""

import subprocess

from tests.support.browser_fixtures import node_file
from tests.support.needs import ROOT, program

_SCRIPTS = {
    "hls-1.6.js": "hls.js-1.6/dist/hls.min.js",
    "hls.js": "hls.js/dist/hls.min.js",
    "video.js": "video.js/dist/video.min.js",
}
# The stream is loaded after the track, which is when hls.js 1.6 empties it.
_HLS = """const player = document.querySelector("video"), hls = new Hls();
    for (const track of player.textTracks) track.mode = "hidden";
    hls.attachMedia(player);
    setTimeout(() => hls.loadSource("show.m3u8"), 500);"""

PLAYERS = {
    "plain": ('<video id="show" src="show.mp4">{}</video>', 'const player = document.querySelector("video");'),
    "hls.js 1.6": ('<script src="hls-1.6.js"></script><video id="show">{}</video>', _HLS),
    "hls.js": ('<script src="hls.js"></script><video id="show">{}</video>', _HLS),
    "video.js": (
        '<script src="video.js"></script><video id="show"><source src="show.m3u8">{}</video>',
        'const player = videojs("show"); await new Promise((resolve) => player.ready(resolve));',
    ),
}
"""For each, markup with a place for a track, and a script that makes `player`."""


def install_players(folder):
    for name, source in _SCRIPTS.items():
        (folder / name).write_bytes(node_file(source).read_bytes())
    words = ["-v", "error", "-i", ROOT / "sample_media/show.mp4", "-t", "90", "-c", "copy", "-hls_playlist_type", "vod"]
    subprocess.run([program("ffmpeg"), "-nostdin", *words, "show.m3u8"], cwd=folder, check=True)


def move(page, seconds, then="pause"):
    page.locator("video").evaluate(f"(video) => {{ video.currentTime = {seconds}; return video.{then}(); }}")
