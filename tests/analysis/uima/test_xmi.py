import subprocess
from pathlib import Path

import pytest

from sidecue_analysis.document import Anchor, Layer, Span, View
from sidecue_analysis.store import Item
from sidecue_analysis.transcript import Caption, document_from_captions, document_from_text
from sidecue_analysis.uima.reader import read_xmi
from sidecue_analysis.uima.writer import write_xmi
from sidecue_core.errors import SidecueError
from tests.support.needs import need, program, shared

ITEM = Item("item1", "captions", {"name": "News <&>", "inLanguage": "en"}, {"file": "a\x01.srt"})
UIMA_JAR = Path("/usr/share/java/uimaj-core.jar")
EMOJI = '<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" sofaString="😀 good news"/>'


def analysed():
    document = document_from_captions(
        [Caption(1, 3, "😀 Ann 👩‍🔬 left.", "Bob"), Caption(4, 6.5, "Peru won.")], ITEM.metadata
    )
    transcript = document.views["transcript"]
    document.add(
        Layer(
            "cased", data={"restored": False}, views=[View("cased", transcript.text, transcript.anchors, "transcript")]
        )
    )
    document.add(Layer("sentences", "cased", [Span(0, 15), Span(16, 25)]))
    document.add(Layer("names", "cased", [Span(2, 5, {"type": "person"}), Span(16, 20, {"type": "place"})]))
    document.add(Layer("entities", "cased", [Span(16, 20, {"id": "Q419", "type": "place", "confidence": 0.9})]))
    document.add(
        Layer("screen", "screen", [Span(3, 7), Span(3, 5)], views=[View("screen", "🎉\n\tLima", [Anchor(3, 7, 4, 5)])])
    )
    return document


def export(document, folder, warn=pytest.fail):
    xmi, types = write_xmi(ITEM, document, warn)
    (folder / "item.xmi").write_bytes(xmi)
    (folder / "TypeSystem.xml").write_bytes(types)
    return folder / "item.xmi"


def handwritten(folder, body, members):
    spaces = {
        "xmi": "http://www.omg.org/XMI",
        "cas": "http:///uima/cas.ecore",
        "ts": "http:///eu/eumssi/uima/ts.ecore",
        "seg": "http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type.ecore",
    }
    declared = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in spaces.items())
    view = f'<cas:View sofa="1" members="{members}"/>'
    (folder / "other.xmi").write_text(f'<xmi:XMI {declared}><cas:NULL xmi:id="0"/>{EMOJI}{body}{view}</xmi:XMI>')
    return folder / "other.xmi"


def covered(found, name):
    (layer,) = (layer for layer in found.layers if layer.name == name)
    return [found.layers[0].views[0].text[span.begin : span.end] for span in layer.spans]


def test_java_uima_reads_the_export_with_offsets_right_after_emoji(tmp_path):
    need(UIMA_JAR.exists(), "Debian's libuima-core-java is not installed")
    xmi = export(analysed(), tmp_path)
    reader = [program("java"), "-cp", UIMA_JAR, Path(__file__).with_name("ReadXmi.java")]
    printed = subprocess.run([*reader, tmp_path / "TypeSystem.xml", xmi], capture_output=True, encoding="utf-8")
    assert printed.returncode == 0, printed.stderr
    assert set(printed.stdout.splitlines()) >= {
        "language\ten",
        "DocumentMetaData\t😀 Ann 👩‍🔬 left. Peru won.",
        "Sentence\t😀 Ann 👩‍🔬 left.",
        "Sentence\tPeru won.",
        "Person\tAnn",
        "Location\tPeru",
        "Anchor\tPeru won.",
    }


def test_the_export_comes_back_as_it_was(tmp_path):
    document = analysed()
    found = read_xmi(export(document, tmp_path), (), pytest.fail)
    assert (found.id, found.metadata, found.original) == ("item1", ITEM.metadata, ITEM.original)
    assert {layer.name: layer for layer in found.layers} == document.layers


