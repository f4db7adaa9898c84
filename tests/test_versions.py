"""Code objects v1 and v2, PAL, Mesa and stripped objects, against LLVM and the compilers' own assembly."""

import re
import struct

import msgpack

import inputs
import listings
import reference
import support
from inputs import patched
from support import rows, run, tool

OSABI, ABI_VERSION, FLAGS, HEADER = 7, 8, 48, 256
FIGURES = (*reference.KERNEL_KEYS, "address", "code_bytes")


def compiled(version, target="gfx803", source="resources.cl", flags=()):
    return support.opencl(source, target, [f"-mcode-object-version={version}", *flags], compiler="clang-14")


def for_os(triple, target, flags=()):
    return support.opencl("resources.cl", target, [f"--target={triple}", "-w", *flags])


def stages(triple, target, flags=()):
    """The object, and the compiler's assembly."""
    args = (f"-mtriple={triple}", f"-mcpu={target}", *flags, support.FIXTURES / "stages.ll")
    return (support.made_by("stages.o", "llc-22", "-filetype=obj", *args),
            support.made_by("stages.s", "llc-22", *args).read_text())


def remarks(assembly):
    """The numbers in the comments after each function."""
    return {body.split()[0]: {key: int(value) for key, value in re.findall(r"^; (\w+): (\d+)", body, re.M)}
            for body in assembly.split("-- Begin function ")[1:]}


def by_name(command, *args, **options):
    return {row["name"]: row for row in rows(command, *args, **options)}


def pick(row, *keys):
    return tuple(row[key] for key in keys)


def edited(path, *flags):
    return support.cached("edited.o", [path, flags], lambda to: tool("llvm-objcopy-22", *flags, path, to))


def with_header(path, osabi, flags):
    data = patched(path.read_bytes(), OSABI, bytes([osabi, 0]))
    return support.saved("old.co", patched(data, FLAGS, struct.pack("<I", flags)))


def isa_note(*version):
    return "AMD", 3, struct.pack("<HHIII", 4, 7, *version) + b"AMD\0AMDGPU\0"


def by_hand(*notes, flags=0, section=".text", fields=""):
    """An old HSA object for gfx803 with one kernel, k, which states no size."""
    text = (f'.section {section},"ax"\n.p2align 8\n.globl k\n.amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t\n'
            f"{fields}.end_amd_kernel_code_t\nagain: v_mov_b32 v1, 0\ns_cbranch_scc1 again\ns_endpgm\n")
    made = support.assemble(text + inputs.note_section(*notes), "gfx803", triple="amdgcn-mesa-mesa3d")
    return with_header(made, 64, flags)


class Case(support.TestCase):
    def assert_code_as_llvm(self, path, *flags, reference_path=None):
        """Both of our listings have LLVM's instructions, and `disasm` leaves out only padding."""
        theirs = listings.instructions(listings.llvm_listing(*flags, reference_path or path))
        self.assertTrue(theirs)
        self.assertEqual(listings.instructions(listings.our_listing(path)), theirs)
        functions = rows("disasm", path)
        padding = [range(row["address"] + row["code_bytes"],
                         row["address"] + row["code_bytes"] + row["padding_bytes"]) for row in functions]
        self.assertEqual([pick(line, "address", "bytes") for f in functions for line in f["instructions"]],
                         [line[:2] for line in theirs if not any(line[0] in gap for gap in padding)])


