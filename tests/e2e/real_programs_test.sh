#!/usr/bin/env bash
# real_programs_test.sh MPIFUZZ: records Fortran on Debian's two libraries, and programs from Debian's packages.
# shellcheck source=tests/e2e/shell_support.sh
source tests/e2e/shell_support.sh

# records LIBRARY RANKS PATTERN COMMAND...: its types have the pattern, it breaks no rule, and its cases pass.
records() {
  local launcher=("mpiexec.$1" -n "$2")
  [[ $1 == mpich ]] || launcher+=(--allow-run-as-root --oversubscribe)
  rm -rf out
  "$mpifuzz" record --mpi "mpicc.$1" --out out -- "${launcher[@]}" "${@:4}"
  grep -qE "$3" out/types/*.case
  exits 1 grep breaks out/recording.txt
  "$mpifuzz" replay --mpi "mpicc.$1" out >replayed
  exits 1 grep -E '^(FAIL|skipped)' replayed
}

for library in mpich openmpi; do
  for binding in "include 'mpif.h';integer" 'use mpi;integer' 'use mpi_f08;type(MPI_Datatype)'; do
    cat >program.f90 <<END
${binding%;*}
${binding#*;} :: column
integer :: error
real(8) :: matrix(40) = 0
call MPI_Init(error)
call MPI_Type_vector(4, 2, 7, MPI_DOUBLE_PRECISION, column, error)
call MPI_Type_commit(column, error)
call MPI_Bcast(matrix, 1, column, 0, MPI_COMM_WORLD, error)
call MPI_Finalize(error)
end
END
    "mpif90.$library" -w program.f90 -o program
    records $library 2 'stride=7 type=MPI_DOUBLE_PRECISION' ./program
    grep '^bcast' out/last-calls.case
  done
done

cat >old.c <<'END'
#include <mpi.h>
int main(void) {
  int lengths[] = {1, 1};
  MPI_Aint places[] = {0, 24};
  MPI_Datatype members[] = {MPI_INT, MPI_UB}, padded;
  MPI_Init(0, 0);
  MPI_Type_struct(2, lengths, places, members, &padded);
  return MPI_Finalize();
}
END
mpicc.mpich -w old.c -o old
records mpich 1 'resized lb=0 extent=24' ./old
exits 125 "$mpifuzz" record --mpi mpicc.openmpi --out other -- mpiexec.mpich -n 1 ./old 2>errors
grep 'uses another MPI library' errors

# A parallel transform by mpi4py-fft, which h5py then writes through parallel HDF5.
records openmpi 4 '^alltoallw ' /usr/bin/python3 -c '
from mpi4py import MPI
from mpi4py_fft import PFFT, newDistArray
transform = PFFT(MPI.COMM_WORLD, (18, 20, 14), dtype=float)
field = newDistArray(transform, False)
transform.backward(transform.forward(field))
field.write("field.h5", "field", 0)'

# HDF5 sets views only for collective transfers. Each rank has every fourth column.
records openmpi 4 '^write .* into=\[1\*t[0-9]+,1\*t.* overlay=yes all=yes' /usr/bin/python3 -c '
from mpi4py import MPI
import h5py, numpy
rank = MPI.COMM_WORLD.rank
with h5py.File("columns.h5", "w", driver="mpio", comm=MPI.COMM_WORLD) as file:
    for name, chunks in ("plain", None), ("chunked", (5, 8)):
        table = file.create_dataset(name, (10, 16), "f8", chunks=chunks)
        with table.collective:
            table[:, rank::4] = numpy.ones((10, 4))'

echo 'netcdf t { dimensions: t = UNLIMITED; x = 3; variables: float v(t,x); int w(t,x);
  data: v = 1,2,3,4,5,6; w = 1,2,3,4,5,6; }' >t.cdl
records openmpi 1 '^write ' ncmpigen -v 2 -o t.nc t.cdl

sed -E 's/^[0-9]+ +Ns/200 Ns/; s/^[0-9]+ +NBs/32 NBs/; s/^2 +Ps/1 Ps/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
records openmpi 2 ' = struct ' hpcc
exits 0 "$mpifuzz" fuzz --mpi mpicc.openmpi --corpus out --engine libfuzzer --only send "${tame[@]}" --ranks 2 --cases 2000 \
  --out fuzzed
