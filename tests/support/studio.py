"""An operator who has signed in to the studio, for the tests and the benchmarks."""

import re

import httpx

from tests.support.needs import ROOT
from tests.support.servers import PATIENCE, until

SAMPLE = ROOT / "sample_media"


def subtitles(*sentences, every=40):
    """SRT with a sentence every so many seconds, which leaves room for a cue about each."""
    stamp = lambda seconds: f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"  # noqa: E731
    blocks = (
        f"{index + 1}\n{stamp(index * every + 1)} --> {stamp(index * every + 5)}\n{sentence}\n"
        for index, sentence in enumerate(sentences)
    )
    return "\n".join(blocks).encode()


TRAVELS = subtitles(
    "Our journey begins in Kenya, where the rains came early this year.",
    "The next stop is Paris, and everyone is glad to be there.",
    "Quentin Harrowgate says that Paris has never been so busy.",
    "From there we fly to Peru, and climb into the mountains.",
    "That is all from us tonight, and thank you for watching.",
)


def edit(start, end, verdict="accepted", **body):
    body = {"v": 1, **body} if "kind" in body else {"v": 1, "kind": "card", "title": "Own", "text": "Ours.", **body}
    return {"start": start, "end": end, "verdict": verdict, "body": body}


class Operator:
    """`http` carries the login's cookie and its token."""

    def __init__(self, server, **login):
        self.server = server
        self.http = httpx.Client(base_url=server.url, timeout=PATIENCE, trust_env=False, verify=False)
        assert self.http.post("/login", data=login or {"key": server.operator_key}).status_code == 303
        self.http.headers["X-CSRF-Token"] = self.http.get("/studio/jobs").headers["X-CSRF-Token"]

    def call(self, method, path, **details):
        reply = self.http.request(method, path, **details)
        assert reply.status_code < 400, reply.text
        return reply.json() if reply.headers.get("content-type") == "application/json" else reply

    def add_show(self, title="Tonight", *, subtitles=None, glossary=None, video=None, wait=True, **details):
        """Returns the show's path. One with files is generated."""
        files = self.upload(subtitles=subtitles, glossary=glossary, video=video)
        asked = {"details": {"title": title, **details}, "files": files}
        show = "/studio/shows/" + self.call("POST", "/studio/shows", json=asked)["id"]
        if files and wait:
            self.settled(show)
        return show

    def upload(self, **files):
        """The ids of the uploads, by kind."""
        names = {"subtitles": "show.srt", "glossary": "names.csv", "video": "a.mp4"}
        return {
            kind: self.call("POST", f"/studio/uploads/{kind}", params={"name": names[kind]}, content=data)["id"]
            for kind, data in files.items()
            if data
        }

    def save(self, show, files=None, title="Tonight", old_cues=None, **details):
        """Send the settings as a page that has just been loaded would."""
        revised = int(re.search(r'data-revised="(\d+)"', self.http.get(f"{show}/settings").text)[1])
        asked = {"details": {"title": title, **details}, "revised": revised, "files": files or {}, "old_cues": old_cues}
        return self.http.post(f"{show}/settings", json=asked)

    def generate(self, show, wait=True):
        self.call("POST", f"{show}/generate")
        return self.settled(show) if wait else None

    def job(self, show):
        return self.call("GET", f"{show}/draft?since=999999999")["job"]

    def settled(self, show):
        return until(lambda: (job := self.job(show))["state"] in ("idle", "failed") and job)

    def entries(self, show):
        return {entry["key"]: entry for entry in self.call("GET", f"{show}/draft")["entries"]}

    def cues(self, show):
        """By their title or question."""
        cues = (one["edit"] or one["made"] for key, one in self.entries(show).items() if key.startswith("cue:"))
        return {cue["body"].get("question") or cue["body"].get("title") or cue["body"]["text"]: cue for cue in cues}

    def change(self, show, edits):
        stamps = {key: entry["stamp"] for key, entry in self.entries(show).items()}
        changes = [{"key": key, "stamp": stamps.get(key, 0), "edit": one} for key, one in edits.items()]
        assert self.call("POST", f"{show}/draft", json=changes)["conflicts"] == []

    def publish(self, show, unread=False):
        revision = self.call("GET", f"{show}/draft")["revision"]
        return self.http.post(f"{show}/versions", json={"revision": revision, "unread": unread})

    def start_session(self, show, version, **form):
        return self.call("POST", f"{show}/versions/{version}/sessions", data=form).headers["location"].split("/")[-1]
