load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:cc.bzl", "EXECUTOR_COPTS", "STATIC_RUNTIME", "library")

package(default_visibility = [
    "//:checks",
    "//src/launch:__pkg__",
])

library(
    name = "arena",
    deps = [
        ":asan",
        "//src/plan:bytes",
    ],
)

library(
    name = "asan",
)

library(
    name = "buffers",
    deps = [
        ":arena",
        "//src/case:validate",
        "//src/plan:failure",
        "//src/plan:images",
    ],
)

library(
    name = "edge_sweeper",
    deps = [
        "//src/mpi:binding",
        "//src/wire:edges",
    ],
)

library(
    name = "forking",
    deps = [
        ":shared_pages",
        "//src/wire:control",
    ],
)

library(
    name = "frame",
    deps = [
        ":asan",
        "//src/mpi:binding",
        "//src/plan",
    ],
)

library(
    name = "interpreter",
    deps = [
        ":asan",
        ":signals",
        ":strand",
        ":user_functions",
    ],
)

library(
    name = "plain_files",
    deps = [
        "//src/case:file_step",
        "//src/wire:control",
    ],
)

library(
    name = "probe",
    deps = [
        ":plain_files",
        "//src/case:capabilities",
        "//src/mpi:binding",
        "//src/plan:calls",
    ],
)

library(
    name = "shared_pages",
)

library(
    name = "signals",
    deps = [
        ":stack_walk",
        "//src/plan",
        "//src/wire:confine_protocol",
        "//src/wire:control",
    ],
)

library(
    name = "stack_walk",
)

library(
    name = "strand",
    deps = [
        ":buffers",
        ":frame",
        ":plain_files",
        ":signals",
        ":user_functions",
        "//src/wire:control",
    ],
)

library(
    name = "user_functions",
    deps = [
        "//src/case:program_rules",
        "//src/model:reduction",
        "//src/model:type_table",
    ],
)

# Exports one C function and hides its C++ runtime, so that any C compiler can link it to any library.
cc_binary(
    name = "libexecutor.so",
    srcs = [
        "serve.cc",
        "small_objects.cc",
    ],
    additional_linker_inputs = ["exports.lds"],
    copts = EXECUTOR_COPTS,
    features = [
        "-default_link_libs",
        "-supports_start_end_lib",
    ],
    linkopts = STATIC_RUNTIME + [
        "-flto=auto",
        "-fuse-ld=bfd",
        "-Wl,--version-script=$(location exports.lds)",
    ],
    linkshared = True,
    deps = [
        ":asan",
        ":edge_sweeper",
        ":forking",
        ":interpreter",
        ":probe",
        ":signals",
        "//src/generate:generator",
        "//src/plan:planner",
        "//src/steer:step_traits",
        "//src/wire:case_codec",
        "//src/wire:map_shared",
        "//src/wire:system_counters",
    ],
)
