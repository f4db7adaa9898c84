"""`where` against llvm-symbolizer and llvm-objdump."""

import csv
import functools
import io
import json
import random
import re
import struct

import inputs
import support

SOURCE = """\
static inline __attribute__((always_inline)) int square(int n) {
\treturn n * n;
}
static inline __attribute__((always_inline)) int sum_of_squares(global int *v, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += square(v[i]);
    return sum;
}
__attribute__((noinline)) int NAME(apart)(int n) { return square(n) + 3; }
kernel void NAME(first)(global int *v, int n) {
    v[0] = sum_of_squares(v, n) + NAME(apart)(n);
}
kernel void NAME(second)(global int *v) { v[1] = square(v[2]); }
"""
BASE = 0x7f5a3c200000


def compiled(*flags, target="gfx90a", suffix="", source=None):
    """A relocatable object with two kernels, a function, and calls inlined two deep."""
    return support.opencl(source or support.saved("squares.cl", SOURCE), target,
                          ["-g", f"-DNAME(name)=name##{suffix}".rstrip("#"), *flags])


def linked(*flags, **options):
    return support.link(compiled(*flags, **options))


@functools.cache
def instructions(path, *flags):
    """LLVM's text by address."""
    listing = support.tool("llvm-objdump-22", "-d", *flags, path).stdout
    return {int(address, 16): text for text, address in re.findall(r"^\t(.*?) *// (\w+):", listing, re.M)}


@functools.cache
def symbols(path):
    found = re.findall(r"^(\w+) (\w+) [Tt] (\S+)$", support.tool("llvm-nm-22", "-S", path).stdout, re.M)
    return {name: range(int(start, 16), int(start, 16) + int(size, 16)) for start, size, name in found}


def lines_of(addresses):
    return "".join(f"{address:#x}\n" for address in addresses)


def llvm_frames(path, addresses):
    answers = support.tool("llvm-symbolizer-22", "--output-style=JSON", f"--obj={path}",
                           input=lines_of(addresses)).stdout
    return [[(frame["FunctionName"], frame["FileName"], frame["Line"], frame["Column"])
             for frame in json.loads(answer)["Symbol"]] for answer in answers.splitlines()]


def frames(row):
    return [(frame["function"] or "", frame["file"] or "", frame["line"] or 0, frame["column"] or 0)
            for frame in row["frames"]] or [("", "", 0, 0)]


def where(path, addresses, *flags, **options):
    return support.rows("where", path, *flags, input=lines_of(addresses).encode(), **options)


def section(data, name):
    """The offset and size of a section of an ELF file."""
    (table,), (count, names) = struct.unpack_from("<Q", data, 40), struct.unpack_from("<HH", data, 60)
    headers = [struct.unpack_from("<I20xQQ", data, table + 64 * index) for index in range(count)]
    return next((offset, size) for at, offset, size in headers
                if data.startswith(name.encode() + b"\0", headers[names][1] + at))


