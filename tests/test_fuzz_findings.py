"""Each fault that a fuzzer has found, on an input that shows its cause."""

import struct

import reference
import support
from inputs import patched
from support import rows, run

SECTION_FIELDS = {"address": 16, "offset": 24, "size": 32}


def with_section(path, name, **fields):
    """The bytes of an object with other values in a section's header."""
    data = path.read_bytes()
    header = struct.unpack_from("<Q", data, 40)[0] + 64 * reference.sections(path)[name]["Index"]
    for field, value in fields.items():
        data = patched(data, header + SECTION_FIELDS[field], struct.pack("<Q", value))
    return data


class Findings(support.TestCase):
    def test_linked_code_is_not_called_unlinked(self):
        done = run("check", "--device", "gfx900", support.hip_code_object("second.hip", "gfx900"),
                   env={"MALLOC_PERTURB_": "254"})
        self.assertNotIn("linked", done.stdout)

    def test_a_section_that_runs_past_the_last_address(self):
        path = support.assemble("s_nop 0\ns_nop 1\ns_nop 2\ns_branch -1\n", "gfx900")
        path = self.write("high.o", with_section(path, ".text", address=2**64 - 9))
        self.assertIn(".text runs past the last address", run("disasm", path, status=2).stderr)
        self.assertEqual([line["text"] for line in rows("disasm", path, status=2)[0]["instructions"]],
                         ["s_nop 0", "s_nop 1"])
