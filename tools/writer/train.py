"""Trains the adapter that makes Flan-T5 the local writer: `python -m tools.writer.train ADAPTER`."""

import argparse
import time
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from random import Random

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file
from transformers import AutoTokenizer, T5ForConditionalGeneration, get_linear_schedule_with_warmup

from sidecue_analysis.models import WRITER
from tools.writer.examples import examples

RANK, ALPHA = 4, 16
ADAPTED = r"(decoder\.block\.\d+|encoder\.block\.2[0-3])\..*\.(q|v|o|wi_0|wi_1|wo)"
"""The whole decoder, and the top of the encoder. No gradient has to pass through the rest."""
TOKENS_A_BATCH, LEARNING_RATE, WARM_UP = 600, 8e-4, 8
UNSCORED = -100


def packed(tokenizer, example):
    """All the replies to a text lie in one row, each blind to the others, so that the text is read once."""
    given, wanted, owners = [], [], []
    for owner, (opening, reply) in enumerate(example.replies):
        start, rest = tokenizer.encode(opening, add_special_tokens=False), tokenizer.encode(reply)
        given += [tokenizer.pad_token_id, *start, *rest[:-1]]
        wanted += [UNSCORED] * len(start) + rest
        owners += [owner] * (len(start) + len(rest))
    return tokenizer.encode(example.text), given, wanted, owners


def batches(tokenizer, given, chance):
    """Rows of one task and of like length go together, so that little is padding."""
    rows = sorted(((one.task, packed(tokenizer, one)) for one in given), key=lambda row: (row[0], _length(row[1])))
    groups = []
    for _, of_a_task in groupby(rows, key=itemgetter(0)):
        groups.append([])
        for _, row in of_a_task:
            if (len(groups[-1]) + 1) * _length(row) > TOKENS_A_BATCH:
                groups.append([])
            groups[-1].append(row)
    chance.shuffle(groups)
    return list(map(_tensors, groups))


def _length(row):
    return len(row[0]) + len(row[1])


def _tensors(rows):
    texts, given, wanted, owners = (
        torch.nn.utils.rnn.pad_sequence([torch.tensor(one) for one in column], True, padding)
        for column, padding in zip(zip(*rows, strict=True), (0, 0, UNSCORED, -1), strict=True)
    )
    sees = (owners[:, :, None] == owners[:, None, :]).tril()[:, None]
    return {
        "input_ids": texts,
        "attention_mask": texts != 0,
        "decoder_input_ids": given,
        "decoder_attention_mask": torch.where(sees, 0.0, torch.finfo(torch.float32).min),
        "labels": wanted,
    }


def save(model, path):
    """A matrix gains `up @ down` times `scale`. The two factors are kept in 8 bits."""
    tensors = {}
    for name, module in model.get_base_model().named_modules():
        if hasattr(module, "lora_A"):
            scale = torch.tensor([ALPHA / RANK])
            for part, layer in (("down", module.lora_A), ("up", module.lora_B)):
                weights = layer["default"].weight.detach()
                step = weights.abs().max().clamp(min=1e-12) / 127
                tensors[f"{name}.{part}"], scale = (weights / step).round().to(torch.int8), scale * step
            tensors[f"{name}.scale"] = scale
    save_file(tensors, path)


def adapted():
    torch.manual_seed(0)
    base = T5ForConditionalGeneration.from_pretrained(WRITER.source, dtype=torch.float32, attn_implementation="eager")
    return get_peft_model(base, LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules=ADAPTED)).eval()


def train(model, steps, path):
    """One pass, with no dropout. The adapter is saved as it goes."""
    trained = [one for one in model.parameters() if one.requires_grad]
    optimiser = torch.optim.AdamW(trained, LEARNING_RATE, betas=(0.9, 0.98), weight_decay=0)
    schedule = get_linear_schedule_with_warmup(optimiser, WARM_UP, len(steps))
    began = time.monotonic()
    for number, batch in enumerate(steps, 1):
        loss = model(**batch, use_cache=False).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        print(f"{number} of {len(steps)}: loss {loss.item():.2f}, {time.monotonic() - began:.0f} s", flush=True)
        if not number % 20 or number == len(steps):
            save(model, path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", type=Path, help="the file to write")
    path, chance = parser.parse_args().adapter, Random(0)
    train(adapted(), batches(AutoTokenizer.from_pretrained(WRITER.source), examples(chance), chance), path)


if __name__ == "__main__":
    main()