class Frames(support.TestCase):
    def check(self, path, addresses=None, depth=3):
        addresses = addresses or [address for span in symbols(path).values() for address in span[::4]]
        expected = llvm_frames(path, addresses)
        self.assertGreaterEqual(max(map(len, expected)), depth)
        done = support.run("where", "--json", path, input=lines_of(addresses).encode())
        self.assertEqual(done.stderr, "")
        found = json.loads(done.stdout)["locations"]
        self.assertEqual([row["address"] for row in found], addresses)
        for row, stack in zip(found, expected):
            self.assertEqual(frames(row), stack, hex(row["address"]))

    def test_each_kind_of_dwarf(self):
        for flags in (["-gdwarf-4"], ["-gdwarf-5"], ["-gdwarf64"], ["-gline-tables-only"], ["-O0"],
                      ["-ffunction-sections"], ["-gembed-source"]):
            with self.subTest(flags):
                self.check(linked(*flags))

    def test_relative_folders(self):
        source = support.saved("squares.cl", SOURCE)
        for version in ("-gdwarf-4", "-gdwarf-5"):
            for folder, sources in ((".", "./src"), ("./build", "../src"), ("/build/", "src"), (".", ".")):
                with self.subTest((version, folder, sources)):
                    self.check(linked(version, f"-fdebug-compilation-dir={folder}",
                                      f"-fdebug-prefix-map={source.parent}={sources}"))

    def test_compressed_sections(self):
        for codec in ("zlib", "zstd"):
            path = support.link(compiled(), flags=[f"--compress-debug-sections={codec}"])
            self.assertRegex(support.tool("llvm-readelf-22", "-S", path).stdout, r"\.debug_info .* C ")
            self.check(path)

    def test_several_units_of_which_the_linker_drops_some_code(self):
        """What is dropped stays at address 0 in the DWARF, and is long enough to reach over the rest."""
        stores = "".join(f"    v[{index}] = {index + 100};\n" for index in range(900))
        dropped = f"void NAME(dropped)(volatile global int *v) {{\n{stores}}}"
        source = support.saved("long.cl", SOURCE + dropped)
        parts = [compiled("-ffunction-sections", f"-gdwarf-{version}", suffix=version, source=source)
                 for version in (4, 5)]
        kept = support.saved("kept", "{ global: second4; first5; local: *; };")
        path = support.link(*parts, flags=["--gc-sections", f"--version-script={kept}"])
        self.assertEqual(sorted(name for name in symbols(path) if name[0] != "_"),
                         ["apart5", "first5", "second4"])
        self.assertGreater(len(symbols(parts[0])["dropped4"]), max(s.stop for s in symbols(path).values()))
        for name in ("second4", "first5"):
            whole = support.link(*parts)
            self.assertEqual(list(map(frames, where(path, symbols(path)[name][::4]))),
                             llvm_frames(whole, symbols(whole)[name][::4]))

    def test_split_dwarf_has_its_lines_and_a_warning(self):
        path = linked("-gsplit-dwarf=single")
        done = support.run("where", "--json", path, hex(symbols(path)["first"].start))
        self.assertIn(".dwo", done.stderr)
        (row,) = json.loads(done.stdout)["locations"]
        self.assertEqual(frames(row)[0][1:], llvm_frames(path, [row["address"]])[0][0][1:])

    def test_a_relocatable_object_has_the_frames_of_the_linked_one(self):
        for flags in (["-gdwarf-4"], ["-gz=zlib"], ["-gz=zstd"], ["-ffunction-sections"]):
            for name, span in symbols(linked(*flags)).items():
                own = symbols(compiled(*flags))[name]
                found = where(compiled(*flags), own[::4], "-k", name)
                self.assertEqual(list(map(frames, found)), llvm_frames(linked(*flags), span[::4]), flags)

    def test_a_relocatable_object_whose_code_has_an_address(self):
        moved = inputs.with_text_at(compiled(), 0x4000)
        for name, span in symbols(linked()).items():
            found = where(moved, symbols(moved)[name][::4], "-k", name)
            self.assertEqual(list(map(frames, found)), llvm_frames(linked(), span[::4]), name)

    def test_a_real_library(self):
        path = support.rocrand_objects()["gfx1030"]
        spans = [span for span in symbols(path).values() if span]
        choose = random.Random(1).choice
        self.check(path, [choose(choose(spans)[::4]) for _ in range(400)], depth=6)

    def test_without_dwarf_the_symbol_is_the_one_frame(self):
        path = inputs.code_object()
        address = symbols(path)["_Z5spillPVf"][8]
        self.check(path, [address], depth=1)
        (frame,) = where(path, [address])[0]["frames"]
        self.assertEqual((frame["file"], frame["line"]), (None, None))
        self.assertIn("no debug information", support.run("where", path, hex(address)).stdout)


