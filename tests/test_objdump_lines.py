"""`objdump -l` and `-S` against llvm-objdump."""

import re

import inputs
import support
from test_where import SOURCE, compiled, linked, section

# Labels, data and zeros part instructions of one line, and line 5 of SOURCE_TEXT is past its end.
SOURCE_TEXT = "first\r\n\n\tthird \x1b[31m\nlast, with no end"
ASSEMBLY = """
.file 1 "{source}"
.text
.type head,@function
head:
.loc 1 1
    s_nop 1
label:
    s_nop 2
    .zero 16
.type table,@object
table:
    .long 1, 2
.size table, 8
after:
    s_nop 3
.loc 1 2
    .long 0xffffffff
.loc 1 0
    s_nop 4
.loc 1 3
    s_mov_b32 s0, elsewhere@abs32@lo
.loc 1 4
    s_nop 5
.loc 1 5
    s_endpgm
"""
UNIT = """
.Lend:
.section .debug_abbrev
    .byte 1, 0x11, 0, 0x10, 0x17, 0x11, 0x01, 0x12, 0x06, 0, 0, 0
.section .debug_info
    .long 24
    .short 4
    .long 0
    .byte 8, 1
    .long 0
    .quad head
    .long .Lend - head
"""


class Lines(support.TestCase):
    def check(self, path, *flags, holds):
        expected = support.tool("llvm-objdump-22", *flags, path).stdout
        self.assertIn(holds, expected)
        done = support.run("objdump", *flags, path)
        self.assert_same_lines(done.stdout, expected)
        return done

    def test_compiled_code(self):
        for path in (compiled(), compiled("-gdwarf-4"), compiled("-gz=zstd"),
                     linked(), linked("-gdwarf-4"), linked("-O0"), linked("-ffunction-sections")):
            with self.subTest(path):
                self.assertEqual(self.check(path, "-lSr", holds="; \treturn n * n;\n").stderr, "")

    def test_a_relocatable_object_whose_code_has_an_address(self):
        self.check(inputs.with_text_at(compiled(), 0x4000), "-lSr", holds="; \treturn n * n;\n")

    def test_sections_that_all_start_at_zero(self):
        """LLVM takes the names of their functions from any of them."""
        path = compiled("-ffunction-sections")
        self.check(path, "-S", holds="n * n")
        ours, expected = (set(re.findall(r"^; /.*", done.stdout, re.M)) for done in
                          (support.run("objdump", "-l", path), support.tool("llvm-objdump-22", "-l", path)))
        self.assertEqual(ours, expected)

    def test_each_flag_implies_d(self):
        for flag, holds in (("-l", "squares.cl:2\n"), ("--line-numbers", "; first():\n"), ("-S", "n * n"),
                            ("--source", "n * n")):
            self.check(linked(), flag, holds=holds)

    def test_with_other_flags(self):
        path = support.hip_code_object("kernels.hip", "gfx1030", ["-g"])
        for flags in (["-C"], ["--disassemble-symbols=copy,_Z7recursePi"], ["--symbolize-operands"],
                      ["-D", "-j", ".text", "-j", ".rodata"]):
            self.check(path, "-lS", *flags, holds="kernels.hip:")

    def test_functions_are_named_without_dwarf_and_without_symbols(self):
        self.check(inputs.code_object(), "-l", holds="; copy():\n")
        source = support.saved("squares.cl", SOURCE.replace("__attribute__((noinline))",
                                                            "static __attribute__((noinline))"))
        self.check(support.link(compiled(source=source), flags=["--discard-all"]), "-l", holds="; apart():\n")

    def test_regions_and_odd_source_lines(self):
        source = support.saved("odd.txt", SOURCE_TEXT)
        path = support.assemble(ASSEMBLY.format(source=source) + UNIT, "gfx900")
        for flags in (["-lSr"], ["-S"], ["-Sz"], ["-lS", "--start-address=4", "--stop-address=48"]):
            done = self.check(path, *flags, holds="; first\n")
        self.assertEqual(done.stderr, "")
        self.assertIn("odd.txt has only 4 lines", support.run("objdump", "-S", path).stderr)

    def test_prefix(self):
        path = linked(f"-fdebug-prefix-map={support.saved('squares.cl', SOURCE).parent}=/gone/src")
        for inside, strip in (("gone/src", 0), ("src", 1), ("", 9)):
            self.write(f"{strip}/{inside}/squares.cl", SOURCE.encode())
            self.check(path, "-lS", f"--prefix={self.folder}/{strip}/", f"--prefix-strip={strip}",
                       holds="n * n")
        refused = support.run("objdump", "-S", "--prefix-strip=x", path, status=1)
        self.assertIn("--prefix-strip", refused.stderr)

    def test_a_real_library_on_any_number_of_threads(self):
        path = support.rocrand_objects()["gfx803"]
        done = self.check(path, "-l", holds="mrg32k3a.hpp:47\n")
        self.assert_same_lines(support.run("objdump", "-l", "--threads=5", path).stdout, done.stdout)
        warnings = support.run("objdump", "-S", path, support.rocrand_objects()["gfx1030"]).stderr
        self.assertEqual(warnings.count("rng/mrg32k3a.hpp"), 1)

    def test_damaged_dwarf_is_a_warning(self):
        data = bytearray(linked().read_bytes())
        data[section(data, ".debug_line")[0] + 4] = 99
        path = self.write("damaged.co", data)
        self.assertRegex(self.check(path, "-l", holds="s_endpgm").stderr, "damaged.co: warning: .*line table")
        self.assertEqual(self.check(path, "-d", holds="s_endpgm").stderr, "")
