load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
    "//src/executor:__pkg__",
    "//src/launch:__pkg__",
    "//src/mutate:__pkg__",
    "//src/tune:__pkg__",
    "//src/wire:__pkg__",
])

library(
    name = "choices",
)

library(
    name = "comm_maker",
    deps = [
        ":choices",
        ":swarm",
        "//src/case:groups",
    ],
)

library(
    name = "features",
    deps = [
        "//src/case:errors",
        "//src/model:node",
    ],
)

library(
    name = "file_steps",
    deps = [
        ":operation_maker",
        ":view_maker",
    ],
)

library(
    name = "forms",
    deps = [
        ":swarm",
        "//src/case",
    ],
)

library(
    name = "generator",
    deps = [
        ":programs",
        ":query_steps",
        ":swarm",
        ":transfer_steps",
        "//src/case",
    ],
)

library(
    name = "layout_maker",
    deps = [":node_maker"],
)

library(
    name = "node_maker",
    deps = [
        ":choices",
        ":swarm",
        "//src/model:blocks",
        "//src/model:type_table",
    ],
)

library(
    name = "one_sided_steps",
    deps = [":operation_maker"],
)

library(
    name = "operation_maker",
    deps = [
        ":comm_maker",
        ":layout_maker",
        "//src/case",
        "//src/case:collectives",
        "//src/case:operation_rules",
        "//src/case:validate",
        "//src/model:entries",
    ],
)

library(
    name = "programs",
    deps = [
        ":choices",
        ":file_steps",
        ":one_sided_steps",
        ":operation_maker",
        ":query_steps",
        ":swarm",
        ":transfer_steps",
        "//src/case",
        "//src/case:collectives",
        "//src/case:operation_rules",
        "//src/case:program_rules",
        "//src/case:workload",
    ],
)

library(
    name = "query_steps",
    deps = [
        ":choices",
        ":forms",
        ":layout_maker",
        ":swarm",
        "//src/case",
    ],
)

library(
    name = "swarm",
    deps = [
        ":choices",
        ":features",
        "//src/case:capabilities",
    ],
)

library(
    name = "transfer_steps",
    deps = [
        ":choices",
        ":forms",
        ":layout_maker",
        ":swarm",
        "//src/case",
        "//src/case:validate",
        "//src/model:entries",
    ],
)

library(
    name = "view_maker",
    deps = [
        ":node_maker",
        "//src/case:file_rules",
    ],
)
