"""Health, metrics and logs."""

import json
import logging
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.requests import Request
from starlette.responses import Response

from sidecue_server.api.operation import Operation, extension_of
from sidecue_server.bodies import json_response
from sidecue_server.extension import Extension
from sidecue_server.live.hub import Hub
from sidecue_server.live.records import UnavailableError

_USUAL_FIELDS = {*vars(logging.makeLogRecord({})), "message", "color_message"}


def monitoring(hub: Hub, responses: Counter[str]) -> Extension:
    registry = CollectorRegistry()
    registry.register(_Metrics(hub, responses))
    ProcessCollector(registry=registry)

    async def health(request: Request) -> Response:
        if not hub.healthy:
            raise UnavailableError
        return json_response({"status": "ok"})

    async def metrics(request: Request) -> Response:
        return Response(generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    return extension_of(
        [
            Operation("GET", "/healthz", health, None, "200 when ready", "application/json"),
            Operation("GET", "/metrics", metrics, None, "Prometheus metrics", "text/plain"),
        ]
    )


class _Metrics(Collector):
    """Each series names its node, since the workers of one server share an address."""

    def __init__(self, hub: Hub, responses: Counter[str]) -> None:
        self._hub = hub
        self._responses = responses

    def collect(self) -> Iterator[Metric]:
        hub, counters = self._hub, self._hub.counters
        audiences = [room.audience for room in hub.rooms.values()]
        stall, counters.longest_stall = counters.longest_stall, 0
        single: list[tuple[type[GaugeMetricFamily | CounterMetricFamily], str, str, float]] = [
            (GaugeMetricFamily, "sessions", "Sessions in memory", len(audiences)),
            (GaugeMetricFamily, "viewers", "Connected viewers", sum(len(one.viewers) for one in audiences)),
            (GaugeMetricFamily, "screens", "Connected hosts and consoles", sum(len(one.screens) for one in audiences)),
            (GaugeMetricFamily, "loop_lag_seconds", "The latest that a timer ran since the last scrape", stall),
            (CounterMetricFamily, "joins", "Welcomes sent", counters.joins),
            (CounterMetricFamily, "deliveries", "Messages fanned out to phones", counters.deliveries),
            (CounterMetricFamily, "answers", "Answers that the broker confirmed", counters.answers),
        ]
        for kind, name, about, value in single:
            metric = kind(f"sidecue_{name}", about, labels=["node"])
            metric.add_metric([hub.broker.node], value)
            yield metric
        for name, about, label, counts in (
            ("errors", "Errors sent over WebSockets", "code", counters.errors),
            ("drops", "Connections cut without a word", "reason", counters.drops),
            ("responses", "HTTP responses", "status", self._responses),
        ):
            metric = CounterMetricFamily(f"sidecue_{name}", about, labels=["node", label])
            for key, count in counts.items():
                metric.add_metric([hub.broker.node, key], count)
            yield metric


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "event": record.getMessage().strip()}
        line |= {name: value for name, value in vars(record).items() if name not in _USUAL_FIELDS}
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


def log_as_json(level: str) -> None:
    """Send all logging to standard error, as one JSON object a line. Libraries get to report only trouble."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.ERROR if level == "error" else logging.WARNING, force=True)
    logging.getLogger("sidecue").setLevel(level.upper())
