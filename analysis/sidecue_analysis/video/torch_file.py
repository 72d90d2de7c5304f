"""Reads the tensors of a file that PyTorch saved, without PyTorch, and without running any code of the file's."""

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

MAX_BYTES = 1 << 30
_STORAGES = {"FloatStorage": "<f4", "HalfStorage": "<f2", "LongStorage": "<i8"}


def _tensor(storage: Any, offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: object) -> Any:
    # Given a buffer, numpy refuses a shape or a stride that reaches outside it.
    size = storage.itemsize
    return np.ndarray(shape, storage.dtype, storage, offset * size, [stride * size for stride in strides])


class _Reader(pickle.Unpickler):
    def __init__(self, archive: zipfile.ZipFile) -> None:
        index = next(name for name in archive.namelist() if name.endswith("/data.pkl"))
        super().__init__(archive.open(index))
        self._archive, self._folder = archive, PurePosixPath(index).parent / "data"

    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name in _STORAGES:
            return _STORAGES[name]
        allowed = {"collections.OrderedDict": OrderedDict, "torch._utils._rebuild_tensor_v2": _tensor}
        if f"{module}.{name}" not in allowed:
            raise pickle.UnpicklingError(f"expected tensors alone, got {module}.{name}")
        return allowed[f"{module}.{name}"]

    def persistent_load(self, reference: Any) -> Any:
        _, kind, key, *_ = reference
        return np.frombuffer(self._archive.read(str(self._folder / key)), kind)


def read_tensors(path: Path) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise ValueError(f"larger than the limit of {MAX_BYTES >> 30} GiB")
        return dict(_Reader(archive).load())
