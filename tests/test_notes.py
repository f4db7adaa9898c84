"""`notes`, against llvm-readelf and Python's msgpack."""

import csv
import io
import json
import math
import struct

import msgpack

import inputs
import reference
import support
from support import rows, run, tool


class Metadata(support.TestCase):
    def check(self, path, expected):
        self.assertEqual([row["value"] for row in rows("notes", path)], expected)
        self.assertEqual(reference.load_yaml(run("notes", path).stdout), expected)

    def test_rocrand(self):
        self.check(support.rocrand(),
                   [reference.metadata(path)[0] for path in support.rocrand_objects().values()])

    def test_versions_3_to_6(self):
        for version in (3, 4, 5, 6):
            path = support.opencl("arguments.cl", "gfx906", [f"-mcode-object-version={version}"],
                                  compiler="clang-14" if version == 3 else "clang-22")
            self.check(path, reference.metadata(path))
            (row,) = rows("notes", path)
            self.assertEqual((row["owner"], row["type"], row["type_name"]),
                             ("AMDGPU", 32, "NT_AMDGPU_METADATA"))

    def test_several_notes_in_one_object(self):
        trees = [{"first": 1}, {"second": [2]}]
        notes = [("AMDGPU", 32, msgpack.packb(tree)) for tree in trees]
        self.check(support.assemble(inputs.note_section(*notes), "gfx900"), trees)

    def test_every_form_of_messagepack(self):
        edges = [0, 127, 128, 255, 256, 65535, 65536, 2**32 - 1, 2**32, 2**63 - 1]
        tree = {
            "numbers": [*edges, 2**64 - 1, *(-edge - 1 for edge in edges), -32, -33],
            "floats": [0.0, 1.0, -2.5, 0.1, 1e300, 1e-7, 1e22, 1 / 3],
            "others": [None, True, False, [], {}, [[], [[1]], {"a": {}}]],
            "strings": ["x" * size for size in (0, 31, 32, 255, 256, 65536)],
            "arrays": [list(range(size)) for size in (15, 16, 65536)],
            "maps": [{f"k{i}": i for i in range(size)} for size in (15, 16, 65536)],
        }
        self.check(inputs.with_metadata(tree), [tree])

    def test_strings_that_yaml_would_misread(self):
        words = [
            "y", "No", "null", "~", "true", "12", "0x1f", "1e3", "1_000", ".5", ".inf", "-", "- a", "a: b",
            "a:", "a #b", " lead", "trail ", "'", '"', "*a", "&a", "!t", "%", "@", "`", "|", ">", "[", "{",
            "?", "=", "<<", "---", "...", "2001-01-01", "1:20", "a\nb", "a\n\n b\n", " a\n", "a\n\n",
            "--- a\n...\n", "\n", "\t", "\0", "\x7f", "\x85", "\u2028", "é", "😀", "k" * 2000, "\1" * 200,
        ]
        tree = {"values": words, "keys": {word: word for word in words}}
        self.check(inputs.with_metadata(tree), [tree])

    def test_what_json_has_no_form_for(self):
        tree = {7: b"\x00\xff", -1: msgpack.ExtType(5, b"ab"), None: math.inf, "single": 0.5}
        path = inputs.with_metadata(msgpack.packb(tree, use_single_float=True))
        self.assertEqual(rows("notes", path)[0]["value"],
                         {"7": "00ff", "-1": "056162", "null": None, "single": 0.5})
        self.assertEqual(reference.load_yaml(run("notes", path).stdout),
                         [{7: "00ff", -1: "056162", None: math.inf, "single": 0.5}])

    def test_csv_holds_the_tree_as_json(self):
        (line,) = csv.DictReader(io.StringIO(run("notes", "--csv", inputs.code_object()).stdout))
        self.assertEqual([json.loads(line["value"])], reference.metadata(inputs.code_object()))

    def test_k_keeps_only_those_kernels(self):
        (row,) = rows("notes", "-k", "copy", "-t", "gfx90a:xnack-", inputs.library())
        self.assertEqual(row["value"], {
            **reference.metadata(inputs.code_object())[0],
            "amdhsa.kernels": [reference.stated_kernels(inputs.code_object())["copy"]]})

    def test_malformed_metadata_is_reported_and_shown_as_bytes(self):
        cases = {b"\x81\xa1k\xc1": "0xc1", b"\x82\xa1k\x01": "ends where a value should start",
                 b"\x81\xa1k\xdb\xff\xff\xff\xff": "runs past the end", b"\x80\x01": "more data follows",
                 b"\x91" * 5000 + b"\x01": "nested too deeply", b"\x81\x90\x01": "a key is an array"}
        for packed, cause in cases.items():
            path = inputs.with_metadata(packed)
            (row,) = rows("notes", path, status=2)
            self.assertEqual((row["value"], row["bytes"]), (None, packed.hex()))
            self.assertRegex(run("notes", path, status=2).stderr, f"assembled.o: at 0x[0-9a-f]+: .*{cause}")


