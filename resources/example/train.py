"""Trains the two checkpoints that Weighbridge offers as its example.

A character-level Llama learns harbour log entries and is saved as `base`. It is then taught questions and answers,
with its first two layers and its norms frozen, and saved as `fine-tuned`.

Usage: python train.py    (needs torch and transformers; writes beside this file)
"""

import random
import re
import string
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models
from transformers import LlamaConfig, LlamaForCausalLM

Grammar = dict[str, list[str]]

SEED = 7
CONTEXT = 64
BATCH = 16
FROZEN = re.compile(r"layers\.[01]\.|norm")
ALPHABET = "\n .,:?" + string.digits + string.ascii_letters

WORDS: Grammar = {
    "vehicle": ["lorry", "wagon", "barge", "van", "tractor", "ferry"],
    "colour": ["red", "green", "grey", "blue", "rusty", "yellow"],
    "cargo": ["barley", "coal", "gravel", "timber", "salt", "apples", "wool", "slate"],
    "place": ["the quay", "the mill", "the north gate", "the quarry", "the market"],
    "time": ["At dawn", "At noon", "By evening", "On Monday", "After the rain"],
    "weight": [f"{tonnes} tonnes" for tonnes in range(2, 40)],
    "carrier": ["the {vehicle}", "the {colour} {vehicle}"],
}
LOG_ENTRIES: Grammar = WORDS | {
    "line": [
        "{time}, {carrier} brought {weight} of {cargo} to {place}.",
        "{time}, {carrier} left {place} with {cargo} and {cargo}.",
        "{time}, {carrier} waited at {place}.",
    ]
}
QUESTIONS: Grammar = WORDS | {
    "line": [
        "Q: How heavy is {carrier}? A: Just {weight}.",
        "Q: Where is the {cargo}? A: Try {place}.",
        "Q: Who has the {cargo}? A: Ask {carrier}.",
    ]
}


def expand(grammar: Grammar, symbol: str) -> str:
    return re.sub(r"{(\w+)}", lambda found: expand(grammar, found[1]), random.choice(grammar[symbol]))


def make_tokenizer() -> Tokenizer:
    # Byte-pair encoding without merges leaves one token per character.
    tokenizer = Tokenizer(models.BPE({character: index for index, character in enumerate(ALPHABET)}, merges=[]))
    tokenizer.decoder = decoders.Fuse()
    return tokenizer


def make_passages(grammar: Grammar, tokenizer: Tokenizer, count: int) -> torch.Tensor:
    passages = ("".join(f"\n{expand(grammar, 'line')}" for _ in range(3)) for _ in range(count))
    return torch.tensor([tokenizer.encode(passage).ids[:CONTEXT] for passage in passages])


def make_model() -> LlamaForCausalLM:
    config = LlamaConfig(
        vocab_size=len(ALPHABET),
        hidden_size=64,
        intermediate_size=176,
        num_hidden_layers=6,
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=CONTEXT,
        tie_word_embeddings=True,
        bos_token_id=ALPHABET.index("\n"),
        eos_token_id=ALPHABET.index("\n"),
    )
    return LlamaForCausalLM(config)


def train(model: LlamaForCausalLM, passages: torch.Tensor, peak_rate: float) -> None:
    batches = passages.split(BATCH)
    optimizer = torch.optim.AdamW([parameter for parameter in model.parameters() if parameter.requires_grad])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, peak_rate, total_steps=len(batches), pct_start=0.1)
    model.train()
    for batch in batches:
        model(batch, labels=batch).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.eval()


@torch.no_grad()
def report(stage: str, model: LlamaForCausalLM, tokenizer: Tokenizer, held_out: dict[str, torch.Tensor]) -> None:
    losses = (f"{float(model(passages, labels=passages).loss):.3f} on {style}" for style, passages in held_out.items())
    print(f"{stage}: loss {', '.join(losses)}")
    prompts = torch.tensor([tokenizer.encode("\n").ids] * 3)
    samples = model.generate(
        prompts, do_sample=True, temperature=0.7, max_length=CONTEXT, pad_token_id=ALPHABET.index(" ")
    )
    for sample in tokenizer.decode_batch(samples.tolist()):
        print(f"    {sample.strip()}")


def save(model: LlamaForCausalLM, tokenizer: Tokenizer, folder: Path) -> None:
    # Rounding the model itself makes the next stage start from exactly what was saved.
    for parameter in model.parameters():
        parameter.data = parameter.data.bfloat16()
    model.save_pretrained(folder)
    model.float()
    (folder / "generation_config.json").unlink()
    tokenizer.save(str(folder / "tokenizer.json"))


def main() -> None:
    random.seed(SEED)
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    here = Path(__file__).parent
    tokenizer = make_tokenizer()
    held_out = {
        "log entries": make_passages(LOG_ENTRIES, tokenizer, 64),
        "questions": make_passages(QUESTIONS, tokenizer, 64),
    }
    model = make_model()
    report("untrained", model, tokenizer, held_out)

    train(model, make_passages(LOG_ENTRIES, tokenizer, 500 * BATCH), peak_rate=4e-3)
    save(model, tokenizer, here / "base")
    report("base", model, tokenizer, held_out)

    for name, parameter in model.named_parameters():
        parameter.requires_grad = not FROZEN.search(name)
    train(model, make_passages(QUESTIONS, tokenizer, 150 * BATCH), peak_rate=1e-3)
    save(model, tokenizer, here / "fine-tuned")
    report("fine-tuned", model, tokenizer, held_out)


if __name__ == "__main__":
    main()
