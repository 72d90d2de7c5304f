"""Whatever happens in whatever order, the queues end with every layer made from the newest of its inputs."""

from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from sidecue_analysis.document import Layer
from sidecue_analysis.store import LeaseLost, Queue, open_store
from tests.support.archive import add_text
from tests.support.archive_fixtures import Clock

NEEDS = {"a": ["transcript"], "b": ["a"], "c": ["a"], "d": ["b", "c"]}
EVENTS = st.tuples(
    st.sampled_from(["claim", "claim", "finish", "finish", "fail", "wait", "edit", "bump"]), st.integers(0, 3)
)


def value(name, versions, document):
    inputs = [document.layers[need].data.get("value", document.views["transcript"].text) for need in NEEDS[name]]
    return f"{name}{versions[name]}({','.join(inputs)})"


@settings(max_examples=150)
@given(st.lists(EVENTS, max_size=40))
def test_the_layers_end_up_as_one_clean_run_would_make_them(events):
    clock, versions, held = Clock(), dict.fromkeys(NEEDS, "0"), []
    with open_store(Path(":memory:"), clock) as store:

        def declare():
            store.queues.declare([Queue(name, versions[name], {"text": NEEDS[name]}) for name in NEEDS])

        def claim():
            return [
                (lease, Layer("", data={"value": value(lease.queue, versions, store.document("x", lease.needs))}))
                for lease in store.queues.claim(versions, "w")
            ]

        declare()
        add_text(store, "x", "0")
        for event, number in events:
            with suppress(LeaseLost):
                if event == "claim":
                    held += claim()
                elif event == "finish" and held:
                    store.queues.complete(*held.pop(number % len(held)))
                elif event == "fail" and held:
                    store.queues.fail(held.pop()[0], "broken", retry=number > 0)
                elif event == "wait":
                    clock.now += 20
                elif event == "edit":
                    add_text(store, "x", str(number))
                elif event == "bump":
                    versions["abcd"[number]] = str(1 - int(versions["abcd"[number]]))
                    declare()
        for _ in range(10):
            clock.now += 1000
            for name in NEEDS:
                store.queues.retry(name)
            for lease, layer in claim():
                store.queues.complete(lease, layer)
        document = store.document("x")
        assert {task.state for task in store.tasks("x")} == {"done"}
        assert all(document.layers[name].data["value"] == value(name, versions, document) for name in NEEDS)
