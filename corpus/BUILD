filegroup(
    name = "corpus",
    srcs = glob([
        "**/*.case",
        "findings/*/finding.json",
    ]),
    visibility = ["//:__subpackages__"],
)

filegroup(
    name = "reproducers",
    srcs = glob(["findings/**"]),
    visibility = [
        "//:__pkg__",
        "//props:__pkg__",
    ],
)
