load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/cli:__pkg__",
])

library(
    name = "build_step",
    deps = [
        "//src/case:errors",
        "//src/launch:job",
    ],
)

library(
    name = "recipe",
    deps = [
        ":build_step",
        "//src/case:errors",
        "//src/launch:compiler",
    ],
)

library(
    name = "source_tree",
    deps = [
        ":build_step",
        "//src/case:errors",
    ],
)
