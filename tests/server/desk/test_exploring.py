import pytest

from sidecue_analysis.search import Count
from sidecue_server.desk.exploring import cloud, timeline


@pytest.mark.parametrize(
    ("dates", "narrowed", "bars"),
    [
        ({}, False, {}),
        ({"Spring": 1, "2024-13": 1}, False, {}),
        ({"2024-02": 1, "2023-12": 2}, False, {"2023-12": 2, "2024-01": 0, "2024-02": 1}),
        ({"2021-01": 1, "2024-01": 2, "2024-06": 3}, False, {"2021": 1, "2022": 0, "2023": 0, "2024": 5}),
        ({"2024": 1, "2024-06": 3}, False, {"2024": 4}),
        ({"2024": 1, "2024-06": 3}, True, {"2024-06": 3}),
        ({"0001-01": 1, "2024-06": 3}, False, {"0001": 1, "2024": 3}),
    ],
)
def test_the_timeline_has_no_gaps_and_few_bars(dates, narrowed, bars):
    found = timeline([Count(date, date, count) for date, count in dates.items()], narrowed)
    assert [(bar.value, bar.count) for bar in found] == list(bars.items())


def test_the_cloud_has_a_phrase_once_and_no_names():
    phrases = [
        Count(each, each, count) for each, count in [("MALMÖ", 9), ("tides", 4), ("sea lice", 3), ("Sea lice", 2)]
    ]
    found = cloud(phrases, [Count("Q2211", "Malmö", 9)])
    assert [(one.label, one.count) for one in found] == [("sea lice", 5), ("tides", 4)]
