load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/case:__pkg__",
    "//src/cli:__pkg__",
    "//src/emit:__pkg__",
    "//src/executor:__pkg__",
    "//src/generate:__pkg__",
    "//src/instrument:__pkg__",
    "//src/launch:__pkg__",
    "//src/mpi:__pkg__",
    "//src/plan:__pkg__",
    "//src/recording:__pkg__",
    "//src/reduce:__pkg__",
    "//src/report:__pkg__",
    "//src/steer:__pkg__",
    "//src/store:__pkg__",
    "//src/tape:__pkg__",
    "//src/tune:__pkg__",
])

exports_files(
    ["leaves.def"],
    visibility = ["//src/mpi:__pkg__"],
)

library(
    name = "blocks",
    deps = [":node"],
)

library(
    name = "copy_text",
)

library(
    name = "entries",
    deps = [":type_table"],
)

library(
    name = "leaf",
    textual_hdrs = ["leaves.def"],
)

library(
    name = "literal_map",
    deps = [":type_table"],
)

library(
    name = "node",
    deps = [":leaf"],
)

library(
    name = "reduction",
    deps = [
        ":leaf",
        ":scalar_values",
    ],
)

library(
    name = "scalar_values",
    deps = [":leaf"],
)

library(
    name = "shape",
    deps = [
        ":blocks",
        ":node",
    ],
)

library(
    name = "stable_hash",
)

library(
    name = "type_table",
    deps = [
        ":blocks",
        ":node",
        ":shape",
    ],
)

library(
    name = "unique_name",
)
