load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
])

library(
    name = "mutation",
    srcs = [
        "crossovers.cc",
        "step_mutations.cc",
        "type_mutations.cc",
    ],
    deps = [
        "//src/case:capabilities",
        "//src/case:collectives",
        "//src/case:operation_rules",
        "//src/generate:comm_maker",
        "//src/generate:layout_maker",
        "//src/generate:swarm",
        "//src/reduce:draft",
    ],
)

library(
    name = "mutator",
    deps = [
        ":mutation",
        ":used_features",
        "//src/case:errors",
        "//src/case:parse",
        "//src/case:print",
        "//src/case:workload",
        "//src/generate:generator",
        "//src/steer:step_traits",
        "//src/wire:case_codec",
    ],
)

library(
    name = "used_features",
    deps = [
        "//src/case",
        "//src/case:capabilities",
        "//src/case:collectives",
        "//src/generate:features",
        "//src/steer:step_traits",
    ],
)
