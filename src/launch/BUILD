load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:cc.bzl", "STATIC_RUNTIME", "library")
load("//tools:embed.bzl", "embed")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
    "//src/instrument:__pkg__",
])

library(
    name = "compiler",
    deps = [":job"],
)

library(
    name = "confine_protocol",
)

library(
    name = "cores",
)

library(
    name = "coverage",
    deps = [
        ":shared_file",
        "//src/wire:edges",
    ],
)

library(
    name = "deadline",
)

library(
    name = "engine",
    deps = [
        ":compiler",
        ":job",
        ":resources",
        ":shared_file",
        "//src/case:errors",
        "//src/model:append",
        "//src/wire:exchange",
    ],
)

library(
    name = "job",
    deps = [
        ":confine_protocol",
        ":deadline",
        ":resources",
        "//src/case:errors",
    ],
)

library(
    name = "library",
    deps = [
        ":compiler",
        ":job",
        ":resources",
        ":sanitizers",
        "//src/case:errors",
        "//src/model:append",
    ],
)

library(
    name = "library_facts",
    deps = ["//src/case:capabilities"],
)

library(
    name = "memory",
)

library(
    name = "process_state",
)

library(
    name = "resources",
    srcs = [":embedded"],
    deps = ["//src/case:errors"],
)

library(
    name = "sanitizer_report",
    deps = [
        ":symbolizer",
        "//src/model:stable_hash",
    ],
)

library(
    name = "sanitizers",
    deps = ["//src/case:errors"],
)

library(
    name = "session",
    deps = [
        ":cores",
        ":coverage",
        ":library_facts",
        ":process_state",
        ":sanitizer_report",
        ":stacks",
        ":stall_meter",
        ":target",
        "//src/case:errors",
        "//src/wire:case_codec",
        "//src/wire:control",
    ],
)

library(
    name = "shared_file",
    deps = ["//src/case:errors"],
)

library(
    name = "stacks",
    deps = [
        ":process_state",
        "//src/wire:control",
    ],
)

library(
    name = "stall_meter",
    deps = [
        ":deadline",
        ":process_state",
    ],
)

library(
    name = "symbolizer",
    deps = [
        ":compiler",
        ":deadline",
        ":job",
    ],
)

library(
    name = "target",
    deps = [
        ":confine_protocol",
        ":library",
        ":resources",
        "//src/model:append",
    ],
)

cc_binary(
    name = "keeper",
    srcs = ["keeper.cc"],
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME,
    deps = [
        ":confine_protocol",
        ":process_state",
    ],
)

cc_binary(
    name = "libconfine.so",
    srcs = ["confine.cc"],
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME,
    linkshared = True,
    deps = [":confine_protocol"],
)

embed(
    name = "embedded",
    programs = [
        ":keeper",
        ":libconfine.so",
        "//src/engine:afl-target",
        "//src/engine:libafl-mutator.so",
        "//src/engine:libfuzzer-engine",
        "//src/executor:libexecutor.so",
    ],
    sources = [
        "//corpus",
        "//src/mpi:rank_sources",
    ],
)
