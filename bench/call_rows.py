"""The rows for `diff --code` on many kernels that all call one large function."""

import json
from collections.abc import Iterator
from pathlib import Path

from measure import Command, Result, median_times, memory, output
from scale_rows import assemble, kernel_text

KERNELS = 500
INSTRUCTIONS = 50_000
MOST_SECONDS = 1
MOST_MIB = 128

CALL = ("s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, shared@rel32@lo+4\ns_addc_u32 s5, s5, shared@rel32@hi+12\n"
        "s_swappc_b64 s[30:31], s[4:5]\n")


def library(path: Path, changed: range, kernel_line: str = "") -> Path:
    """The instructions of the function whose numbers are in `changed` get another constant."""
    body = "".join(f"v_add_u32 v0, {n + INSTRUCTIONS * (n in changed)}, v0\n" for n in range(INSTRUCTIONS))
    kernels = kernel_text(KERNELS).replace("s_cbranch_scc0 -3\n", kernel_line + CALL)
    function = f".text\n.type shared,@function\nshared:\n{body}s_setpc_b64 s[30:31]\n"
    assemble(path, f"{kernels}\n{function}", links=True)
    return path


def rows(gfxdump: Path, scratch: Path) -> Iterator[Result]:
    old = library(scratch / "callers.so", range(0))
    for work, changed, kernel_line in ((f"diff --code, {KERNELS} callers changed", range(0), "s_nop 0\n"),
                                       ("  their callee changed in one place", range(25_000, 25_001), ""),
                                       ("  their callee changed throughout", range(INSTRUCTIONS), "")):
        new = library(scratch / "edited.so", changed, kernel_line)
        command: Command = (gfxdump, "diff", "--code", old, new)
        shown = sum(bool(change["code"]) for change in json.loads(output((*command, "--json")))["changes"])
        if shown != KERNELS:
            raise SystemExit(f"diff --code shows the code of {shown} kernels and not of {KERNELS}")
        (seconds,) = median_times(command)
        yield Result(work, f"{seconds * 1000:.1f} ms", goal=f"{MOST_SECONDS * 1000} ms",
                     met=seconds <= MOST_SECONDS)
        yield memory("  its peak memory", command, MOST_MIB)
