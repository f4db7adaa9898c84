"""Truncated, damaged and missing input, and output that cannot be written."""

import json
import os
import random
import struct

import inputs
import reference
import support
from inputs import patched
from support import rows, run


def places(listed):
    return [(row["bundle"], row["target"]) for row in listed]


def in_bundles(*bundles):
    return [(bundle, target) for bundle in bundles for target in inputs.TARGETS]


class NoGpuCode(support.TestCase):
    def test_it_is_said_and_the_exit_is_1(self):
        (self.folder / "folder").mkdir()
        for path in ("/bin/sh", self.write("empty", b""), self.write("text", b"hello\n"),
                     self.folder / "folder"):
            for command in inputs.COMMANDS:
                done = run(command, path, status=1)
                self.assertEqual(done.stdout, "")
                self.assertRegex(done.stderr, rf"\Agfxdump: {path}: no GPU code found.*\n\Z")
        self.assertEqual(rows("kernels", "/bin/sh", status=1), [])

    def test_a_missing_file_does_not_hide_the_others(self):
        done = run("list", "--json", self.folder / "absent", inputs.library(), status=2)
        self.assertEqual(done.stderr,
                         f"gfxdump: {self.folder}/absent: cannot open: No such file or directory\n")
        self.assertEqual(places(json.loads(done.stdout)["objects"]), in_bundles(0, 1))

    def test_code_without_kernels(self):
        path = support.assemble("s_endpgm\n", "gfx900")
        for command, what in (("kernels", "kernels"), ("notes", "notes"),
                              ("descriptors", "kernel descriptors")):
            self.assertEqual(run(command, path).stderr, f"gfxdump: the GPU code has no {what}\n")

    def test_bitcode_has_no_kernels_to_show(self):
        path = support.hip("second.hip", "gfx900", "gfx906",
                           flags=["--cuda-device-only", "-fgpu-rdc", "--gpu-bundle-output"])
        self.assertEqual([row["kind"] for row in rows("list", path)], ["bitcode"] * 2)
        self.assertIn("LLVM bitcode", run("kernels", path, status=1).stderr)

    def test_an_endless_device_is_refused(self):
        self.assertEqual(run("/dev/zero", status=2).stderr,
                         "gfxdump: /dev/zero: it is a device, not a file\n")

    def test_bad_uris(self):
        size = inputs.library().stat().st_size
        for uri, cause in ((f"file://{inputs.library()}#offset=x", "a URI has the form"),
                           (f"file://{inputs.library()}#offset={size + 1}&size=9", "past the end"),
                           (f"file://{self.folder}#offset=1", "Is a directory"),
                           ("memory://1", "a URI of memory has the form")):
            self.assertIn(cause, run(uri, status=2).stderr)