class Instructions(support.TestCase):
    def test_kernel_instruction_and_neighbours(self):
        for target in ("gfx803", "gfx1201"):
            path = linked(target=target)
            texts, span = instructions(path), symbols(path)["first"]
            end = min(other.start for other in symbols(path).values() if other.start > span.start)
            starts = [address for address in texts if span.start <= address < end]
            for row in where(path, span[::2]):
                index = max(i for i, start in enumerate(starts) if start <= row["address"])
                self.assertEqual((row["kernel"], row["kind"], row["offset"]),
                                 ("first", "kernel", row["address"] - span.start))
                self.assertEqual((row["instruction_address"], row["instruction"]),
                                 (starts[index], texts[starts[index]]))
                self.assertEqual([(each["address"], each["text"]) for each in row["neighbours"]],
                                 [(start, texts[start]) for start in starts[max(index - 3, 0):index + 4]])

    def test_padding_belongs_to_no_kernel(self):
        (row,) = where(linked(), [max(span.stop for span in symbols(linked()).values())])
        self.assertEqual((row["kernel"], row["kind"]), (None, "padding"))

    def test_text_and_csv(self):
        addresses = symbols(linked())["first"][::4]
        address, stack = next(pair for pair in zip(addresses, llvm_frames(linked(), addresses))
                              if len(pair[1]) == 3 and pair[1][0][2] and pair[0] in instructions(linked()))
        text = support.run("where", "--source", linked(), hex(address)).stdout
        self.assertIn(f"=> {address:x}  {instructions(linked())[address]}\n", text)
        self.assertEqual(re.findall(r"#\d +(\w+).*\n +at (.*):(\d+):(\d+)\n +\| (.*)", text),
                         [(name, file, str(line), str(column), SOURCE.splitlines()[line - 1].strip())
                          for name, file, line, column in stack])
        (row,) = csv.DictReader(io.StringIO(support.run("where", "--csv", linked(), hex(address)).stdout))
        self.assertEqual(frames({"frames": json.loads(row["frames"])}), stack)


class Addresses(support.TestCase):
    def setUp(self):
        self.address = symbols(linked())["first"].start + 0xc

    def test_as_people_have_them(self):
        pc = BASE + self.address
        lines = [f"\ufeff{pc:#x}", f"{pc:#X}", f"  {pc:x} ", f"{pc:016X}", str(pc), "", f"{pc:#x}, {pc:#x}",
                 f"#1  {pc:#018x} in first (v=0x7fff0000) at squares.cl:12",
                 f"=> {pc:#x} <first+12>:\ts_mov_b32 s0, 0x10", f"pc      {pc:#x}   {pc:#x} <first+12>",
                 f"$1 = (void (*)()) {pc:#x} <first+12>", f"wave_2: pc={pc:#x} (stopped)",
                 f"  6    AMDGPU Wave 1:2:1:1 (0,0,0)/0 {pc:#018x} in first ()",
                 f"\ts_add_u32 s4, s4, 0x271c  // {pc:012X}: 8004FF04", f"  {pc:x}  s_add_u32 s4, s4, 0x271c",
                 f"  3v*   4s   {pc:x}  s_add_u32 s4, s4, 0x271c", f"  => {pc:x}  s_nop 0", f"at ({pc:#x})",
                 f"PC: {pc:#x}.", f"12 my_kernel {pc:#x}"]
        for base in (hex(BASE), str(BASE), f"[{BASE:#x}-{BASE + 0x4000:#x}]\r"):
            found = support.rows("where", linked(), "--load-base", base, "-",
                                 input="\r\n".join(lines).encode())
            self.assertEqual([(row["address"], row["object_address"]) for row in found],
                             [(pc, self.address)] * len(lines))

    def test_what_is_no_address_is_named_and_the_rest_is_answered(self):
        for bad in ("first", "0x", "0x1g", "0x10000000000000000", "#0  first (v=0x7fff0000) at a.cl:12"):
            done = support.run("where", linked(), input=f"{self.address:#x}\n{bad}\n".encode(), status=2)
            self.assertIn(f"line 2: '{bad}' holds no address", done.stderr)
            self.assertIn("kernel first + 0xc", done.stdout)
        for args, given, cause in (([linked()], b"", "no address"), (["-", "-"], b"", "both"),
                                   ([linked()], "0x1000".encode("utf-16"), "UTF-16"),
                                   ([linked(), "0x10", "--load-base", "high"], b"", "--load-base needs")):
            self.assertIn(cause, support.run("where", *args, input=given, status=2).stderr)

    def test_one_that_fits_nothing(self):
        for args, hint in ((["0x10"], "0x10 is in no GPU code"), (["1000000"], "read as decimal"),
                           ([hex(BASE)], "needs --load-base"),
                           ([hex(self.address), "--load-base", hex(BASE)], "below the load base")):
            done = support.run("where", "--json", linked(), *args, status=1)
            self.assertEqual(json.loads(done.stdout)["locations"], [])
            self.assertIn(hint, done.stderr)
        self.assertEqual(len(where(linked(), [0x10, self.address], status=1)), 1)

    def test_one_that_fits_several_objects_and_the_uri_that_chooses(self):
        objects = {target: linked(target=target) for target in ("gfx90a", "gfx942")}
        data = inputs.bundle([(inputs.entry(target), path.read_bytes()) for target, path in objects.items()])
        path = self.write("both.hipfb", data)
        shared = sorted(set.intersection(*(set(instructions(each)) for each in objects.values())))
        asked = [shared[9], shared[2]]
        for threads in ("1", "4"):
            self.assertEqual([(row["address"], row["target"], row["instruction"])
                              for row in where(path, asked, "-j", threads)],
                             [(address, target, instructions(each)[address])
                              for address in asked for target, each in objects.items()])
        self.assertIn("fits 2 places", support.run("where", path, hex(asked[0])).stdout)
        _, offset, size = inputs.images(data)[1]
        uri = f"file://{path}#offset={offset:#x}&size={size}"
        (row,) = where(uri, [BASE + asked[0]], "--load-base", BASE)
        self.assertEqual([frames(row)], llvm_frames(objects["gfx942"], asked[:1]))


