"""`kernels`, against LLVM's reading of the metadata and the symbols."""

import csv
import io
import re

import msgpack

import inputs
import reference
import support
from support import rows, run, tool


def names(*args):
    return [row["name"] for row in rows("kernels", *args)]


class Values(support.TestCase):
    def check(self, path, listed, count):
        stated, symbols = reference.stated_kernels(path), reference.symbols(path)
        self.assertEqual(len(stated), count)
        self.assertEqual([row["name"] for row in listed],
                         sorted(stated, key=lambda name: symbols[name]["Value"]))
        for row in listed:
            name = row["name"]
            if name == "_Z7recursePi":  # before v5 only its descriptor says so
                stated[name] = {".uses_dynamic_stack": True, **stated[name]}
            self.assertEqual({key: row[key] for key in reference.KERNEL_KEYS},
                             {key: stated[name].get(theirs) for key, theirs in reference.KERNEL_KEYS.items()})
            self.assertEqual((row["address"], row["code_bytes"]),
                             (symbols[name]["Value"], symbols[name]["Size"]))

    def test_rocrand(self):
        listed = rows("kernels", support.rocrand())
        for target, path in support.rocrand_objects().items():
            self.check(path, [row for row in listed if row["target"] == target], 80)

    def test_versions_4_to_6(self):
        for version in (4, 5, 6):
            for target in ("gfx803", "gfx908", "gfx942", "gfx1201"):
                path = support.hip_code_object("kernels.hip", target, [f"-mcode-object-version={version}"])
                self.assertEqual(rows("list", path)[0]["code_object_version"], version)
                self.check(path, rows("kernels", path), 8)

    def test_version_3_relocatable_and_linked(self):
        made = support.opencl("arguments.cl", "gfx1030", ["-mcode-object-version=3"], compiler="clang-14")
        for path in (made, support.link(made)):
            self.assertEqual([(row["target"], row["code_object_version"]) for row in rows("list", path)],
                             [("gfx1030", 3)])
            self.check(path, rows("kernels", path), 2)

    def test_the_fixture_has_what_is_worth_showing(self):
        listed = {row["name"]: row for row in rows("kernels", inputs.code_object())}
        self.assertEqual(listed["_ZN5tiles7reverseEPf"]["lds_bytes"], 256 * 4)
        self.assertEqual(listed["_ZN5tiles7reverseEPf"]["max_workgroup_size"], 256)
        self.assertGreaterEqual(listed["_Z9histogramPKhiPi"]["scratch_bytes"], 300 * 4)
        self.assertGreater(listed["_Z5spillPVf"]["vgpr_spills"], 0)
        self.assertIs(listed["_Z7recursePi"]["dynamic_stack"], True)

    def test_an_object_linked_from_two_has_two_notes(self):
        other = support.saved("other.cl", "kernel void other(global int *p) { *p = 1; }")
        path = support.link(support.opencl("arguments.cl", "gfx1100"), support.opencl(other, "gfx1100"))
        self.assertEqual(len(reference.metadata(path)), 2)
        self.check(path, rows("kernels", path), 3)

    def test_metadata_finds_its_kernel_in_any_order_and_under_a_shared_name(self):
        def unit(vgprs):
            text = "".join(inputs.kernel_text(name, {"next_free_vgpr": 1, "next_free_sgpr": 1})
                           for name in sorted(vgprs))
            stated = [{".name": name, ".symbol": f"{name}.kd", ".vgpr_count": count}
                      for name, count in vgprs.items()]
            note = inputs.note_section(("AMDGPU", 32, msgpack.packb({"amdhsa.kernels": stated})))
            return support.assemble(text + note, "gfx900")
        path = support.link(unit({"c": 13, "a": 11, "b": 12}), unit({"b": 22, "a": 21}))
        self.assertEqual([(row["name"], row["vgprs"]) for row in rows("kernels", path)],
                         [("a", 11), ("b", 12), ("c", 13), ("a", 21), ("b", 22)])

    def test_wave64_on_rdna(self):
        path = support.opencl("arguments.cl", "gfx1100", ["-mwavefrontsize64"])
        self.assertEqual([row["wave_size"] for row in rows("kernels", path)], [64, 64])

    def test_stripped_objects(self):
        stripped = self.folder / "stripped.co"
        for flag in ("--strip-all", "--strip-sections"):
            tool("llvm-objcopy-22", flag, inputs.code_object(), stripped)
            self.check(inputs.code_object(), rows("kernels", stripped), 8)
            self.assertEqual([(row["name"], row["faults"]) for row in rows("descriptors", stripped)],
                             [(name, []) for name in inputs.KERNELS])
            self.assertEqual(len(rows("list", "-k", "copy", stripped)), 1)

    def test_without_metadata_the_descriptor_answers(self):
        directives = {"next_free_vgpr": 41, "next_free_sgpr": 17, "accum_offset": 32, "reserve_vcc": 0,
                      "reserve_flat_scratch": 0, "group_segment_fixed_size": 512}
        path = support.assemble(inputs.kernel_text("bare", directives), "gfx90a", ["-mattr=-xnack"])
        (row,) = rows("kernels", "--args", path)
        expected = {"name": "bare", "vgprs": 48, "agprs": 16, "sgprs": 24, "lds_bytes": 512,
                    "wave_size": 64, "vgpr_spills": None, "max_workgroup_size": None, "args": None}
        self.assertEqual({key: row[key] for key in expected}, expected)

    def test_a_kernel_without_a_size_reaches_to_its_padding(self):
        text = "".join(inputs.kernel_text(name, {"next_free_vgpr": 1, "next_free_sgpr": 1}) for name in "ab")
        untyped = text.replace(".type b,@function\n", "")
        made = support.assemble(untyped + ".text\nlabel: s_nop 0\n", "gfx900")
        for path in (made, support.link(made)):
            self.assertEqual([row["code_bytes"] for row in rows("kernels", path)], [4, 8])

    def test_names_are_demangled_as_llvm_does_but_for_spaces(self):
        listed = rows("kernels", "-t", "gfx1030", support.rocrand(), inputs.library())
        expected = tool("llvm-cxxfilt-22", *(row["name"] for row in listed)).stdout
        self.assertEqual([row["demangled"].replace(" ", "") for row in listed],
                         expected.replace(" ", "").split())

    def test_names_that_are_long_or_use_gpu_types(self):
        mangled = ["_Z1kI" + "".join(f"N5outer9inner{n:04}E" for n in range(200)) + "Evv", "_Z1kPDF16_",
                   "_Z1kPDF16b", "_Z1kPu6__bf16", "_Z1kDv4_f", "_Z1kPU3AS1f", "_Znot_mangled"]
        expected = tool("llvm-cxxfilt-22", *mangled).stdout.splitlines()
        found = [row["demangled"] for row in rows("kernels", inputs.with_kernels_named(*mangled))]
        self.assertEqual([re.sub(r" |__vector\(4\)", "", name) for name in found],
                         [re.sub(r" |vector\[4\]", "", name) for name in expected])

    def test_template_arguments_of_dependent_type(self):
        path = support.hip_code_object("templates.hip", "gfx942")
        mangled = sorted(reference.stated_kernels(path))
        self.assertEqual([name for name in mangled if "Tn" not in name], [])
        self.assertEqual([row["demangled"].replace(" ", "") for row in rows("kernels", "--sort=name", path)],
                         tool("llvm-cxxfilt-22", *mangled).stdout.replace(" ", "").split())

    def test_a_name_that_would_fill_the_memory_stays_mangled(self):
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        for depth in (3, 35):  # each step doubles the length
            doubling = "".join(f"S0_IS{digit}_S{digit}_E" for digit in digits[1:depth])
            mangled = [f"_Z1kI1aIiE{doubling}{declaration}Li0EEv{parameter}"
                       for declaration in ("", "Tni") for parameter in ("v", f"DpS{digits[depth]}_")]
            found = rows("kernels", inputs.with_kernels_named(*mangled))
            self.assertEqual([row["demangled"] == row["name"] for row in found], 4 * [depth == 35])


