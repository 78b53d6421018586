#include "src/plan/communicators.h"

#include <ranges>

#include "src/plan/hints.h"
#include "src/plan/topologies.h"

namespace mpifuzz {
namespace {

using enum Function;
using Made = Communicators::Made;

const char* NameOfHandle(Making verb) {
  if (verb >= Making::kGraph) return "graph";
  return verb >= Making::kCart ? "grid" : verb == Making::kInter ? "inter" : "comm";
}

void Duplicate(Builder& b, const CommLevel& level, Operand parent, Operand result) {
  if (level.nonblocking) {
    const Operand request = b.Declare("request", CType::kRequest);
    b.Call(kComm_idup, parent, AddressOf(result), AddressOf(request));
    b.Call(kWait, AddressOf(request), Named(Constant::kSTATUS_IGNORE));
    return b.Blame({kComm_idup});
  }
  if (level.hint == Hint::kNone) return b.Call(kComm_dup, parent, AddressOf(result));
  static constexpr std::array kKeys = {"mpi_assert_no_any_tag", "mpi_assert_no_any_source",
                                       "mpi_assert_exact_length", "mpi_assert_allow_overtaking"};
  Hints hints(b);
  hints.Set(kKeys[static_cast<int>(level.hint) - 1], "true");
  // Libraries differ in which of the two they take notice of.
  b.Call(kComm_dup_with_info, parent, hints.handle(), AddressOf(result));
  b.Call(kComm_set_info, result, hints.handle());
  hints.Free();
  b.Blame({kComm_dup_with_info});
}

void Create(Builder& b, const CommLevel& level, int size, Operand parent, Operand result) {
  Ranks members;
  for (int member = 0; member < size - level.omit; ++member) members.push_back(member);
  if (level.reversed) std::ranges::reverse(members);
  if (members.empty()) return b.Call(kComm_create, parent, Named(Constant::kGROUP_EMPTY), AddressOf(result));
  const Operand all = b.Declare("group", CType::kGroup), chosen = b.Declare("group", CType::kGroup);
  b.Call(kComm_group, parent, AddressOf(all));
  b.Call(kGroup_incl, all, Number(std::ssize(members)), b.IntList(members), AddressOf(chosen));
  b.Call(kComm_create, parent, chosen, AddressOf(result));
  b.Call(kGroup_free, AddressOf(chosen));
  b.Call(kGroup_free, AddressOf(all));
  b.Blame({kComm_create});
}

// The leaders meet on a duplicate, where no wildcard receive can be pending.
void Connect(Builder& b, const Made& parent, const Made& made, Operand colour, Operand key) {
  const Group& remote = made.groups.groups[made.groups.groups[made.groups.seats[b.rank].group].peers];
  const Operand half = b.Declare("half", CType::kComm), bridge = b.Declare("bridge", CType::kComm);
  b.Call(kComm_split, parent.handle, colour, key, AddressOf(half));
  b.Call(kComm_dup, parent.handle, AddressOf(bridge));
  b.Call(kIntercomm_create, half, Number(0), bridge, Number(parent.groups.seats[remote.ranks[0]].member),
         Number(0), AddressOf(made.handle));
  b.Call(kComm_free, AddressOf(bridge));
  b.Call(kComm_free, AddressOf(half));
  b.Blame({kIntercomm_create});
}

// For a member of the parent.
void Make(Builder& b, const Made& parent, const Made& made) {
  const CommLevel& level = made.comm.back();
  const auto [index, member] = parent.groups.seats[b.rank];
  const int size = parent.groups.groups[index].size(), colour = ColourOf(level, member, size);
  const Operand key = Number(level.reversed ? -member : 0), result = AddressOf(made.handle);
  switch (level.verb) {
    case Making::kDup:
      return Duplicate(b, level, parent.handle, made.handle);
    case Making::kCreate:
      return Create(b, level, size, parent.handle, made.handle);
    case Making::kInter:
      return Connect(b, parent, made, Number(colour), key);
    case Making::kMerge:
      return b.Call(kIntercomm_merge, parent.handle, Number((index % 2 != 0) != level.reversed), result);
    case Making::kSplit:
      return b.Call(kComm_split, parent.handle,
                    colour == kNoRank ? Named(Constant::kUNDEFINED) : Number(colour), key, result);
    case Making::kSplitType:
      return b.Call(kComm_split_type, parent.handle, Named(Constant::kCOMM_TYPE_SHARED), key,
                    Named(Constant::kINFO_NULL), result);
    default:
      return MakeTopology(b, level, size, made.groups, parent.handle, made.handle);
  }
}

void CheckMembers(Builder& b, const Made& made) {
  const auto [index, member] = made.groups.seats[b.rank];
  b.Check(member == kNoRank ? Op::kExpectOneOf : Op::kExpectOther, Subject::kMembers, made.handle,
          Named(Constant::kCOMM_NULL));
  if (member == kNoRank) return;
  const Group& group = made.groups.groups[index];
  const Call making = b.last_call();
  // How ranks share memory is the library's choice. If it parts them, it parts every one from some other.
  if (made.comm.back().verb == Making::kSplitType) {
    const Operand size = b.Declare("size", CType::kInt);
    b.Call(kComm_size, made.handle, AddressOf(size));
    b.Add(Op::kAssume, size, Number(group.size()));
  }
  const auto expect = [&](Function function, const char* name, int expected) {
    b.Aside([&] {
      const Operand answer = b.Declare(name, CType::kInt);
      b.Call(function, made.handle, AddressOf(answer));
      b.Blame(making);
      b.Expect(Subject::kMembers, answer, Number(expected));
    });
  };
  expect(kComm_size, "size", group.size());
  expect(kComm_rank, "member", member);
  if (made.groups.inter) expect(kComm_remote_size, "remote_size", made.groups.groups[group.peers].size());
  CheckTopology(b, made.comm.back(), made.groups, made.handle);
}

}  // namespace

Communicators::Communicators(Builder& builder, Operand world) : b_(builder) {
  made_.push_back({{}, WorldOf(builder.plan().ranks), world, true});
}

const Made& Communicators::Get(const Comm& comm) {
  const auto known = std::ranges::find(made_, comm, &Made::comm);
  Made* made = known == made_.end() ? nullptr : &*known;
  if (made != nullptr) made->step = b_.step;
  if (made != nullptr && made->live) return *made;
  const Made& parent = Get(Comm(comm.begin(), comm.end() - 1));
  const CommLevel& level = comm.back();
  const bool predefined = level.verb == Making::kSelf;
  if (made == nullptr) {
    const Operand handle = predefined ? Named(Constant::kCOMM_SELF)
                                      : b_.Lasting(b_.Declare(NameOfHandle(level.verb), CType::kComm));
    made = &made_.emplace_back(Made{comm, GroupsOf(parent.groups, level), handle, false, b_.step});
  }
  made->live = true;
  if (!predefined && parent.groups.seats[b_.rank].member != kNoRank) {
    Make(b_, parent, *made);
    CheckMembers(b_, *made);
  }
  return *made;
}

void Communicators::Release(Made& made) {
  if (made.comm.empty() || made.handle.kind == Operand::kConstant) return;
  if (!std::exchange(made.live, false) || made.groups.seats[b_.rank].member == kNoRank) return;
  b_.Call(kComm_free, AddressOf(made.handle));
  b_.Expect(Subject::kHandle, made.handle, Named(Constant::kCOMM_NULL));
}

void Communicators::Free(const Comm& comm) { Release(*std::ranges::find(made_, comm, &Made::comm)); }

void Communicators::FreeAll() {
  for (Made& made : std::views::reverse(made_)) {
    b_.step = made.step;
    Release(made);
  }
}

}  // namespace mpifuzz
