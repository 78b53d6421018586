load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//src/launch:__pkg__",
    "//src/tape:__pkg__",
])

library(
    name = "layer",
)

# Compiled on the user's machine, against the library of the recorded program.
filegroup(
    name = "sources",
    srcs = [
        "layer.c",
        "layer.h",
        "recorded_calls.def",
    ],
)
