"""Hands --repo_env=MPI_HOME=PREFIX to the tests that run on an MPI library."""

def _mpi_home_impl(ctx):
    ctx.file("BUILD", 'exports_files(["defs.bzl"])\n')
    ctx.file("defs.bzl", "MPI_HOME = %r\n" % ctx.os.environ.get("MPI_HOME", ""))

mpi_home = repository_rule(
    implementation = _mpi_home_impl,
    environ = ["MPI_HOME"],
)
