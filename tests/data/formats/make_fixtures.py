"""Writes this folder's files with the formats' reference libraries, and expected.json with what those libraries read.

Usage: python make_fixtures.py PATH/TO/libggml-base.so
Needs torch, numpy, mlx, safetensors and gguf. llama-gguf-split must be in bin/ beside the library's folder.
"""

import argparse
import collections
import ctypes
import hashlib
import io
import json
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import gguf
import mlx.core as mx
import numpy as np
import safetensors.numpy
import torch

# The id, the elements and bytes of a block, and where its 16-bit scales are.
BLOCKS = {
    "Q4_0": (2, 32, 18, [0]), "Q4_1": (3, 32, 20, [0, 2]), "Q5_0": (6, 32, 22, [0]), "Q5_1": (7, 32, 24, [0, 2]),
    "Q8_0": (8, 32, 34, [0]), "Q2_K": (10, 256, 84, [80, 82]), "Q3_K": (11, 256, 110, [108]),
    "Q4_K": (12, 256, 144, [0, 2]), "Q5_K": (13, 256, 176, [0, 2]), "Q6_K": (14, 256, 210, [208]),
    "IQ4_NL": (20, 32, 18, [0]), "IQ4_XS": (23, 256, 136, [0]), "TQ1_0": (34, 256, 54, [52]),
    "TQ2_0": (35, 256, 66, [64]), "MXFP4": (39, 32, 17, []),
}  # fmt: skip
Point = collections.namedtuple("Point", "x y")
random = np.random.default_rng(0)
expected = {}


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def describe(value):
    """The type as its library spells it, the shape, and a digest of the little-endian, row-major bytes."""
    if isinstance(value, np.ndarray):
        return [value.dtype.name, value.shape, digest(value.astype(value.dtype.newbyteorder("<")).tobytes())]
    flat = torch.empty(value.numel(), dtype=value.dtype).copy_(value.detach().reshape(-1))
    return [str(value.dtype), value.shape, digest(flat.view(torch.uint8).numpy().tobytes())]


def expect(file, tensors):
    expected[file] = {name: describe(value) for name, value in tensors.items()}


def rezip(source, target, change=lambda name, data: data):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in reversed(old.namelist()):
            # TorchScript's debug records hold paths of the machine that wrote them.
            if not name.endswith(".debug_pkl"):
                new.writestr(name, change(name, old.read(name)))


def save_script(module, name):
    rezip(io.BytesIO(module.save_to_buffer()), name)


def torch_state_dicts():
    flat, embed, wave = torch.arange(24.0), torch.randn(4, 3), torch.randn(3, dtype=torch.complex64)
    views = collections.OrderedDict(
        first=flat[:4], turned=flat[4:16].view(3, 4).T, stepped=flat.view(4, 6)[1:, ::2], wide=flat[:2].expand(3, 2),
        embed=embed, head=embed.detach(), scalar=torch.tensor(7), empty=torch.zeros(0, 3), conjugate=wave.conj(),
        negated=wave.clone().conj().imag, half=torch.randn(5).bfloat16(), é=torch.nn.Parameter(torch.randn(2)),
    )  # fmt: skip
    for protocol in range(1, 6):
        torch.save(
            views, f"views-{protocol}.pt", pickle_protocol=protocol, _use_new_zipfile_serialization=protocol != 1
        )
        expect(f"views-{protocol}.pt", views)
    torch.save(views, "views-legacy.pt", _use_new_zipfile_serialization=False)
    rezip("views-2.pt", "views-deflated.pt")
    expect("views-legacy.pt", views)
    expect("views-deflated.pt", views)

    names = (
        "bool uint8 int8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64 complex64 complex128"
    )
    names += " float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz float8_e8m0fnu"
    typed = {name: torch.arange(6.0).view(2, 3).to(getattr(torch, name)) for name in names.split()}
    typed["negated"] = torch._neg_view(torch.arange(-2, 300, 100, dtype=torch.int16))
    torch.save(typed, "dtypes.pt")
    expect("dtypes.pt", typed)

    def swap(name, data):
        swapped = np.frombuffer(data, "u4").byteswap().tobytes() if "/data/" in name else data
        return b"big" if name.endswith("byteorder") else swapped

    torch.save({"w": embed}, "little.pt")
    rezip("little.pt", "big-endian.pt", swap)
    os.remove("little.pt")
    expect("big-endian.pt", torch.load("big-endian.pt"))
    Path("plain.pkl").write_bytes(pickle.dumps({"w": embed.T, "long": torch.arange(300.0)}, protocol=2))
    expect("plain.pkl", {"w": embed.T, "long": torch.arange(300.0)})


