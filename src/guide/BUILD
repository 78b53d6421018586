load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
])

library(
    name = "case_features",
    deps = [
        "//src/case",
        "//src/case:one_sided_rules",
        "//src/case:program_rules",
        "//src/steer:step_traits",
    ],
)

library(
    name = "cover",
)

library(
    name = "novelty",
)
