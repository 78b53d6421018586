load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
    "//src/emit:__pkg__",
    "//src/executor:__pkg__",
    "//src/generate:__pkg__",
    "//src/launch:__pkg__",
    "//src/plan:__pkg__",
    "//src/reduce:__pkg__",
    "//src/steer:__pkg__",
    "//src/store:__pkg__",
    "//src/wire:__pkg__",
])

library(
    name = "capabilities",
    deps = [":case"],
)

library(
    name = "case",
    deps = ["//src/model:type_table"],
)

library(
    name = "disputes",
    deps = [":case"],
)

library(
    name = "errors",
)

library(
    name = "line",
    deps = [":errors"],
)

library(
    name = "parse",
    deps = [
        ":case",
        ":errors",
        ":line",
        ":spelling",
        ":validate",
    ],
)

library(
    name = "print",
    deps = [
        ":case",
        ":spelling",
    ],
)

library(
    name = "spelling",
    deps = ["//src/model:node"],
)

library(
    name = "validate",
    deps = [
        ":case",
        "//src/model:entries",
    ],
)
