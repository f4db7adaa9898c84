"""diff --fail-on, where a kernel's name or target changes, a kernel is new, or a figure is unknown."""

import json

import reference
import support
from support import run
from test_diff import TARGET, WORSE, baseline, build, changes, written

GATE = "--fail-on=spills,occupancy"
LEAN, SPILLING = 8, 64


def declared(declaration, held, after="", target=TARGET):
    return support.hip_code_object("renamed.hip", target,
                                   [f"-DKERNEL={declaration}", f"-DAFTER={after}", f"-DHELD={held}"])


def hold(parameters, held, target=TARGET):
    return declared(f"VOID hold(float *values{parameters})", held, target=target)


def only_kernel(path):
    ((name, stated),) = reference.stated_kernels(path).items()
    return name, stated[".vgpr_spill_count"]


def pairs(*args, key="name", **options):
    return sorted((tuple(change[side][key] if change[side] else "" for side in ("old", "new"))
                   for change in changes(*args, **options)))


def failing(*args, key="name"):
    return sorted(change[key] for change in changes(*args, status=1) if change["fails_on"])


def named(*names):
    return written(*({"name": name} for name in names))


class Parameters(support.TestCase):
    def test_a_kernel_that_gains_a_parameter_is_compared(self):
        dependent = ("template <bool, class T> struct If { typedef T type; }; "
                     "template <class T, typename If<sizeof(T) == 4, int>::type N = 0> ")
        forms = [("VOID hold(float *values%s)", ""),
                 ("namespace a { namespace { VOID hold(float *values%s)", "} void *p = (void *)hold; }"),
                 ("template <class T> VOID hold(T *values%s)", "void *p = (void *)hold<int>;"),
                 (dependent + "VOID hold(T *values%s)", "void *p = (void *)hold<int>;")]
        for declaration, after in forms:
            old = declared(declaration % "", LEAN, after)
            new = declared(declaration % ", void (*)(int)", SPILLING, after)
            (old_name, _), (new_name, spills) = only_kernel(old), only_kernel(new)
            self.assertNotEqual(old_name, new_name)
            for side in (old, baseline(old)):
                (change,) = changes(GATE, side, new, status=1)
                self.assertEqual((change["verdict"], change["old"]["name"], change["name"],
                                  change["new"]["vgpr_spills"]), ("worse", old_name, new_name, spills))

    def test_the_output_has_both_names_and_nothing_is_removed(self):
        old, new = hold("", LEAN), hold(", int", LEAN)
        self.assertRegex(run("diff", "--fail-on=removed,spills", old, new).stdout,
                         rf"\Adifferent +{TARGET}  hold\(float\*, int\)\n +was hold\(float\*\)\n")
        self.assertIn("`hold(float*, int)`, was `hold(float*)`",
                      run("diff", "--format=markdown", old, new).stdout)

    def test_either_name_selects_it(self):
        old, new = hold("", LEAN), hold(", int", LEAN)
        for name, _ in map(only_kernel, (old, new)):
            (change,) = changes("--code", "-k", name, old, new)
            self.assertEqual((change["verdict"], change["code"]), ("different", None))

    def test_what_is_the_same_kernel(self):
        for old, new in (("k", "_Z1kPi"), ("_ZL1kPi.intern.1a", "_ZL1kPf.intern.2b"),
                         ("_Z1kIiEvPT_", "_Z1kIiEN2IfIT_E4typeEPS1_i")):
            self.assertEqual(pairs(named(old), named(new)), [(old, new)])
        for old, new in (("_Z1kIiEvPT_", "_Z1kIfEvPT_"), ("_ZN1a1kEPi", "_ZN1b1kEPi"), ("k", "k2")):
            self.assertEqual(pairs(named(old), named(new)), [("", new), (old, "")])

    def test_overloads_are_not_guessed(self):
        self.assertEqual(pairs(named("_Z1kPi", "_Z1kPf"), named("_Z1kPi", "_Z1kPfi")),
                         [("_Z1kPf", "_Z1kPfi")])
        self.assertEqual(pairs(named("_Z1kPi"), named("_Z1kPi", "_Z1kPf")), [("", "_Z1kPf")])
        self.assertEqual(pairs(named("_Z1kPi"), named("_Z1kPd", "_Z1kPf")),
                         [("", "_Z1kPd"), ("", "_Z1kPf"), ("_Z1kPi", "")])

    def test_an_overload_that_is_worse_than_all_it_may_be_trips(self):
        def side(suffix, *figures):
            return written({"name": "same", "vgprs": 1, "occupancy": {"waves_per_simd": 8}}, *(
                {"name": name + suffix, "vgprs": vgprs, "occupancy": {"waves_per_simd": waves}}
                for name, (vgprs, waves) in zip(("_Z1kPi", "_Z1kPf"), figures)))
        old, gate = side("", (10, 8), (20, 4)), "--fail-on=vgprs=1,occupancy"
        found = changes(gate, old, side("i", (22, 8), (10, 3)), status=1)
        self.assertEqual({c["name"]: c["fails_on"] for c in found if c["fails_on"]},
                         {"_Z1kPii": ["vgprs"], "_Z1kPfi": ["occupancy"]})
        self.assertIn("cannot tell what 2 added overloads replaced",
                      run("diff", gate, old, side("i", (10, 8), (21, 4))).stderr)

    def test_overloads_are_compared_by_rank(self):
        def side(suffix, waves):
            return written({"name": "same", "occupancy": {"waves_per_simd": 8}}, *(
                {"name": f"_Z1kP{kind}{suffix}", "occupancy": {"waves_per_simd": count}}
                for kind, count in zip("ifd", waves)))
        for old, new, losses in (((8, 4), (4, 4), 1), ((8, 4), (4, 8), 0), ((8, 6, 4), (6, 4, 4), 2),
                                 ((8, 6, 4), (4, 6), 0), ((8, 6, 4), (4, 4), 1), ((8, 4), (4, 8, 4), 0),
                                 ((8, 4), (4, 4, 4), 1), ((8, 4), (8, 4, 2), 1)):
            found = changes("--fail-on=occupancy", side("", old), side("i", new), status=min(losses, 1))
            self.assertEqual(sum(bool(c["fails_on"]) for c in found), losses, (old, new))

    def test_units_tell_repeated_names_and_overloads_apart(self):
        def side(*units):
            return written(*(row for bundle, (neighbour, name, vgprs) in enumerate(units) for row in (
                {"bundle": bundle, "name": neighbour}, {"bundle": bundle, "name": name, "vgprs": vgprs})))
        for first, second in (("_ZL1kPi", "_ZL1kPi"), ("_ZL1kPi", "_ZL1kPf")):
            old = side(("a", first, 10), ("b", second, 20))
            new = side(("b", second + "i", 10), ("a", first + "i", 20))
            self.assertEqual(pairs(old, new, key="vgprs"), [(10, 20), (20, 10)])
            self.assertEqual(pairs(old, new), sorted([(first, first + "i"), (second, second + "i")]))


