load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/executor:__pkg__",
    "//src/launch:__pkg__",
])

library(
    name = "control",
    deps = [
        ":counters",
        "//src/case:parse",
        "//src/case:validate",
        "//src/generate:swarm",
        "//src/plan:failure",
        "//src/steer:traits",
    ],
)

library(
    name = "counters",
    deps = ["//src/plan:calls"],
)
