load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/launch:__pkg__",
    "//src/recording:__pkg__",
    "//src/store:__pkg__",
])

library(
    name = "expression",
)

library(
    name = "profile",
    deps = [
        ":expression",
        "//src/case:errors",
        "//src/case:setup",
        "//src/generate:swarm",
        "//src/steer:traits",
    ],
)

library(
    name = "proof",
)

library(
    name = "tuning",
    deps = [
        ":profile",
        ":variables",
        "//src/case:line",
        "//src/generate:choices",
        "//src/model:stable_hash",
    ],
)

library(
    name = "variables",
)
