"""All of Debian's rocSPARSE against llvm-objdump, and pruned. It takes minutes: see `make test-rocsparse`."""

import mmap
import re

import pruning
import support
from test_device import comgr_finds

LIBRARY = support.ROOT / "downloads/librocsparse.so"
BUNDLES, TARGETS = 111, 7


class Rocsparse(support.TestCase):
    def compare(self, position):
        """The code object at that position in each bundle."""
        with LIBRARY.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            starts = [found.start() for found in re.finditer(support.BUNDLE_MAGIC, data)]
            self.assertEqual(len(starts), BUNDLES)
            for start in starts:
                entries = [entry for entry in support.bundle_entries(data, start) if entry[2]]
                self.assertEqual(len(entries), TARGETS)
                _, offset, size = entries[position]
                path = self.write(f"{offset:x}.co", data[offset:offset + size])
                ours = support.run("objdump", "-d", path).stdout
                expected = support.tool("llvm-objdump-22", "-d", path).stdout
                if ours != expected:
                    self.assert_same_lines(ours, expected)
                path.unlink()


class Pruned(pruning.TestCase):
    def test_kept_to_one_target(self):
        kernels = pruning.load(LIBRARY, device="gfx1030")
        self.assertGreater(kernels.count("kernel "), 12000)
        for flags, most in ((["--compress"], 100e6), (["--strip-debug"], 100e6), ([], 215e6)):
            path = self.pruned(LIBRARY, *flags, keep="gfx1030")
            self.assertLessEqual(path.stat().st_size, most)
            self.assert_same_lines(pruning.load(path, device="gfx1030"), kernels)
        self.assert_no_new_complaints(path, LIBRARY)
        bundles = [plain for _, _, plain in pruning.bundles(pruning.fat_binary(path))]
        with LIBRARY.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            for found, plain in zip(re.finditer(support.BUNDLE_MAGIC, data), bundles, strict=True):
                self.assertTrue(pruning.entries(plain) == {
                    entry: data[offset:offset + size]
                    for entry, offset, size in support.bundle_entries(data, found.start())
                    if not size or entry.endswith("gfx1030")})
                self.assertTrue(comgr_finds(plain, "gfx1030"))
        support.tool("strip", path)
        self.assert_same_lines(pruning.load(path, device="gfx1030"), kernels)


for index in range(TARGETS):
    setattr(Rocsparse, f"test_target_{index}", lambda self, position=index: self.compare(position))