class Arguments(support.TestCase):
    def test_json_has_what_the_metadata_has(self):
        for path in (support.opencl("arguments.cl", "gfx942", ["-cl-kernel-arg-info"]), inputs.code_object()):
            stated = reference.stated_kernels(path)
            for order in ([], ["--sort", "name"]):
                listed = rows("kernels", "--args", *order, path)
                self.assertEqual(
                    {row["name"]: [{f".{key}": value for key, value in argument.items() if value is not None}
                                   for argument in row["args"]] for row in listed},
                    {name: kernel.get(".args", []) for name, kernel in stated.items()})

    def test_text_reads_like_the_declaration(self):
        path = support.opencl("arguments.cl", "gfx942", ["-cl-kernel-arg-info"])
        lines = [" ".join(line.split()) for line in run("kernels", "--args", path).stdout.splitlines()]
        self.assertEqual(lines[2], "offset 0 size 8 global_buffer global restrict float* out")
        self.assertEqual(lines[4], "offset 16 size 4 dynamic_shared_pointer local float* staging")
        self.assertEqual(lines[6], "offset 48 size 1 by_value char shift")


class Sorting(support.TestCase):
    def test_each_key_sorts_and_ties_keep_their_order(self):
        plain = rows("kernels", inputs.library())
        keys = {key: key for key in (*reference.KERNEL_KEYS, "address", "code_bytes", "bundle")}
        keys.update({"VGPR": "vgprs", "lds": "lds_bytes", "scratch": "scratch_bytes", "size": "code_bytes",
                     "Code-Bytes": "code_bytes"})
        for given, key in keys.items():
            expected = sorted(plain, key=lambda row: (row[key] is None, -(row[key] or 0)))
            self.assertEqual(rows("kernels", "--sort", given, inputs.library()), expected, given)
        for key in ("name", "demangled", "target"):
            self.assertEqual(rows("kernels", "--sort", key, inputs.library()),
                             sorted(plain, key=lambda row: row[key]))

    def test_spills_counts_both_kinds(self):
        counts = {"a": (3, 0), "b": (2, 2), "c": (0, 5), "d": (0, 0)}
        kernels = [{".name": "unknown"}] + [{".name": name, ".vgpr_spill_count": v, ".sgpr_spill_count": s}
                                            for name, (v, s) in counts.items()]
        self.assertEqual(names("--sort", "spills", inputs.with_metadata({"amdhsa.kernels": kernels})),
                         ["c", "b", "a", "d", "unknown"])

    def test_top_is_across_all_inputs_and_by_size_unless_told(self):
        paths = list(support.rocrand_objects().values())
        sizes = sorted((symbols[name]["Size"] for path in paths for symbols in [reference.symbols(path)]
                        for name in reference.stated_kernels(path)), reverse=True)
        self.assertEqual([row["code_bytes"] for row in rows("kernels", "--top", 9, *paths)], sizes[:9])
        self.assertEqual(names("--top=1", "--sort=spills", inputs.code_object()), ["_Z5spillPVf"])
        self.assertEqual(len(names("--top", 1000, inputs.code_object())), 8)


