// One rank's part in an operation, and what such parts share.
#pragma once

#include <map>

#include "src/plan/communicators.h"
#include "src/plan/handles.h"
#include "src/plan/requests.h"

namespace mpifuzz {

// What lasts from step to step within a thread.
struct ProgramState {
  Builder& builder;
  Handles& handles;
  Communicators communicators;
  int tag_stride;                                 // Tags that differ by a multiple of it belong to one step.
  std::map<int64_t, int32_t> numbered_buffers{};  // The first buffer with each number.
};

// The calls are made in the order declared, with Start and Check once for each round. Between those two the
// requests are completed.
class OperationPart {
 public:
  OperationPart(ProgramState& state, const Operation& step, Requests& requests);
  virtual ~OperationPart() = default;
  OperationPart(const OperationPart&) = delete;
  OperationPart& operator=(const OperationPart&) = delete;

  virtual void Open() = 0;
  virtual void Start(int64_t round) = 0;
  // Frees what the step frees while it is in use. After the last Start.
  void FreeEarly();
  virtual void Check() = 0;
  virtual void Close() { FreeTemporaryTypes(); }

 protected:
  // The memory of one side, which each round fills anew.
  struct Side {
    int64_t number = 0;
    int32_t first = Buffer::kNone, current = Buffer::kNone;

    bool Exists() const { return first != Buffer::kNone; }
  };

  // Adds a buffer whose fillings are those added since the last one, and fills it.
  void Prepare(Side& side, Buffer buffer);
  void AddFilling(const Filling& filling) { *b_.plan().fillings.Extend(1) = filling; }
  void Verify(const Side& side, Subject subject);

  // Differs for every rank, step and round. Round -1 is what persistent requests find when they are made.
  int64_t SaltOf(int rank, int64_t round) const;
  // A committed type for a call.
  Operand TypeOf(const Piece& layout);
  // A type for MPI_BOTTOM that holds `count` copies at `address`, and has their extent.
  Operand AbsoluteType(Operand address, const Piece& layout, int64_t count, bool repeated);

  // A barrier of all ranks.
  void Synchronize();
  // Of the members alone.
  void SynchronizeGroup();
  bool IsMember() const { return seat_.member != kNoRank; }

  const Group& OwnGroup() const { return groups_.groups[seat_.group]; }

  ProgramState& state_;
  Builder& b_;
  Requests& requests_;
  const Groups& groups_;
  const Operand comm_;
  const Groups::Seat seat_;
  const Form form_;
  const int tag_;
  Side source_, destination_;

 private:
  void FreeTemporaryTypes();

  const Operation& step_;
  int32_t first_filling_ = 0;
  std::vector<Operand> temporary_types_;
  std::vector<TypeId> used_types_;
};

}  // namespace mpifuzz
