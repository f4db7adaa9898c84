"""`objdump --offloading` against LLVM, and where that is wrong, against the bytes that went in."""

import json
import re
import shutil

import containers
import inputs
import support
from test_kpack import BINARY, kpack, split_host
from test_objdump_flags import archive

HOST = "host-x86_64-unknown-linux-gnu-"


def images_of(path):
    data = path.read_bytes()
    return {entry: data[at:at + size] for entry, at, size in inputs.images(data)}


def plain():
    return support.hip("second.hip", *inputs.TARGETS)


def host_with(section):
    header = {"Class": "ELFCLASS64", "Data": "ELFDATA2LSB", "Type": "ET_EXEC", "Machine": "EM_X86_64"}
    document = json.dumps({"FileHeader": header, "Sections": [{"Type": "SHT_PROGBITS", **section}]})
    return support.made_by("host.elf", "yaml2obj-22", support.saved("host.yaml", f"--- !ELF\n{document}"))


class Offloading(support.TestCase):
    def outcome(self, files, *flags, of_llvm=False, status=0):
        """What it prints, and the files that it adds to a folder with these."""
        folder = self.folder / "work"
        shutil.rmtree(folder, ignore_errors=True)
        for name, path in files.items():
            self.write(f"work/{name}", path.read_bytes())
        args = ("--offloading", *flags, *files)
        done = (support.tool("llvm-objdump-22", *args, cwd=folder) if of_llvm
                else support.run("objdump", *args, cwd=folder, status=status))
        names = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
        return done, {name: (folder / name).read_bytes() for name in sorted(names - set(files))}

    def assert_as_llvm(self, files, *flags):
        ours, our_files = self.outcome(files, *flags)
        expected, expected_files = self.outcome(files, *flags, of_llvm=True)
        self.assertEqual((ours.stdout, ours.stderr), (expected.stdout, ""))
        self.assertEqual(sorted(our_files), sorted(expected_files))
        self.assertTrue(our_files == expected_files)
        return ours.stdout

    def test_bundles(self):
        files = {"sub/libtwo.so": inputs.library(), "a.o": plain(), "gpu.co": inputs.code_object(),
                 "sub/lib.a": archive("mixed.a", plain(), inputs.code_object()),
                 "rdc.o": support.hip("second.hip", "gfx90a", flags=["-fgpu-rdc"])}
        self.assertEqual(self.assert_as_llvm(files).count("Extracting"), 16)
        self.assert_as_llvm(files, "-ht")

    def test_offload_binaries(self):
        kinds = (("o", "triple=amdgcn-amd-amdhsa,arch=gfx90a:xnack-,kind=openmp"),
                 ("bc", "triple=amdgcn--amdhsa,arch=gfx1100,kind=hip"),
                 ("cubin", "triple=nvptx64-nvidia-cuda,arch=sm_80,kind=cuda"),
                 ("s", "triple=x86_64-unknown-linux-gnu,kind=openmp"),
                 ("other", "triple=spirv64-intel,arch=generic,kind=sycl"))
        images = [f"--image=file={support.saved(f'image.{extension}', 'bytes')},{keys}"
                  for extension, keys in kinds]
        binary = support.made_by("all.bin", "llvm-offload-binary-22", *images)
        host = support.hip("second.hip", "gfx90a", "gfx1030", flags=["--offload-new-driver", "-fgpu-rdc"])
        self.assertEqual(self.assert_as_llvm({"all.bin": binary, "new.o": host}).count("OFFLOADING IMAGE"), 7)
        done, _ = self.outcome({"new.o": host}, "--arch-name=gfx90a")
        self.assertEqual((done.stdout.count("IMAGE"), done.stdout.count("gfx90a")), (1, 1))

    def test_plain_and_compressed_bundles_in_one_section(self):
        bundles = [[(HOST, b""), (inputs.entry("gfx900"), b"image %d" % number)] for number in range(4)]
        parts = [inputs.bundle(entries) for entries in bundles]
        parts[1:3] = containers.compressed(parts[1]), containers.compressed(parts[2], version=2)
        done, files = self.outcome({"a.o": inputs.host(b"".join(part.ljust(4096, b"\0") for part in parts))})
        expected = {f"a.o.{number}.{entry}": data for number, entries in enumerate(bundles)
                    for entry, data in entries}
        self.assertEqual(files, expected)
        self.assertEqual(re.findall("Extracting offload bundle: (.*)", done.stdout), list(expected))

    def test_coff(self):
        path = support.made_by("host.obj", "clang-22", "-x", "hip", "-nogpulib", "-nogpuinc", "-O2", "-c",
                               "--offload-arch=gfx90a", "--target=x86_64-pc-windows-msvc",
                               support.FIXTURES / "second.hip")
        done, files = self.outcome({"w.obj": path})
        self.assertRegex(done.stdout, r"^\nw.obj:\tfile format coff-x86-64\nExtracting .*: w.obj.0.host-")
        ((entry, data),) = images_of(path).items()
        self.assertEqual(files[f"w.obj.0.{entry}"], data)

    def test_arch_name_selects(self):
        images = images_of(plain())
        for name, targets in (("gfx1030", ["gfx1030"]), ("gfx90a", ["gfx90a:xnack+", "gfx90a:xnack-"]),
                              ("gfx90a:xnack-", ["gfx90a:xnack-"]), ("amdgcn", inputs.TARGETS),
                              ("gfx90", [])):
            done, files = self.outcome({"a.o": plain()}, f"--arch-name={name}")
            entries = map(inputs.entry, targets)
            self.assertTrue(files == {f"a.o.0.{entry}": images[entry] for entry in entries}, name)
            self.assertEqual(f"selects none of {', '.join(inputs.TARGETS)}" in done.stderr, not targets)

    def test_id_stays_a_file_name(self):
        bundle = support.saved("odd.hipfb", inputs.bundle([("hip-/../../up\x1b--gfx900", b"bytes")]))
        self.assertEqual(self.outcome({"b": bundle})[1], {"b.0.hip-_.._.._up_--gfx900": b"bytes"})

    def test_input_is_not_replaced(self):
        taken = f"a.o.0.{inputs.entry('gfx1030')}"
        done, files = self.outcome({"a.o": plain(), taken: inputs.code_object()}, status=1)
        self.assertIn("is an input too", done.stderr)
        self.assertEqual((self.folder / "work" / taken).read_bytes(), inputs.code_object().read_bytes())
        self.assertEqual(len(files), 3)

    def test_file_that_cannot_be_written(self):
        done, _ = self.outcome({"a.o": plain(), f"a.o.0.{HOST}/in-the-way": plain()}, status=1)
        self.assertIn(f"cannot write a.o.0.{HOST}: Is a directory", done.stderr)

    def test_a_section_that_cannot_be_read_fails_as_in_llvm(self):
        offloading = {"Name": ".llvm.offloading", "Type": "SHT_LLVM_OFFLOADING"}
        for section, message in (({**offloading, "ShOffset": 0x99999}, "starts at 0x99999, past the end"),
                                 ({"Name": ".other", "ShOffset": 0x99999}, "starts at 0x99999, past the end"),
                                 ({**offloading, "Size": 8, "ShSize": 0x99999}, "truncated"),
                                 ({**offloading, "Name": ".x", "Size": 64}, "with an offload binary")):
            path = host_with(section)
            self.assertEqual(support.tool("llvm-objdump-22", "--offloading", path, check=False).returncode, 1)
            self.assertIn(message, self.outcome({"a": path}, status=1)[0].stderr)
        self.assert_as_llvm({"a": host_with(offloading),
                             "b": host_with({"Name": ".hip_fatbin", "Type": "SHT_NOBITS", "Size": 1 << 20})})

    def test_a_bundle_without_its_magic_is_reported(self):
        data = inputs.bundle([(inputs.entry("gfx900"), b"bytes")])
        done, _ = self.outcome({"a.o": inputs.host(b"x" + data[1:])}, status=1)
        self.assertIn("(.hip_fatbin) does not start with an offload bundle", done.stderr)

    def test_a_host_without_a_section_table(self):
        path = support.made_by("bare.so", "llvm-strip-22", "--strip-sections", support.link(plain()))
        _, files = self.outcome({"a": path})
        for entry, data in images_of(plain()).items():
            self.assertTrue(files[f"a.0.{entry}"] == data)

    def test_kpack(self):
        host = {"a.so": support.saved("split.so", split_host("a.kpack"))}
        done, files = self.outcome(host, status=1)
        self.assertIn("a.kpack: this kpack archive is missing", done.stderr)
        self.assertEqual(files, {})
        self.write("a.kpack", kpack([f"{BINARY}#0"]))
        support.run("objdump", "--offloading", self.write("a.so", split_host("a.kpack")), cwd=self.folder)
        for target in containers.TARGETS:
            self.assertEqual((self.folder / f"a.kpack.0.{inputs.entry(target)}").read_bytes(),
                             containers.payload(target))

    def test_cut_image_is_reported_and_not_written(self):
        bundle = inputs.bundle([(inputs.entry(target), b"12345678") for target in ("gfx900", "gfx906")])
        done, files = self.outcome({"a.o": inputs.host(bundle[:-1])}, status=1)
        self.assertIn("bundle 0, gfx906", done.stderr)
        self.assertEqual(list(files), [f"a.o.0.{inputs.entry('gfx900')}"])
