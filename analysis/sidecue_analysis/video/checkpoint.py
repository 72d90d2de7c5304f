"""Converts a Transformers checkpoint of Whisper to CTranslate2's form, in 8 bits, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from sidecue_analysis.models import model_specs


def convert(weights: Path, config: Path, generation: Path | None, tokenizer: Path, folder: Path) -> None:
    settings = json.loads(config.read_bytes()) | (json.loads(generation.read_bytes()) if generation else {})
    layers, heads = settings["decoder_layers"], settings["decoder_attention_heads"]
    spec = model_specs().WhisperSpec(settings["encoder_layers"], settings["encoder_attention_heads"], layers, heads)
    _Filler(load_file(weights)).fill(spec)
    tokens = _tokens(tokenizer, settings["vocab_size"])
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = settings.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = settings.get("begin_suppress_tokens") or []
    spec.config.lang_ids = list(range(tokens.index("<|startoftranscript|>") + 1, tokens.index("<|translate|>")))
    upper_half = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    spec.config.alignment_heads = settings.get("alignment_heads") or upper_half
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def _tokens(tokenizer: Path, count: int) -> list[str]:
    """Older tokenizers leave out the last tokens, which stand for times 20 ms apart."""
    described = json.loads(tokenizer.read_bytes())
    ids = described["model"]["vocab"] | {token["content"]: token["id"] for token in described["added_tokens"]}
    tokens: list[str] = sorted(ids, key=ids.get)
    return tokens + [f"<|{step / 50:.2f}|>" for step in range(count - len(tokens))]


class _Filler:
    def __init__(self, tensors: dict[str, Any]) -> None:
        self._tensors = {name.removeprefix("model."): tensor for name, tensor in tensors.items()}

    def _get(self, name: str) -> Any:
        return self._tensors[name].astype(np.float32, copy=False)

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._get("decoder.embed_tokens.weight")
        for side, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            half.position_encodings.encodings = self._get(f"{side}.embed_positions.weight")
            self._norm(half.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(half.layer):
                at = f"{side}.layers.{number}"
                self._attention(layer.self_attention, f"{at}.self_attn", "q k v", "out")
                if side == "decoder":
                    self._attention(layer.attention, f"{at}.encoder_attn", "q", "k v", "out")
                self._norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
                self._linear(layer.ffn.linear_0, f"{at}.fc1")
                self._linear(layer.ffn.linear_1, f"{at}.fc2")

    def _attention(self, spec: Any, name: str, *groups: str) -> None:
        self._norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(spec.linear, groups, strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in group.split()))

    def _linear(self, spec: Any, *names: str) -> None:
        """Several projections become one. That of the keys has no bias."""
        weights = [self._get(f"{name}.weight") for name in names]
        biases = [
            self._get(f"{name}.bias") if f"{name}.bias" in self._tensors else np.zeros(len(weight), np.float32)
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._get(f"{name}.weight"), self._get(f"{name}.bias")
