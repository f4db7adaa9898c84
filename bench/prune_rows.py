"""The rows for `prune`: the sizes of Debian's libraries with one target, and the time beside a plain copy."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Command, Result, memory, output, speed, words

Entries = Callable[[Path], list[tuple[str, int, int]]]

KEPT = "gfx1030"
MOST_MIB = 128
MB = 1_000_000


def digests(library: Path, entries: Entries, ending: str) -> list[tuple[str, bytes]]:
    """Of each image whose id ends so."""
    found = []
    with library.open("rb") as file:
        for entry, offset, size in entries(library):
            if entry.endswith(ending):
                file.seek(offset)
                found.append((entry, hashlib.md5(file.read(size)).digest()))
    return found


def size(work: str, command: Command, original: Path, copy: Path, most_mb: int | None = None) -> Result:
    output(command)
    before, after = original.stat().st_size, copy.stat().st_size
    return Result(work, f"{after / MB:.1f} MB", "the input", f"{before / MB:.1f} MB",
                  f"{before / after:.1f}x",
                  f"{most_mb} MB" if most_mb else "", not most_mb or after <= most_mb * MB)


def afresh(command: Command, copy: Path) -> Command:
    """Neither side is to be timed on how it replaces a file."""
    return ("sh", "-c", f"{words(command)} && {words(('rm', copy))}")


def rows(gfxdump: Path, scratch: Path, downloads: Path, entries: Entries) -> Iterator[Result]:
    """`entries` gives the id, offset and size of each of a library's images, according to LLVM."""
    small, large, copy = downloads / "librocrand.so", downloads / "librocsparse.so", scratch / "pruned.so"
    prune: Command = (gfxdump, "prune", "--keep", KEPT, "-o", copy)
    yield size(f"prune, rocRAND to {KEPT}", (*prune, small), small, copy, 15)
    yield size(f"prune, rocSPARSE to {KEPT}", (*prune, large), large, copy, 215)
    if digests(copy, entries, "") != digests(large, entries, KEPT):
        raise SystemExit("prune: the copy has other images than it should, so there is nothing to compare")
    for flags, most_mb in (("--strip-debug", 100), ("--compress", None), ("--strip-debug --compress", None)):
        yield size(f"  with {flags}", (*prune, *flags.split(), large), large, copy, most_mb)
    copy.unlink()
    peer = afresh(("cp", "--reflink=never", large, copy), copy)
    for flags, goal in (("", 1), ("--strip-debug", 1), ("--compress", None)):
        ours: Command = (*prune, *flags.split(), large)
        yield speed(f"prune {flags}".rstrip() + ", rocSPARSE", afresh(ours, copy), "cp --reflink=never", peer,
                    goal)
        if goal:
            yield memory("  its peak memory", afresh(ours, copy), MOST_MIB)
