"""`descriptors`, against the directives that clang writes, and what LLVM assembles and refuses."""

import re
import struct

import inputs
import reference
import support
from inputs import kernel_text
from support import rows, run, tool

FAMILIES = ("gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1201",
            "gfx1250")
RSRC3, RSRC1, RSRC2, PROPERTIES, PRELOAD = 44, 48, 52, 56, 58

# The field that a directive sets, where the two names differ by more than the rules of field_of().
FIELDS = {
    "user_sgpr_kernarg_preload_length": "kernarg_preload_spec_length",
    "user_sgpr_kernarg_preload_offset": "kernarg_preload_spec_offset",
    "system_sgpr_private_segment_wavefront_offset": "enable_private_segment",
    "user_sgpr_count": "user_sgpr_count",
    "wavefront_size32": "enable_wavefront_size32",
    "dx10_clamp": "enable_dx10_clamp",
    "ieee_mode": "enable_ieee_mode",
    "fp16_overflow": "fp16_ovfl",
    "workgroup_processor_mode": "wgp_mode",
    "memory_ordered": "mem_ordered",
    "forward_progress": "fwd_progress",
    "round_robin_scheduling": "wg_rr_en",
    "exception_fp_ieee_invalid_op": "enable_exception_ieee_754_fp_invalid_operation",
    "exception_fp_denorm_src": "enable_exception_fp_denormal_source",
    "exception_fp_ieee_div_zero": "enable_exception_ieee_754_fp_division_by_zero",
    "exception_fp_ieee_overflow": "enable_exception_ieee_754_fp_overflow",
    "exception_fp_ieee_underflow": "enable_exception_ieee_754_fp_underflow",
    "exception_fp_ieee_inexact": "enable_exception_ieee_754_fp_inexact",
    "exception_int_div_zero": "enable_exception_int_divide_by_zero",
}


def field_of(directive):
    """None for the directives that are only inputs to a register count."""
    if directive.startswith(("next_free_", "reserve_", "accum_offset")):
        return None
    return FIELDS.get(directive) or re.sub(r"^(user|system)_", "enable_", directive)


def expected_fields(directives):
    return {field_of(key): value for key, value in directives.items() if field_of(key)}


def compiled_directives(processor):
    return reference.directives(support.opencl("arguments.cl", processor, ["-S"]).read_text())


def raw_descriptors(processor, descriptors):
    text = "".join(f".type k{i}.kd,@object\n.size k{i}.kd,64\nk{i}.kd:\n{inputs.byte_lines(data)}"
                   f".reloc k{i}.kd+16, R_AMDGPU_REL64, entry+16\n"
                   for i, data in enumerate(descriptors))
    return support.assemble(".p2align 8\nentry: s_endpgm\n.rodata\n.p2align 6\n" + text, processor)


def sound_descriptor(processor):
    """A compiled one, with room for any user SGPRs that a flipped bit may add."""
    path = support.opencl("arguments.cl", processor)
    at = reference.descriptor_offset(path, "weigh")
    data = bytearray(path.read_bytes()[at:at + 64])
    data[RSRC2] |= 0x3e
    return bytes(data)


def flipped(data, *bits):
    number = int.from_bytes(data, "little")
    return (number ^ sum(1 << bit for bit in bits)).to_bytes(len(data), "little")


def unchecked_by_llvm(processor):
    """The bits that make sound_descriptor() wrong by AMD's rules, although LLVM's disassembler takes them."""
    rules = [
        ("gfx(8|9|10|11).*", RSRC2, [6]),  # the trap handler, which is set at dispatch
        ("gfx1100", RSRC3, [10, 11]),  # traps at the start and end, likewise
        ("gfx(803|900|908|10.*|1100|1201)", PRELOAD, range(16)),  # these have no preloading
        ("gfx(942|1100|12.*)", PROPERTIES, [0, 5]),  # the hardware sets up scratch
        ("gfx803", PROPERTIES, [10]),  # no wave32
        ("gfx(90a|942)", RSRC3, range(1, 6)),  # AGPRs that start past the 8 registers allocated
        ("gfx(10.*|1100|1201)", RSRC1, [5]),  # more than 256 VGPRs
        ("gfx12.*", RSRC1, [23]),  # DISABLE_PERF
        ("gfx1250", RSRC1, [29]),  # no WGP mode
    ]
    return {8 * offset + bit for names, offset, bits in rules if re.fullmatch(names, processor)
            for bit in bits}


