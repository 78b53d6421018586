/* MPI_Type_get_contents crashes for contiguous(MPI_CHAR) with arrays longer than needed.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype contiguous, datatypes[2];
  int integers[2];
  MPI_Aint addresses[1];
  memset(integers, 0x5a, sizeof integers);
  memset(addresses, 0x5a, sizeof addresses);
  memset(datatypes, 0x5a, sizeof datatypes);
  MPI_Type_contiguous(1, MPI_CHAR, &contiguous);
  memset(integers, 0x5a, sizeof integers);
  memset(addresses, 0x5a, sizeof addresses);
  memset(datatypes, 0x5a, sizeof datatypes);
  fputs("expected MPI_Type_get_contents to return\n", stderr);
  MPI_Type_get_contents(contiguous, 2, 1, 2, integers, addresses, datatypes);
  MPI_Type_free(&contiguous);
  MPI_Finalize();
  return wrong;
}