class Added(support.TestCase):
    def test_it_trips_by_what_it_spills(self):
        old, new = build(), self.folder / "new"
        self.write("new/a.co", old.read_bytes())
        name, spills = only_kernel(self.write("new/b.co", declared("VOID more(float *values)",
                                                                   SPILLING).read_bytes()))
        for gate in ("spills", "scratch", f"spills={spills - 1}", "spills=500%"):
            self.assertEqual(failing("--fail-on", gate, old, new), [name])
        run("diff", f"--fail-on=spills={spills},occupancy,vgprs,size,removed", old, new)
        run("diff", "--fail-on=spills,scratch", new, old)

    def test_a_dynamic_stack_has_no_allowance(self):
        kept = {"scratch_bytes": 0}
        new = written(kept, {"name": "calls", "dynamic_stack": True}, {"name": "small", "scratch_bytes": 64})
        self.assertEqual(failing("--fail-on=scratch=64", written(kept), new), ["calls"])

    def test_it_is_shown_when_its_whole_target_is_new(self):
        self.write("new/a.co", build().read_bytes())
        self.write("new/b.co", build(*WORSE, target="gfx900").read_bytes())
        args = ("diff", GATE, build(), self.folder / "new")
        self.assertRegex(run(*args, status=1).stdout, r"(?s)\Aadded +gfx900  hold\n.*fails on spills\n"
                                                      r"added +gfx900  the whole target, with 3 kernels")
        self.assertIn("| added, **fails** | `gfx900` | `hold`",
                      run(*args, "--format=markdown", status=1).stdout)


def for_targets(vgprs):
    return written(*({"target": f"gfx90a{features}", "vgprs": count} for features, count in vgprs.items()))


