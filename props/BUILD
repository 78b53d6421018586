load("@mpi_home//:defs.bzl", "MPI_HOME")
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
    data = ["//corpus"],
    visibility = ["//fuzz:__pkg__"],
    deps = [
        "//src/steer:traits",
        "//src/store:baseline",
        "//src/store:pattern_words",
        "//src/store:versions",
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
        "//src/report:layout",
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
        "//src/campaign:reproducer",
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
        "//src/campaign:investigate",
        "//src/campaign:known_bugs",
        "//src/steer:step_traits",
        "//src/store:versions",
    ],
)

gtest(
    name = "known_bugs_test",
    size = "medium",
    timeout = "long",
    data = ["//corpus:reproducers"],
    env = MPI_ENV,
    tags = MPI_TAGS,
    deps = [
        ":mpi_under_test",
        "//src/campaign:known_bugs",
        "//src/store:baseline",
        "//src/store:versions",
    ],
)