class OtherNotes(support.TestCase):
    def test_version_2(self):
        path = support.opencl("arguments.cl", "gfx803", ["-mcode-object-version=2"], compiler="clang-14")
        values = {row["type_name"]: row["value"] for row in rows("notes", path)}
        llvm = tool("llvm-readelf-22", "--notes", path).stdout
        for name in values:
            self.assertIn(f"{name} (", llvm)
        self.assertEqual(values["NT_AMD_HSA_CODE_OBJECT_VERSION"], {"major": 2, "minor": 1})
        self.assertEqual(values["NT_AMD_HSA_ISA_VERSION"],
                         {"vendor": "AMD", "architecture": "AMDGPU", "major": 8, "minor": 0, "stepping": 3})
        self.assertEqual(values["NT_AMD_HSA_ISA_NAME"], "amdgcn-amd-amdhsa--gfx803")
        self.assertEqual([values["NT_AMD_HSA_METADATA"]], reference.metadata(path))
        self.assertEqual(reference.load_yaml(run("notes", path).stdout), list(values.values()))

    def test_pairs_build_ids_and_unknown_types(self):
        path = support.assemble(inputs.note_section(
            ("AMD", 12, struct.pack("<4I", 0x2e12, 5, 0x2e13, 2**32 - 1)), ("GNU", 3, b"\xab\xcd\xef"),
            ("Other", 32, b"\x01\x02\x03\x04\x05")), "gfx900")
        self.assertEqual([(row["type_name"], row["value"], row["bytes"]) for row in rows("notes", path)], [
            ("NT_AMD_PAL_METADATA", {str(0x2e12): 5, str(0x2e13): 2**32 - 1}, None),
            ("NT_GNU_BUILD_ID", "abcdef", None), (None, None, "0102030405")])
        self.assertIn("unknown note (owner Other, type 32, 5 bytes)\n---\nbytes: |\n  01020304 05\n",
                      run("notes", path).stdout)

    def test_each_malformed_note_says_what_and_where_before_its_bytes(self):
        contents = [b"\x81\xa1k\xc1", b"short"]
        cut = struct.pack("<III4s", 4, 99, 1, b"AMD") + b"left"
        text = inputs.note_section(("AMDGPU", 32, contents[0]), ("AMD", 1, contents[1]), ("AMD", 11, b"name"))
        path = support.assemble(text + inputs.byte_lines(cut), "gfx900")
        data = path.read_bytes()
        found = rows("notes", path, status=2)
        self.assertEqual([row["bytes"] for row in found], [*(c.hex() for c in contents), None, cut.hex()])
        self.assertRegex(found[0]["error"], f"at {data.index(contents[0]) + 3:#x}: .*0xc1")
        self.assertRegex(found[1]["error"], f"at {data.index(contents[1]) + 4:#x}: .*data ends")
        self.assertIsNone(found[2]["error"])
        self.assertEqual(found[3]["error"], f"at {data.index(cut):#x}: a note ends after 4 of 99 bytes")
        output = run("notes", path, status=2).stdout
        for row in found[:2] + found[3:]:
            self.assertIn(f"# malformed {row['error']}\n---\nbytes: |\n  {row['bytes'][:8]}", output)

    def test_a_short_record_does_not_hide_the_next_note(self):
        path = support.assemble(inputs.note_section(("AMD", 1, bytes(5)), ("AMD", 11, b"name")), "gfx900")
        self.assertEqual([row["value"] for row in rows("notes", path, status=2)], [None, "name"])
        self.assertIn("NT_AMD_HSA_CODE_OBJECT_VERSION: data ends", run("notes", path, status=2).stderr)
