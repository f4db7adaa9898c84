"""The comparison that stands between a fault in prune's layout and a file that does not load."""

import struct

import pruning
from pruning import LOAD, linked, sections, segments
from support import run

REPLACED, MOVED, VACATED = range(3)
DYNAMIC, NOTE, PHDR = 2, 4, 6


class LoaderView(pruning.TestCase):
    def setUp(self):
        self.original = linked("-fuse-ld=bfd", "-pie")
        self.data = self.original.read_bytes()
        self.sections = sections(self.data)

    def verdict(self, copy, *expectations):
        words = [word for each in expectations for word in each]
        done = run(self.original, self.write("copy", bytes(copy)), *words, name="loader_view", status=None)
        self.assertEqual(done.returncode, int(bool(done.stdout.strip())))
        return done.stdout.strip()

    def with_segment(self, kind, which=0, data=None, **changes):
        """`changes` are added to the fields of that segment of its kind."""
        copy = bytearray(data or self.data)
        index = [i for i, each in enumerate(segments(copy)) if each.type == kind][which]
        old = segments(copy)[index]
        new = old._replace(**{name: getattr(old, name) + step for name, step in changes.items()})
        struct.pack_into("<IIQQQQQQ", copy, 64 + 56 * index, *new)
        return copy

    def test_any_loaded_byte_counts_unless_it_was_meant(self):
        self.assertEqual(self.verdict(self.data), "")
        for name, section in self.sections.items():
            if not section.content or name == ".shstrtab":
                continue
            copy = bytearray(self.data)
            copy[section.offset + section.size - 1] ^= 1
            with self.subTest(name):
                if not section.flags & pruning.ALLOC:
                    self.assertEqual(self.verdict(copy), "")
                    continue
                self.assertIn(f"{section.address + section.size - 1:#x} would differ", self.verdict(copy))
                self.assertNotEqual(self.verdict(copy, (REPLACED, section.offset, section.size - 1, 0)), "")
                self.assertEqual(self.verdict(copy, (REPLACED, section.offset, section.size, 0)) == "",
                                 name != ".dynamic")

    def test_bytes_that_slip_inside_a_segment(self):
        at = self.sections[".dynstr"].offset
        self.assertIn("would differ", self.verdict(self.data[:at] + bytes(64) + self.data[at:4096 - 64] +
                                                   self.data[4096:]))

    def test_unsound_segments(self):
        for copy, message in (
                (self.with_segment(LOAD, 1, offset=8), "offset does not fit"),
                (self.with_segment(LOAD, 1, offset=4096), "would differ"),
                (self.with_segment(LOAD, 1, size=8192), "overlap"),
                (self.with_segment(LOAD, 1, flags=-1), "other access rights"),
                (self.with_segment(LOAD, 1, flags=2), "other access rights"),
                (self.with_segment(LOAD, 2, file_size=-1, size=-1), "would not be loaded"),
                (self.with_segment(LOAD, 3, size=-1), "zeros .* would be lost"),
                (self.with_segment(LOAD, 3, file_size=1), "zeros .* would be lost"),
                (self.with_segment(NOTE, offset=4), "other bytes"),
                (self.with_segment(PHDR, address=56), "other bytes"),
                (self.with_segment(DYNAMIC, address=16, offset=16), "other bytes"),
                (self.data[:self.sections[".data"].offset], "past the end")):
            self.assertRegex(self.verdict(copy), message)

    def test_a_table_that_moves(self):
        table, spare = self.sections[".gnu.hash"], self.sections[".hip_fatbin"]
        expectations = [(VACATED, table.offset, table.size, 0), (REPLACED, spare.offset, spare.size, 0)]
        copy = bytearray(self.data)
        copy[table.offset:table.offset + table.size] = bytes(table.size)
        self.assertIn(".gnu.hash would be overwritten", self.verdict(copy, *expectations))
        expectations.append((MOVED, table.offset, table.size, spare.address))
        self.assertIn("would lead elsewhere", self.verdict(copy, *expectations))
        entry = self.data.index(struct.pack("<QQ", 0x6ffffef5, table.address)) + 8
        struct.pack_into("<Q", copy, entry, spare.address)
        expectations.append((REPLACED, entry, 8, 0))
        self.assertIn("would differ", self.verdict(copy, *expectations))
        copy[spare.offset:spare.offset + table.size] = table.content
        self.assertEqual(self.verdict(copy, *expectations), "")
