filegroup(
    name = "profiles",
    srcs = glob(["*.toml"]),
    visibility = ["//:__subpackages__"],
)