class Formats(support.TestCase):
    def test_text_has_the_values_under_their_headings(self):
        keys = {"VGPR": "vgprs", "AGPR": "agprs", "SGPR": "sgprs", "VSPILL": "vgpr_spills",
                "SSPILL": "sgpr_spills", "LDS": "lds_bytes", "SCRATCH": "scratch_bytes", "WAVE": "wave_size",
                "BLOCK": "max_workgroup_size", "CODE": "code_bytes"}
        heading, *lines = run("kernels", inputs.library()).stdout.splitlines()
        for line, row in zip(lines, rows("kernels", inputs.library()), strict=True):
            self.assertEqual(line[heading.index("KERNEL"):], row["demangled"])
            for title, key in keys.items():
                mark = "+" if key == "scratch_bytes" and row["dynamic_stack"] else ""
                self.assertEqual(line[:heading.index(title) + len(title)].split()[-1],
                                 "-" if row[key] is None else f"{row[key]}{mark}")

    def test_csv_has_the_values_of_json(self):
        table = csv.DictReader(io.StringIO(run("kernels", "--csv", inputs.library()).stdout))
        for line, row in zip(table, rows("kernels", inputs.library()), strict=True):
            row.update({f"occupancy.{key}": value for key, value in row.pop("occupancy").items()})
            for key in ("dynamic_stack", "occupancy.is_upper_bound"):
                self.assertEqual(line.pop(key), str(row.pop(key)).lower())
            self.assertEqual({key: value for key, value in line.items() if value},
                             {key: str(value) for key, value in row.items() if value is not None})

    def test_names_stay_text(self):
        odd = ["=1+1", 'a,"b"', "\x1b[31mred\r\n", "größe", "back\\slash", "bad\udcff"]
        path = inputs.with_kernels_named(*odd)
        self.assertEqual(names(path), [*odd[:-1], "bad\ufffd"])
        printable = [*odd[:2], r"\x1b[31mred\x0d\x0a", *odd[3:5], r"bad\xff"]
        self.assertEqual([line.split()[-1] for line in run("kernels", path).stdout.splitlines()[1:]],
                         printable)
        table = csv.DictReader(io.StringIO(run("kernels", "--csv", path).stdout))
        self.assertEqual([line["name"] for line in table], ["'=1+1", *printable[1:]])
