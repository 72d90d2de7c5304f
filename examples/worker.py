"""An outside analyser that marks percentages. Run it as: python worker.py http://localhost:8000 KEY"""

import re
import sys
import time

import httpx

server, key = sys.argv[1:]
api = httpx.Client(base_url=f"{server}/api", headers={"Authorization": f"Bearer {key}"}, timeout=90)


def analyse(text):
    found = re.finditer(r"\b(\d+(?:\.\d+)?) ?(?:%|per ?cent)", text)
    return [{"begin": each.start(), "end": each.end(), "features": {"value": float(each[1])}} for each in found]


api.put("/queues/percentages", json={"version": "1", "needs": ["transcript"]}).raise_for_status()
while True:
    leases = api.post("/queues/percentages/claim", json={"version": "1", "count": 10}).raise_for_status().json()
    for lease in leases["leases"]:
        try:
            document = api.get(f"/items/{lease['item']}/document?layers=transcript").raise_for_status().json()
            spans = analyse(document["views"]["transcript"]["text"])
            api.post(f"/leases/{lease['lease']}/result", json={"spans": spans}).raise_for_status()
        except Exception as error:
            api.post(f"/leases/{lease['lease']}/failure", json={"reason": repr(error)})
    time.sleep(0 if leases["leases"] else 1)
