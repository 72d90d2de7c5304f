"""Adds our adapter to a Transformers checkpoint of Flan-T5, and converts the sum to CTranslate2's form, in 8 bits."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from sidecue_analysis.models.runtime import model_specs

ADAPTER = Path(__file__).with_name("writer.safetensors")
"""Low-rank changes to the weights (LoRA), which `tools/writer` trains."""


def convert(weights: Path, config: Mapping[str, Any], folder: Path) -> None:
    """The folder must already hold `tokenizer.json`."""
    specs = model_specs()
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    with safe_open(weights, "np") as tensors:
        _Filler(tensors, load_file(ADAPTER), config).fill(spec)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(index) or f"<unused_{index}>" for index in range(config["vocab_size"])]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    spec.validate()
    spec.optimize()
    spec.save(str(folder))


class _Filler:
    """Each matrix is quantised as it is read, so that the whole model is never in memory in 32 bits."""

    def __init__(self, tensors: Any, adapter: Mapping[str, Any], config: Mapping[str, Any]) -> None:
        self._tensors, self._adapter, self._config = tensors, adapter, config

    def fill(self, spec: Any) -> None:
        self._matrix(spec.encoder.embeddings[0], "shared")
        self._matrix(spec.decoder.embeddings, "shared")
        self._matrix(spec.decoder.projection, "lm_head")
        for side, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            half.scale_embeddings = False
            half.layer_norm.gamma = self._read(f"{side}.final_layer_norm")
            bias = self._read(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias")
            reach = np.int32(self._config.get("relative_attention_max_distance", 128))
            for number, layer in enumerate(half.layer):
                at = f"{side}.block.{number}.layer"
                self._attention(layer.self_attention, f"{at}.0", "SelfAttention", "qkv", "o")
                layer.self_attention.relative_attention_bias = bias
                layer.self_attention.relative_attention_max_distance = reach
                if side == "decoder":
                    self._attention(layer.attention, f"{at}.1", "EncDecAttention", "q", "kv", "o")
                self._feed_forward(layer.ffn, f"{at}.{2 if side == 'decoder' else 1}")

    def _attention(self, spec: Any, at: str, name: str, *groups: str) -> None:
        spec.queries_scale = 1.0
        spec.layer_norm.gamma = self._read(f"{at}.layer_norm")
        for linear, group in zip(spec.linear, groups, strict=True):
            self._matrix(linear, *(f"{at}.{name}.{part}" for part in group))

    def _feed_forward(self, spec: Any, at: str) -> None:
        spec.layer_norm.gamma = self._read(f"{at}.layer_norm")
        for linear, name in ((spec.linear_0, "wi_0"), (spec.linear_0_noact, "wi_1"), (spec.linear_1, "wo")):
            self._matrix(linear, f"{at}.DenseReluDense.{name}")

    def _matrix(self, spec: Any, *names: str) -> None:
        weights = np.concatenate([self._read(name) for name in names])
        scales = 127 / np.maximum(np.abs(weights).max(axis=1), 1e-8)
        spec.weight, spec.weight_scale = np.rint(weights * scales[:, None]).astype(np.int8), scales

    def _read(self, name: str) -> Any:
        weights = np.asarray(self._tensors.get_tensor(f"{name}.weight"), np.float32)
        if f"{name}.scale" not in self._adapter:
            return weights
        scale, up, down = (self._adapter[f"{name}.{part}"].astype(np.float32) for part in ("scale", "up", "down"))
        return weights + (scale * up) @ down