class Version2(Case):
    def test_the_record_is_that_of_version_3(self):
        for target, source in (("gfx700", "arguments.cl"), ("gfx906:sramecc-:xnack+", "resources.cl")):
            later = by_name("kernels", "--args", compiled(3, target, source))
            stated = reference.stated_kernels(compiled(3, target, source))
            made = compiled(2, target, source, ["-cl-kernel-arg-info"])
            for path in (made, support.link(made)):
                self.assertEqual(pick(rows("info", path)[0], "target", "code_object_version", "kernels"),
                                 (target, 2, 2))
                listed, symbols = by_name("kernels", "--args", path), reference.symbols(path)
                self.assertEqual(listed.keys(), stated.keys())
                for name, row in listed.items():
                    theirs = {".uses_dynamic_stack": False, ".agpr_count": None, **stated[name]}
                    self.assertEqual(pick(row, *reference.KERNEL_KEYS),
                                     pick(theirs, *reference.KERNEL_KEYS.values()))
                    self.assertEqual(pick(row, "address", "code_bytes"),
                                     (symbols[name]["Value"] + HEADER, symbols[name]["Size"] - HEADER))
                    self.assertEqual([{**arg, "name": None} for arg in row["args"]], later[name]["args"])
        self.assertEqual([arg["name"] for arg in listed["gather"]["args"][:4]],
                         ["in", "bias", "out", "spare"])

    def test_the_header_is_what_the_compiler_wrote(self):
        blocks = re.findall(r"^(\w+):[^\n]*\n[^\n]*\n?\t\.amd_kernel_code_t\n(.*?)\.end_",
                            compiled(2, flags=["-S"]).read_text(), re.M | re.S)
        listed = by_name("descriptors", compiled(2))
        self.assertEqual([name for name, _ in blocks], list(listed))
        for name, block in blocks:
            theirs = {key: int(value) for key, value in re.findall(r"(\w+) = (-?\d+)", block)}
            shared = theirs.keys() & listed[name]["fields"].keys()
            self.assertGreater(len(shared), 55)
            self.assertEqual(pick(listed[name]["fields"], *shared), pick(theirs, *shared))
            self.assertEqual((listed[name]["faults"], len(listed[name]["bytes"])), ([], 2 * HEADER))

    def test_faults_in_a_header(self):
        path = by_hand(fields="kernel_code_entry_byte_offset = 64\nenable_trap_handler = 1\n")
        data = patched(path.read_bytes(), reference.sections(path)[".text"]["Offset"] + 110, b"\x04")
        (row,) = rows("descriptors", self.write("faulty.co", data))
        self.assertEqual([pick(fault, "severity", "field", "byte") for fault in row["faults"]], [
            ("error", "kernel_code_entry_byte_offset", 16), ("remark", "enable_trap_handler", 52),
            ("error", "reserved", 110)])

    def test_code(self):
        for path in (compiled(2), support.link(compiled(2))):
            self.assert_code_as_llvm(path)
            self.assertEqual([pick(row, "name", "kind", "header_bytes") for row in rows("disasm", path)],
                             [("square", "function", 0), ("gather", "kernel", 256), ("flag", "kernel", 256)])
            # LLVM prints the start of the section for every header, so the bytes are the witness.
            text, symbols = reference.sections(path)[".text"], reference.symbols(path)
            starts = [text["Offset"] + symbols[k]["Value"] - text["Address"] for k in ("gather", "flag")]
            shown = re.findall(r"\.byte\t (\w+)", listings.our_listing(path))
            self.assertEqual(bytes(int(byte, 16) for byte in shown),
                             b"".join(path.read_bytes()[start:start + HEADER] for start in starts))

    def test_objdump_is_llvms_with_and_without_a_processor_in_the_flags(self):
        for flags in (0x2a, 0, 2):
            path = by_hand(isa_note(8, 0, 3), flags=flags)
            self.assertEqual(listings.our_listing(path),
                             listings.llvm_listing("--triple=amdgcn-amd-amdhsa", "--mcpu=gfx803", path))
        self.assertRegex(
            run("disasm", path).stdout,
            r"kernel, 12 bytes.*\n.*amd_kernel_code_t\n"
            r"  ; loop again, depth 1\nagain:\n  0100  v_mov.*\n.* again\n"
        )

    def test_the_processor_comes_from_the_notes(self):
        finalized = ("AMD", 2, struct.pack("<IIBBB", 1, 0, 1, 1, 1))
        for notes, flags, target in (
                ([isa_note(7, 0, 1)], 0, "gfx701"), ([isa_note(8, 0, 0)], 2, "gfx802"),
                ([isa_note(8, 0, 4)], 2, "gfx803"), ([isa_note(8, 0, 1)], 0, "gfx801:xnack+"),
                ([isa_note(9, 0, 0)], 0, "gfx900:xnack-"), ([isa_note(9, 0, 0)], 3, "gfx900:xnack+"),
                ([isa_note(9, 0, 7)], 0, "gfx906:sramecc-:xnack+"),
                ([isa_note(9, 0, 12)], 0, "gfx90c:xnack-"),
                ([isa_note(8, 0, 1), finalized], 0, "gfx801:xnack-"),
                ([("AMD", 11, b"amdgcn-amd-amdhsa-opencl-gfx701")], 2, "gfx701"),
                ([("AMD", 3, b"cut")], 2, "gfx803")):  # by the kernel's header
            self.assertEqual(rows("list", "-t", target, by_hand(*notes, flags=flags))[0]["target"], target)

    def test_version_1(self):
        path = by_hand(("AMD", 1, struct.pack("<II", 1, 0)), isa_note(8, 0, 4), section=".hsatext",
                       fields="workitem_vgpr_count = 5\ngranulated_wavefront_sgpr_count = 2\n")
        start = reference.sections(path)[".hsatext"]["Offset"]
        data = patched(path.read_bytes(), start + 128, struct.pack("<Q48x3I", 128, 8, 4, 2))
        path = self.write("finalized.co", data)
        self.assertEqual(pick(rows("list", path)[0], "target", "code_object_version"), ("gfx803", 1))
        (row,) = rows("kernels", "--args", path)
        self.assertEqual(pick(row, "vgprs", "sgprs", "max_workgroup_size", "code_bytes"), (5, 24, 64, 12))
        self.assertEqual(pick(row, "vgpr_spills", "args"), (None, None))

    def test_version_3_before_it_had_an_abi_version(self):
        path = self.write("early.o", patched(compiled(3).read_bytes(), ABI_VERSION, b"\0"))
        self.assertEqual(rows("list", path)[0]["code_object_version"], 3)
        self.assertEqual({name: row["vgprs"] for name, row in by_name("kernels", path).items()},
                         {name: k[".vgpr_count"] for name, k in reference.stated_kernels(path).items()})

    def test_selection_and_the_public_interface(self):
        path, pipeline = compiled(2), stages("amdgcn--amdpal", "gfx900")[0]
        for command in ("kernels", "descriptors", "disasm"):
            self.assertEqual(list(by_name(command, "-k", "flag", path)), ["flag"])
        self.assertEqual([row["file"] for row in rows("list", "-k", "pixel", path, pipeline)],
                         [str(pipeline)])
        (whole,) = reference.metadata(path)
        self.assertEqual([row["value"] for row in rows("notes", "-k", "flag", path, pipeline)],
                         [{**whole, "Kernels": whole["Kernels"][1:]}])
        self.assertEqual([row["type"] for row in rows("notes", "-k", "pixel", path, pipeline)], [32])
        said = run("path", path, 1, name="api_client").stdout
        self.assertEqual(re.findall(r"^kernel\t(\w+)\t\d+\t\d+\t(\d+)", said, re.M),
                         [(k["Name"], str(k["CodeProps"]["NumVGPRs"])) for k in whole["Kernels"]])

    def test_asm_refuses_what_llvm_cannot_write(self):
        for path, cause in ((compiled(2), "an older one"), (stages("amdgcn--amdpal", "gfx900")[0], "a PAL"),
                            (for_os("amdgcn--", "gfx900"), "not for HSA"),
                            (edited(compiled(4, source="arguments.cl"), "--strip-all"), "has none")):
            done = run("disasm", "--asm", path, status=2)
            self.assertEqual(done.stdout, "")
            self.assertRegex(done.stderr, f"--asm .*{cause}")


