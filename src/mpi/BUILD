load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "binding",
    hdrs = ["binding.h"],
    textual_hdrs = [
        "calls.def",
        "constants.def",
    ],
    visibility = [
        "//:checks",
        "//src/executor:__pkg__",
        "//src/launch:__pkg__",
        "//src/plan:__pkg__",
    ],
)

# For the fuzz targets, which have the library in their own process.
cc_library(
    name = "bind_library",
    srcs = [
        "bind_calls.h",
        "bind_library.c",
        "optional_types.h",
    ],
    textual_hdrs = ["//src/model:leaves.def"],
    visibility = ["//fuzz:__pkg__"],
    deps = [
        ":binding",
        "@mpi",
    ],
)

# Compiled on the user's machine, against the library under test.
filegroup(
    name = "rank_sources",
    srcs = [
        "bind_calls.h",
        "bind_library.c",
        "binding.h",
        "calls.def",
        "constants.def",
        "describe_library.c",
        "optional_types.h",
        "probe_transport.c",
        "rank.c",
        "//src/model:leaves.def",
    ],
    visibility = ["//src/launch:__pkg__"],
)
