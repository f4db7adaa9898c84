"""-t and -k."""

import re

import inputs
import support
from support import rows, run

PRESENT = ["gfx803", "gfx900:xnack-", "gfx906:xnack-", "gfx908:xnack-", "gfx90a:xnack+", "gfx90a:xnack-",
           "gfx1030"]
GFX90A = ["gfx90a:xnack+", "gfx90a:xnack-"]


class Targets(support.TestCase):
    def selected(self, *args):
        return sorted((row["target"] for row in rows("list", support.rocrand(), *args)), key=PRESENT.index)

    def test_each_way_to_name_one(self):
        cases = {
            "gfx90a": GFX90A,
            "GFX90A": GFX90A,
            "gfx90a:XNACK-": GFX90A[1:],
            "gfx90a:xnack+": GFX90A[:1],
            "mi250x": GFX90A,
            "AMD Instinct MI210": GFX90A,
            "mi250:xnack+": GFX90A[:1],
            "Radeon RX 6900 XT": ["gfx1030"],
            "fiji": ["gfx803"],
            "gfx9*": PRESENT[1:6],
            "gfx90[06]": PRESENT[1:3],
            "*:xnack+": GFX90A[:1],
            "*": PRESENT,
            inputs.entry("gfx90a:xnack-"): GFX90A[1:],
        }
        for pattern, expected in cases.items():
            self.assertEqual(self.selected("-t", pattern), expected, pattern)

    def test_a_device_s_full_name_selects_what_runs_on_it(self):
        name = "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-"
        for text in (name, name.upper(), f"      Name:                    {name}   \r\n", f"Name:\t{name}",
                     "gfx90a:sramecc+:xnack-", "  Name:   gfx90a:xnack-:sramecc-"):
            done = run("list", "--csv", "-t", text, support.rocrand())
            self.assertEqual((done.stdout.count("\n"), done.stderr), (2, ""), text)
            self.assertEqual(self.selected("-t", text), ["gfx90a:xnack-"], text)
        self.assertEqual(self.selected("-t", f"{name} amdgcn-amd-amdhsa--gfx1030"),
                         ["gfx90a:xnack-", "gfx1030"])
        run("list", "-t", "amdgcn-amd-amdhsa--gfx906:sramecc+:xnack+", support.rocrand(), status=1)
        run("list", "-t", "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnak-", support.rocrand(), status=1)

    def test_full_names_with_generic_targets_and_open_features(self):
        targets = ["gfx942", "gfx942:xnack+", "gfx942:sramecc-", "gfx942:sramecc+:xnack-", "gfx9-4-generic",
                   "gfx9-4-generic:xnack+", "gfx950", "gfx11-generic"]
        path = self.write("bundle", inputs.bundle([(inputs.entry(each), b"BC\xc0\xde") for each in targets]))
        cases = {"gfx942:sramecc+:xnack-": ["gfx942", "gfx942:sramecc+:xnack-", "gfx9-4-generic"],
                 "gfx9-4-generic:sramecc+:xnack-": ["gfx9-4-generic"], "gfx1101": ["gfx11-generic"]}
        for device, expected in cases.items():
            name = f"  Name:   amdgcn-amd-amdhsa--{device} "
            self.assertEqual([row["target"] for row in rows("list", "-t", name, path)], expected)
            listing = run("objdump", "--offloading", f"--arch-name={name}", path).stdout
            self.assertEqual(re.findall(r"amdhsa--(\S+)", listing), expected)
            run("prune", "--keep", name, "-o", self.folder / "kept", path)
            kept = inputs.images((self.folder / "kept").read_bytes())
            self.assertEqual([entry for entry, _, _ in kept], list(map(inputs.entry, expected)))

    def test_entry_ids_select_their_entries(self):
        ids = ["hip-amdgcn-amd-amdhsa-gfx906+xnack", "openmp-amdgcn-amd-amdhsa--gfx90a:xnack+",
               "hipv4-amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-", "hip-spirv64-amd-amdhsa--amdgcnspirv",
               "hipv4-amdgcn-amd-amdhsa--gfx10-3-generic", "openmp-nvptx64-nvidia-cuda--sm_80"]
        path = self.write("bundle", inputs.bundle([(each, b"code") for each in ids]))
        for each in ids:
            self.assertEqual([row["entry_id"] for row in rows("list", "-t", each, path)], [each])

    def test_a_pasted_name_is_a_device_too(self):
        for name in ("  Name:    gfx90a  ", "  Name:    amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-  "):
            self.assertIn("gfx90a:xnack-", run("check", "--device", name, inputs.code_object()).stdout)

    def test_lists_as_scripts_give_them(self):
        for text in ("gfx803,gfx1030", "gfx1030, gfx803,", "gfx803;gfx1030", "gfx803\r\ngfx1030\r\n",
                     "gfx803 gfx1030", "gfx803\tgfx1030", "gfx803,gfx803,gfx1030", "\ufeffgfx803,gfx1030",
                     '"gfx803","gfx1030"'):
            self.assertEqual(self.selected("--target", text), ["gfx803", "gfx1030"], repr(text))
        self.assertEqual(self.selected("-tgfx803", "--target=gfx1030"), ["gfx803", "gfx1030"])

    def test_no_match_names_those_present(self):
        for command in inputs.COMMANDS:
            for pattern in ("gfx90", "mi300x", "gfx803:xnack-", "gfx90a:sramecc+"):
                done = run(command, "-t", pattern, support.rocrand(), status=1)
                self.assertEqual((done.stdout, done.stderr), (
                    "", f"gfxdump: no target matches '{pattern}'; the input has {', '.join(PRESENT)}\n"))

    def test_one_of_two_that_matches_nothing_is_said(self):
        done = run("list", "-t", "gfx803,gfx1100", support.rocrand())
        self.assertIn("gfx803", done.stdout)
        self.assertIn("no target matches 'gfx1100'", done.stderr)


