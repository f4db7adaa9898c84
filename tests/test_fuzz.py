"""A short run of each fuzzer from its seeds. 'make fuzz' is the long run."""

import re
import subprocess

import fuzzing
import support

RUNS = {"decoder": 5000, "descriptor": 1000, "metadata": 1000, "object": 600, "containers": 600}


class Seeded(support.TestCase):
    builds = ("sanitized",)

    def fuzz(self, target, *flags):
        done = subprocess.run([*fuzzing.command(target, self.folder), "-seed=1", f"-runs={RUNS[target]}", *flags],
                              cwd=self.folder, env=support.environment(), capture_output=True, text=True,
                              errors="replace", timeout=support.TIME_LIMIT)
        self.assertEqual(done.returncode, 0, done.stderr[-5000:])
        self.assertGreaterEqual(fuzzing.executions(done.stderr), RUNS[target])
        return done.stderr

    def test_each_finds_nothing(self):
        for target in set(fuzzing.TARGETS) - {"containers"}:
            with self.subTest(target):
                self.assertGreater(fuzzing.edges(self.fuzz(target)), 100)

    def test_containers_reaches_every_file_of_the_walker(self):
        log = self.fuzz("containers", "-print_coverage=1")
        reached = set(re.findall(r"^COVERED_FUNC.*/src/container/(\w+\.c):", log, re.M))
        public = {"input.c", "library.c"}
        self.assertEqual({path.name for path in support.ROOT.glob("src/container/*.c")} - reached, public)
