"""Windows files, -fgpu-rdc objects, offload binaries, text bundles, embedded code objects and URIs."""

import ctypes
import os
import random
import re
import struct

import containers
import inputs
import reference
import support
from containers import TARGETS, fat_binary, held, payload
from inputs import patched
from support import rows, run, tool

PACKAGER = "llvm-offload-binary-22"


def coff(section, data, triple="x86_64-pc-windows-msvc", more=""):
    text = f'{more}.section "{section}","dr"\n.p2align 12\n.incbin "{support.saved("part.bin", data)}"\n'
    return support.made_by("host.obj", "llvm-mc-22", f"-triple={triple}", "-filetype=obj",
                           support.saved("host.s", text))


def windows_link(*objects, flags=("/dll", "/noentry")):
    return support.cached("linked.dll", [objects, flags], lambda path: tool(
        "lld-link-22", *flags, "/force:unresolved", *objects, f"/out:{path}"))


def in_data(*parts):
    """A shared library with these bytes among its constants."""
    text = f'.section .rodata,"a"\n.incbin "{support.saved("part.bin", b"".join(parts))}"\n'
    return support.made_by("data.o", "llvm-mc-22", "-triple=x86_64-linux-gnu", "-filetype=obj",
                           support.saved("data.s", text))


def offload_binaries(*images):
    """Of (file name, bytes, triple, processor)."""
    return support.made_by("offload.bin", PACKAGER, *(
        f"--image=file={support.saved(name, data)},triple={triple},arch={arch},kind=openmp"
        for name, data, triple, arch in images)).read_bytes()


def amd_offload_binaries():
    return offload_binaries(*(("image.o", payload(target), "amdgcn-amd-amdhsa", target)
                              for target in TARGETS))


class Windows(containers.TestCase):
    def test_objects_programs_and_dlls(self):
        for triple in ("x86_64-pc-windows-msvc", "aarch64-pc-windows-msvc", "i686-pc-windows-gnu"):
            self.assert_holds(coff(".hip_fatbin", fat_binary(), triple), held())
        both = coff(".hip_fatbin", fat_binary()), coff(".hip_fatbin", fat_binary("--compress"))
        program = coff(".data", b"x", more=".text\n.globl start\nstart: ret\n")
        for path in (windows_link(*both),
                     windows_link(*both, program, flags=("/entry:start", "/subsystem:console"))):
            self.assert_holds(path, held() + held(bundle=1))

    def test_what_clang_writes(self):
        path = support.hip("second.hip", *TARGETS, flags=["--target=x86_64-pc-windows-gnu"])
        for host in (path, windows_link(path)):
            self.assertEqual([(row["target"], row["name"]) for row in rows("kernels", host)],
                             [(target, "fill") for target in TARGETS])

    def test_an_object_with_more_sections_than_16_bits_count(self):
        many = '.macro one\n.section .d$\\@,"dr"\n.endm\n.rept 66000\none\n.endr\n'
        path = coff("__CLANG_OFFLOAD_BUNDLE__hip-amdgcn-amd-amdhsa--gfx900", payload("gfx900"), more=many)
        self.assertEqual(path.read_bytes()[:4], b"\0\0\xff\xff")
        self.assert_holds(path, held(targets=["gfx900"]))

    def test_no_cut_passes_for_whole(self):
        path = coff(".hip_fatbin", fat_binary())
        self.assert_no_cut_passes(path.read_bytes(), first=21)
        self.assert_no_cut_passes(windows_link(path).read_bytes(), first=128)


