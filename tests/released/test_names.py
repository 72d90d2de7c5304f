"""The names that release 0.1.0 offered, in an `__all__` or in its manual."""

from importlib import import_module

import pytest

# Its `sidecue_analysis.lexicon` was internal, and has become part of `lang` and `text`.
OFFERED = {
    "sidecue_analysis": "Analyser Context Document Layer Span View",
    "sidecue_analysis.crawl": "need_extra",
    "sidecue_analysis.ingest": "Extras ingest normalise",
    "sidecue_analysis.knowledge": "Candidate Claim Entity Knowledge Match Services Time name_key open_knowledge",
    "sidecue_analysis.planner": "Composition Description Library Pattern compose",
    "sidecue_analysis.search": "FACETS Count Found Hit Index Query open_index",
    "sidecue_analysis.store": "BadLayer Item Lease LeaseLost NoSuchItem Queue Store Task Unavailable open_store",
    "sidecue_analysis.subtitles": "MAX_SUBTITLE_BYTES parse_subtitles read_subtitles",
    "sidecue_cli": "main",
    "sidecue_clients": "STATIC TEMPLATES TRANSLATIONS",
    "sidecue_core": "Cue SidecueError read_track write_track",
    "sidecue_generator": "Candidate Generated Settings Show Summary generate make_candidates",
    "sidecue_generator.exchange": "MAX_BYTES SUFFIXES export_cues import_cues",
    "sidecue_generator.programme": "MAKERS",
    "sidecue_server": "Broker Extension Settings create_app open_broker",
    "sidecue_server.api": "API",
    "sidecue_server.archive": "extension",
    "sidecue_server.pages": "Pages Theme page_routes",
    "sidecue_analysis.pipeline": "analyse",
}


@pytest.mark.parametrize("module", OFFERED)
def test_every_released_name_still_imports(module):
    assert [name for name in OFFERED[module].split() if not hasattr(import_module(module), name)] == []
