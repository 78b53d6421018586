load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/emit:__pkg__",
    "//src/executor:__pkg__",
    "//src/wire:__pkg__",
])

library(
    name = "builder",
    deps = [":plan"],
)

library(
    name = "calls",
    deps = [
        "//src/case",
        "//src/mpi:binding",
    ],
)

library(
    name = "constructors",
    deps = [":builder"],
)

library(
    name = "decode",
    deps = [
        ":builder",
        ":constructors",
    ],
)

library(
    name = "failure",
)

library(
    name = "flow",
    deps = [
        ":handles",
        ":queries",
        "//src/case:validate",
        "//src/model:entries",
    ],
)

library(
    name = "handles",
    deps = [
        ":builder",
        ":constructors",
        ":decode",
    ],
)

library(
    name = "images",
    deps = [
        ":plan",
        "//src/case:validate",
        "//src/model:entries",
        "//src/model:scalar_values",
    ],
)

library(
    name = "plan",
    deps = [
        ":calls",
        ":pool",
        "//src/case",
    ],
)

library(
    name = "planner",
    deps = [
        ":handles",
        ":queries",
        ":transfers",
        "//src/case:disputes",
    ],
)

library(
    name = "pool",
)

library(
    name = "queries",
    deps = [
        ":decode",
        ":handles",
        "//src/model:entries",
    ],
)

library(
    name = "transfers",
    deps = [
        ":flow",
        ":handles",
    ],
)