class Intermediate(containers.TestCase):
    def test_rdc_objects_of_both_drivers(self):
        for host in ([], ["--target=x86_64-pc-windows-gnu"]):
            for driver in ([], ["--offload-new-driver"]):
                path = support.hip("second.hip", *TARGETS, flags=["-fgpu-rdc", *host, *driver])
                found, messages = self.extracted(path)
                self.assertEqual(([image[:3] for image in found], messages),
                                 ([image[:3] for image in held()], ""))
                for _, _, target, bitcode in found:
                    text = tool("llvm-dis-22", "-o", "-", self.write("image.bc", bitcode)).stdout
                    self.assertIn(f'"target-cpu"="{target}"', text)
                self.assertEqual([row["kind"] for row in rows("list", path)], ["bitcode"] * 2)
                self.assertEqual(run("disasm", path, status=1).stderr.count("is LLVM bitcode"), 2)

    def test_the_bytes_are_those_that_the_bundler_takes_out(self):
        assembly = ["--cuda-device-only", "--gpu-bundle-output", "-S"]
        kinds = {"o": ["-fgpu-rdc"], "s": assembly, "ll": [*assembly, "-emit-llvm"], "hipi": ["-E"]}
        for kind, flags in kinds.items():
            path = support.hip("second.hip", *TARGETS, flags=flags, name=f"bundle.{kind}")
            expected = []
            for target in TARGETS:
                tool("clang-offload-bundler-22", "--unbundle", f"--type={kind}", f"--input={path}",
                     f"--targets=hip-amdgcn-amd-amdhsa--{target}", f"--output={self.folder}/part")
                expected.append((None, 0, target, (self.folder / "part").read_bytes()))
            self.assert_holds(path, expected)
            if kind == "s":
                text = path.read_bytes()
                self.assert_holds(containers.compressed(text), expected)
                self.assert_holds(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
                                  [(*place, part.replace(b"\n", b"\r\n")) for *place, part in expected])
                self.assertIn("is source text", run("kernels", path, status=1).stderr)
                self.assert_damaged(text[:-9], expected[:1], "gfx900 at 0x.*truncated")

    def test_spirv_beside_machine_code(self):
        path = support.hip("second.hip", "amdgcnspirv", "gfx900", flags=["-use-spirv-backend"])
        self.assertEqual([(row["target"], row["kind"]) for row in rows("list", path)],
                         [("amdgcnspirv", "spirv"), ("gfx900", "code-object")])
        done = run("kernels", path)
        self.assertIn("amdgcnspirv: nothing to show: the image is SPIR-V", done.stderr)
        self.assertIn("fill", done.stdout)

    def test_bare_bitcode_counts_only_if_it_is_for_the_gpu(self):
        ours = support.opencl("arguments.cl", "gfx900", flags=["-emit-llvm"])
        self.assertEqual([row["kind"] for row in rows("list", ours)], ["bitcode"])
        source = support.saved("amdgcn-tool.c", "int x;")
        other = support.made_by("host.bc", "clang-22", "-c", "-emit-llvm", source)
        self.assertIn("no GPU code", run(other, status=1).stderr)

    def test_host_objects_for_link_time_optimisation(self):
        expected, _ = self.extracted(support.hip("second.hip", *TARGETS, flags=["-fuse-cuid=none"]))
        for flags in (["-flto"], ["-flto=thin", "--offload-compress"], ["-flto", "-g"]):
            path = support.hip("second.hip", *TARGETS, flags=["-fuse-cuid=none", *flags])
            self.assertEqual(path.read_bytes()[:2], b"BC")
            self.assertEqual([(row["target"], row["name"]) for row in rows("kernels", path)],
                             [(target, "fill") for target in TARGETS])
        self.assert_holds(support.hip("second.hip", *TARGETS, flags=["-fuse-cuid=none", "-flto"]), expected)

    def test_an_id_that_the_header_contradicts_is_a_warning(self):
        done = run("list", self.path_of(inputs.bundle([(inputs.entry("gfx906"), payload("gfx900"))])))
        self.assertRegex(done.stderr,
                         "bundle 0, gfx906 at 0x.*listed for gfx906, but its ELF header says gfx900")


