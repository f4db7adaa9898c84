"""Compressed bundles."""

import hashlib
import random
import struct

import containers
import inputs
import support
from containers import TARGETS, ZLIB, ZSTD, compressed, fat_binary, held, payload
from inputs import patched
from support import rows, run, tool

FORMS = [(version, method) for version in (1, 2, 3) for method in (ZLIB, ZSTD)]


def large_bundle(seed, size=300_000):
    """With a first entry that is no code and cannot be compressed, so that the stream has several blocks."""
    filler = random.Random(seed).randbytes(size)
    entries = [(inputs.entry("gfx1030"), payload("gfx1030") + filler),
               (inputs.entry("gfx900"), payload("gfx900"))]
    return inputs.bundle(entries), entries


class Sound(containers.TestCase):
    def test_the_bundler_writes_versions_2_and_3(self):
        for version in (2, 3):
            data = fat_binary("--compress", version=version)
            self.assertEqual(data[:6], b"CCOB" + struct.pack("<H", version))
            self.assert_holds(data, held())
            for row in rows("list", self.path_of(data)):
                self.assertEqual((row["compressed"], row["offset"], row["uri"]), (True, None, None))

    def test_every_version_and_method_that_the_bundler_reads(self):
        for version, method in FORMS:
            path = self.path_of(compressed(fat_binary(), version, method))
            listed = tool("clang-offload-bundler-22", "--list", "--type=o", f"--input={path}").stdout
            self.assertIn(inputs.entry("gfx900"), listed)
            self.assert_holds(path, held())

    def test_every_command_shows_what_it_shows_of_plain_code(self):
        plain = inputs.library()
        packed = support.link(*(support.hip(source, *inputs.TARGETS, flags=["--offload-compress"])
                                for source in ("kernels.hip", "second.hip")))
        for command in ("kernels", "notes", "descriptors", "disasm"):
            ours, expected = ([{**row, "file": None} for row in rows(command, path)]
                              for path in (packed, plain))
            self.assertEqual(ours, expected)
        self.assertRegex(run(packed).stdout, "unpacked, the GPU code takes")

    def test_plain_and_compressed_ones_in_one_section(self):
        parts = [fat_binary(), *(compressed(fat_binary(), *form) for form in FORMS), fat_binary()]
        for padding in (0, 1, 5000):
            self.assert_holds(inputs.host(bytes(padding).join(parts)),
                              [image for bundle in range(len(parts)) for image in held(bundle=bundle)])

    def test_the_magic_inside_a_stream_starts_no_bundle(self):
        decoy = compressed(fat_binary())
        content = random.Random(0).randbytes(9000) + decoy
        plain = inputs.bundle([(inputs.entry("gfx906"), content)])
        for version in (1, 2, 3):
            stream = containers.zstd_with_gap(plain, 0, b"")
            first = containers.compressed_header(version, ZSTD, len(stream), len(plain),
                                                 hashlib.md5(plain).digest()) + stream
            self.assertIn(decoy, first)
            self.assert_holds(inputs.host(first + decoy), [(None, 0, "gfx906", content), *held(bundle=1)])

    def test_the_order_is_kept_by_any_number_of_threads(self):
        bundles = [large_bundle(seed, 150_000 * (1 + seed % 3)) for seed in range(7)]
        path = inputs.host(b"".join(
            compressed(plain, 3 - index % 2) for index, (plain, _) in enumerate(bundles)))
        expected = [(None, index, target, content) for index, (_, entries) in enumerate(bundles)
                    for target, (_, content) in zip(TARGETS, entries)]
        for threads in (1, 2, 16):
            self.assert_holds(path, expected, f"-j{threads}")
        self.assertEqual(len(rows("kernels", "-t", "gfx900", path)), 7)

    def test_sizes_past_4_gib(self):
        plain, packed, _ = containers.past_4_gib(self.folder)
        path = self.path_of(packed)
        self.assertEqual([row["size"] for row in rows("list", path)], [len(payload("gfx900"))])
        if not support.is_sanitized():  # one build at a time needs the memory
            self.assertEqual([row["name"] for row in rows("kernels", path)], ["fill"])
        self.assert_holds(plain, held(targets=["gfx900"]))


class Unsound(containers.TestCase):
    def test_a_wrong_hash_is_a_warning(self):
        for version, method in FORMS:
            data = compressed(fat_binary(), version, method)
            found, messages = self.extracted(patched(data, (12, 16, 24)[version - 1], bytes(8)))
            self.assert_same_images(found, held())
            self.assertRegex(messages, r"\Agfxdump: .*input: bundle 0 at 0x0: .*hash is not that of.*\n\Z")

    def test_list_reads_only_the_table_unless_it_is_to_verify(self):
        data = compressed(large_bundle(1)[0])
        path = self.path_of(patched(data, len(data) - 1500, b"\xff" * 1000))
        self.assertEqual([row["target"] for row in rows("list", path)], list(TARGETS))
        for command in (["list", "--verify"], ["kernels"]):
            self.assertIn("compressed stream is damaged", run(*command, path, status=2).stderr)

    def test_no_cut_passes_for_whole(self):
        for version, method in FORMS:
            for command in ("list", "kernels"):
                self.assert_no_cut_passes(compressed(fat_binary(), version, method), first=1, command=command)
        self.assert_no_cut_passes(compressed(large_bundle(1)[0]), command="list")

    def test_a_damaged_one_does_not_hide_the_next(self):
        data = compressed(fat_binary())
        cases = [(4, b"\x09", "version 9"), (6, b"\x07", "method is 7"), (8, bytes(8), "only 0 bytes"),
                 (8, struct.pack("<Q", 1 << 40), "truncated|said to have"),
                 (32, b"junk", "stream is damaged"), (16, struct.pack("<Q", 100), "stream is damaged"),
                 (16, struct.pack("<Q", 1 << 30), "cannot hold"),
                 (16, struct.pack("<Q", 1 << 50), "--max-size")]
        for offset, replacement, cause in cases:
            found, messages = self.extracted(inputs.host(patched(data, offset, replacement) + data), status=2)
            self.assertRegex(messages, f"bundle 0 at 0x[0-9a-f]+: .*({cause})")
            self.assert_same_images(found[-2:], held(bundle=1))

    def test_random_damage(self):
        chance = random.Random(2)
        for form in ((1, ZLIB), (3, ZSTD)):
            self.assert_survives_damage(compressed(fat_binary(), *form) * 2, chance)
