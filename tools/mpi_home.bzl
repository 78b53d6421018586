"""Hands --repo_env=MPI_HOME=PREFIX to the tests that run on an MPI library."""

load(":clang_runtime.bzl", "import_runtime")

def _mpi_home_impl(ctx):
    ctx.file("BUILD", 'exports_files(["defs.bzl"])\n')
    ctx.file("defs.bzl", "MPI_HOME = %r\n" % ctx.os.environ.get("MPI_HOME", ""))

mpi_home = repository_rule(
    implementation = _mpi_home_impl,
    environ = ["MPI_HOME"],
)

_LIBRARY = """
cc_library(
    name = "mpi",
    hdrs = glob(["include*/**/*.h"]),
    includes = {includes},
    linkopts = {linkopts},
    visibility = ["//visibility:public"],
    deps = {deps},
)

# Where the library needs none, libFuzzer still prints its stacks with one.
{runtime}"""

_SMALLEST_RUNTIME = "ubsan_standalone"

def _needed_runtime(ctx, words):
    folders = [word[2:] for word in words if word.startswith("-L")]
    files = ["%s/lib%s.so" % (folder, word[2:]) for folder in folders for word in words if word.startswith("-l")]
    symbols = ctx.execute(["nm", "--dynamic", "--undefined-only"] + files).stdout
    needs = [("__asan_init", "asan"), ("__ubsan_handle_", _SMALLEST_RUNTIME), ("__sanitizer_cov_", _SMALLEST_RUNTIME)]
    return ([name for symbol, name in needs if symbol in symbols] + [None])[0]

def _mpi_library_impl(ctx):
    home = ctx.os.environ.get("MPI_HOME", "") or "mpicc"
    in_prefix = home.startswith("/") and ctx.path(home + "/bin/mpicc").exists
    shown = ctx.execute([home + "/bin/mpicc" if in_prefix else home, "-show"], environment = {"ASAN_OPTIONS": "detect_leaks=0"})
    if shown.return_code != 0:
        fail("%s is neither an MPI library's prefix nor its compiler wrapper: %s" % (home, shown.stderr))
    words = [word for word in shown.stdout.strip().split(" ") if word]
    includes = []
    for folder in [word[2:] for word in words if word.startswith("-I/")]:
        includes.append("include%d" % len(includes))
        ctx.symlink(folder, includes[-1])
    linkopts = [word for word in words if word[:2] in ["-L", "-l"]]
    linkopts += ["-Wl,-rpath," + word[2:] for word in words if word.startswith("-L")]
    needed = _needed_runtime(ctx, words)
    ctx.file("BUILD", _LIBRARY.format(
        includes = includes,
        linkopts = linkopts + ["-rdynamic"],
        deps = [":sanitizer_runtime"] if needed else [],
        runtime = import_runtime(ctx, needed or _SMALLEST_RUNTIME, "sanitizer_runtime"),
    ))

# The same library as a cc_library, for the targets that link it.
mpi_library = repository_rule(
    implementation = _mpi_library_impl,
    environ = ["MPI_HOME"],
    local = True,
)
