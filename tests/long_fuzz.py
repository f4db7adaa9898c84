"""Runs each fuzzer for so many seconds of CPU time. What they have learnt stays in the build folder."""

import argparse
import resource
import subprocess
import sys

import fuzzing
import support

LONGEST_RUN = 120


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(target, seconds):
    """Returns whether it found nothing. libFuzzer goes by the clock, so it is started until that is used."""
    folder = support.build_folder().resolve() / "fuzzing" / target
    command = fuzzing.command(target, folder)
    start, executions = cpu_seconds(), 0
    while (left := seconds - (cpu_seconds() - start)) > 0:
        with open(folder / "log", "w") as log:
            done = subprocess.run([*command, f"-max_total_time={min(int(left) + 5, LONGEST_RUN)}"],
                                  cwd=folder, env=support.environment(), stdout=log, stderr=log)
        text = (folder / "log").read_text(errors="replace")
        executions += fuzzing.executions(text)
        if done.returncode:
            print(text[-6000:])
            break
    print(f"{target}: {cpu_seconds() - start:.0f} s, {executions} executions, {fuzzing.edges(text)} edges, "
          f"{'a finding in ' + str(folder) if done.returncode else 'no finding'}", flush=True)
    return not done.returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("targets", nargs="*", help=f"any of: {' '.join(fuzzing.TARGETS)} (default: all)")
    options = parser.parse_args()
    for name in set(options.targets) - set(fuzzing.TARGETS):
        parser.error(f"there is no fuzzer '{name}'")
    return 0 if all([fuzz(target, options.seconds) for target in options.targets or fuzzing.TARGETS]) else 1


if __name__ == "__main__":
    sys.exit(main())
