"""Runs tests/test_*.py against one or more builds, on several cores. A skipped test counts as failed."""

import argparse
import concurrent.futures
import copy
import os
import sys
import time
import unittest
from pathlib import Path

import support

TESTS = Path(__file__).resolve().parent
SLOW_SECONDS = 20

# Workers are forked, so they find their tests here by index.
batches = []


def flatten(suite):
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def find_batches(names):
    """Each test runs on its own, but for those of a class with setUpClass, which run together."""
    names = [Path(name).stem if name.endswith(".py") else name for name in names]
    found = {}
    for name in names or sorted(path.stem for path in TESTS.glob("test_*.py")):
        for test in flatten(unittest.defaultTestLoader.loadTestsFromName(name)):
            shares_set_up = type(test).setUpClass.__func__ is not unittest.TestCase.setUpClass.__func__
            found.setdefault(type(test) if shares_set_up else test.id(), []).append(test)
    return list(found.values())


def run_batch(build, index):
    """Returns the number of tests that passed, the number that failed, and what there is to say."""
    os.environ["GFXDUMP_BUILD"] = str(build.resolve())
    tests = [copy.copy(test) for test in batches[index]]  # each build starts afresh
    result = unittest.TestResult()
    start = time.monotonic()
    unittest.TestSuite(tests).run(result)
    seconds = time.monotonic() - start
    problems = result.errors + result.failures + result.expectedFailures
    problems += [(test, f"skipped: {why}") for test, why in result.skipped]
    problems += [(test, "marked as an expected failure") for test in result.unexpectedSuccesses]
    failed = len({getattr(test, "test_case", test).id() for test, _ in problems})
    report = "".join(f"\nFAILED {test.id()} ({build})\n{text}\n" for test, text in problems[:5])
    if len(problems) > 5:
        report += f"... and {len(problems) - 5} more like it\n"
    if seconds > SLOW_SECONDS:
        report += f"{tests[0].id()} ({build}) took {seconds:.0f} s\n"
    return max(result.testsRun - failed, 0), failed, report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, action="append", help="a build folder (default: build/strict)")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("names", nargs="*", help="files, or names such as test_kernels.Sorting")
    options = parser.parse_args()
    batches.extend(find_batches(options.names))
    passed = failed = 0
    with concurrent.futures.ProcessPoolExecutor(options.jobs) as pool:
        pending = [pool.submit(run_batch, build, index)
                   for build in options.build or [TESTS.parent / "build/strict"]
                   for index, batch in enumerate(batches)
                   if support.kind_of(build) in getattr(batch[0], "builds", support.TestCase.builds)]
        for future in concurrent.futures.as_completed(pending):
            good, bad, report = future.result()
            passed, failed = passed + good, failed + bad
            print(report, end="", flush=True)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
