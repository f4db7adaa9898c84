"""The public C interface, through api_client.c."""

import inputs
import reference
import support


def said(mode, path, most=16):
    """The client's lines by their first word. The library itself prints nothing."""
    done = support.run(mode, path, most, name="api_client")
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
