"""The stand-ins' C++ names, against LLVM's."""

import support
from support import run, tool


class AsLlvm(support.TestCase):
    def test_lambdas_vectors_suffixes_and_static_variables(self):
        paths = [support.hip_code_object("names.hip", "gfx900", ["-w"]), support.rocrand_objects()["gfx803"]]
        for name, flags in (("readelf", "-sC"), ("objdump", "-tC")):
            expected = tool(f"llvm-{name}-22", flags, *paths).stdout
            self.assert_same_lines(run(name, flags, *paths).stdout, expected)
        for part in ("'lambda'(auto)", "'unnamed0'", "vector[4]", "std::nullptr_t", " (.kd)",
                     "* count<short>("):
            self.assertIn(part, expected)
