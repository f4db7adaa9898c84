"""`list` and `info`, and the containers and inputs that every command takes."""

import csv
import io
import os
import re
import resource
import shutil

import inputs
import reference
import support
from support import rows, run, tool


def column(listed, key):
    return [row[key] for row in listed]


class Containers(support.TestCase):
    def test_rocrand_rows_address_its_objects(self):
        data = support.rocrand().read_bytes()
        listed = rows("list", support.rocrand())
        self.assertEqual(column(listed, "target"), list(support.rocrand_objects()))
        for row, path in zip(listed, support.rocrand_objects().values()):
            self.assertEqual(data[row["offset"]:row["offset"] + row["size"]], path.read_bytes())
            self.assertEqual((row["bundle"], row["kind"], row["compressed"]), (0, "code-object", False))

    def test_entries_and_uris_are_those_of_llvm(self):
        for path in (support.rocrand().resolve(), inputs.library()):
            expected = re.findall(r"^(hip\S+)\s+(\S+)$", tool("llvm-readobj-22", "--offloading", path).stdout,
                                  re.M)
            self.assertEqual([(row["entry_id"], row["uri"]) for row in rows("list", path)], expected)

    def test_each_translation_unit_is_a_bundle(self):
        self.assertEqual([(row["bundle"], row["target"]) for row in rows("list", inputs.library())],
                         [(bundle, target) for bundle in (0, 1) for target in inputs.TARGETS])

    def test_host_object_and_bare_bundle(self):
        for flags in ([], ["--cuda-device-only"]):
            path = support.hip("second.hip", *inputs.TARGETS, flags=flags)
            self.assertEqual(column(rows("list", path), "target"), list(inputs.TARGETS))

    def test_hosts_of_any_class_and_byte_order(self):
        fat = inputs.bundle([(inputs.entry("gfx1030"), inputs.code_object("gfx1030").read_bytes())], 4096)
        for triple in ("i386-linux-gnu", "aarch64-linux-gnu", "s390x-linux-gnu", "powerpc-linux-gnu"):
            self.assertEqual(column(rows("kernels", inputs.host(fat, triple)), "name"), inputs.KERNELS)

    def test_host_without_section_headers(self):
        stripped = self.folder / "stripped.so"
        tool("llvm-objcopy-22", "--strip-sections", inputs.library(), stripped)
        self.assertEqual(column(rows("list", stripped), "target"), 2 * list(inputs.TARGETS))

    def test_a_magic_inside_a_payload_starts_no_bundle(self):
        decoy = bytes(4096) + inputs.bundle([(inputs.entry("gfx803"), b"decoy")])
        first = inputs.bundle([(inputs.entry("gfx900"), decoy)], 4096)
        second = inputs.bundle([(inputs.entry("gfx906"), b"payload")])
        listed = rows("list", inputs.host(first + bytes(5) + second))
        self.assertEqual([(row["bundle"], row["target"]) for row in listed], [(0, "gfx900"), (1, "gfx906")])

    def test_entry_ids_and_kinds(self):
        cases = [
            ("hip-amdgcn-amd-amdhsa-gfx906", b"BC\xc0\xde....", "gfx906", "bitcode"),
            ("hipv4-spirv64-amd-amdhsa--amdgcnspirv", b"\x03\x02\x23\x07....", "amdgcnspirv", "spirv"),
            ("hipv4-amdgcn-amd-amdhsa--gfx9-4-generic:xnack-", b"?", "gfx9-4-generic:xnack-", "other"),
            ("hcc-amdgcn--amdhsa-gfx906+xnack", b"?", "gfx906:xnack+", "other"),
            (inputs.entry("gfx90a:xnack-:sramecc+"), b"?", "gfx90a:sramecc+:xnack-", "other"),
            (inputs.entry("gfx9999"), b"?", "gfx9999", "other"),
        ]
        entries = [("host-x86_64-unknown-linux-gnu-", b"")] + [case[:2] for case in cases]
        listed = rows("list", self.write("bundle", inputs.bundle(entries)))
        self.assertEqual([(row["entry_id"], row["target"], row["kind"]) for row in listed],
                         [(entry, target, kind) for entry, _, target, kind in cases])

    def test_bare_objects_name_the_target_they_were_built_for(self):
        for target in ("gfx90a", "gfx90a:sramecc+:xnack-", "gfx942:xnack+", "gfx906:sramecc-",
                       "gfx11-generic"):
            path = support.opencl("arguments.cl", target)
            (row,) = rows("list", path)
            self.assertEqual((row["target"], row["bundle"], row["entry_id"], row["offset"], row["size"]),
                             (target, None, None, 0, path.stat().st_size))

    def test_processors_that_llvm_22_dropped(self):
        for processor in ("gfx940", "gfx941"):
            path = support.assemble("s_endpgm\n", processor, assembler="llvm-mc-19")
            self.assertEqual(column(rows("list", path), "target"), [processor])


