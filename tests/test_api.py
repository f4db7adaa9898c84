"""The public C interface, through api_client.c and api_reader.c."""

import re
import struct

import msgpack

import inputs
import reference
import support

OTHER, BOOL, UNSIGNED, NEGATIVE, STRING, BINARY, ARRAY, MAP = range(8)
NEXT, BRANCH, JUMP, CALL, END = range(5)


def said(mode, path, most=16):
    return lines_of(support.run(mode, path, most, name="api_client"))


def read(*args, **options):
    return lines_of(support.run(*args, name="api_reader", **options))


def lines_of(done):
    """A client's lines by their first word. The library itself prints nothing."""
    assert done.stderr == ""
    lines = {}
    for kind, *values in (line.split("\t") for line in done.stdout.splitlines()):
        lines.setdefault(kind, []).append([int(v) if v.lstrip("-").isdigit() else v for v in values])
    return lines


class Api(support.TestCase):
    def test_images(self):
        found = inputs.images(inputs.library().read_bytes())
        for mode in ("path", "memory"):
            lines = said(mode, inputs.library())
            self.assertEqual((lines["walked"], lines["count"]), ([[1]], [[8]] * 3 + [[1]] * 3))
            self.assertEqual(lines["image"], [
                [entry.split("--")[1], entry, index // 3, offset, size, 1, 0, "ELF", 1]
                for index, (entry, offset, size) in enumerate(found)])

    def test_kernels(self):
        path = inputs.code_object("gfx1030")
        stated, symbols = reference.stated_kernels(path), reference.symbols(path)
        for mode in ("path", "memory"):
            self.assertEqual(said(mode, path)["kernel"], [
                [name, symbols[name]["Value"], symbols[name]["Size"],
                 *(stated[name].get(key, -1) for key in reference.KERNEL_KEYS.values()), -1]
                for name in inputs.KERNELS])

    def test_a_visitor_can_end_the_walk(self):
        self.assertEqual(len(said("path", inputs.library(), most=2)["image"]), 2)

    def test_errors_have_a_cause_and_a_place(self):
        self.assertEqual(said("path", self.folder / "absent"),
                         {"walked": [[0]], "error": [[-1, "cannot open: No such file or directory"]]})
        data = inputs.bundle([(inputs.entry("gfx1030"), inputs.code_object("gfx1030").read_bytes())], 4096)
        lines = said("memory", self.write("cut", data[:-1]))
        self.assertEqual((lines["walked"], lines["error"][0][0], lines["image"][0][6]), ([[0]], 4096, 1))
        self.assertIn("bundle 0, gfx1030: the image ends after", lines["error"][0][1])

    def test_the_header_is_valid_c_and_cpp(self):
        for language, standard in (("c", "c99"), ("c++", "c++11")):
            support.tool("clang-22", "-x", language, f"-std={standard}", "-fsyntax-only", "-Wall", "-Wextra",
                         "-pedantic", "-Werror", "-I", support.ROOT / "include", "-",
                         input="#include <gfxdump/gfxdump.h>\n")


def version_2():
    return support.opencl("resources.cl", "gfx803", ["-mcode-object-version=2"], compiler="clang-14")


def unpacked(value):
    return msgpack.unpackb(bytes.fromhex(value[3][1:]), strict_map_key=False)


class Kernels(support.TestCase):
    def test_demangled_names_are_cut_as_by_snprintf(self):
        names = support.tool("c++filt", *inputs.KERNELS).stdout.splitlines()
        self.assertEqual(read("names", inputs.code_object())["name"],
                         [[len(name), name, name[:5]] for name in names])

    def test_metadata_is_what_llvm_reads(self):
        path = inputs.code_object()
        (tree,), stated = reference.metadata(path), reference.stated_kernels(path)
        lines = read("metadata", path, "")
        self.assertEqual([unpacked(value) for value in lines["image"]], [tree])
        self.assertEqual([*map(unpacked, lines["kernel"])], [stated[name] for name in inputs.KERNELS])
        self.assertEqual([value[:2] for value in read("metadata", path, ".args/0/.size")["kernel"]],
                         [[UNSIGNED, stated[name][".args"][0][".size"]] for name in inputs.KERNELS])

    def test_each_type_of_value_and_each_kind_of_path(self):
        tree = {"yes": True, "count": 1 << 40, "below": -5, "text": "é", "data": b"\0\1", "nil": None,
                "real": 1.5, "list": [7, {"in": 8}], "map": {11794: 9, "3": 10}, "none": [], "after": 11}
        expected = {"yes": [BOOL, 1, "x"], "count": [UNSIGNED, 1 << 40, "x"], "below": [NEGATIVE, -5, "x"],
                    "text": [STRING, 2, "xc3a9"], "data": [BINARY, 2, "x0001"], "nil": [OTHER, 0, "x"],
                    "real": [OTHER, 0, "x"], "list": [ARRAY, 2, "x"], "map": [MAP, 2, "x"],
                    "list/1/in": [UNSIGNED, 8, "x"], "map/11794": [UNSIGNED, 9, "x"],
                    "map/3": [UNSIGNED, 10, "x"]}
        absent = ["absent", "list/2", "list/-1", "list/0x", "list//", "none/0", "yes/0", "text/0", "map/0",
                  f"list/{1 << 64}", f"list/{1 << 32}"]
        found = read("metadata", inputs.with_metadata(tree), *expected, *absent)["image"]
        self.assertEqual([value[:3] for value in found], [*expected.values()] + [[]] * len(absent))
        self.assertEqual([*map(unpacked, found[:9])], [*tree.values()][:9])

    def test_metadata_in_several_notes_and_as_yaml(self):
        notes = [("AMDGPU", 32, msgpack.packb(tree)) for tree in ({"a": 1}, {"a": 2, "b": 3})]
        found = read("metadata", support.assemble(inputs.note_section(*notes), "gfx1030"), "a", "b")["image"]
        self.assertEqual([value[1] for value in found], [1, 3])
        text = support.tool("llvm-readelf-22", "-n", version_2()).stdout
        stated = re.findall(r"KernargSegmentSize: +(\d+)", text)
        found = read("metadata", version_2(), "CodeProps/KernargSegmentSize")["kernel"]
        self.assertEqual([value[1] for value in found], [*map(int, stated)])

    def test_descriptors_hold_what_was_assembled(self):
        directives = {"next_free_vgpr": 40, "next_free_sgpr": 8, "kernarg_size": 24, "user_sgpr_count": 7,
                      "accum_offset": 16}
        path = support.link(support.assemble(inputs.kernel_text("one", directives), "gfx90a"))
        ((has_unknown_field, data, *pairs),) = read("descriptors", path)["descriptor"]
        fields, symbols = dict(zip(pairs[::2], pairs[1::2])), reference.symbols(path)
        start = reference.descriptor_offset(path, "one")
        self.assertEqual((has_unknown_field, data[1:]), (0, path.read_bytes()[start:start + 64].hex()))
        expected = {"kernarg_size": 24, "user_sgpr_count": 7, "accum_offset": 16 // 4 - 1,
                    "granulated_workitem_vgpr_count": 40 // 8 - 1, "enable_wavefront_size32": None,
                    "kernel_code_entry_byte_offset": symbols["one"]["Value"] - symbols["one.kd"]["Value"]}
        self.assertEqual({key: fields.get(key) for key in expected}, expected)
        older = read("descriptors", version_2())["descriptor"]
        self.assertEqual({len(bytes.fromhex(found[1][1:])) for found in older}, {256})

    def test_a_kernel_without_descriptor_or_code(self):
        path = inputs.with_kernels_named("ghost")
        self.assertEqual((read("descriptors", path), read("code", path)),
                         ({"descriptor": [[0, "x"]]}, {"offset": [[-1]]}))
        too_long = inputs.kernel_text("one", {"next_free_vgpr": 1, "next_free_sgpr": 1}) + ".size one, 4096\n"
        self.assertEqual(read("code", support.assemble(too_long, "gfx900")), {"offset": [[-1]]})

    def test_code_is_what_llvm_lists(self):
        wave64 = support.opencl("resources.cl", "gfx1030", ["-mwavefrontsize64"])
        cases = [(inputs.code_object(target), target, []) for target in ("gfx90a:xnack-", "gfx1030")]
        cases += [(version_2(), "gfx803", ["--mcpu=gfx803"]),
                  (wave64, "gfx1030", ["--mattr=+wavefrontsize64"])]
        for path, target, flags in cases:
            listing = support.tool("llvm-objdump-22", "-d", *flags, path).stdout
            expected = {int(address, 16): [4 * len(words.split()), text] for text, address, words
                        in re.findall(r"^\t(.*?) *// (\w+):((?: [0-9A-F]{8})+)", listing, re.M)}
            bundled = self.write("bundle", inputs.bundle([(inputs.entry(target), path.read_bytes())], 4096))
            lines = read("code", bundled)["line"]
            self.assertEqual(lines, [[address, *expected[address]] for address, *_ in lines])
            sizes = [code_bytes for _, _, code_bytes, *_ in said("path", path)["kernel"]]
            self.assertEqual(sum(size for _, size, _ in lines), sum(sizes))

    def test_threads_share_an_image_and_its_kernels(self):
        path = inputs.code_object()
        alone = {**read("names", path), **read("descriptors", path), **read("code", path),
                 **read("metadata", path, "")}
        self.assertEqual(read("threads", path, ""), {kind: lines * 4 for kind, lines in alone.items()})

    def test_the_error_may_be_null(self):
        self.assertEqual(read("names", self.folder / "absent", status=1), {})
        cut = self.write("cut", inputs.code_object().read_bytes()[:-1])
        self.assertIn("name", read("names", cut, status=1))


class Decoder(support.TestCase):
    UNTOUCHED = 0x55

    def decode(self, code, target="gfx90a:xnack-", wave_size=0, text_size=200, growth=0):
        (found,) = read("decode", target, wave_size, text_size, growth, input=code)["decoded"]
        keys = "has_isa size length control has_target distance text after_text after".split()
        return dict(zip(keys, found))

    def assembled(self, text, processor="gfx90a", *flags):
        done = support.tool("llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={processor}", "-show-encoding",
                            *flags, input=text)
        return bytes(int(byte, 16) for byte in re.findall(r"0x\w\w", done.stdout.split("encoding:")[1]))

    def test_where_execution_goes(self):
        cases = {"v_mov_b32_e32 v1, 0x12345": (NEXT, 0, 0), "s_cbranch_scc1 3": (BRANCH, 1, 16),
                 "s_branch 65534": (JUMP, 1, -4), "s_setpc_b64 s[30:31]": (JUMP, 0, 0),
                 "s_call_b64 s[4:5], 1": (CALL, 1, 8), "s_swappc_b64 s[30:31], s[4:5]": (CALL, 0, 0),
                 "s_endpgm": (END, 0, 0)}
        for text, expected in cases.items():
            code = self.assembled(text)
            found = self.decode(code + bytes(8))
            keys = ("size", "text", "length", "control", "has_target", "distance")
            self.assertEqual([found[key] for key in keys], [len(code), text, len(text), *expected])

    def test_the_wave_size_chooses_the_mask(self):
        code = self.assembled("v_cmp_eq_u32 vcc_lo, v1, v2", "gfx1030")
        for wave_size in (0, 32, 64, 2**32 + 64, 2**64 - 1):
            self.assertEqual(self.decode(code, "gfx1030", wave_size)["text"],
                             f"v_cmp_eq_u32_e32 {'vcc' if wave_size == 64 else 'vcc_lo'}, v1, v2")

    def test_what_is_no_instruction(self):
        whole = self.assembled("v_mov_b32 v1, 0x12345")
        for code in (b"", whole[:3], whole[:7], b"\xff" * 8):
            found = self.decode(code)
            self.assertEqual([found[key] for key in ("has_isa", "size", "length", "text")], [1, 0, 0, ""])
        for target in ("", "gfx9999", "amdgcnspirv", "cypress"):
            found = self.decode(whole, target)
            self.assertEqual((found["has_isa"], found["size"]), (0, 0))

    def test_text_is_cut_to_the_buffer(self):
        code = self.assembled("s_endpgm")
        for text_size, text in ((0, ""), (1, ""), (8, "s_endpg"), (9, "s_endpgm")):
            found = self.decode(code, text_size=text_size)
            self.assertEqual([found[key] for key in ("size", "length", "text", "after_text")],
                             [4, 8, text, chr(self.UNTOUCHED)])

    def test_a_struct_of_an_earlier_or_a_later_release(self):
        code, untouched = self.assembled("s_branch 3"), bytes([self.UNTOUCHED] * 8)
        # The earlier one lacks the distance, and the three pointers after it.
        earlier, later = self.decode(code, growth=-8 - 3 * struct.calcsize("P")), self.decode(code, growth=8)
        self.assertEqual((earlier["control"], earlier["distance"]), (JUMP, int.from_bytes(untouched, "big")))
        self.assertEqual((later["distance"], later["after"]), (16, "x" + (bytes(8) + untouched).hex()))

    def describe(self, text, processor, wave_size=0, vgpr_msb=0, capacity=100):
        flags = ["-mattr=+wavefrontsize64"] if wave_size == 64 else []
        code = self.assembled(text, processor, *flags)
        lines = read("describe", processor, wave_size, vgpr_msb, capacity, input=code)
        return {kind: values for kind, (values,) in lines.items()}

    def assert_registers(self, text, processor, reads, writes, **options):
        found = self.describe(text, processor, **options)
        self.assertEqual([found["reads"], found["writes"]],
                         [[len(names.split()), *names.split()] for names in (reads, writes)], text)

    def test_mnemonic_and_class(self):
        for text, expected in {
            "v_add_f32_e64 v0, v1, v2": ["v_add_f32_e64", "", "valu"],
            "ds_load_b32 v0, v1": ["ds_load_b32", "", "lds"],
            "scratch_store_b32 off, v1, s2": ["scratch_store_b32", "", "scratch"],
            "v_dual_mov_b32 v0, v1 :: v_dual_mul_f32 v3, v2, v5":
                ["v_dual_mov_b32", "v_dual_mul_f32", "valu"],
        }.items():
            self.assertEqual(self.describe(text, "gfx1100")["is"], expected)

    def test_registers_are_single_and_come_once(self):
        for text, reads, writes in [
            ("v_add_f64 v[4:5], v[0:1], v[0:1]", "v0 v1 exec", "v4 v5"),
            ("s_addc_u32 ttmp2, s1, 7", "s1 scc", "ttmp2 scc"),
            ("global_load_dwordx2 a[2:3], v1, s[4:5]", "v1 s4 s5 exec", "a2 a3"),
            ("s_mov_b64 flat_scratch, src_shared_base", "src_shared_base", "flat_scratch_lo flat_scratch_hi"),
            ("s_mov_b32 m0, xnack_mask_hi", "xnack_mask_hi", "m0"),
            ("s_getpc_b64 s[0:1]", "pc", "s0 s1"),
            ("s_nop 0", "", ""),
        ]:
            self.assert_registers(text, "gfx90a", reads, writes)
        self.assert_registers("v_mov_b32 v1, src_lds_direct", "gfx900", "src_lds_direct m0 exec", "v1")
        self.assert_registers("v_add_co_u32 v0, null, v1, v2", "gfx1100", "v1 v2 exec", "v0")
        self.assert_registers("v_mov_b16 v1.h, v2.l", "gfx1100", "v2 exec", "v1")

    def test_masks_have_one_name_at_either_wave_size(self):
        for wave_size, text, reads, writes in [
            (32, "v_cmp_eq_u32 vcc_lo, v1, v2", "v1 v2 exec", "vcc"),
            (64, "v_cmp_eq_u32 vcc, v1, v2", "v1 v2 exec", "vcc"),
            (32, "s_mov_b32 exec_lo, vcc_hi", "vcc_hi", "exec"),
            (64, "s_mov_b32 exec_lo, vcc_hi", "exec vcc", "exec"),
            (32, "s_mov_b64 vcc, src_execz", "exec", "vcc vcc_hi"),
            (64, "s_mov_b64 vcc, 0", "", "vcc"),
        ]:
            self.assert_registers(text, "gfx1030", reads, writes, wave_size=wave_size)

    def test_registers_in_the_banks_of_gfx1250(self):
        self.assert_registers("v_add_f32 v0, v1, v2", "gfx1250", "v257 v2 exec", "v512", vgpr_msb=0x81)
        self.assert_registers("v_add_f32 v0, v1, v2", "gfx1200", "v1 v2 exec", "v0", vgpr_msb=0x81)

    def test_registers_beyond_the_capacity_are_only_counted(self):
        for capacity, reads in ((0, [3]), (2, [3, "v1", "v2"])):
            found = self.describe("v_add_f32 v0, v1, v2", "gfx900", capacity=capacity)
            self.assertEqual(found["reads"], reads)

    def test_registers_of_no_instruction_are_unknown(self):
        for target, code in (("gfx900", b""), ("gfx900", b"\xff" * 8), ("gfx9999", bytes(8))):
            found = read("describe", target, 0, 0, 4, input=code)
            self.assertEqual(found, {"reads": [[-1]], "writes": [[-1]]})