def bits_of(fault):
    first = 8 * fault["byte"] + fault["bit"] % 8
    return range(first, first + fault["width"])


class Fields(support.TestCase):
    def check(self, listed, directives):
        self.assertEqual({row["name"] for row in listed}, set(directives))
        for row in listed:
            expected = expected_fields(directives[row["name"]])
            self.assertGreater(len(expected), 20)
            self.assertEqual({key: row["fields"].get(key) for key in expected}, expected, row["target"])

    def test_compiled_code_for_every_processor(self):
        paths = [support.opencl("arguments.cl", processor) for processor in reference.processors()]
        listed = rows("descriptors", *paths)
        for processor in reference.processors():
            self.check([row for row in listed if row["target"] == processor], compiled_directives(processor))
        self.assertEqual([row for row in listed if row["faults"]], [])

    def test_each_directive_sets_its_own_field(self):
        for processor in ("gfx600", "gfx700", *FAMILIES):
            base = {**compiled_directives(processor)["weigh"], "next_free_vgpr": 8, "next_free_sgpr": 8,
                    "user_sgpr_count": 16}
            base.update({"accum_offset": 4} if processor in ("gfx90a", "gfx942") else {})
            fixed = ("wavefront_size32", "shared_vgpr_count", "user_sgpr_count")
            kernels = {f"k_{key}": {**base, key: value ^ 1} for key, value in base.items()
                       if field_of(key) and key not in fixed}
            text = "".join(kernel_text(name, directives) for name, directives in kernels.items())
            self.check(rows("descriptors", support.link(support.assemble(text, processor))), kernels)

    def test_rocrand_as_llvm_decodes_it(self):
        for target in ("gfx803", "gfx908:xnack-", "gfx90a:xnack+"):
            path = support.rocrand_objects()[target]
            listed = rows("descriptors", "-t", target, support.rocrand())
            kds = ",".join(f"{name}.kd" for name in reference.stated_kernels(path))
            listing = tool("llvm-objdump-22", "-D", f"--disassemble-symbols={kds}", path).stdout
            directives, symbols = reference.directives(listing), reference.symbols(path)
            self.check(listed, directives)
            for row in listed:
                self.assertEqual(row["faults"], [])
                self.assertEqual(row["address"] + row["fields"]["kernel_code_entry_byte_offset"],
                                 symbols[row["name"]]["Value"])
            text = run("descriptors", path).stdout
            for kind in "VS":
                self.assertEqual([int(count) for count in re.findall(rf" (\d+) {kind}GPRs\n", text)],
                                 [directives[row["name"]][f"next_free_{kind.lower()}gpr"] for row in listed])

    def test_vgpr_granules(self):
        for processor, flags, shown in (("gfx900", [], 36), ("gfx1030", [], 40), ("gfx1250", [], 48),
                                        ("gfx1030", ["-mattr=+wavefrontsize64"], 36)):
            path = support.assemble(kernel_text("k", {"next_free_vgpr": 33, "next_free_sgpr": 1}), processor,
                                    flags)
            self.assertIn(f" {shown} VGPRs\n", run("descriptors", path).stdout)


