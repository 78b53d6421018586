load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:cc.bzl", "library")

package(default_visibility = ["//:checks"])

library(
    name = "commands",
)

library(
    name = "display",
    deps = [
        ":status_line",
        "//src/campaign",
    ],
)

library(
    name = "quantities",
    deps = ["//src/case:errors"],
)

library(
    name = "status_line",
    deps = ["//src/launch:deadline"],
)

library(
    name = "targets",
    deps = [
        ":commands",
        "//src/case",
        "//src/case:errors",
        "//src/launch:transports",
    ],
)

cc_library(
    name = "cli",
    srcs = [
        "build_mpi.cc",
        "doctor.cc",
        "emit_c.cc",
        "fuzz.cc",
        "main.cc",
        "merge.cc",
        "minimize.cc",
        "replay.cc",
    ],
    visibility = ["//:__pkg__"],
    deps = [
        ":commands",
        ":display",
        ":quantities",
        ":status_line",
        ":targets",
        "//src/campaign:confirm",
        "//src/campaign:describe",
        "//src/campaign:investigate",
        "//src/campaign:runner",
        "//src/campaign:tracer",
        "//src/case:errors",
        "//src/case:line",
        "//src/case:parse",
        "//src/case:print",
        "//src/case:validate",
        "//src/emit:emit_c",
        "//src/generate:features",
        "//src/guide:cover",
        "//src/instrument:recipe",
        "//src/instrument:source_tree",
        "//src/launch:cores",
        "//src/launch:memory",
        "//src/launch:resources",
        "//src/launch:slowness",
        "//src/model:append",
        "//src/report:markdown",
        "//src/steer:step_traits",
        "//src/store:out_dir",
        "//src/wire:system_counters",
    ],
)
