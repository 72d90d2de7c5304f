"""Have a release fill a data folder, Valkey and MongoDB, and keep all that with what the release says they hold.

Run it with the Python of the release's checkout, whose test support it uses:

    cd RELEASE && PYTHONPATH=. .venv/bin/python THIS_FOLDER/record.py THIS_FOLDER/VERSION.zip

It needs ffmpeg, valkey-server and mongod.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pymongo
import redis
from bson import json_util

from tests.support import web
from tests.support.peers import SHOW, Stage, card
from tests.support.servers import Server
from tests.support.services import MongoDB, Valkey
from tests.support.studio import TRAVELS, Operator, edit

HOME = Path("/tmp/sidecue-released")
DATA = HOME / "data"
TRIPLES = """<http://example.org/Harrowgate> <http://www.w3.org/2000/01/rdf-schema#label> "Harrowgate Abbey"@en .
<http://example.org/Harrowgate> <http://www.w3.org/2000/01/rdf-schema#comment> "A ruin that we made up."@en .
"""


def run(*words, **environment):
    command = [sys.executable, "-m", "sidecue_cli", *map(str, words), "--data", DATA]
    return subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def play(server):
    """A game that has ended and one that is half played. Returns what to ask about them, and who can come back."""
    paths, phones = ["/api/shows"], []
    for ended in (True, False):
        stage = Stage([server], SHOW, delay=0, speed_points=False)
        host = stage.host()
        ada, zoe, gone = (stage.phone(name=name) for name in ("Ada", "Zoë 🎈", "Gone"))
        stage.ask(host, "q1", {ada: 1, zoe: 0})
        stage.ask(host, "p1", {ada: 0, zoe: 1})
        host.send("remove", viewer=gone.welcome["viewer"])
        gone.closing()
        host.send("retract", cue="kenya")
        host.send("cue", cue={"id": "own", "kind": "card", "title": "From the host", "text": "Hello."})
        ada.cue("own")
        if ended:
            stage.ask(host, "q2", {ada: 0, zoe: 2})
            host.send("end")
            ada.expect("leaderboard")
        else:
            host.send("lock", on=True)
            host.expect("state", locked=True)
            phones.append({"code": stage.session.code, "key": stage.session.key, "token": ada.welcome["token"]})
        stage.close()
        base = f"/api/sessions/{stage.session.code}"
        paths += [base, *(f"{base}/{part}" for part in ("results", "viewers", "cues.vtt", "aired.vtt"))]
    opened = server.add_show([card("peru", 1, 9)], title="Open to all", media="https://example.org/a.mp4")
    server.request("PATCH", f"/api/shows/{opened}", json={"open": True}).raise_for_status()
    time.sleep(16)  # Until the host's own card is over.
    return paths, phones


def prepare(server):
    """A show in the studio with edits, a correction and a published version, and a draft at the desk."""
    operator, video = Operator(server), HOME / "show.mp4"
    picture = ["-f", "lavfi", "-i", "color=s=32x32:r=1:d=240", "-pix_fmt", "yuv420p"]
    subprocess.run(["ffmpeg", "-v", "error", *picture, video], check=True)
    glossary = b"name,description\nQuentin Harrowgate,Our reporter.\n"
    show = operator.add_show("Travels", subtitles=TRAVELS, glossary=glossary, video=video.read_bytes(), home="DE")
    made = {key: one["made"] for key, one in operator.entries(show).items() if one["made"]}
    kenya, peru = (next(key for key in made if made[key]["body"].get("title") == name) for name in ("Kenya", "Peru"))
    reworded = made[kenya] | {"verdict": "accepted", "body": made[kenya]["body"] | {"text": "In our own words."}}
    question = edit(200, 215, kind="quiz", question="Where next?", options=["Home", "Away"], answer=0)
    correction = {"was": "Paris", "to": None, "name": None, "keep": True}
    changes = {kenya: reworded, peru: made[peru] | {"verdict": "rejected"}, "cue:own": question}
    operator.change(show, changes | {"name:geonames:2988507": correction})
    operator.settled(show)
    assert operator.publish(show, unread=True).status_code < 300
    code = operator.start_session(show, 1, session="TRAVELS")
    operator.change(show, {"cue:later": edit(220, 230)})
    cited = [{"number": 1, "title": "Tides", "url": "https://example.org/tides", "start": 4.5}]
    draft = {"revision": 0, "title": "Ebb", "text": "Ebbe 🌊 und\nFlut [1]", "citations": cited}
    operator.call("PUT", "/desk/drafts/one", json=draft)
    published = operator.call("GET", f"/api/sessions/{code}", headers=bearer(server))["show"]
    paths = [f"{show}/{part}" for part in ("draft", "analysis", "video")]
    return [*paths, "/" + published["media"], f"/api/sessions/{code}/cues.vtt", "/desk/drafts", "/desk/drafts/one"]


def bearer(server):
    return {"Authorization": f"Bearer {server.operator_key}"}


def replies(server, paths):
    """Asked after a restart, so that they come from what was stored."""
    server.stop()
    operator, found = Operator(server.start()), {}
    for path in paths:
        reply = operator.call("GET", path, headers=bearer(server))
        found[path] = reply if isinstance(reply, dict | list) else reply.content.decode("latin-1")
    server.stop()
    return found


def fill_archive(**environment):
    (HOME / "travels.srt").write_bytes(TRAVELS)
    (HOME / "waiting.txt").write_text(" ".join(web.MARATHON))
    item = run("ingest", HOME / "travels.srt", "--title", "Travels", "--date", "2024-03-01", **environment).strip()
    run("worker", "--until-idle", **environment)
    run("ingest", HOME / "waiting.txt", **environment)
    run("keys", "add", "outsider", **environment)
    run("export", "-o", HOME / "all.jsonl", **environment)
    commands = [["status", "--json"], ["status", item, "--json"], ["keys", "list"]]
    commands += [["search", "Kenya", "--json"], ["search", "Peru", "--segments", "--json"]]
    exported = [json.loads(line) for line in (HOME / "all.jsonl").read_text().splitlines()]
    return {"commands": [[words, run(*words, **environment)] for words in commands], "exported": exported}


def crawl():
    with closing(web.Site()) as site:
        text = "".join(f"<p>{line}</p>" for line in web.COFFEE)
        site.pages["/"] = f"<title>Coffee</title><article>{text}<a href='/gone'>More</a></article>"
        run("crawl", site.url + "/", "--rate", 100)
    return [["crawl", "--status", "--json"], run("crawl", "--status", "--json")]


def drop_places():
    """They are large, and any release builds them again."""
    from sidecue_analysis.knowledge.database import Origin
    from sidecue_analysis.knowledge.library import open_database
    from sidecue_analysis.knowledge.records import changing

    with closing(open_database(DATA, print)) as database:
        with changing(database) as change:
            change.clear(Origin.PLACES)
            database.remember("places", {"stamp": b"dropped", "outlines": b"{}"})
        database.rows("VACUUM")


def valkey_commands(url):
    """The commands that make its keys again, in any version of Valkey or Redis."""
    with redis.Redis.from_url(url, decode_responses=True, encoding="latin-1", protocol=2) as client:
        for key in sorted(client.keys()):
            match client.type(key):
                case "string":
                    yield ["SET", key, client.get(key)]
                case "hash":
                    yield from (["HSET", key, *pair] for pair in client.hgetall(key).items())
                case "list":
                    yield ["RPUSH", key, *client.lrange(key, 0, -1)]
                case "set":
                    yield ["SADD", key, *client.smembers(key)]
                case "zset":
                    yield from (["ZADD", key, at, name] for name, at in client.zrange(key, 0, -1, withscores=True))
                case "stream":
                    yield from (["XADD", key, at, *sum(entry.items(), ())] for at, entry in client.xrange(key))


def main(target):
    shutil.rmtree(HOME, ignore_errors=True)
    DATA.mkdir(parents=True)
    (HOME / "abbey.nt").write_text(TRIPLES)
    run("knowledge", "import", HOME / "abbey.nt")
    show = ["knowledge", "show", "Harrowgate Abbey"]
    expected = {"home": str(HOME), "knowledge": [show, run(*show)]}

    with MongoDB(shutil.which("mongod"), HOME / "mongodb") as mongodb, pymongo.MongoClient(mongodb.url) as client:
        expected["mongodb"] = fill_archive(SIDECUE_STORE=f"{mongodb.url}/sidecue")
        database = client["sidecue"]
        collections = {name: list(database[name].find()) for name in database.list_collection_names()}
        expected["mongodb"]["indexes"] = {name: list(database[name].list_indexes()) for name in collections}
        expected["mongodb"]["collections"] = json_util.dumps(collections, json_options=json_util.CANONICAL_JSON_OPTIONS)
    for file in DATA.glob("search.sqlite*"):
        file.unlink()

    valkey = Valkey(shutil.which("valkey-server"), HOME / "valkey")
    with valkey, Server(HOME / "node", DATA, ["serve", "--broker", valkey.url, "--no-studio-worker"]) as server:
        paths, phones = play(server)
        expected["valkey"] = {"replies": replies(server, paths), "phones": phones}
        expected["valkey"]["keys"] = list(valkey_commands(valkey.url))

    with Server(HOME / "server", DATA) as server:
        paths, phones = play(server)
        expected["server"] = {"replies": replies(server, paths + prepare(server)), "phones": phones}
    expected["crawl"] = crawl()
    expected["archive"] = fill_archive()
    drop_places()

    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as kept:
        kept.writestr("expected.json", json.dumps(expected, indent=1))
        for file in sorted(DATA.rglob("*")):
            if file.is_file() and file.relative_to(DATA).parts[0] != "closures":
                kept.write(file, file.relative_to(HOME))
    shutil.rmtree(HOME)


if __name__ == "__main__":
    main(sys.argv[1])
