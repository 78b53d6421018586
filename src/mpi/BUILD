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
        "//src/plan:__pkg__",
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
        "optional_types.h",
        "rank.c",
        "//src/model:leaves.def",
    ],
    visibility = ["//src/launch:__pkg__"],
)