@functools.cache
def long_kernel():
    """An instruction starts at each multiple of 4 from 0x1000 to 0x7000, but for 0x6504 and 0x1b58 (7000)."""
    def nops(start, end):
        return f".fill {(end - start) // 4}, 4, 0xbf800000\n"
    wide = "s_mov_b32 s0, 0x12345\n"
    text = (".text\n.globl long\n.type long,@function\nlong:\n" + nops(0x1000, 0x1b54) + wide +
            nops(0x1b5c, 0x6500) + wide + nops(0x6508, 0x7000) + "s_endpgm\n.size long, .-long\n")
    return support.link(support.assemble(text, "gfx900"), flags=["-Ttext=0x1000"])


class ReadingBack(support.TestCase):
    def found(self, path, *words, text=""):
        done = support.run("where", "--json", path, *words, input=text.encode())
        return [row["object_address"] for row in json.loads(done.stdout)["locations"]], done.stderr

    def test_digits_alone_are_what_fits_and_else_hex_with_a_warning(self):
        self.assertLessEqual({0x6000, 6000, 6504, 0x7000}, set(instructions(long_kernel())))
        for word, address, warning in (("6000", 0x6000, "write 0n6000"), ("7000", 0x7000, "write 0n7000"),
                                       ("6504", 6504, "write 0x6504"), ("1000", 0x1000, None),
                                       ("24576", 0x6000, None), ("0n6000", 6000, None),
                                       ("06000", 0x6000, None)):
            found, message = self.found(long_kernel(), word)
            self.assertEqual(found, [address], word)
            self.assertRegex(message, warning or r"\A\Z")

    def test_a_whole_column_in_either_radix(self):
        starts = [each for each in instructions(long_kernel()) if each % 100 == 0 or each % 256 == 0]
        for spell in ("{:x}".format, str):
            self.assertEqual(self.found(long_kernel(), text="\n".join(map(spell, starts)))[0], starts)

    def test_the_lines_of_each_command(self):
        path = long_kernel()
        wide = [address for address, text in instructions(path).items() if "0x12345" in text]
        self.assertEqual(len(wide), 2)
        for words in (["disasm"], ["disasm", "--live"], ["cfg"], ["objdump", "-d"], ["grep", "mov"],
                      ["grep", "--json", "mov"], ["grep", "--csv", "mov"], ["disasm", "--csv"]):
            lines = support.run(*words, path).stdout.splitlines()
            chosen = lines[:"--csv" in words] + [line for line in lines if "0x12345" in line]
            self.assertEqual(self.found(path, text="\r\n".join(chosen)), (wide, ""), words)
            if "--csv" in words:  # without its header, a row does not tell which number is the address
                self.assertIn("holds no address", support.run("where", path, chosen[1], status=2).stderr)
        for words in (["objdump", "-t"], ["readelf", "-s"], ["objdump", "-d"]):
            line = next(line for line in support.run(*words, path).stdout.splitlines()
                        if line.endswith((" long", "<long>:")))
            self.assertEqual(self.found(path, line), ([0x1000], ""), words)
        starts = sorted(span.start for name, span in symbols(linked()).items() if name in ("first", "second"))
        for flag in ("--json", "--csv"):
            self.assertEqual(self.found(linked(), text=support.run("kernels", flag, linked()).stdout),
                             (starts, ""))

    def test_a_load_base_of_digits_alone(self):
        for base, value in (("700000200000", 0x700000200000), ("1048576", 1 << 20)):
            self.assertEqual(self.found(long_kernel(), "--load-base", base, hex(value + 0x2000)),
                             ([0x2000], ""))
        done = support.run("where", long_kernel(), "--load-base", "1000", "0x3000", status=2)
        self.assertEqual((done.stdout, "write 0x1000 or 0n1000" in done.stderr), ("", True))

    def test_a_name_and_an_offset(self):
        path, name = inputs.code_object(), "_Z5scaleIfEvPT_S0_i"
        start = symbols(path)[name].start
        own_line = support.run("where", path, hex(start + 0x1c)).stdout.splitlines()[1]
        demangled = support.tool("llvm-cxxfilt-22", name).stdout.strip()
        for words in ([f"{name}+0x1c"], [f"<{name}+0x1c>"], [name, "+", "0x1c"], [f"{name}.kd+0x1C\r"],
                      [own_line], [f"<{demangled}+0x1c>"], ["<scale<float>(float*, float, int)+28>"],
                      ["scale<float> + 1c"]):
            self.assertEqual(self.found(path, *words), ([start + 0x1c], ""), words)
        for words, text in ((["<copy>\ncopy+0"], ""), ([], "<copy>\rcopy+0\r")):
            self.assertEqual(self.found(path, *words, text=text)[0], [symbols(path)["copy"].start] * 2)
        (row,) = support.rows("where", path, "--load-base", hex(BASE), f"{name}+4")
        self.assertEqual(row["address"], BASE + start + 4)
        first, second = sorted(span.start for span in symbols(path).values())[:2]
        owner = next(name for name, span in symbols(path).items() if span.start == first)
        for word in ("cop+0x4", f"{owner}+{second - first:#x}"):
            done = support.run("where", path, word, status=1)
            self.assertEqual((done.stdout, "no function named" in done.stderr), ("", True))

    def test_a_whole_name_rules_out_a_short_one(self):
        text = "".join(f".globl {name}\n.type {name},@function\n{name}:\ns_nop 0\ns_endpgm\n.size {name}, 8\n"
                       for name in ("_Z3addi", "add", "_Z5v_subi", "_Z5v_subf"))
        path = support.link(support.assemble(text, "gfx900"))
        for word, names in (("add + 0x4", ["add"]), ("function v_sub + 0x4", ["_Z5v_subi", "_Z5v_subf"])):
            self.assertEqual(self.found(path, word)[0], [symbols(path)[name].start + 4 for name in names])


