"""`extract` gives back the bytes that went in, under safe names, or nothing."""

import os
import resource
import zipfile
from pathlib import Path

import containers
import inputs
import support
from support import rows, run, tool


class Extract(support.TestCase):
    def extract(self, *args, **options):
        """The bytes of each written file, which have to be all that the folder holds."""
        out = self.folder / "new/folder"
        paths = [Path(row["path"]) for row in rows("extract", "-o", out, *args, **options)]
        self.assertCountEqual(paths, out.iterdir())
        self.assertEqual(len({path.name.lower() for path in paths}), len(paths))
        for path in paths:
            self.assertRegex(path.name, r"\A[A-Za-z0-9_][A-Za-z0-9._-]{0,254}\Z")
        return [path.read_bytes() for path in paths]

    def test_rocrand(self):
        self.assertEqual(self.extract(support.rocrand()),
                         [path.read_bytes() for path in support.rocrand_objects().values()])
        self.assertTrue((self.folder / "new/folder/librocrand-0-gfx90a_xnack-off.co").exists())

    def test_what_the_bundler_was_given(self):
        objects = {target: inputs.code_object(target) for target in inputs.TARGETS}
        bundle = self.folder / "bundle"
        tool("clang-offload-bundler-22", "--type=o", f"--output={bundle}", "--input=/dev/null",
             "--targets=host-x86_64-unknown-linux-gnu," + ",".join(map(inputs.entry, objects)),
             *(f"--input={path}" for path in objects.values()))
        self.assertEqual(self.extract("-", input=bundle.read_bytes()),
                         [path.read_bytes() for path in objects.values()])

    def test_only_what_is_selected(self):
        (data,) = self.extract("-t", "gfx1030", "-k", "fill", inputs.library())
        self.assertIn(b"fill.kd", data)

    def test_images_never_share_a_name(self):
        same = [(inputs.entry("gfx906"), b"one"), ("hip-amdgcn-amd-amdhsa--gfx906", b"two")]
        names = ("a/lib.so", "b/lib.so", "b/LIB.so", "b/lib.so.1", "b/" + "n" * 250, "b/" + "n" * 251,
                 "b/-.x")
        paths = [self.write(name, inputs.bundle(same)) for name in names]
        self.assertEqual(self.extract(*paths), [b"one", b"two"] * len(names))

    def test_an_entry_id_cannot_lead_out_of_the_folder(self):
        ids = ["hip-gfx/../../../escape", "../../escape", "hip-gfx906\\..\\x", "hip-gfx" + "9" * 900]
        path = self.write("bundle", inputs.bundle([(entry, entry.encode()) for entry in ids]))
        self.assertEqual(self.extract(path), [entry.encode() for entry in ids])
        self.assertEqual(sorted(os.listdir(self.folder)), ["bundle", "new"])

    def test_a_link_in_the_folder_is_replaced_and_not_followed(self):
        outside = self.write("outside", b"precious")
        (self.folder / "new/folder").mkdir(parents=True)
        (self.folder / "new/folder/hip-gfx1030.co").symlink_to(outside)
        self.assertEqual(self.extract(inputs.code_object("gfx1030")),
                         [inputs.code_object("gfx1030").read_bytes()])
        self.assertEqual(outside.read_bytes(), b"precious")

    def test_an_input_is_never_replaced(self):
        self.write("k.co", inputs.code_object("gfx1030").read_bytes())
        second = self.write("k-gfx1030.co", data := support.opencl("arguments.cl", "gfx1030").read_bytes())
        self.assertEqual(len(rows("extract", "-o", self.folder, self.folder)), 2)
        self.assertEqual(second.read_bytes(), data)

    def test_a_failed_write_leaves_no_partial_file(self):
        path = self.write("b", inputs.bundle([(inputs.entry("gfx900"), b"fits"),
                                              (inputs.entry("gfx906"), bytes(9000))]))
        done = run("extract", "-o", self.folder / "out", path, status=2,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertRegex(done.stderr, r"cannot write .*b-0-gfx906.bin: File too large")
        self.assertEqual(os.listdir(self.folder / "out"), ["b-0-gfx900.bin"])

    def test_a_truncated_image_is_not_written(self):
        data = inputs.bundle([(inputs.entry("gfx900"), b"whole"), (inputs.entry("gfx906"), b"cut short")])
        self.assertEqual(self.extract(self.write("b", data[:-1]), status=2), [b"whole"])

    def test_a_changed_byte_in_an_uncompressed_zip_is_said(self):
        bundle = inputs.bundle([(inputs.entry("gfx900"), b"code")])
        data = containers.zipped([("a", bundle)], zipfile.ZIP_STORED)
        self.assertEqual(self.extract(self.write("zip", data)), [b"code"])
        done = run("extract", "-o", self.folder, self.write("zip", data.replace(b"code", b"mode")), status=2)
        self.assertIn("CRC", done.stderr)

    def test_no_folder_is_made_for_nothing(self):
        run("extract", "-o", self.folder / "out", "-t", "gfx600", inputs.library(), status=1)
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_file_is_in_the_way(self):
        done = run("extract", "-o", self.write("file", b""), inputs.library(), status=2)
        self.assertRegex(done.stderr, r"\Agfxdump: cannot use the folder .*file: Not a directory.*\n\Z")

    def test_a_closed_pipe_does_not_stop_it(self):
        path = self.write("b", inputs.bundle([(inputs.entry("gfx900") + ":" * 900, b"x")] * 400))
        reader, writer = os.pipe()
        os.close(reader)
        run("extract", "--json", "-o", self.folder / "out", path, stdout=writer)
        os.close(writer)
        self.assertEqual(len(os.listdir(self.folder / "out")), 400)
