"""`prune` on programs and shared libraries, which the dynamic loader then runs."""

import hashlib
import random
import re
import shutil
import struct

import containers
import inputs
import pruning
import support
from pruning import ALLOC, ARM, KEPT, KERNELS, LOAD, X86, contents, linked, sections, segments, start, units
from support import tool
from test_device import comgr_finds

BFD, GOLD, LLD = (f"-fuse-ld={name}" for name in ("bfd", "gold", "lld"))
RELR = "-Wl,-z,pack-relative-relocs"
# The pointers to bundles are in these, and those to the sections that make way for the program headers.
PATCHED = {".hip_fatbin", ".hipFatBinSegment", ".rela.dyn", ".dynsym", ".symtab", ".rela.hipFatBinSegment",
           ".dynamic"}
# The loader finds these through the program headers and the dynamic table, and no code refers to them.
MOVABLE = re.compile(r"\.(interp|note\..*|(gnu\.)?hash|dynsym|dynstr|gnu\.version.*)")
INTERP, NOTE, PHDR, PROPERTY = 3, 4, 6, 0x6474e553


def placed(place, section=".hip_fatbin"):
    script = support.saved("place.ld", f"SECTIONS {{ {section} : {{ *({section}) }} }} INSERT {place};")
    return f"-Wl,-T,{script}"


LAYOUTS = {
    "bfd_library": [BFD, "-shared"],
    "bfd_library_in_one_segment": [BFD, "-shared", "-Wl,-z,noseparate-code,-z,norelro"],
    "bfd_library_relr": [BFD, "-shared", RELR],
    "bfd_library_64k_pages": [BFD, "-shared", "-Wl,-z,max-page-size=65536"],
    "bfd_pie": [BFD, "-pie", "-Wl,-z,now"],
    "bfd_fixed": [BFD, "-no-pie"],
    "bfd_fixed_in_one_segment": [BFD, "-no-pie", "-Wl,-z,noseparate-code"],
    "bfd_bundles_last": [BFD, "-pie", placed("AFTER .bss")],
    "bfd_bundles_among_data": [BFD, "-pie", placed("BEFORE .data")],
    "gold_library": [GOLD, "-shared"],
    "lld_library": [LLD, "-shared"],
    "lld_library_stripped": [LLD, "-shared", "-s", "-Wl,-z,separate-code"],
    "lld_library_with_static_relocations": [LLD, "-shared", "-Wl,--emit-relocs"],
    "lld_pie_relr": [LLD, "-pie", RELR],
    "lld_fixed": [LLD, "-no-pie", "-Wl,--no-rosegment"],
    "lld_bundles_after_code": [LLD, "-pie", placed("AFTER .text"), placed("AFTER .hip_fatbin", ".later")],
}
ARM_LAYOUTS = {
    "bfd_library": [BFD, "-shared"],
    "bfd_fixed": [BFD, "-no-pie"],
    "lld_library_relr": [LLD, "-shared", RELR],
    "lld_pie": [LLD, "-pie"],
}


def rights(data):
    """Each loaded section's address, and the flags of the one segment that maps its bytes there."""
    return {
        name: (section.address, [
            segment.flags for segment in segments(data)
            if segment.type == LOAD and 0 <= section.address - segment.address < segment.size])
        for name, section in sections(data).items()
        if section.flags & ALLOC and section.size}


