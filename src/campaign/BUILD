load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/cli:__pkg__",
])

library(
    name = "baseline",
    deps = [
        ":known_bugs",
        "//src/store:stats",
        "//src/store:versions",
    ],
)

library(
    name = "blame",
    deps = [
        "//src/case:line",
        "//src/case:workload",
        "//src/plan:failure",
    ],
)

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
        ":heritage",
        ":keeping",
        ":run_stats",
        ":search",
        ":timeline",
        ":triage",
        "//src/case:errors",
        "//src/steer:step_traits",
        "//src/store:out_dir",
        "//src/wire:system_counters",
    ],
)

library(
    name = "comparison",
    deps = [":replay"],
)

library(
    name = "confirm",
    deps = [
        ":investigate",
        ":recall",
        ":reproducer",
        ":write_up",
        "//src/store:pattern_words",
    ],
)

library(
    name = "corpus_pool",
    deps = [
        "//src/store:out_dir",
        "//src/wire:case_codec",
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
        ":symptom",
        "//src/case:print",
        "//src/emit:names",
        "//src/plan:images",
        "//src/plan:planner",
        "//src/report:layout",
        "//src/store:picture",
        "//src/wire:confine_protocol",
    ],
)

library(
    name = "division",
    deps = [
        ":membership",
        ":shared_findings",
        "//src/store:claims",
    ],
)

library(
    name = "effort",
    deps = ["//src/launch:deadline"],
)

library(
    name = "gist",
    deps = ["//src/steer:traits"],
)

library(
    name = "guided_search",
    deps = [
        ":corpus_pool",
        ":tracer",
        "//src/case:errors",
        "//src/case:print",
        "//src/guide:novelty",
        "//src/launch:engine",
        "//src/mutate:mutator",
        "//src/store:stats",
    ],
)

library(
    name = "heritage",
    deps = [
        ":baseline",
        ":inbox",
        ":ledger",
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
    srcs = ["generalize.cc"],
    deps = [
        ":kinship",
        ":pattern",
        ":recall",
        ":runner",
        "//src/case:workload",
        "//src/reduce:draft",
        "//src/reduce:drop_settings",
        "//src/reduce:minimize",
        "//src/steer:step_traits",
    ],
)

library(
    name = "join",
    deps = [
        ":known_bugs",
        "//src/report:markdown",
    ],
)

library(
    name = "keeping",
    deps = [
        ":corpus_pool",
        ":coverage_record",
        ":division",
        "//src/report:summary",
    ],
)

library(
    name = "kinship",
    deps = [
        ":gist",
        ":pattern",
    ],
)

library(
    name = "known_bugs",
    deps = [
        ":kinship",
        ":pattern",
        ":replay",
        "//src/launch:resources",
        "//src/store:baseline",
        "//src/store:versions",
    ],
)

library(
    name = "ledger",
    deps = [
        ":breadth",
        ":effort",
        ":kinship",
        ":pattern",
        "//src/store:finding",
    ],
)

library(
    name = "membership",
    deps = [
        "//src/launch:deadline",
        "//src/store:out_dir",
    ],
)

library(
    name = "pattern",
    deps = [
        ":symptom",
        "//src/model:stable_hash",
        "//src/store:finding",
        "//src/store:pattern_words",
        "//src/tune:tuning",
    ],
)

library(
    name = "recall",
    deps = [
        ":runner",
        "//src/case:workload",
        "//src/plan:planner",
        "//src/reduce:draft",
        "//src/reduce:drop_chunks",
        "//src/reduce:join_cases",
    ],
)

library(
    name = "replay",
    deps = [
        ":runner",
        "//src/case:errors",
        "//src/launch:transports",
        "//src/steer:step_traits",
        "//src/store:finding",
    ],
)

library(
    name = "reproducer",
    deps = [
        ":runner",
        "//src/case:workload",
        "//src/launch:resources",
        "//src/launch:sanitizer_report",
        "//src/launch:slowness",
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
    name = "run_stats",
    deps = [
        ":baseline",
        ":search",
    ],
)

library(
    name = "runner",
    deps = [
        ":blame",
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
        "//src/steer:step_traits",
        "//src/wire:case_codec",
    ],
)

library(
    name = "shared_findings",
    deps = [
        ":known_bugs",
        ":ledger",
        "//src/report:markdown",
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
    name = "timeline",
    deps = ["//src/store:stats"],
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
        ":comparison",
        ":confirm",
        ":division",
        ":inbox",
        ":known_bugs",
        ":ledger",
        ":recall",
        ":write_up",
        "//src/case:errors",
        "//src/case:print",
        "//src/store:versions",
    ],
)

library(
    name = "write_up",
    deps = [
        ":describe",
        ":pattern",
        "//src/case:print",
        "//src/case:validate",
        "//src/emit:emit_c",
        "//src/launch:frame_names",
        "//src/launch:platform",
        "//src/launch:target",
        "//src/model:literal_map",
        "//src/report:privacy",
    ],
)
