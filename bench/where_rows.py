"""The rows for `where`: one address and many, in the largest code object of a library."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from measure import Command, Result, on_cores, output, speed

SYMBOLIZER = "llvm-symbolizer-22"
MANY = 2000


def addresses_in(path: Path, count: int) -> list[str]:
    functions = re.findall(r"^(\w+) (\w+) [Tt] ", output(("llvm-nm-22", "-S", path)), re.M)
    spans = [range(int(start, 16), int(start, 16) + int(size, 16), 4) for start, size in functions]
    chance = random.Random(0)
    return [hex(chance.choice(span)) for span in chance.choices(spans, list(map(len, spans)), k=count)]


def require_same_frames(ours: Command, peer: Command) -> None:
    found = [[(frame["name"], frame["file"], frame["line"]) for frame in row["frames"]]
             for row in json.loads(output((*ours, "--json")))["locations"]]
    expected = [[(frame["FunctionName"], frame["FileName"], frame["Line"]) for frame in row["Symbol"]]
                for row in json.loads(output((*peer, "--no-demangle", "--output-style=JSON")))]
    if found != expected:
        raise SystemExit("where: our frames differ from the reference, so there is nothing to compare")


def rows(gfxdump: Path, objects: tuple[Path, ...]) -> Iterator[Result]:
    by_size = sorted(objects, key=lambda path: path.stat().st_size)
    for work, path, count, goal in (("where, one address, largest object", by_size[-1], 1, 1),
                                    ("  in the object of median size", by_size[len(by_size) // 2], 1, 1),
                                    (f"  {MANY:,} addresses in the largest", by_size[-1], MANY, None)):
        addresses = addresses_in(path, count)
        ours: Command = (gfxdump, "where", path, *addresses)
        peer: Command = (SYMBOLIZER, f"--obj={path}", *addresses)
        require_same_frames(ours, peer)
        yield speed(work, on_cores(1, ours), SYMBOLIZER, on_cores(1, peer), goal)
