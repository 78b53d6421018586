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
    name = "control_groups",
)

library(
    name = "cores",
    deps = [
        ":control_groups",
        ":slowness",
        ":slurm",
    ],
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
        "//src/wire:exchange",
    ],
)

library(
    name = "frame_names",
    deps = [":symbolizer"],
)

library(
    name = "gate",
    deps = [
        ":job",
        ":resources",
        ":ticket",
        "//src/case:errors",
        "//src/wire:channel",
    ],
)

library(
    name = "history",
    deps = [
        "//src/generate:generator",
        "//src/steer:step_traits",
        "//src/wire:case_codec",
        "//src/wire:control",
    ],
)

library(
    name = "job",
    deps = [
        ":deadline",
        ":process_state",
        ":resources",
        ":scratch",
        ":shared_file",
        ":shell_words",
        "//src/case:errors",
    ],
)

library(
    name = "launcher",
    deps = [
        ":compiler",
        ":job",
        ":sanitizers",
        ":slurm",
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
        "//src/case:text_file",
    ],
)

library(
    name = "library_facts",
    deps = ["//src/case:capabilities"],
)

library(
    name = "link",
    deps = [
        ":cores",
        ":coverage",
        ":target",
        "//src/wire:control",
    ],
)

library(
    name = "local_link",
    deps = [
        ":link",
        ":process_state",
        ":slowness",
        ":stacks",
        ":stall_meter",
        "//src/model:copy_text",
    ],
)

library(
    name = "memory",
    deps = [":control_groups"],
)

library(
    name = "platform",
    deps = [
        ":compiler",
        ":job",
        ":sanitizers",
        "//src/case:setup",
    ],
)

library(
    name = "process_state",
)

library(
    name = "rank_relay",
    deps = [
        ":process_state",
        ":shared_file",
        ":stacks",
        ":stall_meter",
        "//src/case:errors",
        "//src/model:copy_text",
        "//src/wire:channel",
        "//src/wire:relay",
    ],
)

library(
    name = "remote_link",
    deps = [
        ":link",
        ":slowness",
        "//src/wire:relay",
    ],
)

library(
    name = "resources",
    srcs = [":embedded"],
    deps = [
        "//src/case:errors",
        "//src/model:unique_name",
    ],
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
    name = "scratch",
    deps = [
        "//src/case:errors",
        "//src/wire:confine_protocol",
    ],
)

library(
    name = "session",
    deps = [
        ":history",
        ":library_facts",
        ":link",
        ":local_link",
        ":remote_link",
        ":sanitizer_report",
        ":slowness",
        ":stacks",
        "//src/case:errors",
        "//src/model:copy_text",
        "//src/wire:case_codec",
    ],
)

library(
    name = "shared_file",
    deps = ["//src/case:errors"],
)

library(
    name = "shell_words",
)

library(
    name = "slowness",
)

library(
    name = "slurm",
    deps = [
        ":compiler",
        "//src/case:text_file",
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
        ":gate",
        ":launcher",
        ":library",
        ":library_facts",
        ":memory",
        ":platform",
        ":resources",
        ":shell_words",
        ":slowness",
        "//src/mpi:binding",
        "//src/tune:tuning",
        "//src/wire:system_counters",
    ],
)

library(
    name = "ticket",
)

library(
    name = "ticking",
)

library(
    name = "transports",
    deps = [
        ":slowness",
        ":target",
        "//src/case:errors",
        "//src/mpi:binding",
        "//src/tune:proof",
        "//src/wire:system_counters",
    ],
)

cc_binary(
    name = "keeper",
    srcs = ["keeper.cc"],
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME,
    deps = [
        ":process_state",
        ":scratch",
    ],
)

cc_binary(
    name = "libconfine.so",
    srcs = [
        "confine.cc",
        "memory_guard.cc",
    ],
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME,
    linkshared = True,
    deps = [
        ":ticking",
        "//src/wire:confine_protocol",
    ],
)

cc_binary(
    name = "agent",
    srcs = ["agent.cc"],
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME,
    deps = [
        ":process_state",
        ":rank_relay",
        ":scratch",
        ":ticket",
        "//src/case:errors",
    ],
)

embed(
    name = "embedded",
    programs = [
        ":agent",
        ":keeper",
        ":libconfine.so",
        "//src/engine:afl-target",
        "//src/engine:libafl-mutator.so",
        "//src/engine:libfuzzer-engine",
        "//src/executor:libexecutor.so",
        "//src/tape:libmpifuzz-recorder.so",
    ],
    sources = [
        "//corpus",
        "//profiles",
        "//src/mpi:rank_sources",
        "//src/record:sources",
    ],
)
