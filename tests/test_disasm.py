"""`disasm` against llvm-objdump and the compiler's own assembly."""

import csv
import io
import random
import re

import inputs
import reference
import support
from listings import WAVE64, instructions, llvm_listing

PROCESSORS = ("gfx803", "gfx90a", "gfx1030", "gfx1201", "gfx1250")
BRANCH = r"s_c?branch\w*"


def functions(*args, **options):
    return {row["name"]: row for row in support.rows("disasm", *args, **options)}


def references(function, use):
    found = (step["reference"] for step in function["instructions"])
    return [reference for reference in found if reference and reference["use"] == use]


def names(function, use):
    return [(found["name"], found["offset"]) for found in references(function, use)]


def compiled_bodies(source, processor):
    """The compiler's text of each function."""
    text = support.hip_assembly(source, processor)
    return dict(re.findall(r"^(\w+): +; @\1\n(.*?)^\.Lfunc_end", text, re.M | re.S))


def skeleton(text):
    """The branches and the labels that they lead to, which are renamed in order."""
    found = re.findall(rf"^(\.L\w+):|\b({BRANCH}) (\.L\w+)", text, re.M)
    targets = {target for _, _, target in found}
    order = [label for label, _, _ in found if label in targets]
    return [(branch, order.index(label or target))
            for label, branch, target in found if branch or label in targets]


def hand_written(body, processor="gfx90a"):
    """A function `f` that can refer to the functions `one` and `two`."""
    text = "".join(f".type {name},@function\n{name}:\n{code}\n.size {name}, .-{name}\n"
                   for name, code in (("one", "s_endpgm"), ("f", body), ("two", "s_endpgm")))
    return support.assemble(text, processor)


def point(sgpr, symbol):
    return (f"s_getpc_b64 s[{sgpr}:{sgpr + 1}]\ns_add_u32 s{sgpr}, s{sgpr}, {symbol}@rel32@lo+4\n"
            f"s_addc_u32 s{sgpr + 1}, s{sgpr + 1}, {symbol}@rel32@hi+12\n")


