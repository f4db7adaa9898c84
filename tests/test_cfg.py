"""`cfg` and the loop marks, against the compiler's own assembly and graphs with known answers."""

import random
import re

import support
from test_disasm import PROCESSORS, hand_written, point


def graph(path, name="f"):
    return next(row for row in support.rows("cfg", path) if row["name"] == name)


def edges(function):
    return sorted((edge["from"], edge["to"], edge["kind"]) for edge in function["edges"])


def compiled(processor, name):
    """An object, and the comments and the instructions of each block of a kernel in it, by label."""
    text = support.opencl("loops.cl", processor, ["-S"]).read_text()
    text = re.sub(r"\t\.p2align.*\n(?=\.LBB)", "", text)  # which would add instructions
    body = re.search(rf"^{name}:.*?\n(.*?s_endpgm.*?)^\s*\.section", text, re.M | re.S)[1]
    parts = re.split(r"^(?:(\.LBB\w+)|; (%bb\.\d+)):", body, flags=re.M)[1:]
    return support.assemble(text, processor), {
        label or number: (code, re.findall(r"^\t([a-z].*)", code, re.M))
        for label, number, code in zip(parts[::3], parts[1::3], parts[2::3])}


class Compiled(support.TestCase):
    def test_blocks_edges_and_depths_are_the_compilers(self):
        for processor in PROCESSORS:
            with self.subTest(processor):
                path, blocks = compiled(processor, "nested")
                steps = support.rows("disasm", "-k", "nested", path)[0]["instructions"]
                starts, depths, branches, leaders = {}, [], [], {0}
                for label, (code, lines) in blocks.items():
                    starts[label] = len(depths)
                    depth = re.search(r"(?:Loop Header:|in Loop: \S+) Depth=(\d+)", code)
                    for line in lines:
                        depths.append(int(depth[1]) if depth else 0)
                        if re.match(r"s_c?branch|s_endpgm", line):
                            leaders.add(len(depths))
                        branches += [(len(depths) - 1, to) for to in re.findall(r"\.LBB\w+", line)]
                for at, to in branches:  # a jump after a branch is a block of its own, which may leave a loop
                    if at in leaders and steps[at]["text"].startswith("s_branch"):
                        depths[at] = min(depths[at], depths[starts[to]])
                self.assertEqual([step["loop_depth"] for step in steps], depths)
                self.assertEqual(max(depths), 3)
                leaders = sorted((leaders | {starts[to] for _, to in branches}) - {len(depths)})
                ours = graph(path, "nested")
                self.assertEqual([block["address"] for block in ours["blocks"]],
                                 [steps[at]["address"] for at in leaders])
                self.assertEqual([edge[:2] for edge in edges(ours) if edge[2] != "fall-through"],
                                 [(sum(first <= at for first in leaders) - 1, leaders.index(starts[to]))
                                  for at, to in branches])
                self.assertEqual([leaders[loop["header"]] for loop in ours["loops"]],
                                 [starts[label] for label in blocks if "Loop Header" in blocks[label][0]])

    def test_a_loop_through_a_long_jump(self):
        for processor in ("gfx90a", "gfx1250"):
            function = graph(support.hip_code_object("far.hip", processor), "far")
            self.assertEqual([edge["kind"] for edge in function["edges"] if edge["back"]], ["long-jump"])


