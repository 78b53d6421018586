load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/mutate:__pkg__",
])

library(
    name = "cost",
    deps = [
        ":numbers",
        "//src/case",
        "//src/steer:step_traits",
    ],
)

library(
    name = "draft",
    deps = [
        "//src/case",
        "//src/case:validate",
        "//src/case:workload",
        "//src/model:entries",
    ],
)

library(
    name = "drop_chunks",
)

library(
    name = "drop_settings",
    deps = [
        ":drop_chunks",
        "//src/case",
    ],
)

library(
    name = "join_cases",
    deps = [
        ":draft",
        "//src/case",
    ],
)

library(
    name = "minimize",
    deps = [
        ":cost",
        ":reducers",
        "//src/case",
        "//src/case:print",
    ],
)

library(
    name = "numbers",
    deps = ["//src/case"],
)

library(
    name = "reducers",
    srcs = [
        "change_leaves.cc",
        "change_numbers.cc",
        "drop_steps.cc",
        "edit_programs.cc",
        "edit_steps.cc",
        "prune_types.cc",
        "respell_types.cc",
    ],
    deps = [
        ":draft",
        ":numbers",
        "//src/case:capabilities",
        "//src/case:validate",
        "//src/model:blocks",
    ],
)
