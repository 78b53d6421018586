load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/emit:__pkg__",
    "//src/executor:__pkg__",
    "//src/report:__pkg__",
    "//src/wire:__pkg__",
])

library(
    name = "buffer",
    deps = [
        "//src/case",
        "//src/model:entries",
    ],
)

library(
    name = "builder",
    deps = [":plan"],
)

library(
    name = "bytes",
)

library(
    name = "calls",
    deps = [
        "//src/case",
        "//src/mpi:binding",
    ],
)

library(
    name = "collective_layout",
    deps = [
        ":buffer",
        "//src/case:collectives",
        "//src/case:workload",
    ],
)

library(
    name = "collective_part",
    deps = [
        ":collective_layout",
        ":operation_part",
    ],
)

library(
    name = "communicators",
    deps = [
        ":builder",
        ":hints",
        ":topologies",
        "//src/case:groups",
    ],
)

library(
    name = "constructors",
    deps = [":builder"],
)

library(
    name = "copying",
    deps = ["//src/model:entries"],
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
    name = "file_part",
    deps = [
        ":operation_part",
        "//src/case:file_layout",
        "//src/case:workload",
    ],
)

library(
    name = "fillings",
    deps = [
        ":bytes",
        ":copying",
        ":plan",
        "//src/model:entries",
        "//src/model:scalar_values",
    ],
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
    name = "hints",
    deps = [":builder"],
)

library(
    name = "images",
    deps = [
        ":copying",
        ":fillings",
        "//src/case:validate",
        "//src/model:entries",
        "//src/model:scalar_values",
    ],
)

library(
    name = "message_part",
    deps = [
        ":operation_part",
        "//src/case:traffic",
        "//src/case:workload",
    ],
)

library(
    name = "messages",
    srcs = [
        "combined_messages.cc",
        "partitioned_messages.cc",
        "separate_messages.cc",
    ],
    deps = [
        ":message_part",
        ":operation_part",
    ],
)

library(
    name = "one_sided_part",
    deps = [
        ":operation_part",
        ":window",
        "//src/case:one_sided_rules",
        "//src/case:workload",
    ],
)

library(
    name = "operation_part",
    deps = [
        ":communicators",
        ":handles",
        ":requests",
    ],
)

library(
    name = "plan",
    deps = [
        ":buffer",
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
        ":sequence",
        ":transfers",
        "//src/case:disputes",
        "//src/case:workload",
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
    name = "requests",
    deps = [":builder"],
)

library(
    name = "sequence",
    deps = [
        ":collective_part",
        ":file_part",
        ":messages",
        ":one_sided_part",
        ":operation_part",
    ],
)

library(
    name = "topologies",
    deps = [
        ":builder",
        "//src/case:groups",
    ],
)

library(
    name = "transfers",
    deps = [
        ":flow",
        ":handles",
    ],
)

library(
    name = "window",
    deps = [
        ":hints",
        "//src/case:groups",
    ],
)
