"""Gets the CAM++ model, from the Hugging Face hub or a folder, into the form that `voiceprints` runs."""

from pathlib import Path

from sidecue_analysis.models import files_of, filling
from sidecue_analysis.video.requirements import without_extra
from sidecue_core.errors import SidecueError, Warn, missing_extra

DEFAULT_MODEL = "funasr/campplus"
WEIGHTS = "voices.onnx"

_CHECKPOINTS = ("campplus_cn_en_common.pt", "campplus_voxceleb.bin", "campplus_cn_common.bin")


def standing_model(data: Path) -> Path:
    """The folder of the voice model that was prepared for this data folder."""
    return data / "models" / "voices-v1"


def prepare(model: str, folder: Path, say: Warn) -> None:
    if without_extra("people"):
        raise missing_extra("people", "Telling voices apart")
    from sidecue_analysis.video.campplus import convert
    from sidecue_analysis.video.torch_file import read_tensors

    if Path(model).is_dir():
        checkpoint = next((path for name in _CHECKPOINTS for path in sorted(Path(model).rglob(name))), None)
    else:
        checkpoint = next(filter(None, map(files_of(model, say), _CHECKPOINTS)), None)
    if checkpoint is None:
        cause = f"expected a folder or a model on the hub with one of {', '.join(_CHECKPOINTS)}, found none"
        raise SidecueError(f"{cause}. docs/video.md names another source", file=model)
    try:
        graph = convert(read_tensors(checkpoint))
    except Exception as error:  # zipfile, pickle, numpy and onnx share no narrower class.
        raise SidecueError(f"cannot be read as CAM++: {type(error).__name__}: {error}", file=checkpoint) from error
    with filling(folder, WEIGHTS) as scratch:
        (scratch / WEIGHTS).write_bytes(graph)
