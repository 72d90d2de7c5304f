import gzip
import json

import pytest

from tests.support.web import article


def record(url, reply, date="2020-01-01T00:00:00Z", kind="response"):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}\r\n"
    return f"{head}Content-Length: {len(reply)}\r\n\r\n".encode() + reply + b"\r\n\r\n"


def reply(body, status="200 OK", headers=""):
    return f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\n{headers}\r\n".encode() + body


def test_another_tools_file_is_read_as_a_crawl_would_be(sidecue, crawl, tmp_path):
    packed = gzip.compress(article("Packed").encode())
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    records = [
        record(
            "<https://a.example/1>", reply(chunked, headers="Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n")
        ),
        record("https://a.example/1", reply(b"<p>An older capture"), date="2019-01-01T00:00:00Z"),
        record("https://a.example/2", reply(b"<p>Fleeting", headers="X-Robots-Tag: noarchive\r\n")),
        record("https://a.example/3", reply(b"", "404 Not Found")),
        record("https://a.example/4", b"GET /4 HTTP/1.1\r\n\r\n", kind="request"),
        record("https://a.example/5", reply(article("Unfinished").encode()))[:-100],
    ]
    (tmp_path / "old.warc").write_bytes(b"".join(records))
    done = crawl(tmp_path / "old.warc")
    assert {url[-1]: reason for url, (_, reason) in done.states.items()} == {
        "1": "new",
        "2": "not kept: noarchive",
        "5": "new, cut by a lost connection",
    }
    assert "left out 1 redirects and errors" in done.err
    assert sidecue("export", done.ids[0], "-o", tmp_path / "one.warc").code == 0
    assert article("Packed").encode() in (tmp_path / "one.warc").read_bytes()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "no records"),
        (b"https://a.example/\n", "record 1: expected a WARC record"),
        (b"five words on a line\n", "record 1: expected a WARC record"),
        (gzip.compress(record("https://a.example/", reply(b"<p>Words")) * 2), "unzip it first"),
    ],
    ids=["empty", "list", "words", "gzip"],
)
def test_a_bad_file_is_named(crawl, tmp_path, content, said):
    (tmp_path / "bad.warc").write_bytes(content)
    done = crawl(tmp_path / "bad.warc")
    assert done.code == 2
    assert "bad.warc" in done.err and said in done.err


def test_ingested_items_are_exported_too_and_a_failure_leaves_the_old_file(sidecue, web, tmp_path):
    from warcio.archiveiterator import ArchiveIterator

    (tmp_path / "note.txt").write_text("Grüße aus Köln", encoding="utf-8")
    item = sidecue("ingest", tmp_path / "note.txt").out.strip()
    for name in "all.warc.gz", "all.jsonl":
        assert sidecue("export", "-o", tmp_path / name).code == 0
        assert sidecue("export", "absent", "-o", tmp_path / name).code == 2
    with (tmp_path / "all.warc.gz").open("rb") as file:
        bodies = [each.content_stream().read() for each in ArchiveIterator(file, check_digests="raise")]
    assert bodies[1:] == ["Grüße aus Köln".encode()]
    line = json.loads((tmp_path / "all.jsonl").read_bytes())
    assert (line["v"], line["id"], line["text"]) == (1, item, "Grüße aus Köln")
    assert "expected one ID" in sidecue("export", "-o", tmp_path / "all.xmi").err
