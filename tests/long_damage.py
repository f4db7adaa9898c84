"""Many more damaged copies than in test_damage.py, and every allocation of test_faults.py refused in turn."""

import invocations
import test_damage
import test_faults

SEEDS = range(1, 41)


class Damage(test_damage.Case):
    def test_cut(self):
        for seed in SEEDS:
            self.check_all(test_damage.cut, self.check_cut, seed)

    def test_flipped(self):
        for seed in SEEDS:
            self.check_all(test_damage.flipped, self.check_flipped, seed)


class NoMemory(test_faults.Case):
    builds = ("sanitized",)

    def test_every_command(self):
        self.assertGreater(self.check_allocations(test_faults.command_runs(), seen=None), 2000)

    def test_every_container(self):
        self.assertGreater(self.check_allocations(test_faults.container_runs(self), seen=None), 1000)


class NoMemoryAnywhere(test_faults.Case):
    builds = ("strict",)

    def test_every_command_on_every_container(self):
        commands = dict.fromkeys([*invocations.plain(), *test_faults.READ_TWICE])
        runs = [(each, name, data) for _, name, data in test_faults.container_runs(self) for each in commands]
        self.assertGreater(self.check_allocations(runs, seen=None), 40000)
