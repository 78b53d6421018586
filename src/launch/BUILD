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
    name = "deadline",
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
        "//src/case:errors",
    ],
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
    name = "session",
    deps = [
        ":cores",
        ":process_state",
        ":shared_control",
        ":stacks",
        ":stall_meter",
        ":target",
        "//src/case:errors",
        "//src/case:print",
    ],
)

library(
    name = "shared_control",
    deps = [
        "//src/case:errors",
        "//src/wire:control",
    ],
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
    name = "target",
    deps = [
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
        "//src/executor:libexecutor.so",
    ],
    sources = [
        "//corpus",
        "//src/mpi:rank_sources",
    ],
)
