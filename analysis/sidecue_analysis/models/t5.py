"""Converts a Transformers checkpoint of Flan-T5 to CTranslate2's form, in 8 bits, and runs it."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from sidecue_analysis.models.runtime import model_specs, open_translator

_LONGEST_PROMPT = 384
_LONGEST_ALTERNATIVE = 12


class Generator:
    def __init__(self, folder: Path, threads: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_LONGEST_PROMPT)
        self._model = open_translator(folder, threads)

    def complete(self, prompts: Sequence[tuple[str, str]], longest: int) -> list[str]:
        """The likeliest reply to each prompt among those that begin with the words given beside it."""
        starts = [self._tokenizer.encode(start, add_special_tokens=False).tokens for _, start in prompts]
        results = self._run([prompt for prompt, _ in prompts], longest, target_prefix=starts)
        return [self._words(result.hypotheses[0]) for result in results]

    def alternatives(self, prompt: str, start: str, count: int) -> list[str]:
        """The likeliest short replies that each go on from `start` with another token."""
        options = {
            "target_prefix": [self._tokenizer.encode(start, add_special_tokens=False).tokens],
            "num_hypotheses": count,
        }
        [result] = self._run([prompt], _LONGEST_ALTERNATIVE, return_alternatives=True, **options)
        return [self._words(tokens) for tokens in result.hypotheses if len(tokens) < _LONGEST_ALTERNATIVE]

    def denials(self, prompts: Sequence[str]) -> list[float]:
        """The probability of the reply "no" to each prompt, or 0 if another reply is likelier."""
        results = self._run(prompts, 1, return_scores=True)
        return [math.exp(one.scores[0]) * (self._words(one.hypotheses[0]).lower() == "no") for one in results]

    def _run(self, prompts: Sequence[str], longest: int, **options: Any) -> list[Any]:
        tokens = [self._tokenizer.encode(prompt).tokens for prompt in prompts]
        settings = {"beam_size": 1, "max_decoding_length": longest, "disable_unk": True, "max_batch_size": 8}
        return list(self._model.translate_batch(tokens, **settings, **options))

    def _words(self, tokens: list[str]) -> str:
        return str(self._tokenizer.decode([self._tokenizer.token_to_id(token) or 0 for token in tokens]))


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
        _Filler(tensors, config).fill(spec)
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

    def __init__(self, tensors: Any, config: Mapping[str, Any]) -> None:
        self._tensors = tensors
        self._config = config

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
        return np.asarray(self._tensors.get_tensor(f"{name}.weight"), np.float32)