class Shell:
    def __reduce__(self):
        return os.system, ("touch was-run",)


def torch_objects():
    model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.BatchNorm1d(2), torch.nn.Linear(2, 2, bias=False))
    model[0].loose = torch.ones(1)
    save_script(torch.jit.script(model), "script.pt")
    expect("script.pt", torch.jit.load("script.pt").state_dict())
    save_script(torch.jit.freeze(torch.jit.script(model[2].eval())), "frozen.pt")
    expect("frozen.pt", {"CONSTANTS.c0": torch.jit.load("frozen.pt").code_with_constants[1].c0})
    recurrent = torch.nn.GRU(1, 1)
    save_script(torch.jit.script(recurrent), "script-recurrent.pt")
    expect("script-recurrent.pt", recurrent.state_dict())
    compiled = torch.compile(torch.nn.Linear(1, 1), backend="eager")
    torch.save(compiled, "compiled.pt")
    expect("compiled.pt", compiled.state_dict())
    model[0].register_buffer("cache", torch.ones(2), persistent=False)
    model[0].owner = [model]
    torch.save(model, "module.pt")
    expect("module.pt", model.state_dict())

    weight = torch.randn(2, 2)
    arrays = {"fortran": np.asfortranarray(random.random((20, 9))), "big": np.arange(3, dtype=">i2"),
              "mixed": random.random((2, 3, 4)).transpose(1, 0, 2)}  # fmt: skip
    loop = [weight + 1]
    loop.append(loop)
    training = {
        "state_dict": {"w": weight},
        "optimizer": {"state": {0: {"exp_avg": weight * 2}}, "param_groups": [{"betas": (0.9, 0.99)}]},
        "arrays": arrays,
        "point": Point(weight * 3, 5),
        "loop": loop,
        "args": argparse.Namespace(lr=0.25, name="run"),
        "epoch": 7,
        "seed": 2**64 - 1,
        "offset": -(2**40),
        "best": np.float32(0.5),
        "device": torch.device("cpu"),
        "hook": Shell(),
    }
    tensors = {
        "state_dict.w": weight,
        "optimizer.state.0.exp_avg": weight * 2,
        "point.0": weight * 3,
        "loop.0": loop[0],
    }
    Path("objects.pkl").write_bytes(pickle.dumps(training | {"model": model, "sparse": weight.to_sparse()}, protocol=4))
    for protocol in (2, 5):
        torch.save(training, f"training-{protocol}.ckpt", pickle_protocol=protocol)
        expect(f"training-{protocol}.ckpt", tensors | {f"arrays.{name}": array for name, array in arrays.items()})

    peers = [argparse.Namespace() for _ in range(14)]
    for peer in peers:
        peer.others = peers[:]
    torch.save({"w": weight, "callbacks": peers}, "tangled.ckpt")
    expect("tangled.ckpt", {"w": weight})

    torch.distributed.init_process_group("gloo", store=torch.distributed.HashStore(), rank=0, world_size=1)
    from torch.distributed.tensor import DeviceMesh, Shard, distribute_tensor

    torch.save(
        {
            "dense": weight,
            "coo": weight.to_sparse(),
            "csr": weight.to_sparse_csr(),
            "meta": torch.empty(2, 2, device="meta"),
            "quantized": torch.quantize_per_tensor(weight, 0.1, 0, torch.qint8),
            "vast": torch.ones(1).expand(1 << 20, 1 << 18),
            "piece": distribute_tensor(weight, DeviceMesh("cpu", [0]), [Shard(0)]),
        },
        "undecodable.pt",
    )
    torch.distributed.destroy_process_group()


def numpy_files():
    arrays = {
        "c": random.random((3, 4)).astype("f4"),
        "fortran": np.asfortranarray(random.random((2, 3, 4))),
        "big": (np.arange(4) * (1 + 2j)).astype(">c8"),
        "flag": np.array(True),
        "a/b": np.zeros((0, 2), "i1"),
    }
    config = np.array([json.dumps({"d_model": 4, "name": "é語🙂"}, ensure_ascii=False)])
    for name, save in (("stored.npz", np.savez), ("deflated.npz", np.savez_compressed)):
        save(name, config=config, **arrays)
        expect(name, arrays)
    for version in (1, 2, 3):
        with open(f"version{version}.npy", "wb") as file:
            np.lib.format.write_array(file, arrays["fortran"], (version, 0))
        expect(f"version{version}.npy", {f"version{version}": arrays["fortran"]})
    np.save("row-major.npy", arrays["c"])
    np.savez("objects.npz", w=arrays["c"], hook=np.array([Shell()]), record=np.zeros(1, "i4,f4"), labels=["a", "bc"])
    mx.savez("weights.mlx.npz", w=mx.array([1.5, -2.0], mx.bfloat16))
    expect("weights.mlx.npz", {"w": torch.tensor([1.5, -2.0]).bfloat16()})


