"""Writes one of the benchmark's seeded inputs into the current folder. Usage: inputs.py CLI NAME"""

import functools
import json
import math
import os
import random
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

# A tensor is cut from a cycle of this many values: more than a branch predictor or deflate's window can remember.
CYCLE = 1_000_003
WIDTHS = {"F8_E5M2": 1, "I8": 1, "BF16": 2, "F16": 2, "F32": 4, "I32": 4, "F64": 8, "I64": 8}
# GGUF's number for the type, elements and bytes in a block, and where the block's float16 scales lie.
BLOCKS = {"Q8_0": (8, 32, 34, [0]), "Q4_K": (12, 256, 144, [0, 2])}


def llama(layers):
    width, inner, keys, vocabulary = 2048, 5632, 256, 32000
    shapes = {"model.embed_tokens.weight": (vocabulary, width), "lm_head.weight": (vocabulary, width)}
    for layer in range(layers):
        prefix = f"model.layers.{layer}"
        shapes[f"{prefix}.input_layernorm.weight"] = (width,)
        for name, rows in zip("qkvo", (width, keys, keys, width), strict=True):
            shapes[f"{prefix}.self_attn.{name}_proj.weight"] = (rows, width)
        for name, shape in {"gate": (inner, width), "up": (inner, width), "down": (width, inner)}.items():
            shapes[f"{prefix}.mlp.{name}_proj.weight"] = shape
    return shapes


def experts(count, shape_of):
    return {f"model.layers.{i // 1600}.mlp.experts.{i // 4 % 400}.w{i % 4}.weight": shape_of(i) for i in range(count)}


def gibibytes_of_memory():
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") >> 30


def adapter_for(shapes, rank):
    factors = {}
    for name, shape in shapes.items():
        if "_proj" in name:
            factors[name.replace(".weight", ".lora_A.weight")] = (rank, shape[1])
            factors[name.replace(".weight", ".lora_B.weight")] = (shape[0], rank)
    return factors


