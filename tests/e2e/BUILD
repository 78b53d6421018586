load("@mpi_home//:defs.bzl", "MPI_HOME")
load("//tools:cc.bzl", "gtest", "library")

DATA = [
    "faults.h",
    "faulty_layer.c",
    "faulty_programs.c",
    "//:mpifuzz",
    "//corpus",
    "//tools:install.sh",
]

ENV = {
    "FAULTY_LAYER": "$(rootpath faulty_layer.c)",
    "FAULTY_PROGRAMS": "$(rootpath faulty_programs.c)",
    "INSTALL": "$(rootpath //tools:install.sh)",
    "MPIFUZZ": "$(rootpath //:mpifuzz)",
    "MPI_HOME": MPI_HOME,
}

library(
    name = "support",
    testonly = True,
    copts = ["-O0"],
)

gtest(
    name = "cli_test",
    data = DATA,
    env = ENV,
    deps = [":support"],
)

[gtest(
    name = name,
    size = "medium",
    # Generous, since ranks that share their cores with other tests are very slow.
    timeout = "long",
    data = DATA,
    env = ENV,
    tags = ["no-sanitize"],
    deps = [":support"],
) for name in [
    "commands_test",
    "hygiene_test",
    "planted_faults_test",
    "programs_test",
    "results_test",
]]