class OldMetadata(Case):
    def test_yaml_keeps_its_types(self):
        text = "a: [1, -2, 0x10, 18446744073709551615, '3', true, 'true', null, 4x, \"\\e[\\n\", é]\nb: {}\n"
        path = by_hand(("AMD", 10, text.encode() + b"\0"))
        self.assertEqual([row["value"] for row in rows("notes", path)], reference.load_yaml(text))
        self.assertNotIn("\x1b", run("notes", path).stdout)

    def test_the_two_forms_of_runtime_metadata(self):
        loose = ("---\n{ amd.MDVersion: [ 1, 0 ], amd.Kernels: \n  - { amd.KernelName: k, amd.Args: \n"
                 "    - { amd.ArgSize: 1, amd.ArgTypeName: 'é - }', amd.ArgAlign: 1, amd.ArgKind: 0 }\n"
                 "    - { amd.ArgSize: 8, amd.ArgAlign: 8, amd.ArgKind: 1, amd.ArgAddrQual: 2, "
                 "amd.ArgIsConst: true }, amd.ReqdWorkGroupSize: [ 4, 2, 1 ] } }\n...\n").encode()
        stream = (struct.pack("<BHBBI1s", 1, 256, 4, 6, 1, b"k")
                  + struct.pack("<BBIBI6sBIBBB", 7, 9, 1, 11, 6, "é - }".encode(), 10, 1, 13, 0, 8)
                  + struct.pack("<BBIBI6B", 7, 9, 8, 10, 8, 13, 1, 15, 2, 17, 8)
                  + struct.pack("<B3IB", 21, 4, 2, 1, 5))
        tree = {"amd.MDVersion": [1, 0], "amd.Kernels": [{"amd.KernelName": "k", "amd.Args": [
            {"amd.ArgSize": 1, "amd.ArgTypeName": "é - }", "amd.ArgAlign": 1, "amd.ArgKind": 0},
            {"amd.ArgSize": 8, "amd.ArgAlign": 8, "amd.ArgKind": 1, "amd.ArgAddrQual": 2,
             "amd.ArgIsConst": True},
        ], "amd.ReqdWorkGroupSize": [4, 2, 1]}]}
        noted = [by_hand(("AMD", 8, loose)), by_hand(("AMD", 7, stream))]
        self.assertEqual([row["value"] for row in rows("notes", *noted)], [tree, tree])
        section = f"--add-section=.AMDGPU.runtime_metadata={support.saved('stream', stream)}"
        for path in (*noted, edited(by_hand(), section)):
            self.assertEqual([pick(arg, "offset", "value_kind", "address_space", "is_const")
                              for arg in rows("kernels", "--args", path)[0]["args"]],
                             [(0, "by_value", None, None), (8, "global_buffer", "constant", True)])

    def test_bad_metadata_is_reported_and_the_kernel_is_still_there(self):
        laughs = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
        for kind, content, cause in (
                (10, laughs, "line 2 .* no aliases"), (10, "[" * 50000, "nested too deeply"),
                (10, "- " * 20000, "nested too deeply"), (8, "{ a: - " * 9000, "nested too deeply"),
                (10, "%TAG !a! b\n---\na: 1", "%TAG"), (10, "a: 1\nb: 'open", "line 2 "),
                (10, "a: \x01", "no text"),
                (10, "[a]: 1", "a key is a list"), (10, "a: 1\n---\nb: 2", "second document"),
                (7, "\x04\x04", "key 4 is unknown or out of place"), (7, "\x04\x06\x7f\0\0\0", "data ends"),
                (10, "Kernels: 1", "not an array"), (10, "Kernels: [{}]", "no name"),
                (10, "Kernels: [{Name: k, CodeProps: {NumVGPRs: x}}]", "NumVGPRs .* not a count"),
                (10, "Kernels: [{Name: k, Args: [{Size: [1]}]}]", "size .* wrong type")):
            done = run("kernels", "--args", by_hand(("AMD", kind, content.encode())), status=2, timeout=20)
            self.assertRegex(done.stderr, cause)
            self.assertRegex(done.stdout, r"gfx803 .* 12  k\n")

    def test_the_notes_of_pal_and_of_core_dumps(self):
        path = by_hand(("AMDGPU", 8, struct.pack("<I", 1)), ("AMDGPU", 13, msgpack.packb({"a": 1})),
                       ("AMDGPU", 33, struct.pack("<IIQ4I", 1, 13, 2**32, 2, 8, 3, 16) + b"\xab"))
        self.assertEqual([row["value"] for row in rows("notes", path)], [{"minor": 1}, {"a": 1}, {
            "kfd_major": 1, "kfd_minor": 13, "runtime_info_size": 2**32, "gpu_count": 2, "gpu_record_size": 8,
            "queue_count": 3, "queue_record_size": 16, "records": "ab"}])


