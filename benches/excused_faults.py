#!/usr/bin/env python3
"""Counts the faults, planted in the kernels that excused cases reach, that turn the run red in spite of their excuse.

usage: excused_faults.py ROCM JOURNAL SEED [FAULTS_PER_BUG]

ROCM is a tree of the simulator's, and JOURNAL is of a green run on it. For each known bug, only the cases that it excused
there are run, so no other case can catch a fault for them. A fault that leaves them green has changed a result if their
dumped outputs or their findings differ from those of a run without it. SPARSE_TEST names the program to measure.
"""
import collections
import json
import os
import pathlib
import subprocess
import sys
import tempfile

PROJECT = pathlib.Path(__file__).resolve().parents[1]
SIMULATOR = PROJECT.parent / "shared/amd-sim"
PROGRAM = os.environ.get("SPARSE_TEST", str(PROJECT / "target/release/sparse-test"))
# A run that checks nothing exits 4, so each run also has this case, which starts one trivial kernel.
PASSING_CASE = "quick/identity.conversion/f32_r_33"


def cases_in(journal):
    events = map(json.loads, pathlib.Path(journal).read_text().splitlines())
    return [event for event in events if event["type"] == "case"]


def results(rocm, command, **variables):
    """Returns what the cases of `command` computed: their dumped outputs, and what the journal says of each."""
    with tempfile.TemporaryDirectory() as directory:
        words = [*command, "--known-bugs", "run", "--dump", f"{directory}/dump", "--results", f"{directory}/journal"]
        subprocess.run([SIMULATOR / "run", rocm, *words], env={**os.environ, **variables}, capture_output=True)
        outputs = {path.parent.name: path.read_bytes() for path in pathlib.Path(directory).glob("dump/*/output.mtx")}
        verdicts = {case["name"]: (case.get("findings"), case.get("mismatch")) for case in cases_in(f"{directory}/journal")}
        return outputs, verdicts


def main(rocm, journal, seed, count="8"):
    excused = collections.defaultdict(list)
    for case in cases_in(journal):
        if case.get("excuse") in ("explained", "unchecked"):
            excused[case["known_bug"]].append(case["name"])

    totals = collections.Counter()
    for bug, names in sorted(excused.items()):
        with tempfile.NamedTemporaryFile("w") as listed:
            print(PASSING_CASE, *names, sep="\n", file=listed, flush=True)
            command = [PROGRAM, *"--backend hip --jobs 1 --reruns 0 --gtest_brief --from".split(), listed.name]
            planting = [SIMULATOR / "mutants", rocm, "--count", count, "--seed", seed, " ".join([*command, "--gtest_fail_fast"])]
            lines = subprocess.run(planting, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
            without_fault = results(rocm, command)
            for line in lines:
                if line.startswith("#"):
                    continue
                verdict, kind, instruction, kernel, place = line.split("\t")
                if "identity_kernel" in kernel:
                    continue
                if verdict == "missed" and results(rocm, command, AMD_SIM_MUTATE=place) == without_fault:
                    verdict = "changed nothing"
                totals[verdict] += 1
                print(bug, verdict, kind, instruction, kernel, place, sep="\t", flush=True)
    print(f"{sum(totals.values())} faults in the cases of {len(excused)} known bugs:", dict(totals))


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