class Known(support.TestCase):
    def test_exits_and_calls(self):
        function = graph(hand_written(
            point(4, "one") + "s_swappc_b64 s[30:31], s[4:5]\ns_swappc_b64 s[30:31], s[8:9]\n"
            "s_cbranch_scc0 .La\ns_setpc_b64 s[10:11]\n.La: s_cbranch_scc0 .Lb\ns_setpc_b64 s[30:31]\n.Lb:\n"
            + point(4, "two") + "s_setpc_b64 s[4:5]\ns_endpgm\ns_nop 1"))
        self.assertEqual([(b["exit"], b["exit_to"], b["reachable"]) for b in function["blocks"]],
                         [("branch", None, True), ("indirect", None, True), ("branch", None, True),
                          ("return", None, True), ("outside", "two", True), ("end", None, False),
                          ("runs-off", None, False)])
        self.assertEqual([call["callee"] for call in function["calls"]], ["one", None])

    def test_long_jumps_by_a_distance_in_a_register(self):
        def jump(to, tag):
            return (f"s_getpc_b64 s[4:5]\ns_add_i32 s6, {to}, 4\ns_cmp_ge_i32 s6, 0\ns_cbranch_scc1 .L{tag}\n"
                    "s_abs_i32 s6, s6\ns_sub_u32 s4, s4, s6\ns_subb_u32 s5, s5, 0\ns_setpc_b64 s[4:5]\n"
                    f".L{tag}: s_add_u32 s4, s4, s6\ns_addc_u32 s5, s5, 0\ns_setpc_b64 s[4:5]\n")

        function = graph(hand_written(jump(".La", 1) + ".La:" + jump(".Lb", 2) + ".Lb:" + jump(".Lc", 3)
                                      + ".Lc:" + jump(".La", 4)))
        self.assertEqual([
            (edge["from"], edge["to"]) for edge in function["edges"] if edge["kind"] == "long-jump"], [
                (first + arm, first + 3 if first < 9 else 3) for first in (0, 3, 6, 9) for arm in (1, 2)])
        self.assertEqual(len(function["loops"]), 1)

    def test_a_last_trap_is_an_end_and_an_unresolved_jump_is_marked(self):
        path = hand_written("s_cbranch_scc0 .La\ns_setpc_b64 s[10:11]\n.La: s_trap 2")
        self.assertEqual([block["exit"] for block in graph(path)["blocks"]], ["branch", "indirect", "end"])
        self.assertRegex(
            support.run("disasm", path).stdout, r"s\[10:11\] +; jumps to a place that is not known")

    def test_a_loop_with_two_entries(self):
        function = graph(hand_written("s_cbranch_scc0 .Lb\n.La: s_nop 0\n.Lb: s_cbranch_scc0 .La\ns_endpgm"))
        self.assertEqual([loop["irreducible"] for loop in function["loops"]], [True])
        self.assertEqual([block["loop_depth"] for block in function["blocks"]], [0, 1, 1, 0])

    def test_random_graphs_have_loops_where_they_have_cycles(self):
        chance, count, source, graphs = random.Random(1), 12, "", []
        for n in range(60):
            targets = [chance.randrange(count) for _ in range(count)]
            source += f".type f{n},@function\nf{n}:\n" + "".join(
                f".L{n}_{i}: s_cbranch_scc0 .L{n}_{to}\n" for i, to in enumerate(targets)) + "s_endpgm\n"
            reach = [{i + 1, to} for i, to in enumerate(targets)] + [set()]
            for via in range(count):
                reach = [each | reach[via] if via in each else each for each in reach]
            graphs.append([i in each for i, each in enumerate(reach)])
        self.assertEqual([[block["loop"] is not None for block in row["blocks"]]
                          for row in support.rows("cfg", support.assemble(source, "gfx90a"))], graphs)

    def test_marks_in_disasm(self):
        path = hand_written("s_nop 0\n.La: s_nop 0\n.Lb: s_cbranch_scc0 .Lb\ns_cbranch_scc0 .La\ns_endpgm")
        self.assertEqual(re.findall(r"; (.*loop.*)", support.run("disasm", "-k", "f", path).stdout),
                         ["loop .L0, depth 1", "loop .L1, depth 2", "in loop .L0, depth 1", "outside loops"])

    def test_dot_keeps_names_as_text(self):
        path = support.assemble(".type a_b_c_lt,@function\na_b_c_lt: s_cbranch_scc0 -1\ns_setpc_b64 s[2:3]",
                                "gfx90a")
        odd = self.write("odd.o", path.read_bytes().replace(b"a_b_c_", b'a"b\\N&'))
        text = support.run("cfg", odd).stdout
        self.assertIn(r'label="a\"b\\N&amp;lt\l"', text)
        self.assertIn("indirect jump, not resolved", text)
        self.assertEqual(re.findall(r"b\d -> b\d", text), ["b0 -> b1", "b0 -> b0"])