class Kernels(support.TestCase):
    def test_each_way_to_name_one(self):
        scales = ["_Z5scaleIfEvPT_S0_i", "_Z5scaleIdEvPT_S0_i"]
        cases = {
            "copy": ["copy"],
            "cop": ["copy", "copy_twice"],
            "copy\r\n": ["copy"],
            "copy*": ["copy", "copy_twice"],
            "*twice": ["copy_twice"],
            scales[0]: scales[:1],
            "scale": scales,
            "scale<double>": scales[1:],
            "void scale<float>(float*, float, int)": scales[:1],
            "float *, float": scales[:1],
            "void scale<float>(float *,float,int)": scales[:1],
            "tiles::reverse": ["_ZN5tiles7reverseEPf"],
            "tiles::*": ["_ZN5tiles7reverseEPf"],
            "_Z5scaleI?E*": scales,
            "scale<*>": scales,
            "copy.kd": ["copy"],
            "scale<f*(*int)": scales[:1],
            "*::reverse": ["_ZN5tiles7reverseEPf"],
            "rev*": ["_ZN5tiles7reverseEPf"],
            "cale*doub": scales[1:],
            "c*": ["copy", "copy_twice"],
        }
        for pattern, expected in cases.items():
            for command in ("kernels", "descriptors"):
                self.assertEqual([row["name"] for row in rows(command, "-k", pattern, inputs.code_object())],
                                 expected, pattern)

    def test_several_patterns(self):
        listed = rows("kernels", "-k", "fill", "-k", "spill", "-t", "gfx1030", inputs.library())
        self.assertEqual([row["name"] for row in listed], ["_Z5spillPVf", "fill"])

    def test_an_exact_name_in_a_later_input_rules_out_earlier_parts(self):
        exact = support.opencl(support.saved("k.cl", "kernel void twice(void) {}"), "gfx900")
        self.assertEqual([row["name"] for row in rows("kernels", "-k", "twice", inputs.library(), exact)],
                         ["twice"])

    def test_list_and_info_keep_the_images_that_hold_it(self):
        self.assertEqual([row["bundle"] for row in rows("list", "-k", "fill", inputs.library())], [1, 1, 1])
        self.assertEqual([(row["objects"], row["kernels"])
                          for row in rows("info", "-k", "scale", inputs.library())],
                         3 * [(1, 2)])

    def test_no_match(self):
        for command in inputs.COMMANDS:
            done = run(command, "-k", "fibonacci", inputs.library(), status=1)
            self.assertEqual(done.stdout, "")
            self.assertIn("no kernel matches 'fibonacci'", done.stderr)
            self.assertEqual(rows(command, "-k", "absent", inputs.library(), status=1), [])