def test_what_another_tool_changed_in_the_export_becomes_a_layer(tmp_path):
    xmi = export(analysed(), tmp_path)
    xmi.write_text(xmi.read_text().replace('identifier="Q419"', 'identifier="Q2868"'))
    found = read_xmi(xmi, (), pytest.fail)
    assert covered(found, "uima_location") == ["Peru"]
    assert found.layers[-1].spans[0].features == {"value": "place", "identifier": "Q2868"}


def test_control_characters_are_reported_and_keep_the_offsets(tmp_path):
    document, warnings = document_from_text("a\x0cb\x01 word"), []
    document.add(Layer("marks", spans=[Span(5, 9)]))
    assert covered(read_xmi(export(document, tmp_path, warnings.append), (), pytest.fail), "marks") == ["word"]
    assert "2 control characters" in warnings[0]


def test_files_written_by_java_uima_load():
    emoji = read_xmi(shared("uima/tsv3-testSentenceWithEmoji.xmi"), (), pytest.fail)
    assert (covered(emoji, "uima_span"), covered(emoji, "uima_token")[-1]) == (["😊"], ".")
    two = read_xmi(shared("uima/cas_with_two_sofas.xmi"), (), pytest.fail)
    assert [view.name for view in two.layers[0].views] == ["transcript", "uima_second_view"]
    linked = read_xmi(shared("uima/eumssi_spotlight.xmi"), (), pytest.fail)
    assert (len(covered(linked, "uima_jcas_resource")), linked.original["language"]) == (6, "en")


def test_eumssis_type_systems_give_times_and_metadata(tmp_path):
    body = (
        '<ts:AsrWord xmi:id="2" sofa="1" begin="3" end="7" beginTime="1500" endTime="2000"/>'
        '<ts:MediaSegment xmi:id="3" sofa="1" begin="0" end="12" beginTime="0" endTime="9000"/>'
        '<ts:SourceMeta xmi:id="4" sofa="1" headline="Tonight"/>'
    )
    types = sorted(shared("uima").glob("eumssi_ts_*.xml"))
    found = read_xmi(handwritten(tmp_path, body, "2 3 4"), types, pytest.fail)
    assert (found.layers[0].views[0].anchors, found.original) == ([Anchor(2, 6, 1.5, 2)], {"headline": "Tonight"})


def test_dkpro_needs_no_type_system_and_unknown_types_are_reported(tmp_path):
    body = (
        '<seg:Token xmi:id="2" sofa="1" begin="8" end="12" lemma="3"/>'
        '<seg:Lemma xmi:id="3" sofa="1" begin="8" end="12" value="new"/>'
        '<ts:Odd xmi:id="4" sofa="1" begin="0" end="2"/>'
    )
    warnings = []
    found = read_xmi(handwritten(tmp_path, body, "2 3 4"), (), warnings.append)
    assert found.layers[-1].spans == [Span(7, 11, {"lemma": {"begin": 7, "end": 11, "value": "new"}})]
    assert ["eu.eumssi.uima.ts.Odd" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<seg:Token xmi:id="2" sofa="1" begin="1" end="7"/>', "does not fit its text"),
        ('<seg:Token xmi:id="2" sofa="1" begin="3" end="99"/>', "does not fit its text"),
        ('<seg:Token xmi:id="2" sofa="1" begin="x" end="7"/>', "not XMI that fits"),
        ("<seg:Token", "not XML.*line 1"),
    ],
)
def test_bad_xmi_is_refused_with_the_cause(tmp_path, body, cause):
    with pytest.raises(SidecueError, match=rf"other\.xmi: .*{cause}"):
        read_xmi(handwritten(tmp_path, body, "2"), (), pytest.fail)


def test_an_export_of_a_newer_release_is_refused(tmp_path):
    xmi = export(analysed(), tmp_path)
    xmi.write_text(xmi.read_text().replace(' version="1" ', ' version="2" '))
    with pytest.raises(SidecueError, match="newer Sidecue"):
        read_xmi(xmi, (), pytest.fail)
