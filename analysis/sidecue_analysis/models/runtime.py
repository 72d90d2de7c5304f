"""The two runtimes that our models run on: ONNX Runtime and CTranslate2."""

from pathlib import Path
from typing import Any


def open_session(model: Path, threads: int = 0) -> Any:
    """A session on the CPU, whose threads sleep between runs. With 0 `threads`, it uses every core."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def open_translator(folder: Path, threads: int) -> Any:
    """A CTranslate2 model that turns one text into another, in 8 bits. Each thread works on a text of its own."""
    import ctranslate2

    return ctranslate2.Translator(str(folder), compute_type="int8", inter_threads=threads, intra_threads=1)


def model_specs() -> Any:
    """CTranslate2's descriptions of architectures, which a converter fills with weights."""
    from ctranslate2 import specs

    return specs
