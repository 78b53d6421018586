#include "src/executor/probe.h"

#include <algorithm>
#include <array>

#include "src/executor/plain_files.h"
#include "src/plan/calls.h"

namespace mpifuzz {
namespace {

bool HasSize(const mpifuzz_binding& binding, int64_t handle, int bytes) {
  int size = -1;
  const std::array arguments = {handle, reinterpret_cast<int64_t>(&size)};
  return binding.calls[mpifuzz_Type_size][0](arguments.data()) == 0 && size == bytes;
}

bool HasF90(const mpifuzz_binding& binding, const Leaf& leaf) {
  const int64_t undefined = binding.constants[static_cast<int>(Constant::kUNDEFINED)];
  int64_t handle = 0;
  const std::array arguments = {leaf.precision < 0 ? undefined : leaf.precision,
                                leaf.range < 0 ? undefined : leaf.range, reinterpret_cast<int64_t>(&handle)};
  const bool integer = leaf.f90 == F90Kind::kInteger;
  const mpifuzz_call create =
      binding.calls[integer                      ? mpifuzz_Type_create_f90_integer
                    : leaf.f90 == F90Kind::kReal ? mpifuzz_Type_create_f90_real
                                                 : mpifuzz_Type_create_f90_complex][0];
  return create != nullptr && create(&arguments[integer ? 1 : 0]) == 0 &&
         HasSize(binding, handle, leaf.bytes);
}

// The size of a Fortran type is the choice of a compiler that we cannot ask. One that differs from the usual
// is no fault, so the type is left out. For a C type, a wrong size is a finding.
bool Has(const mpifuzz_binding& binding, TypeId id) {
  const Leaf& leaf = LeafOf(id);
  const mpifuzz_leaf& bound = binding.leaves[Index(id)];
  if (!bound.available) return false;
  if (leaf.IsPair())
    return Has(binding, leaf.first) && (!leaf.fortran || HasSize(binding, bound.handle, leaf.bytes));
  if (bound.bytes != leaf.bytes || bound.alignment != leaf.alignment) return false;
  if (leaf.f90 != F90Kind::kNone) return Has(binding, TypeId::kINTEGER) && HasF90(binding, leaf);
  // A build without C++ need not support its types (MPI 4.1, 3.2.2).
  if (leaf.name.starts_with("MPI_CXX_")) return !HasSize(binding, bound.handle, 0);
  return !leaf.fortran || HasSize(binding, bound.handle, leaf.bytes);
}

}  // namespace

Capabilities Probe(const mpifuzz_binding& binding) {
  Capabilities capabilities{.x_calls = true, .c_calls = true, .c_file_calls = true};
  for (int i = 0; i < kLeafCount; ++i) capabilities.leaves[i] = Has(binding, TypeId{i});
  const auto has = [&](int function, Form form) {
    return binding.calls[function][static_cast<int>(form)] != nullptr;
  };
  const auto note_c_form = [&](int function) {
    const bool of_files = ChapterOf(Function{} + function) == Chapter::kFiles;
    (of_files ? capabilities.c_file_calls : capabilities.c_calls) &= has(function, Form::kC);
  };
#define CALL(name, chapter, forms, ...) forms(name)
#define CALL_C(name, ...) WITH_C(name)
#define PLAIN(name)
#define NEW PLAIN
#define WITH_C(name) note_c_form(mpifuzz_##name);
#define NEW_C WITH_C
#define WITH_X(name) capabilities.x_calls &= has(mpifuzz_##name, Form::kX);
#define WITH_X_C(name) WITH_X(name) WITH_C(name)
#include "src/mpi/calls.def"
  const auto has_all = [&](int first, int last) {
    return std::all_of(&binding.calls[first], &binding.calls[last + 1],
                       [](const auto& forms) { return forms[0] != nullptr; });
  };
  capabilities.isendrecv = has_all(mpifuzz_Isendrecv, mpifuzz_Isendrecv_replace);
  capabilities.partitioned = has_all(mpifuzz_Psend_init, mpifuzz_Parrived);
  capabilities.persistent_collectives = has_all(mpifuzz_Barrier, mpifuzz_Exscan_init);
  capabilities.files = has_all(mpifuzz_File_open, mpifuzz_File_close) && HasFolderForFiles();
  capabilities.threads = binding.threads != 0 || !binding.asked_for_threads;
  return capabilities;
}

}  // namespace mpifuzz
