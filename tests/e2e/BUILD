load("@mpi_home//:defs.bzl", "MPI_HOME")
load("//tools:cc.bzl", "gtest", "library")

DATA = [
    "faults.h",
    "faulty_layer.c",
    "faulty_programs.c",
    "instrumented_layer.c",
    "recorded_program.c",
    "//:mpifuzz",
    "//corpus",
    "//tools:install.sh",
]

ENV = {
    "FAULTY_LAYER": "$(rootpath faulty_layer.c)",
    "FAULTY_PROGRAMS": "$(rootpath faulty_programs.c)",
    "INSTALL": "$(rootpath //tools:install.sh)",
    "INSTRUMENTED_LAYER": "$(rootpath instrumented_layer.c)",
    "MPIFUZZ": "$(rootpath //:mpifuzz)",
    "MPI_HOME": MPI_HOME,
    "RECORDED_PROGRAM": "$(rootpath recorded_program.c)",
}

library(
    name = "support",
    testonly = True,
)

library(
    name = "instrumented",
    testonly = True,
    deps = [":support"],
)

gtest(
    name = "cli_test",
    srcs = [
        "build_mpi_test.cc",
        "cli_test.cc",
    ],
    data = DATA,
    env = ENV,
    deps = [":support"],
)

TARGETS = {
    "MUTATOR_FOR_AFL": "//fuzz:libmutator_for_afl.so",
    "PACK_AFL_TARGET": "//fuzz:pack_afl_target",
    "PACK_FUZZER": "//fuzz:pack_fuzzer",
    "RUN_AFL": "//fuzz:run_afl.sh",
}

gtest(
    name = "engines_test",
    size = "medium",
    timeout = "long",
    data = DATA + TARGETS.values(),
    env = ENV | {name: "$(rootpath %s)" % label for name, label in TARGETS.items()},
    tags = ["no-sanitize"],
    deps = [":instrumented"],
)

sh_test(
    name = "real_builds_test",
    size = "enormous",
    srcs = ["real_builds_test.sh"],
    args = ["$(rootpath //:mpifuzz)"],
    data = ["//:mpifuzz"],
    tags = [
        "external",
        "manual",
        "requires-network",
        "sanitized-mpi",
    ],
)

sh_test(
    name = "softroce_test",
    size = "large",
    srcs = ["softroce_test.sh"],
    args = [
        "$(rootpath //:mpifuzz)",
        "$(rootpath //tools:softroce)",
    ],
    data = [
        "//:mpifuzz",
        "//corpus",
        "//tools:softroce",
        "//tools:softroce_parts",
    ],
    env = {"MPI_HOME": MPI_HOME},
    tags = [
        "exclusive",
        "external",
        "local",
        "manual",
        "qemu",
    ],
)

sh_test(
    name = "hosts_test",
    size = "large",
    srcs = ["hosts_test.sh"],
    args = ["$(rootpath //:mpifuzz)"],
    data = [
        "//:mpifuzz",
        "//corpus",
    ],
    env = {"MPI_HOME": MPI_HOME},
    tags = [
        "exclusive",
        "local",
        "manual",
        "namespaces",
    ],
)

# These need root, for namespaces of their own.
[sh_test(
    name = name,
    size = "enormous",
    srcs = [name + ".sh"],
    args = ["$(rootpath %s)" % file for file in files],
    data = files + [
        "faults.h",
        "faulty_layer.c",
        "faulty_programs.c",
        "shell_support.sh",
    ],
    env = {"MPI_HOME": MPI_HOME},
    tags = [
        "exclusive",
        "local",
        "manual",
        tag,
    ],
) for name, tag, files in [
    (
        "slurm_test",
        "slurm",
        ["//:mpifuzz"],
    ),
    (
        "hardship_test",
        "namespaces",
        ["//:mpifuzz"],
    ),
    (
        "real_programs_test",
        "programs",
        ["//:mpifuzz"],
    ),
    (
        "package_test",
        "package",
        [
            "//:package",
            "@old_glibc//:loader",
        ],
    ),
]]

[gtest(
    name = name,
    size = "medium",
    timeout = "long",
    srcs = ["reports_test.cc"],
    args = ["--gtest_filter=" + tests],
    data = DATA,
    env = ENV,
    tags = ["no-sanitize"] + tags,
    deps = [":support"],
) for name, tests, tags in [
    ("reports_test", "Reports.*", []),
    (
        "browser_test",
        "Browser.*",
        [
            "chromium",
            "manual",
        ],
    ),
]]

[gtest(
    name = name,
    size = "medium",
    # Generous, since ranks that share their cores with other tests are very slow.
    timeout = "long",
    data = DATA,
    env = ENV,
    tags = ["no-sanitize"],
    deps = [":instrumented"],
) for name in [
    "campaigns_test",
    "commands_test",
    "hygiene_test",
    "planted_faults_test",
    "programs_test",
    "record_test",
    "results_test",
    "sanitizers_test",
    "transports_test",
]]