class Faults(support.TestCase):
    def test_the_sgpr_field_of_old_gfx10_code_is_a_remark(self):
        listed = rows("descriptors", "-t", "gfx1030", support.rocrand())
        self.assertEqual([[(fault["severity"], fault["field"]) for fault in row["faults"]] for row in listed],
                         80 * [[("remark", "granulated_wavefront_sgpr_count")]])
        self.assertNotIn("error", run("descriptors", "-t", "gfx1030", support.rocrand()).stdout)

    def test_a_dynamic_stack_before_version_5_is_a_remark(self):
        for version, expected in ((4, [("remark", "uses_dynamic_stack")]), (5, [])):
            path = support.hip_code_object("kernels.hip", "gfx942", [f"-mcode-object-version={version}"])
            (row,) = rows("descriptors", "-k", "recurse", path)
            self.assertEqual(row["fields"]["uses_dynamic_stack"], 1)
            self.assertEqual([(fault["severity"], fault["field"]) for fault in row["faults"]], expected)

    def test_each_bit_is_a_fault_where_llvm_refuses_it(self):
        for processor in FAMILIES:
            base = sound_descriptor(processor)
            path = raw_descriptors(processor, [flipped(base, bit) for bit in range(512)])
            listing = tool("llvm-objdump-22", "-D", "-j", ".rodata", path).stdout
            refused = {int(number) for number in re.findall(r"error decoding k(\d+)\.kd", listing)}
            found = set()
            for bit, row in enumerate(rows("descriptors", path)):
                self.assertEqual(row["bytes"], flipped(base, bit).hex())
                found |= {bit for fault in row["faults"] if bit in bits_of(fault)}
            self.assertEqual(found, refused | unchecked_by_llvm(processor), processor)

    def test_every_fault_is_named_and_the_rest_is_shown(self):
        base = sound_descriptor("gfx942")
        path = raw_descriptors("gfx942", [flipped(base, 8 * 13 + 2, 8 * RSRC1 + 20, 8 * RSRC1 + 29,
                                                  8 * PROPERTIES + 10, 8 * 63 + 7)])
        (row,) = rows("descriptors", path)
        self.assertEqual([(f["severity"], f["register"], f["field"], f["byte"], f["bit"])
                          for f in row["faults"]], [
            ("error", None, "reserved", 13, 2),
            ("error", "COMPUTE_PGM_RSRC1", "priv", 50, 20),
            ("error", "COMPUTE_PGM_RSRC1", "wgp_mode", 51, 29),
            ("error", "KERNEL_CODE_PROPERTIES", "enable_wavefront_size32", 57, 10),
            ("error", None, "reserved", 63, 7)])
        text = run("descriptors", path).stdout
        self.assertIn("error: COMPUTE_PGM_RSRC1 bit 29 (WGP_MODE) is set at descriptor byte 51; "
                      "it is reserved on gfx942\n", text)
        self.assertEqual(text.count("error: "), 5)
        for name, value in row["fields"].items():
            self.assertRegex(text, rf" {name} +{value}\b")

    def test_values_that_disagree_with_each_other(self):
        base = sound_descriptor("gfx90a")
        too_few = inputs.patched(base, RSRC2, bytes([base[RSRC2] & ~0x3e]))
        past_the_end = inputs.patched(base, RSRC3, b"\x3f")
        listed = rows("descriptors", raw_descriptors("gfx90a", [too_few, past_the_end]))
        self.assertEqual([[fault["field"] for fault in row["faults"]] for row in listed],
                         [["user_sgpr_count"], ["accum_offset"]])

    def test_entry_points(self):
        path = inputs.code_object()
        data, at = path.read_bytes(), reference.descriptor_offset(path, "copy") + 16
        (entry,) = struct.unpack_from("<q", data, at)
        for change, reason in ((4, "multiple of 256"), (256, "not at the kernel's symbol"),
                               (-1 << 40, "outside the code")):
            moved = self.write("moved.co", inputs.patched(data, at, struct.pack("<q", entry + change)))
            (row,) = rows("descriptors", "-k", "copy", moved)
            self.assertEqual(row["fields"]["kernel_code_entry_byte_offset"], entry + change)
            self.assertEqual([reason in fault["reason"] for fault in row["faults"]], [True])
