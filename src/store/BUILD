load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
    "//src/report:__pkg__",
])

library(
    name = "finding",
)

library(
    name = "out_dir",
    deps = [
        ":finding",
        ":stats",
        "//src/case:errors",
        "//src/case:parse",
        "//src/model:stable_hash",
    ],
)

library(
    name = "stats",
    deps = ["//src/tune:proof"],
)
