"""Gets a Whisper model, from the Hugging Face hub or a folder, into the form that faster-whisper runs."""

import hashlib
import re
import shutil
from pathlib import Path

from sidecue_analysis.models import files_of, filling
from sidecue_analysis.video.requirements import without_extra
from sidecue_core.errors import SidecueError, Warn, missing_extra

DEFAULT_MODEL = "openai/whisper-base"
WEIGHTS = "model.bin"

_FORMAT = "speech-v1"
_SIZE = re.compile(r"(tiny|base|small|medium)(\.en)?|large(-v[23](-turbo)?)?")
_COPIED = ("tokenizer.json", "preprocessor_config.json")


def standing_model(data: Path) -> Path:
    """The folder of the speech model that was prepared for this data folder."""
    return data / "models" / _FORMAT


def prepared(model: str | None, data: Path, say: Warn) -> Path:
    """The folder from which a model runs. It is prepared in the data folder the first time, if it has to be."""
    if model and _is_prepared(Path(model)):
        return Path(model)
    folder = standing_model(data)
    if model:
        source = str(Path(model).resolve()) if Path(model).is_dir() else _full_name(model)
        folder = folder.with_name(f"{_FORMAT}-{hashlib.sha256(ascii(source).encode()).hexdigest()[:12]}")
    if not _is_prepared(folder):
        prepare(model or DEFAULT_MODEL, folder, say)
    return folder


def _is_prepared(folder: Path) -> bool:
    # Without its own tokenizer.json, faster-whisper would go to the hub for one.
    return all((folder / name).is_file() for name in (WEIGHTS, "config.json", "tokenizer.json"))


def _full_name(model: str) -> str:
    return f"openai/whisper-{model}" if _SIZE.fullmatch(model) and not Path(model).is_dir() else model


def prepare(model: str, folder: Path, say: Warn) -> None:
    """Convert a Transformers checkpoint, or copy a CTranslate2 model."""
    if without_extra("speech"):
        raise missing_extra("speech", "Recognising speech")
    fetch = files_of(_full_name(model), say)
    config = fetch("config.json")
    if not config or not (tokenizer := fetch("tokenizer.json")):
        raise SidecueError(
            "no Whisper model is in such a folder, and the hub gave none of this name. "
            "To prepare one, run `sidecue model` with `speech`",
            file=model,
        )
    checkpoint = fetch("model.safetensors")
    if not (checkpoint or fetch(WEIGHTS)):
        raise SidecueError(f"expected Whisper's weights in model.safetensors or {WEIGHTS}, found neither", file=model)
    with filling(folder, WEIGHTS) as scratch:
        if checkpoint:
            from sidecue_analysis.video.checkpoint import convert

            try:
                convert(checkpoint, config, fetch("generation_config.json"), tokenizer, scratch)
            except OSError:
                raise
            except Exception as error:  # safetensors, tokenizers and ctranslate2 share no narrower class.
                cause = f"cannot be converted as a Whisper checkpoint: {type(error).__name__}: {error}"
                raise SidecueError(cause, file=model) from error
        for name in _COPIED if checkpoint else (*_COPIED, WEIGHTS, "config.json", "vocabulary.json", "vocabulary.txt"):
            if file := fetch(name):
                shutil.copyfile(file, scratch / name)
