load("@mpi_home//:defs.bzl", "MPI_HOME")
load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:cc.bzl", "gtest", "library")

package(default_testonly = True)

MPI_ENV = {"MPI_HOME": MPI_HOME}

# Bazel cannot see the library, so it must not reuse an earlier result.
MPI_TAGS = ["external"]

library(
    name = "cases",
    linkopts = ["-lrapidcheck"],
    deps = [
        "//src/case:print",
        "//src/generate:generator",
        "//src/reduce:cost",
        "//src/reduce:minimize",
    ],
)

library(
    name = "rendezvous",
    deps = ["//src/plan:planner"],
)

library(
    name = "mpi_under_test",
    deps = ["//src/launch:target"],
)

library(
    name = "expected_failures",
    data = glob(["expected_failures/*.txt"]),
    visibility = ["//fuzz:__pkg__"],
    deps = [
        "//src/case:errors",
        "//src/steer:traits",
        "//src/store:out_dir",
    ],
)

gtest(
    name = "self_test",
    size = "medium",
    deps = [
        ":cases",
        ":rendezvous",
        "//src/case:parse",
        "//src/case:print",
        "//src/case:validate",
        "//src/model:literal_map",
        "//src/mutate:mutator",
        "//src/mutate:used_features",
        "//src/plan:planner",
        "//src/reduce:cost",
        "//src/reduce:minimize",
        "//src/steer:step_traits",
        "//src/wire:case_codec",
    ],
)

gtest(
    name = "emitted_c_test",
    size = "medium",
    env = MPI_ENV,
    tags = MPI_TAGS,
    deps = [
        ":cases",
        ":mpi_under_test",
        "//src/campaign:confirm",
        "//src/emit:emit_c",
    ],
)

gtest(
    name = "library_test",
    size = "medium",
    env = MPI_ENV,
    tags = MPI_TAGS,
    deps = [
        ":cases",
        ":expected_failures",
        ":mpi_under_test",
        "//src/campaign:describe",
        "//src/campaign:runner",
        "//src/steer:step_traits",
    ],
)

cc_binary(
    name = "list_expected_failures",
    srcs = ["list_expected_failures.cc"],
    env = MPI_ENV,
    deps = [
        ":expected_failures",
        ":mpi_under_test",
        "//src/campaign",
    ],
)
