"""Builds programs that run on glibc 2.28, with a GCC that was built for it."""

_TOOLCHAIN = """
load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

filegroup(name = "nothing")

filegroup(
    name = "loader",
    srcs = ["lib64/ld-2.28.so"],
    visibility = ["//visibility:public"],
)

cc_toolchain_config(
    name = "config",
    abi_libc_version = "2.28",
    abi_version = "local",
    compile_flags = [
        "-fno-canonical-system-headers",
        "-fstack-protector",
        "-fno-omit-frame-pointer",
        # Debian's header-only libraries. Its C library's headers come too late to be used.
        "-idirafter/usr/include",
    ],
    compiler = "gcc",
    cpu = "k8",
    cxx_builtin_include_directories = {includes},
    host_system_name = "local",
    link_flags = ["-fno-lto", "-Wl,-z,relro,-z,now", "-pthread", "-ldl", "-lrt"],
    opt_compile_flags = ["-O2", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"],
    opt_link_flags = ["-Wl,--gc-sections"],
    target_libc = "glibc",
    target_system_name = "local",
    tool_paths = {tools},
    toolchain_identifier = "old-glibc",
)

cc_toolchain(
    name = "gcc",
    all_files = ":nothing",
    compiler_files = ":nothing",
    dwp_files = ":nothing",
    linker_files = ":nothing",
    objcopy_files = ":nothing",
    strip_files = ":nothing",
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    toolchain = ":gcc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
"""

def _output_of(ctx, command):
    result = ctx.execute(command, timeout = 1800)
    if result.return_code != 0:
        fail(result.stderr)
    return result.stdout.strip()

def _old_glibc_impl(ctx):
    prefix = _output_of(ctx, [ctx.path(Label(":fetch-sysroot"))])
    names = ["ar", "cpp", "gcc", "gcov", "ld", "llvm-cov", "nm", "objcopy", "objdump", "strip"]
    ctx.symlink(prefix + "/x86_64-conda-linux-gnu/sysroot/lib64", "lib64")
    ctx.file("BUILD", _TOOLCHAIN.format(
        includes = [prefix, "/usr/include"],
        tools = {name: "%s/bin/x86_64-conda-linux-gnu-%s" % (prefix, name) for name in names},
    ))

# Fetched only when something is built with it.
old_glibc = repository_rule(
    implementation = _old_glibc_impl,
    environ = ["XDG_CACHE_HOME"],
    local = True,
)

_TOOLCHAINS = "//command_line_option:extra_toolchains"

_to_old_glibc = transition(
    implementation = lambda _settings, _attr: {_TOOLCHAINS: ["@old_glibc//:toolchain"]},
    inputs = [],
    outputs = [_TOOLCHAINS],
)

for_old_glibc = rule(
    implementation = lambda ctx: [DefaultInfo(files = depset(ctx.files.program))],
    attrs = {"program": attr.label(cfg = _to_old_glibc)},
)
