load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//tools:cc.bzl", "library")
load(":targets.bzl", "mpi_fuzzer", "under_afl")

# See docs/fuzz-targets.md.
package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

exports_files(["run_afl.sh"])

library(
    name = "subjects",
    deps = [
        "//props:expected_failures",
        "//src/case:errors",
        "//src/generate:swarm",
    ],
)

library(
    name = "in_process",
    deps = [
        ":subjects",
        "//props:expected_failures",
        "//src/campaign:describe",
        "//src/engine:fuzz_target",
        "//src/executor:interpreter",
        "//src/executor:probe",
        "//src/guide:case_features",
        "//src/launch:library_facts",
        "//src/mpi:bind_library",
        "//src/mutate:mutator",
        "//src/plan:planner",
    ],
)

cc_binary(
    name = "libmutator_for_afl.so",
    srcs = ["mutator_for_afl.cc"],
    linkshared = True,
    deps = [
        ":subjects",
        "//src/engine:afl_mutator",
        "//src/engine:fuzz_target",
        "//src/mutate:mutator",
    ],
)

mpi_fuzzer(name = "pack")

mpi_fuzzer(name = "external32")

mpi_fuzzer(name = "query")

mpi_fuzzer(name = "self_send")

cc_library(
    name = "case_parser_target",
    srcs = ["case_parser_fuzzer.cc"],
    deps = [
        "//src/case:errors",
        "//src/case:parse",
        "//src/case:print",
        "//src/engine:fuzz_target",
        "//src/plan:planner",
        "//src/steer:step_traits",
        "//src/wire:case_codec",
    ],
    alwayslink = True,
)

# As a test it replays the seed corpus.
cc_test(
    name = "case_parser_fuzzer",
    size = "small",
    args = [
        "-runs=0",
        "corpus",
    ],
    data = ["//corpus"],
    deps = [
        ":case_parser_target",
        "@libfuzzer",
    ],
)

under_afl(
    name = "case_parser",
    library = ":case_parser_target",
)