class Pal(Case):
    def pipeline(self, *notes, flags=0x36, name="_amdgpu_cs_main"):
        text = f".text\n.globl {name}\n.type {name},@function\n{name}: s_endpgm\n"
        text += inputs.note_section(*notes)
        return with_header(support.assemble(text, "gfx1030", triple="amdgcn--"), 65, flags)

    def test_each_stage_and_function_in_each_wave_size(self):
        for target, wave in (("gfx900", 64), ("gfx1030", 32), ("gfx1030", 64), ("gfx1100", 64)):
            path = stages("amdgcn--amdpal", target, [f"-mattr=+wavefrontsize{wave}"])[0]
            (pipeline,) = reference.metadata(path)[0]["amdpal.pipelines"]
            stated = {stage[".entry_point_symbol"]: stage for stage in pipeline[".hardware_stages"].values()}
            stated.update(pipeline[".shader_functions"])
            symbols = reference.symbols(path)
            self.assertEqual(len(stated), 6)
            keys = ("vgprs", "sgprs", "scratch_bytes", "wave_size", "address", "code_bytes", "args")
            self.assertEqual(
                {name: pick(row, *keys) for name, row in by_name("kernels", "--args", path).items()},
                {name: (*pick(k, ".vgpr_count", ".sgpr_count"), k.get(".scratch_memory_size", 0), wave,
                        *pick(symbols[name], "Value", "Size"), None) for name, k in stated.items()})
            self.assertEqual(listings.our_listing(path),
                             listings.llvm_listing(f"--mattr=+wavefrontsize{wave}", path))

    def test_an_opencl_kernel_does_not_say_its_wave_size(self):
        path = for_os("amdgcn--amdpal", "gfx1030")
        self.assertEqual([row["wave_size"] for row in rows("kernels", path)], [None])
        self.assert_code_as_llvm(path)

    def test_what_a_driver_states(self):
        stage = {".wavefront_size": 64, ".lds_size": 640, ".threadgroup_dimensions": [10, 16, 1]}
        note = ("AMDGPU", 32, msgpack.packb({"amdpal.pipelines": [{".hardware_stages": {".cs": stage}}]}))
        (row,) = rows("kernels", self.pipeline(note, flags=0x533))
        self.assertEqual(pick(row, "target", "name", "wave_size", "lds_bytes", "max_workgroup_size", "vgprs"),
                         ("gfx1010", "_amdgpu_cs_main", 64, 640, 160, None))

    def test_pairs(self):
        pairs = {0x2e12: 3 << 6 | 2, 0x2e13: 2 << 15 | 1, 0x2e07: 8, 0x2e08: 4, 0x2e09: 2, 0x10000027: 10,
                 0x1000004a: 48}
        note = ("AMD", 12, b"".join(struct.pack("<II", *pair) for pair in pairs.items()))
        (row,) = rows("kernels", self.pipeline(isa_note(8, 0, 0), note, flags=0, name="main"))
        self.assertEqual(pick(row, "target", "name", "vgprs", "sgprs", "lds_bytes", "scratch_bytes",
                              "max_workgroup_size", "code_bytes"),
                         ("gfx802", "main", 10, 32, 1024, 48, 64, 4))

    def test_no_metadata(self):
        (row,) = rows("kernels", self.pipeline(name="_amdgpu_ps_main"))
        self.assertEqual({key: row[key] for key in FIGURES if row[key] is not None},
                         {"address": 0, "code_bytes": 4})


