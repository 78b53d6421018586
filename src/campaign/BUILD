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
        ":coverage_record",
        ":search",
        ":triage",
        "//src/case:errors",
        "//src/report:markdown",
        "//src/steer:step_traits",
        "//src/store:out_dir",
        "//src/wire:system_counters",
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
        "//src/launch:sanitizer_report",
        "//src/launch:slowness",
        "//src/model:append",
        "//src/model:literal_map",
        "//src/store:finding",
    ],
)

library(
    name = "coverage_record",
    deps = [
        "//src/launch:coverage",
        "//src/launch:symbolizer",
        "//src/report:coverage",
        "//src/store:out_dir",
    ],
)

library(
    name = "describe",
    deps = [
        ":pattern",
        "//src/emit:names",
        "//src/model:stable_hash",
        "//src/plan:images",
        "//src/plan:planner",
    ],
)

library(
    name = "effort",
    deps = ["//src/launch:deadline"],
)

library(
    name = "guided_search",
    deps = [
        ":tracer",
        "//src/case:errors",
        "//src/case:print",
        "//src/guide:novelty",
        "//src/launch:engine",
        "//src/mutate:mutator",
        "//src/store:stats",
        "//src/wire:case_codec",
    ],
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
        "//src/reduce:drop_settings",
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
    deps = [
        ":symptom",
        "//src/model:append",
    ],
)

library(
    name = "rotation",
    deps = [
        ":schedule",
        "//src/launch:transports",
    ],
)

library(
    name = "runner",
    deps = [
        ":effort",
        ":symptom",
        "//src/case:errors",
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
        "//src/model:append",
    ],
)

library(
    name = "search",
    deps = [
        ":guided_search",
        ":inbox",
        ":ledger",
        ":rotation",
        ":runner",
        ":schedule",
        "//src/case:errors",
        "//src/generate:generator",
        "//src/launch:slowness",
        "//src/model:append",
        "//src/steer:step_traits",
        "//src/wire:case_codec",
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
    name = "tracer",
    deps = [
        ":runner",
        "//src/guide:case_features",
    ],
)

library(
    name = "triage",
    deps = [
        ":confirm",
        ":describe",
        ":inbox",
        ":ledger",
        "//src/case:errors",
        "//src/case:print",
    ],
)
