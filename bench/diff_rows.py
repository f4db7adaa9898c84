"""The rows for `diff`: a large library against its copy and its baseline, and growth with the kernels."""

import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import Command, Result, median_times, memory, on_cores, output, speed

Row = dict[str, Any]

MOST_MIB = 256
FACTOR = 10
MOST_GROWTH = 13


def require_totals(command: Command, **expected: int) -> None:
    totals = json.loads(output((*command, "--json")))["totals"]
    found = {key: count for key, count in totals.items() if count}
    if found != expected:
        raise SystemExit(f"diff: the totals are {found} and not {expected}, so there is nothing to compare")


def growth_command(gfxdump: Path, scratch: Path, rows: list[Row], copies: int, renames: bool) -> Command:
    """Compares so many libraries with their next version, in which every kernel has moved and a few grew."""
    old: list[Row] = [{**row, "file": f"1.0/lib{copy}.so.1.0", "name": f"{row['name']}{copy * renames}"}
                      for copy in range(copies) for row in rows]
    new = [{**row, "file": row["file"].replace("1.0", "1.1"), "bundle": 1000 - row["bundle"],
            "code_bytes": row["code_bytes"] + 4 * (index % 100 == 0)} for index, row in enumerate(old)]
    random.Random(0).shuffle(new)
    paths = [scratch / f"{side}-{copies}.json" for side in ("old", "new")]
    for path, kernels in zip(paths, (old, new)):
        path.write_text(json.dumps({"schema": 1, "kernels": kernels}))
    command: Command = (gfxdump, "diff", *paths)
    grown = len(old[::100])
    require_totals(command, worse=grown, unchanged=len(old) - grown)
    return command


def growth_rows(gfxdump: Path, scratch: Path, library: Path, target: str) -> Iterator[Result]:
    rows = json.loads(output((gfxdump, "kernels", "--json", "-t", target, library)))["kernels"]
    for work, renames in ((f"diff, {FACTOR * len(rows):,} kernels of baselines", True),
                          (f"  the same with each name in {FACTOR} libraries", False)):
        few, many = median_times(*(growth_command(gfxdump, scratch, rows, copies, renames)
                                   for copies in (1, FACTOR)))
        yield Result(work, f"{many * 1000:.1f} ms", f"diff, {len(rows):,} kernels", f"{few * 1000:.1f} ms",
                     f"1/{many / few:.1f}", f"1/{MOST_GROWTH}", many / few <= MOST_GROWTH)


def rows(gfxdump: Path, scratch: Path, library: Path, target: str, objects: list[Path]) -> Iterator[Result]:
    """`objects` are all the code objects of the library, and `target` is one of its targets."""
    peer: Command = ("llvm-readelf-22", "-n", *objects)
    kernels = output(peer).count(" .symbol: ")
    copy, baseline = Path(shutil.copy(library, scratch / "copy.so")), scratch / "baseline.json"
    baseline.write_text(output((gfxdump, "kernels", "--json", library)))
    for work, old, goal in ((f"diff, {len(objects)} objects and a copy, 1 core", library, 1),
                            ("diff, their baseline and the copy, 1 core", baseline, None)):
        ours: Command = (gfxdump, "diff", old, copy)
        require_totals(ours, unchanged=kernels)
        yield speed(work, on_cores(1, ours), "llvm-readelf-22 -n", on_cores(1, peer), goal)
        yield memory("  its peak memory", ours, MOST_MIB)
    copy.unlink()
    yield from growth_rows(gfxdump, scratch, library, target)