class Layouts(pruning.TestCase):
    def assert_same_host(self, path, original):
        old, new = original.read_bytes(), path.read_bytes()
        self.assertEqual(*({name: (MOVABLE.fullmatch(name) and 1 or section.address, section.content)
                            for name, section in sections(data).items()
                            if name not in PATCHED} for data in (new, old)))
        old_rights, readable = rights(old), 4
        for name, (address, (flags,)) in rights(new).items():
            needed = readable | sections(new)[name].flags << 1 & 2 | sections(new)[name].flags >> 2 & 1
            self.assertEqual(needed & ~flags, 0, name)
            if not MOVABLE.fullmatch(name):
                self.assertEqual((address, flags & ~old_rights[name][1][0]), (old_rights[name][0], 0), name)
        self.assertEqual(*([(each.type, each.size, data[each.offset:each.offset + each.file_size]
                             if each.type in (INTERP, NOTE, PROPERTY) else each.address)
                            for each in segments(data) if each.type not in (LOAD, PHDR)]
                           for data in (new, old)))
        self.assertEqual(struct.unpack_from("<Q", new, 32), (64,))
        self.assertEqual(*([each.offset + each.size <= 4096 for each in segments(data) if each.type == NOTE]
                           for data in (new, old)), "a core dump has only the first page")

    def assert_old_kernels_can_load(self, path):
        """Before 5.18, Linux takes the table to be at its file offset; and some refuse shared pages."""
        data = path.read_bytes()
        loads = [each for each in segments(data) if each.type == LOAD]
        (table,) = (each for each in segments(data) if each.type == PHDR)
        self.assertEqual(table.address,
                         loads[0].address - loads[0].offset + struct.unpack_from("<Q", data, 32)[0])
        for first, second in zip(loads, loads[1:]):
            self.assertLess((first.address + first.size - 1) // 4096, second.address // 4096)

    def check(self, flags, triple=X86, objects=None):
        original, is_library = linked(*flags, triple=triple, objects=objects), "-shared" in flags
        expected = start(original, triple, is_library=is_library).stdout
        self.assertEqual(sorted(re.findall(r"kernel (\S+)", expected)), KERNELS)
        self.assertRegex(expected, r"constants, l, 10[3-9]")
        once = self.pruned(original, keep=f"{KEPT},gfx90a", name="once")
        for path in (self.pruned(original), self.pruned(once, name="twice")):
            self.assertEqual(contents(path), contents(original, KEPT))
            self.assertLess(path.stat().st_size, original.stat().st_size - (190 << 10))
            self.assert_same_host(path, original)
            self.assertEqual(start(path, triple, is_library=is_library).stdout, expected)
            if not is_library:
                self.assert_old_kernels_can_load(path)
        self.assertEqual(*(len(segments(each.read_bytes())) for each in (once, path)))
        tool("eu-strip", path, "-o", self.folder / "twice-stripped")
        self.assertEqual(
            start(self.folder / "twice-stripped", triple, is_library=is_library).stdout, expected)
        self.assertIn("expected code for the device",
                      start(path, triple, "gfx1030", is_library, check=False).stderr)
        path = self.folder / "pruned"
        self.assert_no_new_complaints(path, original)
        for strip in (f"{triple}-strip", "llvm-strip-22", "eu-strip"):
            stripped = self.folder / strip
            self.assertEqual(tool(strip, path, "-o", stripped).stderr, "")
            self.assertLessEqual(stripped.stat().st_size, path.stat().st_size + 4096)
            self.assertEqual(start(stripped, triple, is_library=is_library).stdout, expected)


for name, layout in LAYOUTS.items():
    setattr(Layouts, f"test_{name}", lambda self, flags=layout: self.check(flags))
for name, layout in ARM_LAYOUTS.items():
    setattr(Layouts, f"test_aarch64_{name}", lambda self, flags=layout: self.check(flags, ARM))


def fat_symbols(path):
    """The offset in the section and the size of each symbol there, but for the section's own."""
    start = sections(path.read_bytes())[".hip_fatbin"].address
    found = re.findall(r"^(\w+) .* \.hip_fatbin\t(\w+) +(?:\.hidden )?([^.\s]\S*)$",
                       tool("llvm-objdump-22", "-t", "-T", path).stdout, re.M)
    return {name: (int(value, 16) - start, int(size, 16)) for value, size, name in found}


def assembled(text):
    """A host object whose text can use the macros `bundle LABEL` and `wrapper TARGET`."""
    fat = support.saved("fat.bin", pruning.fat_binary(units()[1]))
    macros = (f'.macro bundle name\n.section .hip_fatbin,"a"\n.p2align 12\n\\name: .incbin "{fat}"\n'
              ".size \\name, .-\\name\n.endm\n"
              '.macro wrapper to\n.section .hipFatBinSegment,"aw"\n'
              '.long 0x48495046, 1\n.quad \\to, 0\n.endm\n')
    return support.assemble(macros + text, "x86-64", triple=X86)


class Pointers(pruning.TestCase):
    def test_symbols_and_other_relocations_follow(self):
        unit = assembled(".globl a, b\nbundle a\nbundle b\nbundle c\nend:\nwrapper c\nwrapper a\nwrapper b\n"
                         "wrapper b\n.data\n.quad c\n")
        library = support.link(unit)
        for original in (unit, library):
            path = self.pruned(original)
            (a, b, c) = ((at, len(plain)) for at, _, plain in pruning.bundles(pruning.fat_binary(path)))
            self.assertEqual(fat_symbols(path), {"a": a, "b": b, "c": c, "end": (sum(c), 0)})
            self.assertLess(c[0], fat_symbols(original)["c"][0])
            path = path if original == library else support.link(support.saved("pruned.o", path.read_bytes()))
            address = sections(path.read_bytes())[".hip_fatbin"].address
            self.assertEqual(re.findall(r"RELATIVE +(\w+)", tool("readelf", "-r", path).stdout),
                             [f"{address + c[0]:x}"] * 2)

    def test_a_bundle_that_nothing_is_seen_to_point_at_stays(self):
        library = support.link(assembled("bundle a\nbundle b\nbundle c\nwrapper a\nwrapper c\n"))
        path = self.pruned(library, says="bundle 1 at 0x.*no wrapper record points at it")
        old, new = fat_symbols(library), fat_symbols(path)
        self.assertEqual((new["b"][0], contents(path)), (old["b"][0], contents(library, KEPT)))
        self.assertLess(new["c"][0], old["c"][0])

    def test_what_cannot_be_followed_is_refused(self):
        for text, message in (("wrapper a+8", "wrapper record points at no bundle"),
                              ("wrapper a\n.data\n.quad a+4096", "relocation points into the middle"),
                              ("wrapper a\ninside = a+4096", "symbol points into the middle")):
            unit = assembled(f"bundle a\n{text}\n")
            self.assert_refused(unit, message)
            self.assert_refused(support.link(unit), message)
        self.assert_refused(support.link(assembled("bundle a\nwrapper a\n.quad 1, 2, 3")),
                            "expected a wrapper")
        self.assert_refused(linked(LLD, "-shared", "-Wl,--pack-dyn-relocs=android"),
                            "no RELA or RELR relocation")

    def test_a_device_link_of_several_units(self):
        for driver in ("--no-offload-new-driver", "--offload-new-driver"):
            flags = ["-fgpu-rdc", driver]
            original = pruning.device_linked(units(flags=flags), pruning.TARGETS, flags)
            path = self.pruned(original)
            self.assertEqual(contents(path), contents(original, KEPT))
            self.assertLess(path.stat().st_size, original.stat().st_size / 2)
            self.assertEqual(*(start(each, is_library=True).stdout for each in (path, original)))


class Forms(pruning.TestCase):
    def test_plain_and_compressed_bundles_with_each_flag(self):
        original = linked(LLD, "-pie", objects=units(second_flags=["--offload-compress"]))
        sizes = []
        for flags, versions in (([], [None, 3]), (["--strip-debug"], [None, 3]), (["--compress"], [2, 3])):
            path = self.pruned(original, *flags)
            self.assertEqual([version for _, version, _ in pruning.bundles(pruning.fat_binary(path))],
                             versions)
            self.assertEqual(contents(path) == contents(original, KEPT), "--strip-debug" not in flags)
            self.assertEqual(start(path).stdout, start(original).stdout)
            sizes.append(path.stat().st_size)
        self.assertLess(sizes[2], sizes[0] / 2)

    def test_too_little_to_save_a_page(self):
        original = linked(BFD, "-pie", "-Wl,-z,max-page-size=0x100000,-z,noseparate-code")
        path = self.pruned(original, says="keeps its size")
        self.assertEqual(segments(path.read_bytes()), segments(original.read_bytes()))
        self.assertEqual((contents(path), start(path).stdout),
                         (contents(original, KEPT), start(original).stdout))

    def test_a_note_that_code_may_use_stays_where_it_is(self):
        for section, label in ((".note.mine", ""), (".note.package", "mine:")):
            unit = assembled(f'ret\nbundle a\nwrapper a\n.section .later,"a"\n.byte 1\n'
                             f'.section {section},"a",@note\n.p2align 2\n{label} .long 4, 0, 1, 0x414141\n')
            original = support.link(unit, flags=["--build-id=none"])
            path = self.pruned(original, says=f"keeps its size, since {section} is in the way")
            self.assertEqual(segments(path.read_bytes()), segments(original.read_bytes()))
            self.assertEqual(contents(path), contents(original, KEPT))

    def test_what_may_not_be_expected_is_said(self):
        self.pruned(support.hip("second.hip", "gfx90a:xnack+", "gfx1030"), keep="mi250x",
                    says="other settings than the usual gfx90a:sramecc.:xnack-")
        self.pruned(
            support.hip("second.hip", "gfx900", "gfx1030",
                        flags=["-flto", "-ffat-lto-objects"]), keep="gfx900",
            says="a link with -flto")

    def test_nothing_to_leave_out_gives_the_same_bytes(self):
        original = linked(BFD, "-shared")
        self.assertTrue(self.pruned(original, keep="gfx*").read_bytes() == original.read_bytes())

    def test_data_after_the_tables_stays_at_the_end(self):
        path = self.pruned(linked(BFD, "-shared").read_bytes() + b"a signature")
        self.assertTrue(path.read_bytes().endswith(b"a signature"))

    def test_bundles_cannot_grow(self):
        noise = inputs.bundle([(inputs.entry("gfx9999"), random.Random(1).randbytes(50_000))])
        self.assert_refused(support.link(inputs.host(noise)), "would grow", "--compress", keep="gfx9999")

    def test_a_bundle_that_was_compressed_hard_still_fits(self):
        kept = (inputs.entry("gfx900:xnack-"), support.rocrand_objects()["gfx900:xnack-"].read_bytes())
        plain = inputs.bundle([kept, (inputs.entry("gfx1030"), containers.payload("gfx1030"))])
        stream = containers.zstd(plain, "-15")
        header = containers.compressed_header(3, 1, len(stream), len(plain), hashlib.md5(plain).digest())
        library = support.link(inputs.host(header + stream))
        self.assertEqual(contents(self.pruned(library)), contents(library, "gfx900:xnack-"))

    def test_refusals(self):
        bare = shutil.copy(linked(LLD, "-shared"), self.folder / "bare")
        tool("llvm-strip-22", "--strip-sections", bare)
        self.assert_refused(bare, "no section headers")
        fat = pruning.fat_binary(units()[1])
        self.assert_refused(support.link(inputs.host(fat, "riscv64-linux-gnu")),
                            "only for x86-64 and AArch64")
        self.assert_refused(inputs.host(fat, "i686-linux-gnu"), "only 64-bit little-endian")
        self.assert_refused(inputs.host(fat, "x86_64-windows-msvc"), r"Windows \(PE or COFF\)")
        self.assert_refused(support.download("libhsa-runtime64.so"), "outside .hip_fatbin")


class Rocrand(pruning.TestCase):
    def test_with_debians_runtime_and_with_the_stand_in(self):
        original, version = support.rocrand(), "library.rocrand_get_version(byref(n)), n.value"
        kernels = pruning.load(original, device="gfx1030")
        self.assertEqual(kernels.count("kernel "), 80)
        for flags in (["--strip-debug"], []):
            path = self.pruned(original, *flags, keep="gfx1030")
            self.assertEqual(pruning.load(path, version), "0 201009\n")
            self.assertEqual(pruning.load(path, device="gfx1030"), kernels)
        self.assertLess(path.stat().st_size, 15_000_000)
        self.assertEqual(contents(path), contents(original, "gfx1030"))
        self.assertEqual([comgr_finds(pruning.fat_binary(path), device) for device in ("gfx1030", "gfx803")],
                         [True, False])
        self.assert_no_new_complaints(path, original)
        tool("strip", path)
        self.assertEqual(pruning.load(path, version), "0 201009\n")
