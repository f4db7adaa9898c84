"""Timing and weighing commands, and the table of results."""

import functools
import json
import os
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

Command = tuple[str | Path, ...]

MIB = 1 << 20


def words(command: Command) -> str:
    return shlex.join(map(str, command))


def output(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def on_cores(count: int, command: Command) -> Command:
    cores = sorted(os.sched_getaffinity(0))[:count]
    if len(cores) < count:
        raise SystemExit(f"the benchmark needs {count} cores")
    return ("taskset", "--cpu-list", ",".join(map(str, cores)), *command)


def through_pipe(command: Command) -> Command:
    return ("bash", "-o", "pipefail", "-c", f"{words(command)} | cat")


@functools.cache
def seconds(command: Command, slow: bool = False) -> float:
    """The median time, with the output discarded. A slow command has had its warm-up in the check."""
    runs = ("--runs", "2") if slow else ("--warmup", "2", "--min-runs", "10")
    with tempfile.NamedTemporaryFile("r") as report:
        done = subprocess.run(("hyperfine", "--shell=none", *runs, "--export-json", report.name,
                               words(command)), capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{words(command)[:200]}: {done.stderr}")
        return float(json.load(report)["results"][0]["median"])


def resident_mib(command: Command) -> float:
    with tempfile.NamedTemporaryFile("r") as report:
        subprocess.run(("time", "--format=%M", "--output", report.name, *command), check=True,
                       stdout=subprocess.DEVNULL)
        return int(report.read()) * 1024 / MIB


@dataclass
class Result:
    work: str
    ours: str
    peer_name: str = ""
    peer: str = ""
    ratio: str = ""
    goal: str = ""
    met: bool = True

    def __str__(self) -> str:
        line = (f"{self.work:<44}{self.ours:>11}  {self.peer_name:<29}{self.peer:>11}{self.ratio:>8}"
                f"{self.goal:>9}{'' if self.met else '  MISSED'}")
        return line.rstrip()


HEADING = Result("WORK", "GFXDUMP", "PEER", "", "RATIO", "GOAL")


def speed(work: str, ours: Command, peer_name: str, peer: Command, goal: float | None = None,
          slow_peer: bool = False) -> Result:
    theirs, mine = seconds(peer, slow_peer), seconds(ours)
    return Result(work, f"{mine * 1000:.1f} ms", peer_name, f"{theirs * 1000:.1f} ms",
                  f"{theirs / mine:.1f}x", f"{goal}x" if goal else "", theirs / mine >= (goal or 0))


def memory(work: str, ours: Command, most_mib: int, peer_name: str = "", peer: Command = ()) -> Result:
    mine = resident_mib(ours)
    result = Result(work, f"{mine:.1f} MiB", goal=f"{most_mib} MiB", met=mine <= most_mib)
    if peer:
        theirs = resident_mib(peer)
        result.peer_name, result.peer, result.ratio = peer_name, f"{theirs:.1f} MiB", f"{theirs / mine:.0f}x"
    return result
