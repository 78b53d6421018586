exports_files([
    "fetch-sysroot",
    "make-tarball.sh",
])
