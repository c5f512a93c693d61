"""Does a job as a tuned script would with the reference libraries, and prints the seconds it took, without imports.

Usage: reference.py JOB INPUT...   Needs torch, safetensors, numpy and gguf. An export is written to out.*, and flushed.
"""

import os
import sys
import time

import gguf
import numpy
import torch
from safetensors.torch import load_file, save_file


def chunks(tensor):
    return tensor.flatten().split(1 << 20)


def tensors_of(path):
    if path.endswith(".gguf"):
        for stored in gguf.GGUFReader(path).tensors:
            yield stored.name, torch.from_numpy(gguf.dequantize(stored.data, stored.tensor_type))
    elif path.endswith(".npz"):
        yield from ((name, torch.from_numpy(array)) for name, array in numpy.load(path).items())
    else:
        yield from load_file(path).items()


def measure(tensor):
    for chunk in map(torch.Tensor.float, chunks(tensor)):
        chunk.aminmax(), chunk.sum(), chunk.dot(chunk), chunk.count_nonzero()


def stats(path):
    for _, tensor in tensors_of(path):
        measure(tensor)


def histograms(path):
    for _, tensor in tensors_of(path):
        if tensor.element_size() <= 2:
            for chunk in chunks(tensor.view(torch.uint8 if tensor.element_size() == 1 else torch.uint16)):
                torch.bincount(chunk.int())
        else:
            measure(tensor)
            low, high = map(float, tensor.aminmax())
            for chunk in chunks(tensor):
                chunk.float().histc(256, low, high)


def diff(path_a, path_b):
    before = load_file(path_a)
    for name, tensor in tensors_of(path_b):
        for x, y in zip(chunks(before[name]), chunks(tensor), strict=True):
            a, b = x.float(), y.float()
            d = b - a
            d.dot(d), a.dot(a), b.dot(b), a.dot(b), d.count_nonzero(), d.aminmax()


def check(path):
    for _, tensor in tensors_of(path):
        for chunk in chunks(tensor):
            chunk.isfinite().all(), chunk.any()


def spectrum(path):
    matrix = load_file(path)["model.layers.0.mlp.up_proj.weight"].float()
    torch.linalg.eigvalsh(matrix.T @ matrix)[-16:].sqrt()


def to_safetensors(path):
    save_file(dict(tensors_of(path)), "out.safetensors")


def to_npz(path):
    numpy.savez_compressed("out.npz", **{name: tensor.numpy() for name, tensor in tensors_of(path)})


def transpose(path):
    save_file({name: tensor.t().contiguous() for name, tensor in tensors_of(path)}, "out.safetensors")


if __name__ == "__main__":
    work = globals()[sys.argv[1]]
    start = time.perf_counter()
    work(*sys.argv[2:])
    os.sync()
    print(time.perf_counter() - start)
