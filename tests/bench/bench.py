"""Times weighbridge-cli and the window beside the machine's limit, and prints Markdown. Exits 1 if a goal is missed.

The limit of a reading job is `dd` of its inputs on all cores. That of an export is `cp` of its input, flushed.
"""

import argparse
import fnmatch
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MEMORY_GOAL_MB = 200
# At least this many times as fast as the reference library, for the jobs that have no goal against the limit.
REFERENCE_GOAL = 2
# It takes much disk, and runs only when named exactly.
LARGER_THAN_MEMORY = "stats larger than memory"
WINDOW_INPUTS = "1b.BF16", "1b.BF16.tuned", "250mb.BF16", "500k.BF16", "500k.BF16.tuned"


class Job(NamedTuple):
    name: str
    # A word that starts with @ is an input, named as inputs.py describes.
    command: str
    # At most this many times the limit.
    goal: float | None = None
    cold: bool = False
    # The function of reference.py that does the same.
    reference: str | None = None

    def inputs(self):
        return [Path(word[1:]) for word in self.command.split() if word.startswith("@")]


def reading_jobs(title, stem, histogram_goal=None):
    model, tuned = f"@{stem}.safetensors", f"@{stem}.tuned.safetensors"
    return [
        Job(f"stats {title}", f"stats {model} --json", 2, reference="stats"),
        Job(f"histograms {title}", f"stats {model} --bins 256 --json", histogram_goal, reference="histograms"),
        Job(f"diff {title}", f"diff {model} {tuned} --json", 1.5 if title == "1B" else 2, reference="diff"),
    ]


def all_jobs():
    large, medium = "@1b.BF16.safetensors", "@300m.BF16.safetensors"
    jobs = [
        *reading_jobs("1B", "1b.BF16", 3.3),
        Job("rename 1B", f"convert {large} out.safetensors --strip-prefix model.", 1),
        Job("cast 1B", f"convert {large} out.safetensors --dtype F16", 1),
        Job("lora 1B", f"convert {large} out.safetensors --lora @1b.F32.lora", 1.1),
        Job("check 1B", f"check {large}", reference="check"),
        Job("stats 1B, cold", f"stats {large} --json", 2, cold=True),
        Job("list 100,000 tensors", "list @100k.BF16.safetensors"),
        *reading_jobs("20,000 tensors", "small.BF16"),
        Job("copy 20,000 tensors", "convert @small.BF16.safetensors out.safetensors", 1.2),
        Job("stats one 4 GB tensor", "stats @single.BF16.safetensors --json", 2),
        Job(LARGER_THAN_MEMORY, "stats @huge.BF16.safetensors --json", 2),
        Job("stats 1 MB", "stats @tiny.BF16.safetensors --json"),
    ]
    for stem in ("300m.F32", "300m.F16", "1b.F8_E5M2", "1b.I8", "300m.I32", "300m.I64", "300m.F64"):
        jobs += reading_jobs(stem.split(".")[1], stem)
    return jobs + [
        Job("stats Q8_0", "stats @300m.Q8_0.gguf --json", reference="stats"),
        Job("stats Q4_K", "stats @300m.Q4_K.gguf --json", reference="stats"),
        Job("diff BF16, Q4_K", f"diff {medium} @300m.Q4_K.gguf --json", reference="diff"),
        Job("stats .pt", "stats @300m.BF16.pt --json", 2),
        Job("stats strided .pt", "stats @300m-strided.BF16.pt --json", 2),
        Job("stats NPYTENS", "stats @300m.F16.npytens --json", 2),
        Job("stats npz", "stats @300m.F16.npz --json", reference="stats"),
        Job("from .pt", "convert @300m.BF16.pt out.safetensors", 1.2),
        Job("from strided .pt", "convert @300m-strided.BF16.pt out.safetensors", 1.2),
        Job("from NPYTENS", "convert @300m.F16.npytens out.safetensors", 1.2),
        Job("from npz", "convert @300m.F16.npz out.safetensors", reference="to_safetensors"),
        Job("to .pt", f"convert {medium} out.pt", 1.2),
        Job("to NPYTENS", "convert @300m.F16.safetensors out.npytens", 1.2),
        Job("to npz", "convert @300m.F16.safetensors out.npz", reference="to_npz"),
        Job("cast to FP8", f"convert {medium} out.safetensors --dtype F8_E4M3", 1.2),
        Job("transpose", f"convert {medium} out.safetensors --recipe transpose.json", 1.2, reference="transpose"),
        Job("fuse", f"convert {medium} out.safetensors --preset fuse-qkv", 1.2),
        Job("suggest", f"suggest {medium} @300m.F16.safetensors --strip-prefix model."),
        Job("spectrum", f"show {medium} model.layers.0.mlp.up_proj.weight --spectrum 16", reference="spectrum"),
    ]


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_together(commands, allowed_codes=(0,)):
    start, cpu, peak = time.perf_counter(), 0, 0
    for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in allowed_codes:
            sys.exit(f"Exit code {process.returncode}: {' '.join(map(str, process.args))}")
        cpu, peak = cpu + usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss)
    return Timing(time.perf_counter() - start, cpu, peak * 1024 / 1e6)