class Features(support.TestCase):
    def test_a_target_that_gains_one_is_compared(self):
        old = hold("", LEAN)
        for parameters in ("", ", int"):
            new = hold(parameters, SPILLING, f"{TARGET}:xnack-")
            text = run("diff", GATE, old, new, status=1).stdout
            self.assertRegex(text, rf"(?s)\Aworse +{TARGET}:xnack-  hold.* was for {TARGET}\n"
                                   rf" +VGPR spills 0 -> {only_kernel(new)[1]}, ")
        run("diff", GATE, old, hold("", LEAN, f"{TARGET}:xnack-"))
        self.assertEqual([c["code"] for c in changes("--code", hold("", LEAN, f"{TARGET}:sramecc+"), old)],
                         [None])

    def test_one_to_many_and_many_to_one(self):
        one = for_targets({"": 10})
        for worse, other in ((":xnack+", ":xnack-"), (":xnack-", ":xnack+")):
            many = for_targets({worse: 11, other: 9})
            self.assertEqual(failing("--fail-on=vgprs", one, many, key="target"), [f"gfx90a{worse}"])
            found = changes("--fail-on=vgprs", for_targets({worse: 9, other: 11}), one, status=1)
            self.assertEqual([c["old"]["target"] for c in found if c["fails_on"]], [f"gfx90a{worse}"])
        self.assertRegex(run("diff", one, for_targets({":xnack+": 10, ":xnack-": 10})).stdout,
                         r"\nkernels +1 +2\n\n2 different\n\Z")

    def test_the_nearest_id_is_taken(self):
        both = for_targets({":xnack+": 20, ":xnack-": 10})
        run("diff", "--fail-on=vgprs", both, for_targets({":sramecc+:xnack-": 10, ":sramecc+:xnack+": 20}))
        self.assertEqual(pairs(both, for_targets({":xnack-": 10}), key="target"), [("gfx90a:xnack+", "")])
        run("diff", "--fail-on=vgprs", for_targets({":xnack+": 1}), for_targets({":xnack-": 1}))
        self.assertEqual(pairs(for_targets({"": 1}), written({}), key="target"),
                         [("", TARGET), ("gfx90a", "")])

    def test_one_library_of_a_folder_may_change_alone(self):
        old, new = (written({"name": "a", "target": "gfx90a", "vgprs": 1}, {"target": target, "vgprs": vgprs})
                    for target, vgprs in (("gfx90a", 1), ("gfx90a:xnack-", 2)))
        self.assertEqual(failing("--fail-on=vgprs", old, new), ["k"])

    def test_removed_trips_if_devices_lose_the_kernel(self):
        for old, new, status in (([""], [":xnack-"], 1), ([":xnack+"], [":xnack-"], 1),
                                 ([":xnack-"], [""], 0), ([""], [":xnack+", ":xnack-"], 0)):
            done = run("diff", "--fail-on=removed", for_targets(dict.fromkeys(old, 2)),
                       for_targets(dict.fromkeys(new, 1)), status=status)
            self.assertEqual("no longer load it" in done.stdout, status == 1)
            self.assertEqual(done.stdout.startswith("better"), status == 0)


class Unknown(support.TestCase):
    def assert_incomplete(self, *args, message):
        self.assertRegex(run("diff", *args, status=1).stdout, r"(\A|\n)incomplete: .*\n\Z")
        self.assertRegex(run("diff", "--format=markdown", *args, status=1).stdout,
                         r"\A### GPU kernels: incomplete: .*\n\n.*so this is not complete")
        done = run("diff", "--json", *args, status=1)
        self.assertIs(json.loads(done.stdout)["incomplete"], True)
        self.assertIn(message, done.stderr)

    def test_a_gate_that_compared_no_kernel_fails(self):
        message = "--fail-on spills fails, because it could compare no kernel"
        self.assert_incomplete(GATE, build(), build(target="gfx900"), message=message)
        self.assert_incomplete(GATE, "-k", "extra", build(), build("-DEXTRA"), message=message)
        self.assert_incomplete("--fail-on=vgprs,spills", *[written({"vgprs": 1})] * 2, message=message)
        self.assert_incomplete(GATE, named("hold"), build(), message=message)
        run("diff", build(), build(target="gfx900"))

    def test_a_pattern_that_matches_nothing_fails_a_gate(self):
        for flags in (["-k", "tile", "-k", "hodl"], ["-t", f"{TARGET},gfx924"]):
            self.assert_incomplete(GATE, *flags, build(), build(), message="matches")
            run("diff", *flags, build(), build())

    def test_a_processor_without_agprs_passes_on_them(self):
        path = build(target="gfx1030")
        self.assertNotIn(".agpr_count", reference.stated_kernels(path)["hold"])
        self.assertEqual(run("diff", "--fail-on=agprs", path, path).stderr, "")
        run("diff", "--fail-on=agprs", *[written({"target": "gfx908"})] * 2, status=1)

    def test_a_kernel_beside_others_that_can_be_judged(self):
        for before, after, status in ((0, None, 1), (None, 9, 1), (None, 0, 0), (None, None, 0)):
            done = run("diff", "--fail-on=spills", *(
                written({"name": "judged", "vgpr_spills": 0}, {"vgpr_spills": spills})
                for spills in (before, after)), status=status)
            self.assertIn("spills cannot judge 1 kernel", done.stderr)
            self.assertEqual("fails on spills" in done.stdout, status == 1)