class Inputs(support.TestCase):
    def test_standard_input_as_a_pipe_and_as_a_file(self):
        path = inputs.library()
        expected = [{**row, "file": "-"} for row in rows("kernels", "-k", "copy", path)]
        self.assertEqual(len(expected), 3)
        self.assertEqual(rows("kernels", "-k", "copy", "-", input=path.read_bytes()), expected)
        with path.open("rb") as stream:
            self.assertEqual(rows("kernels", "-k", "copy", "-", stdin=stream), expected)
        self.assertEqual(column(rows("list", "-", input=path.read_bytes()), "uri"), [None] * 6)

    def test_a_directory_gives_each_file_once_in_order(self):
        data = inputs.code_object().read_bytes()
        files = [self.write(name, data) for name in ("a.co", "deep/er/no-extension", "z.co")]
        self.write("notes.txt", b"not a binary")
        self.write("empty", b"")
        (self.folder / "0-link").symlink_to("z.co")
        (self.folder / "deep/loop").symlink_to(self.folder)
        (self.folder / "dangling").symlink_to("nowhere")
        os.mkfifo(self.folder / "fifo")
        self.assertEqual(column(rows("list", self.folder), "file"), list(map(str, files)))
        self.assertEqual(run("list", self.folder).stderr, "")

    def test_more_files_than_may_be_open(self):
        for number in range(150):
            self.write(f"{number}.co", support.opencl("arguments.cl", "gfx900").read_bytes())
        listed = rows("kernels", "--sort", "vgprs", "-j2", self.folder,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))
        self.assertEqual(len(listed), 300)

    def test_odd_file_names_and_their_uris(self):
        data = inputs.library().read_bytes()
        for name in ("with space.so", "größe-模型.so", "a#b?c%20&.so", 'q"uo,te\\.so', "line\nbreak", "-dash"):
            self.write(name, data)
            listed = rows("list", "--", name, cwd=self.folder)
            self.assertEqual(set(column(listed, "file")), {name})
            self.assertEqual([(row["name"], row["target"]) for row in rows("kernels", listed[4]["uri"])],
                             [("fill", inputs.TARGETS[1])])

    def test_uri_numbers_are_c_literals(self):
        _, offset, size = inputs.images(inputs.library().read_bytes())[0]
        for place in (f"#offset={offset:#x}&size=0{size:o}", f"?size={size}&offset={offset} \r"):
            self.assertEqual(column(rows("kernels", f"file://{inputs.library()}{place}"), "name"),
                             inputs.KERNELS)

    def test_a_file_named_like_a_command(self):
        shutil.copy(inputs.code_object(), self.folder / "notes")
        self.assertEqual(column(rows("list", "notes", cwd=self.folder), "file"), ["notes"])

    def test_text_and_csv_have_the_rows_of_json(self):
        listed = rows("list", inputs.library())
        lines = run("list", inputs.library()).stdout.splitlines()
        self.assertEqual([line.split() for line in lines[1:]],
                         [[str(row["bundle"]), row["target"], "code-object", "6", str(row["size"]),
                           hex(row["offset"]), row["entry_id"]] for row in listed])
        table = list(csv.DictReader(io.StringIO(run("list", "--csv", inputs.library()).stdout)))
        self.assertEqual(table, [{**{key: str(value) for key, value in row.items()},
                                  "member": "", "compressed": "false"} for row in listed])


class Info(support.TestCase):
    def test_bytes_are_those_of_the_sections(self):
        summary = {row["target"]: row for row in rows("info", support.rocrand())}
        self.assertEqual(set(summary), set(support.rocrand_objects()))
        for target, path in support.rocrand_objects().items():
            sizes = {name: section["Size"] for name, section in reference.sections(path).items()}
            parts = {"code_bytes": sizes[".text"], "metadata_bytes": sizes[".note"],
                     "debug_bytes": sum(size for name, size in sizes.items() if name.startswith(".debug"))}
            self.assertEqual(summary[target], {
                "file": str(support.rocrand()), "member": None, "target": target, "kind": "code-object",
                "code_object_version": 4, "objects": 1, "kernels": len(reference.stated_kernels(path)),
                "size": path.stat().st_size, "other_bytes": path.stat().st_size - sum(parts.values()),
                **parts})

    def test_it_is_the_default_and_adds_up_bundles(self):
        lines = run(inputs.library()).stdout.splitlines()
        self.assertRegex(lines[0], r"libtwo.so: [\d.]+ KiB, of which [\d.]+ KiB \(\d+%\) is for GPUs")
        self.assertEqual(lines[2].split(),
                         "TARGET FORMAT OBJECTS KERNELS SIZE CODE METADATA DEBUG GPUS".split())
        self.assertEqual([line.split()[:4] for line in lines[3:6]],
                         [[target, "v6", "2", "9"]
                          for target in ("gfx90a:xnack+", "gfx90a:xnack-", "gfx1030")])
        self.assertIn("MI250X", lines[3])
        self.assertEqual(lines[6].split()[:3], ["total", "6", "27"])

    def test_several_files_get_totals_for_each_target(self):
        text = run(inputs.library(), inputs.code_object("gfx1030")).stdout
        self.assertRegex(text, r"\nall files +gfx1030 +v6 +3 +17 ")
        self.assertRegex(text, r"\nall files +total +7 +35 ")

    def test_what_is_unknown_is_null(self):
        (row,) = rows("info", self.write("b", inputs.bundle([(inputs.entry("gfx906"), b"BC\xc0\xde")])))
        self.assertEqual((row["kind"], row["size"], row["kernels"], row["code_bytes"]),
                         ("bitcode", 4, None, None))
