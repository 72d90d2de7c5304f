"""Gets a name-finding model, from the Hugging Face hub or a folder, into the form that `tagger` runs.

A prepared model is a folder with `model.onnx`, `tokenizer.json` and `config.json`.
"""

import hashlib
import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sidecue_analysis.models import Fetch, convert_bert, files_of, filling
from sidecue_core.errors import SidecueError, Warn, missing_extra
from sidecue_core.files import MIB, read_bytes

DEFAULT_MODEL = "dslim/bert-base-NER"

_FILES = ("tokenizer.json", "config.json", "model.onnx")
_READY_MADE = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MODULES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")
_LIMIT = 2047 * MIB
_FORMAT = "names-v1"


def require_extra() -> None:
    if not all(map(find_spec, _MODULES)):
        raise missing_extra("ner", "Finding names with a model")


def is_prepared(folder: Path) -> bool:
    return all((folder / name).is_file() for name in _FILES)


def standing_model(data: Path) -> Path:
    """The folder of the model that `sidecue model` chose for this data folder."""
    return data / "models" / _FORMAT


def prepared(model: str, data: Path, say: Warn) -> Path:
    """The folder from which a model runs. It is prepared in the data folder the first time, if it has to be."""
    if is_prepared(Path(model)):
        return Path(model)
    source = str(Path(model).resolve()) if Path(model).is_dir() else model
    folder = data / "models" / f"{_FORMAT}-{hashlib.sha256(source.encode()).hexdigest()[:12]}"
    if not is_prepared(folder):
        prepare(model, folder, say)
    return folder


def prepare(model: str, folder: Path, say: Warn) -> None:
    require_extra()
    fetch = files_of(model, say)
    config = _json(fetch("config.json"), model)
    if not any("PER" in str(label).upper() for label in config.get("id2label", {}).values()):
        raise SidecueError("expected a model that tags names, with labels such as B-PER in config.json", file=model)
    made = {"tokenizer.json": _tokenizer(fetch, model), "config.json": json.dumps(config).encode()}
    if config.get("model_type") == "bert" and (weights := fetch("model.safetensors")):
        try:
            made["model.onnx"] = convert_bert(weights, config)
        except Exception as error:  # safetensors and onnx share no narrower class.
            raise SidecueError(f"cannot be converted to ONNX: {error}", file=weights) from error
    elif ready := next(filter(None, map(fetch, _READY_MADE)), None):
        made["model.onnx"] = read_bytes(ready, _LIMIT)
    else:
        raise SidecueError("expected an ONNX file or BERT weights in model.safetensors, found neither", file=model)
    with filling(folder, "model.onnx") as scratch:
        for name in _FILES:
            (scratch / name).write_bytes(made[name])


def _json(path: Path | None, model: str) -> dict[str, Any]:
    if path is None:
        raise SidecueError("expected a model's folder or its name on the hub, but found no config.json", file=model)
    try:
        return dict(json.loads(read_bytes(path, 16 * MIB)))
    except (ValueError, TypeError) as error:
        raise SidecueError(f"expected a JSON object: {error}", file=path) from error


def _tokenizer(fetch: Fetch, model: str) -> bytes:
    if ready := fetch("tokenizer.json"):
        return read_bytes(ready, 256 * MIB)
    if not (vocabulary := fetch("vocab.txt")):
        raise SidecueError("expected tokenizer.json or vocab.txt, found neither", file=model)
    from sidecue_analysis.linking.tagger import word_piece_tokenizer

    settings = fetch("tokenizer_config.json")
    lower_case = bool(_json(settings, model).get("do_lower_case")) if settings else False
    return word_piece_tokenizer(vocabulary, lower_case=lower_case).encode()