class OffloadBinaries(containers.TestCase):
    def test_the_bytes_that_went_in(self):
        self.assert_holds(amd_offload_binaries(), held())
        self.assertEqual([row["entry_id"] for row in rows("list", self.path_of(amd_offload_binaries()))],
                         [f"openmp-amdgcn-amd-amdhsa--{target}" for target in TARGETS])

    def test_linked_openmp_and_hip(self):
        flags = ["-nogpulib", "-O2", "-fPIC", "-shared", "-nostdlib", f"--offload-arch={','.join(TARGETS)}"]
        openmp = support.made_by("openmp.so", "clang-22", "-fopenmp", *flags, "-Xoffload-linker",
                                 "--unresolved-symbols=ignore-all", support.FIXTURES / "openmp.c")
        rdc = ["-fgpu-rdc", "--offload-new-driver"]
        hip = support.made_by("hip.so", "clang-22", "--hip-link", "-no-hip-rt", *rdc, *flags,
                              support.hip("second.hip", *TARGETS, flags=rdc))
        for path, name in ((openmp, "_clear_l"), (hip, "fill")):
            self.assertCountEqual([(row["target"], name in row["name"]) for row in rows("kernels", path)],
                                  [(target, True) for target in TARGETS])

    def test_objdump_lists_them_in_coff_as_in_elf(self):
        flags = ["-fgpu-rdc", "--offload-new-driver"]
        elf, coff = (support.hip("second.hip", *TARGETS, flags=[*flags, *host])
                     for host in ([], ["--target=x86_64-pc-windows-gnu"]))
        expected = tool("llvm-objdump-22", "--offloading", elf).stdout
        self.assertEqual(run("objdump", "--offloading", coff, cwd=self.folder).stdout.split("OFFLOADING")[1:],
                         expected.split("OFFLOADING")[1:])
        self.assertIn("gfx900", expected)

    def test_other_processors_images_are_listed_as_other(self):
        cubin = patched(payload("gfx900"), 18, struct.pack("<H", 190))
        path = self.path_of(offload_binaries(("a.cubin", cubin, "nvptx64-nvidia-cuda", "sm_80"),
                                             ("a.s", b".version 8.0\n", "nvptx64-nvidia-cuda", "sm_90"),
                                             ("a.bc", b"BC\xc0\xde....", "nvptx64-nvidia-cuda", "sm_70")))
        self.assertCountEqual([(row["target"], row["kind"]) for row in rows("list", path)],
                              [(target, "other") for target in ("sm_70", "sm_80", "sm_90")])
        self.assertIn("not AMD GPU code", run("kernels", path, status=1).stderr)

    def test_version_2_has_several_entries(self):
        strings = b"triple\0amdgcn-amd-amdhsa\0arch\0gfx1030\0gfx900\0"
        pairs_at = 32 + 3 * 40
        strings_at = pairs_at + 4 * 24

        def pair(key, value):
            return struct.pack("<QQQ", strings_at + strings.index(key), strings_at + strings.index(value),
                               len(value))

        entries, pairs, images = b"", b"", b""
        for target in TARGETS:
            entries += struct.pack("<HHIQQQQ", 1, 4, 0, pairs_at + len(pairs), 2,
                                   strings_at + len(strings) + len(images), len(payload(target)))
            pairs += pair(b"arch", target.encode()) + pair(b"triple", b"amdgcn")
            images += payload(target)
        body = entries + struct.pack("<HHIQQQQ", 0, 4, 1, pairs_at, 2, 0, 0) + pairs + strings + images
        self.assert_holds(b"\x10\xff\x10\xad" + struct.pack("<IQQQ", 2, 32 + len(body), 32, 3) + body, held())

    def test_damage(self):
        data = amd_offload_binaries()
        first = struct.unpack_from("<Q", data, 8)[0]
        self.assert_damaged(patched(data, 4, b"\x07"), held()[1:], "at 0x0: .*version 7")
        self.assert_damaged(patched(data, 40, b"\xff" * 4), held()[1:], "an entry's strings")
        self.assert_no_cut_passes(data[:first], first=4)
        self.assert_survives_damage(data, random.Random(3))


