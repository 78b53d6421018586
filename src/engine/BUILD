load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools:cc.bzl", "STATIC_RUNTIME", "library")

package(default_visibility = [
    "//:checks",
    "//src/launch:__pkg__",
])

library(name = "fuzz_target")

[cc_library(
    name = name,
    srcs = [name + ".cc"],
    deps = [":fuzz_target"],
    alwayslink = True,
) for name in [
    "afl_main",
    "afl_mutator",
    "custom_mutator",
]]

cc_library(
    name = "bridge",
    srcs = ["bridge.cc"],
    deps = [
        ":fuzz_target",
        "//src/wire:exchange",
        "//src/wire:map_shared",
    ],
    alwayslink = True,
)

cc_binary(
    name = "libfuzzer-engine",
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME,
    deps = [
        ":bridge",
        ":custom_mutator",
        "@libfuzzer",
    ],
)

cc_binary(
    name = "afl-target",
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME,
    deps = [
        ":afl_main",
        ":bridge",
    ],
)

cc_binary(
    name = "libafl-mutator.so",
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME + ["-Wl,--exclude-libs,libstdc++.a"],
    linkshared = True,
    deps = [
        ":afl_mutator",
        ":bridge",
    ],
)