class Mesa(Case):
    def test_kernels_with_headers(self):
        for target, wave in (("gfx900", 64), ("gfx1030", 32), ("gfx1030", 64)):
            flags = ["-mwavefrontsize64"] if wave == 64 else []
            path = for_os("amdgcn-mesa-mesa3d", target, flags)
            said = remarks(for_os("amdgcn-mesa-mesa3d", target, ["-S", *flags]).read_text())
            self.assertEqual(
                {name: pick(row, "vgprs", "sgprs", "lds_bytes", "scratch_bytes", "wave_size", "vgpr_spills")
                 for name, row in by_name("kernels", path).items()},
                {name: (*pick(said[name], "NumVgprs", "TotalNumSgprs", "LDSByteSize", "ScratchSize"), wave, 0)
                 for name in ("gather", "flag")})
            self.assert_code_as_llvm(path, f"--mattr=+wavefrontsize{wave}")

    def test_kernels_with_registers_alone(self):
        path, said = for_os("amdgcn--", "gfx900"), remarks(for_os("amdgcn--", "gfx900", ["-S"]).read_text())
        expected = {name: (4 * (said[name]["VGPRBlocks"] + 1), 8 * (said[name]["SGPRBlocks"] + 1),
                           -(-said[name]["LDSByteSize"] // 512) * 512,
                           -(-said[name]["ScratchSize"] // 16) * 16)
                    for name in ("gather", "flag")}
        keys = ("vgprs", "sgprs", "lds_bytes", "scratch_bytes")
        self.assertEqual({name: pick(row, *keys) for name, row in by_name("kernels", path).items()}, expected)
        stripped = edited(path, "--strip-all", "--keep-section=.AMDGPU.config")
        self.assertEqual([pick(row, *keys) for row in rows("kernels", stripped)], list(expected.values()))
        self.assert_code_as_llvm(path)

    def test_shaders_whose_wave_size_is_not_stated(self):
        path = stages("amdgcn-mesa-mesa3d", "gfx1100")[0]
        listed = rows("kernels", path)
        self.assertEqual([pick(row, "name", "wave_size", "vgprs", "scratch_bytes") for row in listed],
                         [(name, None, None, 0) for name in ("pixel", "vertex", "geometry", "hull")]
                         + [("compute", None, None, None)])

    def test_r600_is_listed_but_not_disassembled(self):
        source = support.saved("r600.ll", "define amdgpu_kernel void @old() {\nret void\n}\n")
        path = support.made_by("r600.o", "llc-22", "-mtriple=r600", "-mcpu=cayman", "-filetype=obj", source)
        (row,) = rows("kernels", path)
        self.assertEqual(pick(row, "target", "name", "code_bytes", "vgprs"),
                         ("cayman", "old", reference.symbols(path)["old"]["Size"], None))
        self.assertIn("R600 processor, whose code is not disassembled", run("disasm", path, status=2).stderr)


class Stripped(Case):
    def assert_found(self, path, original, named=True):
        symbols, whole = reference.symbols(original), by_name("kernels", original)
        header = HEADER if original.read_bytes()[ABI_VERSION] == 0 else 0
        expected = [(name if named else f"kernel_{symbols[name]['Value']:#x}",
                     symbols[name]["Value"] + header, whole[name]["lds_bytes"])
                    for name in ("gather", "flag")]
        self.assertEqual([pick(row, "name", "address", "lds_bytes") for row in rows("kernels", path)],
                         expected)
        (function,) = rows("disasm", "-k", expected[1][0], path)
        self.assertEqual(pick(function, "kind", "address"), ("kernel", expected[1][1]))

    def without_symbols(self, path, *flags):
        return edited(path, "--strip-all", "--allow-broken-links", "-R", ".dynsym", *flags)

    def test_no_symbol_table_no_metadata_and_no_section_table(self):
        for version in (2, 4):
            original = support.link(compiled(version))
            self.assert_found(edited(original, "--strip-sections"), original)
            self.assert_found(edited(original, "-R", ".note"), original)
            self.assert_found(self.without_symbols(original), original)
            self.assert_found(edited(self.without_symbols(original), "--strip-sections"), original)
            self.assert_found(self.without_symbols(original, "-R", ".note"), original, named=False)

    def test_headers_are_not_read_as_code(self):
        original = support.link(compiled(2))
        ours, theirs = listings.our_listing(self.without_symbols(original)), listings.llvm_listing(original)
        self.assertEqual([line[:2] for line in listings.instructions(ours)],
                         [line[:2] for line in listings.instructions(theirs)])

    def test_only_the_descriptors_have_symbols(self):
        original = support.link(compiled(4), flags=[
            f"--version-script={support.saved('exports', '{ global: *.kd; local: *; };')}"])
        path = edited(original, "--strip-all")
        self.assertNotIn("flag", tool("llvm-nm-22", "-Dj", path).stdout.split())
        self.assert_found(path, original)
        self.assertEqual(listings.our_listing(path), listings.llvm_listing(path))

    def test_the_metadata_alone_gives_the_wave_size(self):
        original = support.opencl("resources.cl", "gfx1030", ["-mwavefrontsize64", "-w"])
        path = edited(original, "--strip-all")
        self.assertEqual([pick(row, "name", "address") for row in rows("kernels", path)],
                         [("gather", None), ("flag", None)])
        self.assertEqual(listings.our_listing(path), listings.llvm_listing(listings.WAVE64, path))