class Instructions(support.TestCase):
    def assert_as_llvm(self, path, *flags, llvm_flags=()):
        """Every instruction is there, or else is counted as padding, which is one word repeated."""
        expected = iter(instructions(llvm_listing("-z", *llvm_flags, path)))
        for row in support.rows("disasm", *flags, path):
            ours = [(step["address"], step["bytes"], step["text"]) for step in row["instructions"]]
            self.assertEqual(ours, [next(expected) for _ in ours])
            self.assertEqual(sum(len(step[1]) for step in ours), 2 * row["code_bytes"])
            self.assertLessEqual(len({next(expected)[1] for _ in range(row["padding_bytes"] // 4)}), 1)
        self.assertEqual(list(expected), [])

    def test_compiled_code(self):
        for processor in PROCESSORS:
            with self.subTest(processor):
                self.assert_as_llvm(inputs.code_object(processor))

    def test_rocrand(self):
        self.assert_as_llvm(support.rocrand_objects()["gfx1030"])

    def test_wave_size(self):
        self.assert_as_llvm(support.hip_code_object("kernels.hip", "gfx1100", flags=["-mwavefrontsize64"]),
                            llvm_flags=[WAVE64])
        self.assert_as_llvm(inputs.code_object("gfx1030"), "--wave-size=64", llvm_flags=[WAVE64])
        refused = support.run("disasm", "--wave-size=16", inputs.code_object(), status=2)
        self.assertIn("32 or 64", refused.stderr)

    def test_text_json_and_csv_agree(self):
        path = inputs.code_object()
        expected = [(row["name"], step["address"], step["text"])
                    for row in support.rows("disasm", path) for step in row["instructions"]]
        table = csv.DictReader(io.StringIO(support.run("disasm", "--csv", path).stdout))
        self.assertEqual([(row["name"], int(row["address"]), row["text"]) for row in table], expected)
        shown = re.findall(r"^  ([0-9a-f]+)  (.*?)(?: +;.*)?$", support.run("disasm", path).stdout, re.M)
        to_target = re.compile(rf"({BRANCH}) .*")
        self.assertEqual([(int(address, 16), to_target.sub(r"\1", text)) for address, text in shown],
                         [(address, to_target.sub(r"\1", text)) for _, address, text in expected])

    def test_data_and_cut_instructions_are_shown_as_data(self):
        path = support.assemble("f: .long 0xdc508000\nmiddle: s_nop 0\n.type d,@object\n"
                                "d: s_nop 0\n.byte 7\n", "gfx90a")
        rows = functions(path)
        self.assertEqual([(step["label"], step["text"]) for step in rows["f"]["instructions"]],
                         [(None, ".long 0xdc508000"), ("middle", "s_nop 0")])
        self.assertEqual((rows["d"]["kind"], [step["text"] for step in rows["d"]["instructions"]]),
                         ("data", [".long 0xbf800000", ".byte 0x07"]))


class Headings(support.TestCase):
    def test_names_and_resources(self):
        text = support.run("disasm", inputs.code_object()).stdout
        assembly = support.hip_assembly("kernels.hip", "gfx90a:xnack-")
        for entry in assembly[assembly.index("amdhsa.kernels:"):].split("\n  - ")[1:]:
            stated = dict(re.findall(r"^    \.(\w+): +(\S+)$", entry, re.M))
            if "vgpr_count" not in stated:
                continue
            demangled = support.tool("c++filt", stated["name"]).stdout.strip()
            heading = re.search(rf"^{re.escape(demangled)}:\n  ; kernel, (.*)", text, re.M)[1]
            self.assertIn(f" {stated['vgpr_count']} VGPRs, {stated['sgpr_count']} SGPRs, ", heading)
            self.assertIn(f"LDS {stated['group_segment_fixed_size']} B, "
                          f"scratch {stated['private_segment_fixed_size']} B, wave64", heading)
            self.assertEqual("VGPR spills" in heading, stated["vgpr_spill_count"] != "0")
        self.assertEqual(text.count("; kernel, "), len(inputs.KERNELS))
        self.assertIn("fibonacci(int):\n  ; function, ", text)

    def test_selection(self):
        rows = support.rows("disasm", "-t", "gfx1030", "-k", "copy", "-k", "fibon", inputs.library())
        self.assertEqual([(row["target"], row["name"], row["kind"]) for row in rows],
                         [("gfx1030", "copy", "kernel"), ("gfx1030", "_Z9fibonaccii", "function")])
        done = support.run("disasm", "-k", "no_such_kernel", inputs.library(), status=1)
        self.assertEqual(done.stdout, "")
        self.assertIn("no_such_kernel", done.stderr)

    def test_colour_only_adds_escapes(self):
        path = support.hip_code_object("calls.hip", "gfx90a")
        coloured = support.run("disasm", "--color=always", path).stdout
        self.assertIn("\x1b[", coloured)
        self.assertEqual(re.sub("\x1b\\[[0-9;]*m", "", coloured), support.run("disasm", path).stdout)

    def test_names_stay_text(self):
        path = support.assemble('"=f\x1b[2J": s_branch 0\n"l\x1b[H": s_endpgm\n', "gfx900")
        self.assertNotIn("\x1b", support.run("disasm", path).stdout)
        self.assertNotIn("\x1b", support.run("disasm", "--csv", path).stdout)
        self.assertEqual(list(functions(path)), ["=f\x1b[2J"])

    def test_any_number_of_threads(self):
        outputs = {support.run("disasm", "-j", threads, "-t", "gfx803,gfx1030", support.rocrand()).stdout
                   for threads in (1, 5)}
        self.assertEqual(len(outputs), 1)


class Labels(support.TestCase):
    def test_as_the_compiler_has_them(self):
        for processor in PROCESSORS:
            branches = 0
            for name, body in compiled_bodies("kernels.hip", processor).items():
                with self.subTest((processor, name)):
                    text = support.run("disasm", "-k", name, inputs.code_object(processor)).stdout
                    self.assertEqual(skeleton(text), skeleton(body))
                    branches += len(skeleton(body))
            self.assertGreater(branches, 10)

    def test_long_branches(self):
        for processor in PROCESSORS:
            with self.subTest(processor):
                body = compiled_bodies("far.hip", processor)["far"]
                expected = re.findall(r"(\.LBB\w+)-\.Lpost_\w+\)?(?:&|$)", body, re.M)
                self.assertGreater(len(expected), 1)
                text = support.run("disasm", support.hip_code_object("far.hip", processor)).stdout
                targets = re.findall(r"(?:s_set_?pc|s_add_pc).*; jumps to (\.L\d+)$", text, re.M)
                first_after = r"^{}:.*\n(?:\s*;.*\n|\.L.*\n)*(?:\t|  \w+  )(\w+)"
                self.assertEqual([re.search(first_after.format(label), text, re.M)[1] for label in targets],
                                 [re.search(first_after.format(label), body, re.M)[1] for label in expected])

    def test_names_from_the_file_are_kept(self):
        path = hand_written("again: s_nop 0\nloop: s_cbranch_scc0 loop\ns_branch two")
        text = support.run("disasm", path).stdout
        self.assertRegex(text, r"loop:\n +0008  s_cbranch_scc0 loop\n  ; outside loops\n"
                               r" +000c  s_branch 0 +; jumps to two\n")

    def test_branch_into_an_instruction(self):
        text = support.run("disasm", hand_written("s_cbranch_scc0 1\nv_mov_b32 v0, 0x1234")).stdout
        self.assertRegex(text, r"s_cbranch_scc0 1 +; jumps to f\+0x8\n")


class References(support.TestCase):
    def test_compiled_calls_and_variables(self):
        for processor in PROCESSORS:
            bodies = compiled_bodies("calls.hip", processor)
            relocatable = support.assemble(support.hip_assembly("calls.hip", processor), processor)
            for path in (relocatable, support.hip_code_object("calls.hip", processor)):
                rows = functions(path)
                with self.subTest((processor, path.name)):
                    for name, body in bodies.items():
                        used = re.findall(r"(\w+)@rel(?:32@lo|64)", body)
                        self.assertTrue(used)
                        self.assertEqual(names(rows[name], "address"), [(symbol, 0) for symbol in used])
                        self.assertEqual(len(references(rows[name], "call")),
                                         len(re.findall("s_swap_?pc", body)))
                    self.assertEqual(names(rows["_Z4loopPii"], "call"), [("_Z5twicei", 0)])

    def test_addresses_are_the_symbols(self):
        path = support.hip_code_object("calls.hip", "gfx90a")
        listed = re.findall(r"^(\w+) . (\S+)$", support.tool("llvm-nm-22", path).stdout, re.M)
        symbols = {name: int(value, 16) for value, name in listed}
        found = [reference for row in functions(path).values() for reference in references(row, "address")]
        self.assertGreater(len(found), 3)
        self.assertEqual([item["address"] for item in found], [symbols[item["name"]] for item in found])

    def test_call_through_the_got(self):
        relocatable = hand_written(point(4, "elsewhere").replace("@rel32", "@gotpcrel32")
                                   + "s_load_dwordx2 s[6:7], s[4:5], 0x0\ns_swappc_b64 s[30:31], s[6:7]\n"
                                   + "s_load_dwordx2 s[6:7], s[4:5], 0x8\ns_swappc_b64 s[30:31], s[6:7]")
        for path in (relocatable, support.link(relocatable)):
            f = functions(path)["f"]
            self.assertEqual((names(f, "got-entry"), names(f, "call")), ([("elsewhere", 0)],) * 2)

    def test_a_call_is_named_only_where_it_is_certain(self):
        call = "s_swappc_b64 s[30:31], s[4:5]\n"
        cases = {
            "ways agree": (f"{point(4, 'one')}s_cbranch_scc0 .L1\n{point(4, 'one')}.L1: {call}", ["one"]),
            "they differ": (f"{point(4, 'one')}s_cbranch_scc0 .L1\n{point(4, 'two')}.L1: {call}", []),
            "loop keeps it": (f"{point(4, 'two')}s_branch .L2\n.L1: s_nop 0\n.L2: {call}s_branch .L1",
                              ["two"]),
            "a loop changes it": (f"{point(4, 'one')}.L1: {call}{point(4, 'two')}s_branch .L1", []),
            "copied": (f"{point(8, 'two')}s_mov_b32 s4, s8\ns_mov_b32 s5, s9\n{call}", ["two"]),
            "halves mixed": (f"{point(4, 'one')}{point(8, 'two')}s_mov_b32 s5, s9\n{call}", []),
            "overwritten": (f"{point(4, 'one')}v_readfirstlane_b32 s5, v0\n{call}", []),
            "carry lost": (point(4, "one").replace("s_addc", "s_cmp_eq_u32 s0, 0\ns_addc") + call, []),
        }
        for case, (body, expected) in cases.items():
            for path in (hand_written(body), support.link(hand_written(body))):
                with self.subTest((case, path.name)):
                    self.assertEqual(names(functions(path)["f"], "call"), [(name, 0) for name in expected])


class BadInput(support.TestCase):
    def test_unknown_processor_leaves_the_rest(self):
        path = self.write("new.co", inputs.patched(inputs.code_object().read_bytes(), 48, b"\xee"))
        done = support.run("disasm", path, inputs.code_object("gfx1030"), status=2)
        self.assertRegex(done.stderr, "new.co: cannot disassemble.*0xee")
        self.assertIn("s_endpgm", done.stdout)

    def test_truncated_library_shows_what_is_left(self):
        data = inputs.library().read_bytes()
        _, offset, size = inputs.images(data)[1]
        done = support.run("disasm", self.write("cut.so", data[:offset + size // 2]), status=2)
        self.assertRegex(done.stderr, "cut.so: .*truncated")
        whole = self.write("whole.co", data[offset:offset + size])
        text, symbols = reference.sections(whole)[".text"], reference.symbols(whole)
        begun = [name for name in inputs.KERNELS
                 if text["Offset"] + symbols[name]["Value"] - text["Address"] < size // 2]
        self.assertTrue(0 < len(begun) < len(inputs.KERNELS))
        self.assertEqual(done.stdout.count("; kernel, "), len(inputs.KERNELS) + len(begun))

    def test_object_without_section_headers(self):
        path = inputs.code_object()
        bare = support.cached("bare.co", path,
                              lambda to: support.tool("llvm-objcopy-22", "--strip-sections", path, to))
        self.assertEqual(functions(bare)["copy"]["instructions"], functions(path)["copy"]["instructions"])

    def test_no_code(self):
        self.assertIn("no instructions", support.run("disasm", support.assemble(".data\n", "gfx900")).stderr)

    def test_damaged_copies(self):
        choose = random.Random(1)
        sources = (support.hip_code_object("calls.hip", "gfx1030"),
                   support.assemble(support.hip_assembly("calls.hip", "gfx90a"), "gfx90a"))
        paths = []
        for index in range(400):
            data = bytearray(sources[index % 2].read_bytes())
            for _ in range(choose.choice((2, 10, 80))):
                at = choose.randrange(len(data)) if index % 4 < 2 else -1 - choose.randrange(1800)
                data[at] = choose.choice((0, 0xff, data[at] ^ 1 << choose.randrange(8)))
            paths.append(self.write(f"{index}.co", data))
        self.assertGreater(len(support.rows("disasm", *paths, status=2)), 400)
        self.assertIn("s_endpgm", support.run("disasm", *paths, status=2).stdout)
        self.assertIn(b"s_endpgm", support.run("objdump", "-d", *paths, status=1, text=False).stdout)