def top_bytes(data, width, kept):
    result = bytearray(len(data) // width * kept)
    for i in range(kept):
        result[i::kept] = data[width - kept + i :: width]
    return bytes(result)


@functools.cache
def cycle(dtype, tuned):
    """Normal weights; the tuned ones have moved by about 1.5%."""
    base, change = random.Random(1), random.Random(2)
    values = [base.gauss(0, 0.02) + (change.gauss(0, 3e-4) if tuned else 0) for _ in range(CYCLE)]
    if dtype.startswith("I"):
        values = [max(-127, min(127, round(value * 1500))) for value in values]
    code = {"F8_E5M2": "e", "I8": "b", "BF16": "f", "F16": "e", "F32": "f", "I32": "i", "F64": "d", "I64": "q"}[dtype]
    return top_bytes(struct.pack(f"<{CYCLE}{code}", *values), struct.calcsize(code), WIDTHS[dtype])


def write_cyclic(file, data, start, size):
    while size > 0:
        size -= file.write(memoryview(data)[start : start + size])
        start = 0


def write_values(file, dtype, shape, number, tuned=False):
    width = WIDTHS[dtype]
    write_cyclic(file, cycle(dtype, tuned), number * 7919 % CYCLE * width, math.prod(shape) * width)


def write_safetensors(path, shapes, dtype, tuned=False):
    rows, end = {}, 0
    for name, shape in shapes.items():
        start, end = end, end + math.prod(shape) * WIDTHS[dtype]
        rows[name] = {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}
    header = json.dumps(rows, separators=(",", ":")).encode()
    header += b" " * (-len(header) % 8)
    with open(path, "wb") as file:
        file.write(struct.pack("<Q", len(header)) + header)
        for number, shape in enumerate(shapes.values()):
            write_values(file, dtype, shape, number, tuned)


def write_adapter(folder, shapes, rank):
    folder.mkdir(exist_ok=True)
    write_safetensors(folder / "adapter_model.safetensors", adapter_for(shapes, rank), "F32")
    (folder / "adapter_config.json").write_text(json.dumps({"peft_type": "LORA", "r": rank, "lora_alpha": 2 * rank}))


def write_column_major_pt(path, shapes):
    """What torch.save makes of transposed BF16 matrices."""

    def text(value):
        return b"X" + struct.pack("<I", len(value)) + value.encode()

    def number(value):
        return b"J" + struct.pack("<i", value)

    def group(*items):
        return b"(" + b"".join(items) + b"t"

    pickle = b"\x80\x02}("
    with zipfile.ZipFile(path, "w") as archive:
        for key, (name, shape) in enumerate(shapes.items()):
            kind, size = b"ctorch\nBFloat16Storage\n", number(math.prod(shape))
            storage = group(text("storage"), kind, text(str(key)), text("cpu"), size) + b"Q"
            layout = group(*map(number, shape)), group(*map(number, (1, shape[0])[: len(shape)]))
            arguments = group(storage, number(0), *layout, b"\x89", b"ccollections\nOrderedDict\n)R")
            pickle += text(name) + b"ctorch._utils\n_rebuild_tensor_v2\n" + arguments + b"R"
            with archive.open(f"model/data/{key}", "w") as member:
                write_values(member, "BF16", shape, key)
        archive.writestr("model/data.pkl", pickle + b"u.")
        archive.writestr("model/version", "3\n")


def write_gguf(path, shapes, dtype):
    number, elements, width, scales = BLOCKS[dtype]
    blocks = bytearray(random.Random(3).randbytes(width * 10_007))
    for scale in scales:
        blocks[scale + 1 :: width] = b"\x08" * 10_007
    header, end = b"GGUF" + struct.pack("<IQQ", 3, len(shapes), 0), 0
    for name, shape in shapes.items():
        header += struct.pack(f"<Q{len(name)}sI", len(name), name.encode(), len(shape))
        header += struct.pack(f"<{len(shape)}QIQ", *reversed(shape), number, end)
        end += math.prod(shape) // elements * width
    with open(path, "wb") as file:
        file.write(header + bytes(-len(header) % 32))
        write_cyclic(file, blocks, 0, end)


def make(cli, name, path):
    """A safetensors file is named SHAPES.DTYPE.safetensors, or SHAPES.DTYPE.tuned.safetensors."""
    layout, dtype, *rest = name.split(".")
    shapes = {
        "1b": lambda: llama(22),
        "300m": lambda: llama(4),
        "300m-strided": lambda: llama(4),
        "100k": lambda: experts(100_000, lambda _: (8, 8)),
        "500k": lambda: experts(500_000, lambda _: (8, 8)),
        "250mb": lambda: {"weight": (32000, 4096)},
        "small": lambda: experts(20_000, lambda i: (31 + i % 97, 33 + i % 211)),
        "huge": lambda: {f"layers.{i}.weight": (16384, 32768) for i in range(gibibytes_of_memory() * 5 // 4 + 1)},
        "single": lambda: {"weight": (65536, 32768)},
        "tiny": lambda: experts(32, lambda _: (128, 128)),
    }[layout]()
    if rest == ["lora"]:
        write_adapter(path, shapes, 16)
    elif rest == ["gguf"]:
        write_gguf(path, {name: shape for name, shape in shapes.items() if len(shape) == 2}, dtype)
    elif layout == "300m-strided":
        write_column_major_pt(path, shapes)
    elif rest[-1] == "safetensors":
        write_safetensors(path, shapes, dtype, "tuned" in rest)
    else:
        source = Path("source.safetensors")
        write_safetensors(source, shapes, dtype)
        subprocess.run([cli, "convert", "--force", source, path], check=True, stdout=subprocess.DEVNULL)
        source.unlink()


if __name__ == "__main__":
    unfinished = Path("unfinished." + sys.argv[2])
    make(sys.argv[1], sys.argv[2], unfinished)
    unfinished.rename(sys.argv[2])
