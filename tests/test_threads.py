"""Every command on several threads, under ThreadSanitizer. The output is that of one thread."""

import random

import containers
import inputs
import invocations
import seeds
import support


class Threads(support.TestCase):
    builds = ("threads",)

    def assert_as_one_thread(self, words):
        one, four = (support.run(*words, f"--threads={count}", status=None, text=False, cwd=self.folder)
                     for count in (1, 4))
        self.assertEqual((four.returncode, four.stderr), (one.returncode, one.stderr), words)
        self.assertTrue(four.stdout == one.stdout, words)
        return four

    def test_every_command(self):
        code = seeds.with_debug_information()["dwarf"]
        bundle = inputs.bundle([(inputs.entry("gfx900"), code), (inputs.entry("gfx906"), code[:-99])], 8)
        path = self.write("input", inputs.host(3 * containers.compressed(bundle)).read_bytes())
        for invocation in invocations.every():
            if invocation.format != "csv":
                self.assert_as_one_thread(invocation.words(path, output=f"out-{invocation.command}"))

    def test_bundles_that_are_unpacked_ahead(self):
        code = containers.payload("gfx900")
        plain = [inputs.bundle([(inputs.entry("gfx900"), code + random.Random(seed).randbytes(150_000))])
                 for seed in range(6)]
        path = inputs.host(b"".join(containers.compressed(bundle) for bundle in plain))
        self.assertEqual(self.assert_as_one_thread(["kernels", path]).stdout.count(b" fill\n"), 6)

    def test_a_warning_between_members(self):
        self.write("notes.txt", b"no ELF file")
        members = [support.rocrand(), "notes.txt", inputs.code_object()]
        support.tool("llvm-ar-22", "rc", "lib.a", *members, cwd=self.folder)
        done = self.assert_as_one_thread(["readelf", "-hs", *[self.folder / "lib.a"] * 8])
        self.assertEqual(done.stdout.count(b"\nFile: "), 16)

    def test_code_in_chunks_whose_text_overfills_a_buffer(self):
        text = "".join(f".type {name},@function\n{name}: .fill 20000, 4, 0xbf800000\ns_endpgm\n"
                       for name in "abcd")
        path = support.assemble(text, "gfx900")
        for command, end in ((["objdump", "-d"], b"s_endpgm"), (["disasm", "--json"], b'"text": "s_endpgm"')):
            self.assertEqual(self.assert_as_one_thread([*command, path]).stdout.count(end), 4)