class Truncated(support.TestCase):
    def test_no_cut_passes_for_whole(self):
        bare = support.hip("second.hip", *inputs.TARGETS, flags=["--cuda-device-only"])
        for whole in (inputs.code_object(), bare, inputs.library()):
            data = whole.read_bytes()
            sizes = {*range(1, 260, 7), *range(260, len(data), len(data) // 40), len(data) - 1}
            paths = [self.write(f"{whole.name}/{size}", data[:size]) for size in sizes]
            for command in inputs.COMMANDS:
                done = run(command, "--json", *paths, status=2)
                json.loads(done.stdout)
                for path in paths:
                    self.assertRegex(done.stderr,
                                     rf"gfxdump: {path}: .*at 0x[0-9a-f]+: .*\(truncated file\?\)")

    def test_what_comes_before_the_cut_is_printed(self):
        data = inputs.library().read_bytes()
        _, offset, size = inputs.images(data)[4]
        path = self.write("cut.so", data[:offset + 100])
        self.assertEqual(places(rows("list", path, status=2)), in_bundles(0, 1)[:4])
        self.assertEqual([row["name"] for row in rows("kernels", "-t", "gfx1030", path, status=2)],
                         [*inputs.KERNELS, "fill"])
        self.assertIn(f"gfxdump: {path}: bundle 1, gfx90a:xnack+ at {offset:#x}: the image ends after 100 of "
                      f"{size} bytes (truncated file?)\n", run("list", path, status=2).stderr)

    def test_an_object_that_lost_its_section_table_is_read_by_its_segments(self):
        whole = inputs.code_object()
        data, symbols = whole.read_bytes(), reference.symbols(whole)
        path = self.write("cut.co", data[:-1])
        self.assertEqual([(row["name"], row["address"], row["code_bytes"])
                          for row in rows("kernels", path, status=2)],
                         [(name, symbols[name]["Value"], symbols[name]["Size"]) for name in inputs.KERNELS])
        self.assertEqual([row["value"] for row in rows("notes", path, status=2)], reference.metadata(whole))
        self.assertEqual([bytes.fromhex(row["bytes"]) for row in rows("descriptors", path, status=2)],
                         [data[reference.descriptor_offset(whole, name):][:64] for name in inputs.KERNELS])
        (row,) = rows("info", path, status=2)
        self.assertEqual((row["kernels"], row["code_bytes"], row["debug_bytes"]),
                         (8, reference.sections(whole)[".text"]["Size"], None))

    def test_the_metadata_is_read_if_nothing_else_is_left(self):
        note = reference.sections(inputs.code_object())[".note"]
        path = self.write("cut.co", inputs.code_object().read_bytes()[:note["Offset"] + note["Size"]])
        self.assertCountEqual([(row["name"], row["address"]) for row in rows("kernels", path, status=2)],
                              [(name, None) for name in inputs.KERNELS])


class Damaged(support.TestCase):
    def test_a_damaged_bundle_does_not_hide_the_next(self):
        data = inputs.library().read_bytes()
        start = inputs.bundle_starts(data)[0]
        last_entry = data.index(inputs.entry(inputs.TARGETS[-1]).encode(), start) - 24
        cases = [(start, b"X", "expected the start of an offload bundle"),
                 (start + 24, b"\xff" * 8, "an entry's id has 0 bytes"),
                 (start + 48, b"\xff" * 8, "an entry's id has 18446744073709551615 bytes"),
                 (last_entry, b"\xff" * 8, "past the end"),
                 (last_entry + 8, b"\xff" * 8, "of 18446744073709551615 bytes")]
        for offset, replacement, cause in cases:
            path = self.write("lib.so", patched(data, offset, replacement))
            self.assertEqual(places(rows("list", path, status=2))[-3:], in_bundles(1), cause)
            self.assertRegex(run("list", path, status=2).stderr,
                             f"lib.so: bundle 0.* at 0x[0-9a-f]+: .*{cause}")

    def test_a_damaged_object_does_not_hide_its_siblings(self):
        data = inputs.library().read_bytes()
        _, start, _ = inputs.images(data)[3]
        for offset, replacement, cause in ((0, b"X", "not a code object"), (4, b"\x09", "ELF class 9"),
                                           (40, b"\xff" * 6, "section table starts"),
                                           (58, b"\x01", "entries")):
            path = self.write("lib.so", patched(data, start + offset, replacement))
            self.assertEqual(places(rows("kernels", "-k", "fill", path, status=2))[-2:], in_bundles(1)[1:])
            self.assertRegex(run("kernels", path, status=2).stderr,
                             f"bundle 1, gfx1030 at 0x[0-9a-f]+: .*{cause}")

    def test_descriptors_stand_in_for_damaged_metadata(self):
        whole = inputs.code_object()
        note = reference.sections(whole)[".note"]["Offset"]
        for offset, replacement, cause in ((note + 4, struct.pack("<I", 1 << 30), "a note ends after"),
                                           (note + 20, b"\xc1", "malformed MessagePack")):
            path = self.write("k.co", patched(whole.read_bytes(), offset, replacement))
            self.assertEqual([(row["name"], row["lds_bytes"]) for row in rows("kernels", path, status=2)],
                             [(row["name"], row["lds_bytes"]) for row in rows("kernels", whole)])
            self.assertIn(cause, run("kernels", path, status=2).stderr)

    def test_metadata_of_the_wrong_shape(self):
        cases = [([], "the metadata is not a map"), ({"amdhsa.kernels": 3}, "is not an array"),
                 ({"amdhsa.kernels": [{}]}, "neither .name nor .symbol"),
                 ({"amdhsa.kernels": [{".name": "k", ".vgpr_count": -1}]}, ".vgpr_count .* is not a count"),
                 ({"amdhsa.kernels": [{".name": "k", ".args": [1]}]}, "an argument .* is not a map"),
                 ({"amdhsa.kernels": [{".name": "k", ".args": [{".size": "8"}]}]}, ".size .* wrong type")]
        for tree, cause in cases:
            done = run("kernels", "--args", "--json", inputs.with_metadata(tree), status=2)
            json.loads(done.stdout)
            self.assertRegex(done.stderr, f"at 0x[0-9a-f]+: .*{cause}")

    def test_code_that_is_not_searched_for_is_spoken_of(self):
        text = "".join(f'.section .text.{n},"ax"\ns_endpgm\n' for n in range(90))
        self.assertRegex(run("kernels", support.assemble(text, "gfx900", triple="amdgcn--"), status=2).stderr,
                         "no symbols, and kernels are searched for in up to 80 sections")
        data = inputs.code_object().read_bytes()
        data = patched(data, 32, struct.pack("<QQ", len(data), 0))
        data = patched(data, 56, struct.pack("<4H", 65, 0, 0, 0))
        self.assertRegex(run("kernels", self.write("k.co", data + bytes(56 * 65)), status=2).stderr,
                         "no sections, and code is found in up to 64 segments, not 65")

    def test_random_damage_gives_sound_output(self):
        chance = random.Random(1)
        sound = support.link(support.opencl("arguments.cl", "gfx90a")).read_bytes()
        sectionless = patched(sound, 40, bytes(8))[:struct.unpack_from("<Q", sound, 40)[0]]
        for kind, data in enumerate((sound, sectionless, inputs.bundle([(inputs.entry("gfx90a"), sound)]))):
            used = [at for at in range(len(data)) if any(data[max(at - 4, 0):at + 1])]
            for number in range(400):
                damaged = bytearray(data)
                for at in chance.sample(used, 6):
                    damaged[at] = chance.choice((0, 255, chance.randrange(256)))
                self.write(f"in/{kind}-{number}", damaged)
        for command in (["info"], ["list"], ["kernels", "--args", "--sort=name"], ["notes"],
                        ["notes", "-kweigh"],
                        ["descriptors"], ["extract", "-o", self.folder / "out"]):
            self.assertGreater(len(rows(*command, self.folder / "in", status=2)), 100)
            self.assertNotRegex(run(*command, self.folder / "in", status=2).stdout, "[\0-\t\v-\x1f\x7f]")


class LostOutput(support.TestCase):
    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "wb") as full:
            for command in (*inputs.COMMANDS, "--help", "--version"):
                self.assertEqual(run(command, support.rocrand(), stdout=full, status=2).stderr,
                                 "gfxdump: cannot write the output: No space left on device\n")

    def test_a_closed_pipe_ends_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for command in (*inputs.COMMANDS, "--help"):
            for threads in (1, 4):
                self.assertEqual(run(command, f"-j{threads}", support.rocrand(), stdout=writer).stderr, "")