def table_files():
    arrays = {"n": np.arange(3), "flag": np.array([True, False]), "w": random.random((2, 3)).astype("f4")}
    safetensors.numpy.save_file(arrays, "arrays.safetensors", {"note": "kept"})
    expect("arrays.safetensors", arrays)

    # NPYTENS has no library, so this follows its description.
    arrays["big"] = np.arange(4, dtype=">f4")
    header, data = {"__metadata__": {"step": 3, "nested": {"a": [1, None]}}}, b""
    for name, array in arrays.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = dict(
            dtype=str(array.dtype), shape=array.shape, data_offsets=offsets, sha256=digest(array.tobytes())
        )
        data += array.tobytes()
    text = json.dumps(header).encode()
    Path("arrays.npytens").write_bytes(b"NPYTENS\0" + len(text).to_bytes(8, "little") + text + data)
    expect("arrays.npytens", arrays)


def write_gguf(name, add, **options):
    writer = gguf.GGUFWriter(name, "llama", **options)
    add(writer)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def gguf_blocks(ggml):
    def add(writer):
        expected["blocks.gguf"] = {}
        for name, (code, elements, size, scales) in BLOCKS.items():
            blocks = random.integers(0, 256, (6, size), dtype="u1")
            for at in scales:
                blocks[:, at : at + 2] = np.array([0.37, -1.5, 3e-6, 0, 900, -2e-4], "f2").view("u1").reshape(6, 2)
            if name == "MXFP4":
                blocks[:, 0] = [0, 1, 2, 120, 127, 250]
            values = np.empty(6 * elements, "f4")
            decode = getattr(ggml, "dequantize_row_" + name.lower().replace("_k", "_K"))
            decode(blocks.ctypes, values.ctypes, ctypes.c_int64(values.size))
            writer.add_tensor(name, blocks.view("i1"), raw_shape=(3, 2 * elements), raw_dtype=code)
            expected["blocks.gguf"][name] = [name, (3, 2 * elements), digest(values.tobytes())]

    write_gguf("blocks.gguf", add)


def gguf_files(splitter):
    tensors = {
        "a": random.random((2, 3)).astype("f4"),
        "b": np.arange(5, dtype="f2"),
        "c": np.arange(4).reshape(2, 1, 2),
    }

    def add_tensors(writer):
        writer.add_block_count(2)
        for name, array in tensors.items():
            writer.add_tensor(name, array.copy())

    def add_everything(writer):
        writer.add_custom_alignment(64)
        for kind, value in dict(uint8=255, int8=-128, uint16=9, int16=-9, int32=-1, uint64=2**64 - 1, int64=-(2**63),
                                float32=1e-5, float64=0.1, bool=True, string="é").items():  # fmt: skip
            getattr(writer, "add_" + kind)(kind, value)
        writer.add_token_list(["a", b"\xff", ""])
        writer.add_token_scores([0.1, float("-inf"), 0.0])
        writer.add_array("nested", [[1, 2], ["x"]])
        add_tensors(writer)
        writer.add_tensor("opaque", random.integers(0, 256, (1, 66), "u1"), raw_dtype=gguf.GGMLQuantizationType.IQ2_XXS)

    write_gguf("typed.gguf", add_everything)
    write_gguf("big-endian.gguf", add_tensors, endianess=gguf.GGUFEndian.BIG)
    write_gguf("whole.gguf", add_tensors)
    os.makedirs("split", exist_ok=True)
    subprocess.run([splitter, "--split-max-tensors", "1", "whole.gguf", "split/m"], check=True, capture_output=True)
    for name in ("big-endian.gguf", "whole.gguf", "split", "split/m-00002-of-00003.gguf"):
        expect(name, tensors)


if __name__ == "__main__":
    library = Path(sys.argv[1]).resolve()
    os.chdir(Path(__file__).parent)
    torch.manual_seed(0)
    torch_state_dicts()
    torch_objects()
    numpy_files()
    table_files()
    gguf_blocks(ctypes.CDLL(library))
    gguf_files(library.parent.parent / "bin/llama-gguf-split")
    lines = [f" {json.dumps(file)}: {json.dumps(tensors)}" for file, tensors in expected.items()]
    Path("expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
