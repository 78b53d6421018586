load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/cli:__pkg__",
])

library(
    name = "breadth",
    deps = [
        ":schedule",
        "//src/generate:generator",
        "//src/generate:swarm",
        "//src/steer:step_traits",
        "//src/steer:traits",
    ],
)

library(
    name = "campaign",
    deps = [
        ":search",
        ":triage",
        "//src/report:markdown",
        "//src/store:out_dir",
    ],
)

library(
    name = "confirm",
    deps = [
        ":describe",
        ":investigate",
        "//src/case:print",
        "//src/case:workload",
        "//src/emit:emit_c",
        "//src/launch:confine_protocol",
        "//src/launch:resources",
        "//src/model:literal_map",
        "//src/store:finding",
    ],
)

library(
    name = "describe",
    deps = [
        ":symptom",
        "//src/emit:names",
        "//src/plan:images",
        "//src/plan:planner",
    ],
)

library(
    name = "effort",
    deps = ["//src/launch:deadline"],
)

library(
    name = "inbox",
    deps = [
        ":breadth",
        ":investigate",
    ],
)

library(
    name = "investigate",
    deps = [
        ":pattern",
        ":runner",
        "//src/case:workload",
        "//src/reduce:draft",
        "//src/reduce:minimize",
        "//src/steer:step_traits",
    ],
)

library(
    name = "ledger",
    deps = [
        ":breadth",
        ":effort",
        ":pattern",
        "//src/store:finding",
    ],
)

library(
    name = "pattern",
    deps = [":symptom"],
)

library(
    name = "runner",
    deps = [
        ":effort",
        ":symptom",
        "//src/case:workload",
        "//src/launch:session",
        "//src/plan",
    ],
)

library(
    name = "schedule",
    deps = [
        "//src/case:errors",
        "//src/case:workload",
        "//src/generate:swarm",
    ],
)

library(
    name = "search",
    deps = [
        ":inbox",
        ":ledger",
        ":runner",
        ":schedule",
        "//src/case:errors",
        "//src/generate:generator",
        "//src/steer:step_traits",
    ],
)

library(
    name = "symptom",
    deps = [
        "//src/plan",
        "//src/plan:failure",
        "//src/plan:planner",
        "//src/steer:step_traits",
        "//src/steer:traits",
    ],
)

library(
    name = "triage",
    deps = [
        ":confirm",
        ":describe",
        ":inbox",
        ":ledger",
        "//src/case:print",
    ],
)
