load("//tools:cc.bzl", "gtest")

gtest(
    name = "bookkeeping_test",
    deps = [
        "//src/campaign:inbox",
        "//src/campaign:kinship",
        "//src/campaign:ledger",
    ],
)

gtest(
    name = "case_text_test",
    deps = [
        "//src/case:errors",
        "//src/case:parse",
        "//src/case:print",
    ],
)

gtest(
    name = "generate_test",
    size = "medium",
    deps = [
        "//src/case:errors",
        "//src/case:validate",
        "//src/generate:generator",
        "//src/steer:step_traits",
    ],
)

gtest(
    name = "minimize_test",
    size = "medium",
    deps = [
        "//src/case:print",
        "//src/generate:generator",
        "//src/reduce:minimize",
        "//src/steer:step_traits",
    ],
)

gtest(
    name = "model_test",
    deps = [
        "//src/case:parse",
        "//src/model:entries",
        "//src/model:scalar_values",
    ],
)

gtest(
    name = "quantities_test",
    deps = [
        "//src/case:errors",
        "//src/cli:quantities",
    ],
)

gtest(
    name = "stall_meter_test",
    deps = ["//src/launch:stall_meter"],
)

gtest(
    name = "programs_test",
    deps = [
        "//src/case:errors",
        "//src/case:file_layout",
        "//src/case:parse",
        "//src/case:traffic",
        "//src/emit:fold",
    ],
)

gtest(
    name = "guide_test",
    deps = [
        "//src/case:parse",
        "//src/guide:case_features",
        "//src/guide:cover",
        "//src/guide:novelty",
        "//src/launch:sanitizer_report",
        "//src/report:coverage",
    ],
)

gtest(
    name = "setups_test",
    deps = [
        "//src/case:errors",
        "//src/launch:gate",
        "//src/reduce:drop_settings",
        "//src/tune:tuning",
    ],
)

gtest(
    name = "records_test",
    deps = [
        "//src/case:errors",
        "//src/report:markup",
        "//src/report:privacy",
        "//src/store:baseline",
        "//src/store:pattern_words",
        "//src/store:versions",
    ],
)