class Sources(support.TestCase):
    def setUp(self):
        self.path = linked(f"-fdebug-prefix-map={support.saved('squares.cl', SOURCE).parent}=/gone/src")
        self.addresses = symbols(self.path)["first"][::4]

    def test_path_map(self):
        self.write("new/src/squares.cl", SOURCE.replace("\n", "\r\n").encode())
        for maps in ([f"/gone={self.folder}/new"], [f"/gone/src/={self.folder}/new/src/", "/gone=/nowhere"],
                     [f"/gone={self.folder}/new", "/gone/sr=/nowhere"]):
            found = where(self.path, self.addresses, "--source", *(f"--path-map={each}" for each in maps))
            shown = {(frame["line"], frame["source"]) for row in found for frame in row["frames"]}
            self.assertGreater(len(shown), 3)
            self.assertEqual(shown, {(line, [None, *SOURCE.splitlines()][line]) for line, _ in shown})

    def test_an_edited_file_is_said_where_dwarf_has_its_checksum(self):
        folder = support.saved("squares.cl", SOURCE).parent
        for flag, has_checksum in (("-gdwarf-5", True), ("-gdwarf64", True), ("-gz=zstd", True),
                                   ("-gdwarf-4", False)):
            for text in (SOURCE, "// a new first line\n" + SOURCE):
                self.write("squares.cl", text.encode())
                done = support.run("where", "--source", f"--path-map={folder}={self.folder}", compiled(flag),
                                   "first+0", "second+0")
                self.assertEqual([" is not the file that was" in line for line in done.stderr.splitlines()],
                                 [True] * (has_checksum and text != SOURCE), flag)

    def test_a_missing_or_shortened_file_is_said_once(self):
        self.write("src/squares.cl", b"one line")
        copy = self.write("objects/a.co", self.path.read_bytes())
        self.write("objects/b.co", self.path.read_bytes())
        for flags, cause in (([], "no source from /gone/src/squares.cl"),
                             ([f"--path-map=/gone={self.folder}"], "squares.cl has only 1 line")):
            done = support.run("where", "--source", copy.parent, *flags, *map(hex, self.addresses))
            (message,) = done.stderr.splitlines()
            self.assertIn(cause, message)
            self.assertEqual("--path-map" in message, not flags)


