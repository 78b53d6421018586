load("@rules_cc//cc:defs.bzl", "cc_test")

# As a test it replays the seed corpus. To fuzz with it, see docs/testing.md.
cc_test(
    name = "case_parser_fuzzer",
    size = "small",
    srcs = ["case_parser_fuzzer.cc"],
    args = [
        "-runs=0",
        "corpus",
    ],
    data = ["//corpus"],
    linkopts = ["-fsanitize=fuzzer"],
    deps = [
        "//src/case:errors",
        "//src/case:parse",
        "//src/case:print",
        "//src/plan:planner",
        "//src/steer:step_traits",
    ],
)
