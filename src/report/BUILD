load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
])

library(
    name = "coverage",
    deps = [":markdown"],
)

library(
    name = "markdown",
    deps = ["//src/store:finding"],
)