def seconds_to_read(path):
    cores = len(os.sched_getaffinity(0))
    share = path.stat().st_size // 65536 // cores + 1
    dd = ["dd", f"if={path}", "of=/dev/null", "bs=64K", f"count={share}", "status=none"]
    return run_together([[*dd, f"skip={core * share}"] for core in range(cores)]).seconds


def seconds_of_limit(job):
    if job.command.startswith("convert"):
        copy = run_together([["cp", "--reflink=never", job.inputs()[0], "out.copy"]])
        return copy.seconds + run_together([["sync", "out.copy"]]).seconds
    return sum(map(seconds_to_read, job.inputs()))


def reset(job):
    for output in Path().glob("out.*"):
        output.unlink()
    os.sync()
    for path in job.inputs() if job.cold else []:
        with path.open() as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def seconds_of_reference(python, job):
    command = [python, "-B", Path(__file__).with_name("reference.py"), job.reference, *job.inputs()]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def prepare(cli, paths):
    for path in paths:
        if not path.exists():
            # In a process of its own, since a child's peak memory starts at its parent's.
            subprocess.run([sys.executable, "-B", Path(__file__).with_name("inputs.py"), cli, path], check=True)
        if path.is_file():
            seconds_to_read(path)


def marked(ratio, met):
    return f"{ratio:.2f}" if met else f"**{ratio:.2f}**"


def race(cli, job, rounds, python):
    """Prints the job's row, and returns whether it met its goals."""
    prepare(cli, job.inputs())
    command = [cli, *job.command.replace("@", "").split()]
    timings, limits = [], []
    for _ in range(rounds):
        reset(job)
        timings.append(run_together([command], (0, 1) if command[1] in ("diff", "check") else (0,)))
        reset(job)
        limits.append(seconds_of_limit(job))
    reset(job)
    seconds, cpu_seconds, megabytes = zip(*timings, strict=True)
    ours, cpu, limit = map(statistics.median, (seconds, cpu_seconds, limits))
    met = max(megabytes) <= MEMORY_GOAL_MB and (job.goal is None or ours / limit <= job.goal)
    lead = seconds_of_reference(python, job) / ours if python and job.reference else None
    reset(job)
    leads = lead is None or job.goal is not None or lead >= REFERENCE_GOAL
    cells = job.name, f"{ours:.3f}", f"{cpu:.2f}", f"{max(megabytes):.0f}", marked(ours / limit, met), job.goal or ""
    print("|", *(f"{cell} |" for cell in cells), marked(lead, leads) if lead else "", "|", flush=True)
    return met and leads


def race_window(cli):
    paths = [Path(f"{stem}.safetensors") for stem in WINDOW_INPUTS]
    prepare(cli, paths)
    print(flush=True)
    return subprocess.run([cli.with_name("window-bench"), *paths]).returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="the jobs to run, such as 'diff*'")
    parser.add_argument("--cli", type=Path, required=True)
    parser.add_argument("--inputs", type=Path, help="keep the inputs in this folder, for the next run")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--python", type=os.path.abspath, help="one with the libraries that reference.py needs")
    options = parser.parse_args()
    cli = options.cli.resolve()

    def is_chosen(name):
        matches = any(fnmatch.fnmatch(name, pattern) for pattern in options.patterns)
        return name in options.patterns if name == LARGER_THAN_MEMORY else matches

    jobs = [job for job in all_jobs() if is_chosen(job.name)]
    if not jobs and not is_chosen("window"):
        parser.error("no job matches; the jobs are: window; " + "; ".join(job.name for job in all_jobs()))

    # Many systems keep /tmp in memory.
    with tempfile.TemporaryDirectory(prefix="weighbridge-", dir=os.environ.get("TMPDIR", "/var/tmp")) as temporary:
        folder = (options.inputs or Path(temporary)) / "weighbridge-bench"
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
        Path("transpose.json").write_text('{"version": 1, "steps": [{"op": "transpose", "match": "*"}]}')
        print(
            "| Job | Seconds | CPU seconds | Peak MB | × limit | Goal | × faster than reference |\n|---"
            + "|--:" * 6
            + "|"
        )
        met = []
        for position, job in enumerate(jobs):
            met.append(race(cli, job, options.rounds, options.python))
            needed = {path for later in jobs[position + 1 :] for path in later.inputs()}
            for path in set(job.inputs()) - needed:
                if not options.inputs and path.is_file():
                    path.unlink()
        if is_chosen("window"):
            met.append(race_window(cli))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