class Damage(support.TestCase):
    def test_it_is_one_warning_and_the_code_is_shown(self):
        packed = support.link(compiled(), flags=["--compress-debug-sections=zlib"])
        wide = linked("-gdwarf64")
        for path, name, at, junk, cause in ((linked(), ".debug_line", 4, b"\x63", "line table"),
                                            (linked(), ".debug_info", 4, b"\x63", ".debug_info"),
                                            (linked(), ".debug_abbrev", 0, b"\xff" * 40, ".debug_info"),
                                            (wide, ".debug_rnglists", 20, b"\x80" * 64, "outside"),
                                            (packed, ".debug_info", 40, b"\xff" * 8, "decompressed"),
                                            (packed, ".debug_info", 8, b"\xff" * 8, "past 2 GiB"),
                                            (compiled(), ".rela.debug_line", 0, b"\xff" * 8, "outside")):
            data = bytearray(path.read_bytes())
            start = section(data, name)[0] + at
            data[start:start + len(junk)] = junk
            address = symbols(path)["first"].start
            done = support.run("where", self.write("damaged.co", data), hex(address))
            self.assertRegex(done.stderr, rf"\Agfxdump: .*damaged.co: .*warning: .*{cause}.*\n\Z")
            self.assertIn(f"=> {address:x}  {instructions(path)[address]}", done.stdout)

    def test_random_bytes_change_no_instruction(self):
        chance, whole = random.Random(2), linked().read_bytes()
        names = [f".debug_{name}" for name in ("info", "abbrev", "line", "rnglists", "addr", "str_offsets")]
        for index in range(60):
            data, (offset, size) = bytearray(whole), section(whole, names[index % len(names)])
            for _ in range(3):
                data[offset + chance.randrange(size)] = chance.randrange(256)
            path = self.write(f"many/{index}.co", data)
        texts = {address: text for address, text in instructions(linked()).items()
                 if address in symbols(linked())["first"]}
        self.assertEqual([row["instruction"] for row in where(path.parent, texts)],
                         [text for text in texts.values() for _ in range(60)])