class Embedded(containers.TestCase):
    def test_objects_at_any_offset_of_any_data(self):
        noise = random.Random(4).randbytes
        expected = held(bundle=None)
        for gap in (1, 509, 510, 511, 512, 1533, 200_001):
            self.assert_holds(noise(gap) + payload("gfx1030") + noise(gap) + payload("gfx900"), expected)
        path = support.link(
            in_data(b"\x7fELF", payload("gfx1030"), b"CCOB", support.BUNDLE_MAGIC, payload("gfx900")))
        self.assert_holds(path, expected)
        self.assertEqual(
            [row["location"] for row in rows("list", path)],
            [f"{path}: embedded object {index}, {target}" for index, target in enumerate(TARGETS)])

    def test_bundles_and_offload_binaries_are_found_too(self):
        self.assert_holds(in_data(b"x", fat_binary(), b"yy", fat_binary("--compress")),
                          held() + held(bundle=1))
        self.assert_holds(in_data(amd_offload_binaries()), held()[:1] + held(bundle=1)[1:])

    def test_a_file_with_a_known_container_is_scanned_on_request(self):
        path = support.link(in_data(payload("gfx906")), inputs.host(fat_binary()))
        self.assert_holds(path, held())
        self.assert_holds(path, held(bundle=None, targets=["gfx906"]) + held(), "--scan")
        self.assertEqual(run("objdump", "-d", "--scan", path).stdout.count("<fill>:"), 3)

    def test_what_follows_a_bare_object(self):
        self.assert_holds(payload("gfx1030") + payload("gfx900"), held(bundle=None))
        signed = payload("gfx900") + b"signature"
        self.assert_holds(signed, [(None, None, "gfx900", signed)])

    def test_binaries_of_the_opencl_driver(self):
        def of_driver(path):
            return patched(path.read_bytes(), 18, struct.pack("<H", 0xaf5b))

        self.assert_holds(of_driver(in_data(payload("gfx900"))), held(bundle=None, targets=["gfx900"]))
        address = support.assemble(inputs.note_section(("AMD", 4, bytes(range(8)))), "gfx803")
        self.assertEqual([row["bytes"] for row in rows("notes", address)], [bytes(range(8)).hex()])
        self.assertIn("older than code objects", run(self.path_of(of_driver(in_data(b"x"))), status=1).stderr)

    def test_mesa_objects_with_no_machine(self):
        path = support.opencl("arguments.cl", "gfx803", flags=["--target=amdgcn--"])
        old = self.path_of(patched(path.read_bytes(), 18, bytes(2)))
        names = [row["name"] for row in rows("kernels", old)]
        self.assertTrue(names and set(names) <= set(reference.symbols(path)))

    def test_text_that_starts_like_a_container(self):
        for text in (b"C", b"_", b"CCOBRA strikes\n", b"KPAKs are archives\n", b"070701,12.5\n", b"MZ" * 99):
            self.write(text.hex()[:20], text)
        self.assertRegex(run(self.folder, status=1).stderr, r"\A.*no GPU code found\n\Z")

    def test_candidates_that_are_not_whole(self):
        code = payload("gfx900")
        found, messages = self.extracted(b"x" + code[:64] + b"\xff" * len(code) + code)
        self.assert_same_images(found, held(bundle=None, targets=["gfx900"]))
        self.assertRegex(messages, r"at 0x1: what starts like a code object here is passed over")
        self.assert_damaged(b"x" + code + code[:-1], found, "embedded object 1.* at 0x.*truncated")

    def test_the_hsa_runtime_holds_29(self):
        data = support.download("libhsa-runtime64.so").read_bytes()
        starts = [found.start() for found in re.finditer(b"(?s)\x7fELF.{14}\xe0\0", data)]
        listed = rows("list", support.download("libhsa-runtime64.so"))
        self.assertEqual((len(starts), [row["offset"] for row in listed]), (29, starts))
        kernels = rows("kernels", support.download("libhsa-runtime64.so"))
        self.assertEqual(len(kernels), 290)
        for index, row in enumerate(listed):
            path = self.write("object.co", data[row["offset"]:row["offset"] + row["size"]])
            self.assertLessEqual({kernel["name"] for kernel in kernels[10 * index:10 * index + 10]},
                                 set(reference.symbols(path)))


class Uris(containers.TestCase):
    def test_the_memory_of_a_process(self):
        code = ctypes.create_string_buffer(payload("gfx900"))
        support.allow_debugging()
        place = f"#offset={ctypes.addressof(code):#x}&size={len(payload('gfx900'))}"
        self.assert_holds(f"memory://{os.getpid()}{place}", held(bundle=None, targets=["gfx900"]))
        self.assertIn("the process must still run", run(f"memory://99999999{place}", status=2).stderr)
        self.assertIn("cannot read", run(f"memory://{os.getpid()}#offset=8&size=64", status=2).stderr)

    def test_a_host_name_and_a_part_that_is_a_container(self):
        path = self.write("a b", bytes(7) + fat_binary("--compress") + b"rest")
        self.assert_holds(f"file://localhost{self.folder}/a%20b#offset=7&size={path.stat().st_size - 11}",
                          held())
