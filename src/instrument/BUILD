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
        "//src/model:append",
    ],
)

library(
    name = "recipe",
    deps = [
        ":build_step",
        "//src/case:errors",
        "//src/launch:compiler",
        "//src/model:append",
    ],
)

library(
    name = "source_tree",
    deps = [
        ":build_step",
        "//src/case:errors",
        "//src/model:append",
    ],
)
