load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
    "//src/emit:__pkg__",
    "//src/executor:__pkg__",
    "//src/generate:__pkg__",
    "//src/guide:__pkg__",
    "//src/instrument:__pkg__",
    "//src/launch:__pkg__",
    "//src/mutate:__pkg__",
    "//src/plan:__pkg__",
    "//src/recording:__pkg__",
    "//src/reduce:__pkg__",
    "//src/report:__pkg__",
    "//src/steer:__pkg__",
    "//src/store:__pkg__",
    "//src/tape:__pkg__",
    "//src/tune:__pkg__",
    "//src/wire:__pkg__",
])

library(
    name = "capabilities",
    deps = [":case"],
)

library(
    name = "case",
    deps = [
        ":datatype_steps",
        ":file_step",
        ":one_sided_step",
        ":program_steps",
        ":setup",
        "//src/model:type_table",
    ],
)

library(
    name = "collectives",
    deps = [":groups"],
)

library(
    name = "datatype_steps",
    deps = [
        ":fields",
        "//src/model:shape",
    ],
)

library(
    name = "disputes",
    deps = [":case"],
)

library(
    name = "errors",
)

library(
    name = "fields",
    deps = ["//src/model:leaf"],
)

library(
    name = "file_layout",
    deps = [
        ":case",
        "//src/model:entries",
    ],
)

library(
    name = "file_rules",
    deps = [
        ":file_layout",
        ":groups",
    ],
)

library(
    name = "file_step",
    deps = [":program_steps"],
)

library(
    name = "groups",
    deps = [":program_steps"],
)

library(
    name = "line",
    deps = [":errors"],
)

library(
    name = "one_sided_rules",
    deps = [":case"],
)

library(
    name = "one_sided_step",
    deps = [":program_steps"],
)

library(
    name = "operation_rules",
    deps = [
        ":case",
        ":collectives",
        ":groups",
        ":traffic",
    ],
)

library(
    name = "parse",
    deps = [
        ":case",
        ":errors",
        ":groups",
        ":line",
        ":spelling",
        ":text_file",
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
    name = "program_rules",
    deps = [
        ":case",
        ":collectives",
        ":file_rules",
        ":one_sided_rules",
        ":operation_rules",
        ":workload",
        "//src/model:entries",
    ],
)

library(
    name = "program_steps",
    deps = [
        ":fields",
        "//src/model:node",
        "//src/model:reduction",
    ],
)

library(
    name = "setup",
    deps = [":text_file"],
)

library(
    name = "spelling",
    deps = ["//src/model:node"],
)

library(
    name = "text_file",
    deps = [":errors"],
)

library(
    name = "traffic",
    deps = [":groups"],
)

library(
    name = "validate",
    deps = [
        ":case",
        ":program_rules",
        ":workload",
        "//src/model:entries",
    ],
)

library(
    name = "workload",
    deps = [
        ":case",
        ":collectives",
        ":groups",
        ":traffic",
    ],
)
