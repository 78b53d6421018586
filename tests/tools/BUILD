sh_test(
    name = "bazel_wrapper_test",
    size = "small",
    srcs = ["bazel_wrapper_test.sh"],
    data = ["//tools:bazel_wrapper"],
    tags = ["no-sanitize"],
)
