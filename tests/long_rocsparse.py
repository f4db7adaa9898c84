"""All of Debian's rocSPARSE against llvm-objdump. It takes minutes: see `make test-rocsparse`."""

import mmap
import re

import support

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


for index in range(TARGETS):
    setattr(Rocsparse, f"test_target_{index}", lambda self, position=index: self.compare(position))
