import json
from importlib.util import find_spec

import httpx
import pytest

from tests.support.needs import need

LABELS = ["O", "B-PER", "I-PER"]
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "We", "flew", "to", "Kenya", "."]


@pytest.fixture
def checkpoint(tmp_path):
    """A tiny BERT, as Transformers saves one, that takes every word for a person."""
    need(find_spec("onnx"), "the ner extra is not installed")
    import numpy as np
    from safetensors.numpy import save_file

    random = np.random.default_rng(0)
    shapes = {
        f"embeddings.{name}_embeddings.weight": (rows, 8)
        for name, rows in [("word", 10), ("position", 512), ("token_type", 2)]
    }
    dense = [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ]
    for name in dense:
        shapes |= {f"encoder.layer.0.{name}.weight": (8, 8), f"encoder.layer.0.{name}.bias": (8,)}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"{name}.LayerNorm.weight": (8,), f"{name}.LayerNorm.bias": (8,)}
    weights = {f"bert.{name}": random.normal(size=shape).astype("float32") for name, shape in shapes.items()}
    weights |= {"classifier.weight": np.zeros((3, 8), "float32"), "classifier.bias": np.array([0, 9, 0], "float32")}
    folder = tmp_path / "checkpoint"
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    config = {
        "model_type": "bert",
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "id2label": dict(enumerate(LABELS)),
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    return folder


def linked(sidecue, *flags):
    result = sidecue("annotate", *flags, stdin='{"text": "They all liked Mombasa."}')
    assert result.code == 0, result.err
    return [mention["name"] for mention in json.loads(result.out)["mentions"]]


def test_a_prepared_model_is_used_from_then_on_unless_turned_off(sidecue, places_data, checkpoint):
    assert linked(sidecue) == ["Mombasa"]
    assert sidecue("model", checkpoint).code == 0
    assert linked(sidecue) == []
    assert linked(sidecue, "--ner-model", "none") == ["Mombasa"]


def test_a_checkpoint_named_by_flag_is_prepared_on_first_use(sidecue, places_data, checkpoint):
    assert linked(sidecue, "--ner-model", checkpoint) == []


def test_a_hub_model_is_announced_and_fetched_once(sidecue, places_data, checkpoint, monkeypatch):
    asked = []

    def download(model, name):
        asked.append(model)
        if not (checkpoint / name).exists():
            raise type("NotFound", (OSError,), {"response": httpx.Response(404)})
        return str(checkpoint / name)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    first = sidecue("annotate", "--ner-model", "someone/names", stdin='{"text": "We flew to Kenya."}')
    assert "fetching the model someone/names" in first.err
    assert set(asked) == {"someone/names"}
    asked.clear()
    assert linked(sidecue, "--ner-model", "someone/names") == asked == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config.json", None, "no config.json"),
        ("config.json", "[1", "expected a JSON object"),
        ("config.json", '{"id2label": {"0": "POSITIVE"}}', "a model that tags names"),
        ("vocab.txt", None, "tokenizer.json or vocab.txt"),
        ("vocab.txt", "word", "not a BERT vocabulary"),
        ("model.safetensors", None, "found neither"),
        ("model.safetensors", "damaged", "cannot be converted"),
    ],
)
def test_a_folder_that_holds_no_usable_model(sidecue, checkpoint, name, content, cause):
    (checkpoint / name).unlink() if content is None else (checkpoint / name).write_text(content)
    result = sidecue("model", checkpoint)
    assert (result.code, cause in result.err) == (2, True), result.err


def test_the_real_model_knows_people_that_the_rules_cannot(reader_of, places_knowledge, ner_model):
    text = "The race was won by Tadesse Woldemariam, who trains in Kenya with Zentrix Corporation."
    expected = [("Tadesse Woldemariam", "person"), ("Kenya", "place"), ("Zentrix Corporation", "organisation")]
    assert reader_of(places_knowledge).spans(text, "names", "type") != expected
    assert reader_of(places_knowledge, ner_model=ner_model).spans(text, "names", "type") == expected


@pytest.mark.parametrize("change", [str, str.upper])
def test_the_real_model_links_in_any_case(reader_of, places_knowledge, ner_model, change):
    read = reader_of(places_knowledge, ner_model=ner_model)
    read.check("Michael Jordan had roast turkey in [Paris|Texas], [Texas], and then flew to [South Africa].", change)


def test_the_real_model_does_not_split_a_person_into_a_country(reader_of, places_knowledge, ner_model):
    reader_of(places_knowledge, ner_model=ner_model).check("India Willoughby and Paris Hilton were guests in [Leeds].")


def test_without_the_extra_the_install_command_is_given(sidecue, monkeypatch):
    monkeypatch.setattr("sidecue_analysis.linking.models.find_spec", lambda name: None)
    for words in (["model"], ["annotate", "--ner-model", "someone/names"]):
        result = sidecue(*words)
        assert (result.code, 'pip install ".[ner]"' in result.err) == (2, True)
