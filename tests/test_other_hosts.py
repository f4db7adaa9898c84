"""The same bytes from builds for s390x, AArch64 and 32-bit x86, which run under qemu."""

import lzma

import containers
import inputs
import support
from containers import fat_binary, payload
from support import run

ARCHITECTURES = ("s390x", "arm64", "i386")
PROCESSORS = ("gfx600", "gfx803", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250")


def version_2():
    return support.opencl("resources.cl", "gfx803", ["-mcode-object-version=2"], compiler="clang-14")


def code_objects():
    systems = (support.opencl("resources.cl", "gfx900", [f"--target=amdgcn-{system}", "-w"])
               for system in ("amd-amdpal", "mesa-mesa3d"))
    return [version_2(), *systems, inputs.code_object(), support.hip_code_object("calls.hip", "gfx1100"),
            *(support.opencl("resources.cl", processor) for processor in PROCESSORS)]


def in_containers():
    windows = support.hip("second.hip", "gfx900", flags=["--target=x86_64-pc-windows-gnu"])
    members = {"big-endian.o": inputs.host(fat_binary("--compress"), "s390x-linux-gnu").read_bytes(),
               "zlib": containers.compressed(fat_binary(), 1, containers.ZLIB), "w.obj": windows.read_bytes(),
               "embedded": b"x" + payload("gfx900"), "a.xz": lzma.compress(inputs.library().read_bytes())}
    inner = containers.zstd(containers.tar(members.items()))
    return support.saved("all.whl", containers.zipped([("all.tar.zst", inner)]))


def run_on(architecture, *args, status=0, **options):
    return run(*args, name=support.build_folder().parent / architecture / "run", status=status, **options)


class OtherHosts(support.TestCase):
    builds = ("strict",)

    def assert_same_everywhere(self, *args):
        expected = run(*args, status=None)
        self.assertTrue(expected.stdout or expected.stderr)
        for architecture in ARCHITECTURES:
            with self.subTest(architecture=architecture, args=args[:3]):
                done = run_on(architecture, *args, status=expected.returncode)
                self.assert_same_lines(done.stdout, expected.stdout)
                self.assertEqual(done.stderr, expected.stderr)

    def test_a_version_note_reads_2_and_1(self):
        for architecture in ARCHITECTURES:
            self.assertIn("major: 2\nminor: 1\n", run_on(architecture, "notes", version_2()).stdout)
            self.assertIn("[Major: 2, Minor: 1]", run_on(architecture, "readelf", "-n", version_2()).stdout)

    def test_our_own_commands(self):
        cut = support.saved("cut.so", inputs.library().read_bytes()[:30_000])
        paths = [*code_objects(), in_containers(), cut]
        for command in ("info", "list --json", "kernels --args", "kernels --sort vgprs --csv", "notes",
                        "notes --json", "descriptors", "disasm", "disasm --json",
                        "check --device=gfx900,mi250", "disasm --live", "cfg --json", "kernels --mix",
                        "grep ^v_add", "report -o-"):
            self.assert_same_everywhere(*command.split(), *paths)
        self.assert_same_everywhere("disasm", "--asm", inputs.code_object())

    def test_the_stand_ins(self):
        self.assert_same_everywhere("objdump", "-d", *code_objects(), support.rocrand_objects()["gfx1030"])
        hosts = [support.download(f"libc-{host}.so") for host in ("s390x", "arm64")]
        self.assert_same_everywhere("objdump", "-DrtThsC", *code_objects())
        self.assert_same_everywhere("readelf", "-hSlsrdnC", "-x.comment", *code_objects(), *hosts)
        self.assert_same_everywhere("roc-obj-ls", "-v", inputs.library(), in_containers())

    def test_extracted_files(self):
        uri = run("roc-obj-ls", inputs.host(fat_binary("--compress"))).stdout.split()[-1]
        for architecture in ARCHITECTURES:
            done = run_on(architecture, "roc-obj-extract", "-o-", uri, text=False)
            self.assertEqual(done.stdout, payload("gfx900"))
            run_on(architecture, "extract", "-o", self.folder / architecture, "-", input=fat_binary())
            self.assertEqual([path.read_bytes() for path in sorted((self.folder / architecture).iterdir())],
                             [*map(payload, containers.TARGETS)])

    def test_pruned_files(self):
        members = [inputs.library(), inputs.host(fat_binary("--compress"))]
        archive = support.cached("both.a", members, lambda path: support.tool("ar", "rcs", path, *members))
        words = ["prune", "--keep", "gfx1030", "--strip-debug", archive, "-o"]
        run(*words, self.folder / "own")
        for architecture in ARCHITECTURES:
            run_on(architecture, *words, self.folder / architecture)
            self.assertTrue((self.folder / architecture).read_bytes() == (self.folder / "own").read_bytes())

    def test_32_bits_read_what_fits(self):
        plain, packed, size = containers.past_4_gib(self.folder)
        self.assertIn("fill", run_on("i386", "kernels", plain).stdout)
        done = run_on("i386", "kernels", self.write("two", packed + fat_binary("--compress")), status=2)
        self.assertRegex(done.stderr, f"bundle 0.*{size} unpacked bytes are more than a 32-bit")
        self.assertEqual(done.stdout.count("fill"), 2)
