#!/usr/bin/env python3
"""Counts the faults, planted in AMD's kernels under the simulator, that AMD's quick cases catch and that ours do.

usage: planted_faults.py ROCM SEED [FAULTS_PER_ROUTINE]

ROCM is a tree of 7.2 with AMD's test programs. The routines are those whose cases take AMD's program at most ten seconds
there. rocBLAS's cases are its quick ones in f32 with no side over 300.
"""
import collections, concurrent.futures, os, pathlib, re, subprocess, sys, tempfile

PROJECT = pathlib.Path(__file__).resolve().parents[1]
SIMULATOR, PROGRAM = PROJECT.parent / "shared/amd-sim", PROJECT / "target/release/sparse-test"

BLAS = """asum axpy copy dgmm dot gbmv geam gemm gemv ger iamax nrm2 rot sbmv scal spmv spr spr2 swap symm symv syr syr2
syr2k syrk syrkx tbmv tbsv tpmv tpsv trmm trmv trsm trsv trtri""".split()
SPARSE_FROM_YAML = """bsrmv bsrsm2 bsrsv2 coo2csr csc2dense csr2bsr csr2coo csr2csc csr2csc_ex2 csr2csr_compress csr2dense
csr2gebsr csr2hyb csrmm csrmv csrsv2 csru2csr dense2csc dense2csr gemmi gemvi hyb2csr hybmv prune_csr2csr_by_percentage
prune_dense2csr""".split()
# These have no tiers, so all their cases that need no matrix file count.
SPARSE_COMPILED_IN = """axpby bsrilu02 coosort cscsort csrgemm2_b csric02 csrilu02 csrsort dense_to_sparse_coo
dense_to_sparse_csc dense_to_sparse_csr gather gpsv_interleaved_batch gtsv gtsv2_nopivot gtsv2_strided_batch
gtsv_interleaved_batch identity nnz rot scatter sddmm_coo sddmm_coo_aos sddmm_csc sddmm_csr sparse_to_dense_coo
sparse_to_dense_csc sparse_to_dense_csr spmm_batched_coo spmm_batched_csc spmm_batched_csr spmm_coo spmm_csc spmm_csr
spmv_coo spmv_coo_aos spmv_csr spsm_coo spsm_csr spsv_coo spsv_csr spvv""".split()
# What AMD's test calls to make its input. We run our cases of that too.
MAKES_INPUT = {"bsrilu02": ["csr2bsr"], "bsrmv": ["csr2bsr"], "bsrsm2": ["csr2bsr"], "bsrsv2": ["csr2bsr"],
               "csc2dense": ["dense2csc", "nnz"], "csr2dense": ["dense2csr", "nnz"], "dense2csc": ["nnz"],
               "dense2csr": ["nnz"]}
OUR_NAMES = {"gtsv": "gtsv2"}


def commands(routine, library):
    """AMD's and ours."""
    if library == "rocBLAS":
        theirs, ours = f"rocblas-test --data {routine}.data", [f"_/{routine}.*/quick_*f32_r*"]
    else:
        theirs = "hipsparse-test --gtest_filter=" + (f"quick/{routine}.*" if routine in SPARSE_FROM_YAML else f"{routine}/*")
        ours = [f"quick/{name}.*" for name in [OUR_NAMES.get(routine, routine), *MAKES_INPUT.get(routine, [])]]
    flags = "--backend hip --jobs 1 --reruns 0 --gtest_brief --filter " + ":".join(ours) + ":-known_bug*"
    return [f"{theirs} --gtest_fail_fast", f"{PROGRAM} {flags} --gtest_fail_fast"]


def main(rocm, seed, count="5"):
    def plant(job):
        arguments = [SIMULATOR / "mutants", rocm, "--count", count, "--seed", seed, *commands(*job)]
        return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

    rocm = os.path.abspath(rocm)
    jobs = [(name, "rocBLAS") for name in BLAS] + [(name, "hipSPARSE") for name in SPARSE_FROM_YAML + SPARSE_COMPILED_IN]
    totals = collections.defaultdict(collections.Counter)
    with tempfile.TemporaryDirectory() as directory, concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        os.chdir(directory)
        subprocess.run([SIMULATOR / "subset", rocm, *BLAS], check=True, stdout=subprocess.DEVNULL)
        # The first use of a program replaces its patched copy, which must not happen under a running one.
        subprocess.run([SIMULATOR / "run", rocm, PROGRAM, "--version"], check=True)
        for (routine, library), lines in zip(jobs, pool.map(plant, jobs)):
            totals[library]["routines"] += 1
            for line in lines:
                print(routine, line, sep="\t", flush=True)
                if not line.startswith("#"):
                    theirs, ours = (verdict == "caught" for verdict in line.split("\t")[:2])
                    totals[library].update({"faults": 1, "AMD's": theirs, "ours": ours, "only AMD's": theirs and not ours})
            (theirs, either), (ours, _) = (map(int, re.search(r"reached (\d+) of (\d+)", line).groups()) for line in lines[-2:])
            totals[library].update({"AMD's kernels": theirs, "of which we reach": theirs + ours - either})
    for library, counts in totals.items():
        print(f"{library}:", ", ".join(f"{name} {int(number)}" for name, number in counts.items()))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else sys.exit(__doc__)
