#include "src/plan/file_part.h"

#include "src/case/file_layout.h"
#include "src/case/workload.h"
#include "src/plan/hints.h"

namespace mpifuzz {
namespace {

using enum Function;

// The first member makes the file and reads it back, both without MPI.
class ViewPart : public OperationPart {
 public:
  ViewPart(ProgramState& state, const FileAccess& step, Requests& requests)
      : OperationPart(state, step, requests),
        step_(step),
        types_(b_.types()),
        etype_(types_.ShapeOf(step.etype)) {}

  void Open() override {
    if (!IsMember()) return;
    b_.plan().writes_files = true;
    layout_ = LayoutOfFile(types_, step_, OwnGroup().size());
    share_ = layout_.shares[seat_.member];
    path_ = {.kind = Operand::kPath, .ref = tag_, .value = OwnGroup().ranks[0]};
    if (seat_.member == 0) MakeFile();
    SynchronizeGroup();
    OpenFile();
    if (step_.second_view) SetEarlierView();
    SetView();
    AskBeforeAccess();
    if (step_.pointer != FilePointer::kNone) Seek();
    // What these depend on must not change before every member has its answer.
    if (IsShared() || step_.seek == Whence::kEnd || step_.ask == FileQuestion::kSize) SynchronizeGroup();
    if (step_.call == FileCall::kNonblocking) request_ = requests_.Reserve(1, false);
  }

  void Start(int64_t round) override {
    if (!IsMember()) return;
    round_ = round;
    FillMemory();
    const bool in_turns = IsShared() && !step_.collective;
    for (int turn = 0; in_turns && turn < seat_.member; ++turn) SynchronizeGroup();
    CallAccess();
    for (int turn = seat_.member; in_turns && turn < OwnGroup().size(); ++turn) SynchronizeGroup();
  }

  void Check() override {
    if (!IsMember()) return;
    if (step_.call == FileCall::kSplit) b_.Call(FunctionOfStep() + 1, file_, data_.buffer, StatusArgument());
    b_.Blame({FunctionOfStep(), form_});
    Verify(memory_, step_.Reads() ? Subject::kData : Subject::kSourceKept);
    if (!step_.completion.ignore_status && !step_.free_types) b_.Aside([&] { CheckCount(); });
  }

  void Close() override {
    if (!IsMember()) return;
    if (step_.ask == FileQuestion::kPosition) AskPosition();
    b_.Call(kFile_close, AddressOf(file_));
    SynchronizeGroup();
    if (seat_.member == 0) CheckFile();
    OperationPart::Close();
  }

 private:
  bool IsShared() const { return step_.pointer == FilePointer::kShared; }
  bool HasEmptyView() const { return types_.ShapeOf(share_.filetype).bytes == 0; }
  int64_t InEtypes(int64_t bytes) const { return bytes / etype_.bytes; }

  // By the order of calls.def.
  Function FunctionOfStep() const {
    constexpr int kOfPointer = 6, kOfVerb = 17;
    const int style = step_.call == FileCall::kSplit
                          ? (IsShared() ? 3 : 4)
                          : (step_.collective ? 2 : 0) + static_cast<int>(step_.call);
    return kFile_write_at +
           (kOfVerb * static_cast<int>(step_.verb) + kOfPointer * static_cast<int>(step_.pointer) + style);
  }

  const Piece& MemoryOf(int member) const { return Operation::LayoutOf(step_.InMemory(), member); }

  Placed InMemory(int member) const {
    const Piece& piece = MemoryOf(member);
    return {-BoundsOfObject(types_, piece).lower, piece.type, piece.count};
  }

  // From the first copy of the filetype that it touches.
  Placed InFile(const FileShare& share, Stretch stretch) const {
    const Shape& shape = types_.ShapeOf(share.filetype);
    const int64_t start = share.displacement - layout_.base + stretch.first / shape.bytes * shape.Extent();
    stretch.first %= shape.bytes;
    return {start, share.filetype, (stretch.first + stretch.bytes - 1) / shape.bytes + 1, stretch};
  }

  Contents ContentsOfFile() const { return {SaltOf(0, -1)}; }

  void MakeFile() {
    int64_t transfers = 0, payload_bytes = 0;
    for (int member = 0; member < OwnGroup().size() && !step_.Reads(); ++member) {
      const FileShare& share = layout_.shares[member];
      transfers += step_.rounds;
      payload_bytes += step_.rounds * share.first_round.bytes;
      for (int64_t round = 0; round < step_.rounds && share.first_round.bytes > 0; ++round) {
        AddFilling({Filling::kCopy,
                    InFile(share, share.InRound(round)),
                    InMemory(member),
                    {SaltOf(OwnGroup().ranks[member], round)}});
      }
    }
    const int64_t before = std::max<int64_t>(layout_.size_before - layout_.base, 0),
                  after = layout_.size_after - layout_.base;
    // What a file gains without being written is undefined (MPI 4.1, 14.2.4).
    if (after > before) AddFilling({Filling::kUnwritten, {before, TypeId::kCHAR, after - before}});
    Prepare(image_, {.role = Buffer::kFile,
                     .bytes = after,
                     .contents = ContentsOfFile(),
                     .transfers = transfers,
                     .payload_bytes = payload_bytes});
    if (step_.open == Opening::kCreate) return b_.Add(Op::kRemoveFile, path_);
    b_.Add(Op::kSaveFile, path_, BufferAt(image_.current), Number(layout_.base), Number(before));
  }

  void CheckFile() {
    b_.Blame({FunctionOfStep(), form_});
    b_.Aside([&] {
      const Operand size = b_.Declare("file_size", CType::kOffset);
      b_.Add(Op::kLoadFile, path_, BufferAt(image_.current), Number(layout_.base), size);
      Verify(image_, step_.Reads() ? Subject::kSourceKept : Subject::kData);
      b_.Expect(Subject::kFileSize, size, Number(layout_.size_after));
    });
    b_.Add(Op::kRemoveFile, path_);
  }

  void SetHints(Hints& hints) const {
    const bool reads = step_.Reads();
    const auto set_toggle = [&](const char* key, Toggle toggle) {
      if (toggle != Toggle::kAutomatic) hints.Set(key, toggle == Toggle::kEnable ? "enable" : "disable");
    };
    if (step_.cb_buffer_size != 0) hints.Set("cb_buffer_size", step_.cb_buffer_size);
    if (step_.cb_nodes != 0) {
      hints.Set("cb_nodes", step_.cb_nodes);
      // ROMIO otherwise takes one rank of each host at most.
      hints.Set("cb_config_list", "*:*");
    }
    set_toggle(reads ? "romio_cb_read" : "romio_cb_write", step_.buffering);
    set_toggle(reads ? "romio_ds_read" : "romio_ds_write", step_.sieving);
    if (step_.sieve_size != 0)
      hints.Set(reads ? "ind_rd_buffer_size" : "ind_wr_buffer_size", step_.sieve_size);
    if (step_.no_indep_rw) hints.Set("romio_no_indep_rw", "true");
  }

  Operand Mode() const {
    if (step_.open == Opening::kReadWrite) return Named(Constant::kMODE_RDWR);
    if (step_.open == Opening::kOneWay)
      return Named(step_.Reads() ? Constant::kMODE_RDONLY : Constant::kMODE_WRONLY);
    return {.kind = Operand::kFlags,
            .ref = static_cast<int>(Constant::kMODE_CREATE),
            .value = static_cast<int>(Constant::kMODE_WRONLY)};
  }

  void OpenFile() {
    Hints hints(b_);
    SetHints(hints);
    file_ = b_.Declare("file", CType::kFile);
    b_.Call(kFile_open, comm_, path_, Mode(), hints.handle(), AddressOf(file_));
    hints.Free();
    if (step_.atomic) b_.Call(kFile_set_atomicity, file_, Number(1));
  }

  void CallSetView(int64_t displacement, TypeId filetype) {
    const Operand etype = state_.handles.Committed(step_.etype), whole = state_.handles.Committed(filetype);
    b_.Call(kFile_set_view, file_, Number(displacement), etype, whole, b_.Text("native"),
            Named(Constant::kINFO_NULL));
  }

  // The next view must replace all of this one, and put the pointer back.
  void SetEarlierView() {
    CallSetView(share_.displacement + 3, step_.etype);
    b_.Call(IsShared() ? kFile_seek_shared : kFile_seek, file_, Number(2), Named(Constant::kSEEK_SET));
  }

  void SetView() {
    const auto is_default = [](const FileShare& s) {
      return s.filetype == TypeId::kBYTE && s.displacement == 0;
    };
    if (!step_.second_view && std::ranges::all_of(layout_.shares, is_default)) return;
    CallSetView(share_.displacement, share_.filetype);
    for (const TypeId type : {share_.filetype, step_.etype}) {
      if (step_.free_types && !IsLeaf(type)) state_.handles.Release(type);
    }
  }

  // Where an etype starts is not clear if its data does not start there.
  bool EtypesHavePlaces() const { return !HasEmptyView() && etype_.true_bounds.lower == 0; }

  void Seek() {
    constexpr int64_t kDetour = 3;
    const int64_t offset = InEtypes(layout_.shares[IsShared() ? 0 : seat_.member].first_round.first);
    const auto seek = [&](int64_t by, Constant whence) {
      b_.Call(IsShared() ? kFile_seek_shared : kFile_seek, file_, Number(by), Named(whence));
    };
    if (step_.seek == Whence::kCurrent && !HasEmptyView()) {
      seek(offset + kDetour, Constant::kSEEK_SET);
      seek(-kDetour, Constant::kSEEK_CUR);
    } else if (step_.seek == Whence::kEnd && EtypesHavePlaces()) {
      seek(offset - InEtypes(share_.BytesBefore(types_, layout_.size_before) + etype_.bytes - 1),
           Constant::kSEEK_END);
    } else if (offset != 0) {
      seek(offset, Constant::kSEEK_SET);
    }
    // So that a wrong seek is not blamed on the access.
    if (step_.seek != Whence::kSet && !HasEmptyView()) ExpectPosition(offset);
  }

  void Ask(Subject subject, const char* name, int64_t expected, Function function, auto... arguments) {
    b_.Aside([&] {
      const Operand answer = b_.Declare(name, CType::kOffset);
      b_.Call(function, file_, arguments..., AddressOf(answer));
      b_.Expect(subject, answer, Number(expected));
    });
  }

  void ExpectPosition(int64_t etypes) {
    Ask(Subject::kFilePlace, "position", etypes, IsShared() ? kFile_get_position_shared : kFile_get_position);
  }

  void AskView() {
    const Operand displacement = b_.Declare("displacement", CType::kOffset),
                  size = b_.Declare("size", CType::kInt);
    const std::array handles = {b_.Declare("etype", CType::kDatatype),
                                b_.Declare("filetype", CType::kDatatype)};
    // Room for MPI_MAX_DATAREP_STRING characters.
    const Operand name = b_.DeclareArray("datarep", CType::kChar, 256);
    b_.Call(kFile_get_view, file_, AddressOf(displacement), AddressOf(handles[0]), AddressOf(handles[1]),
            name);
    b_.Expect(Subject::kFilePlace, displacement, Number(share_.displacement));
    for (const auto& [handle, type] : {std::pair(handles[0], step_.etype), {handles[1], share_.filetype}}) {
      b_.Call(kType_size, handle, AddressOf(size));
      b_.Blame({kFile_get_view});
      b_.Expect(Subject::kFilePlace, size, Number(types_.ShapeOf(type).bytes));
      if (!IsLeaf(type)) state_.handles.Free(handle);
    }
  }

  void AskBeforeAccess() {
    if (step_.ask == FileQuestion::kSize)
      Ask(Subject::kFileSize, "file_size", layout_.size_before, kFile_get_size);
    if (step_.ask == FileQuestion::kView) b_.Aside([&] { AskView(); });
    if (step_.ask != FileQuestion::kByteOffset || !EtypesHavePlaces()) return;
    for (const int64_t byte : {share_.first_round.first, share_.InRound(1).first}) {
      Ask(Subject::kFilePlace, "place", share_.PlaceOf(types_, byte), kFile_get_byte_offset,
          Number(InEtypes(byte)));
    }
  }

  void AskPosition() {
    if (IsShared()) SynchronizeGroup();
    const int64_t end = layout_.shares[IsShared() ? 0 : seat_.member].InRound(step_.rounds).first;
    // After a short read, the standard's formula and its words give different answers.
    if (HasEmptyView() || (step_.Reads() && end > share_.BytesBefore(types_, layout_.size_before))) return;
    ExpectPosition(InEtypes(end));
  }

  // Of this round's bytes, those that must be moved, and whether no more may be.
  struct Amount {
    int64_t bytes;
    bool exact;
  };

  // A file that ends inside an etype leaves open whether that one is read. With MPI_BYTE, likewise an item.
  Amount AmountOfRound() const {
    const Stretch wanted = share_.InRound(round_);
    const int64_t present = share_.BytesBefore(types_, layout_.size_before) - wanted.first;
    if (!step_.Reads() || present >= wanted.bytes || wanted.bytes == 0) return {wanted.bytes, true};
    const int64_t unit =
        step_.etype == TypeId::kBYTE ? types_.ShapeOf(MemoryOf(seat_.member).type).bytes : etype_.bytes;
    return {std::max<int64_t>(present, 0) / unit * unit, present % unit == 0};
  }

  void FillMemory() {
    const Placed placed = InMemory(seat_.member);
    const int64_t bytes = BoundsOfObject(types_, MemoryOf(seat_.member)).Extent();
    if (!step_.Reads()) {
      AddFilling({Filling::kOwn, placed});
      return Prepare(memory_,
                     {.role = Buffer::kSource, .bytes = bytes, .contents = {SaltOf(b_.rank, round_)}});
    }
    const Stretch wanted = share_.InRound(round_);
    const int64_t moved = AmountOfRound().bytes;
    if (moved > 0)
      AddFilling({Filling::kCopy, placed, InFile(share_, {wanted.first, moved}), ContentsOfFile()});
    // The standard does not say that a short read leaves the remaining entries alone.
    if (moved < wanted.bytes)
      AddFilling({Filling::kAnything,
                  {placed.offset, placed.type, placed.count, Stretch{moved, wanted.bytes - moved}}});
    Prepare(memory_, {.role = Buffer::kDestination, .bytes = bytes, .transfers = 1, .payload_bytes = moved});
  }

  Operand StatusArgument() {
    if (step_.completion.ignore_status) return Named(Constant::kSTATUS_IGNORE);
    status_ = b_.Scratch("status", CType::kStatus);
    b_.Add(Op::kPoison, status_);
    return AddressOf(status_);
  }

  void CallAccess() {
    const Piece& piece = MemoryOf(seat_.member);
    const Operand address = BufferAt(memory_.current, InMemory(seat_.member).offset);
    data_ = step_.AtBottom()
                ? Data{Named(Constant::kBOTTOM), Number(1), AbsoluteType(address, piece, piece.count, false)}
                : Data{address, Number(piece.count), TypeOf(piece)};
    std::vector<Operand> arguments = {file_, data_.buffer, data_.count, data_.type};
    if (step_.pointer == FilePointer::kNone)
      arguments.insert(arguments.begin() + 1, Number(InEtypes(share_.InRound(round_).first)));
    if (step_.call == FileCall::kBlocking) arguments.push_back(StatusArgument());
    if (step_.call == FileCall::kNonblocking) {
      arguments.push_back(AddressOf(requests_.Handle(request_)));
      status_ = requests_.Status(request_);
      requests_.Activate(request_);
    }
    b_.Call(FunctionOfStep(), form_, arguments);
  }

  void CheckCount() {
    const auto [bytes, exact] = AmountOfRound();
    const int64_t item =
        step_.AtBottom() ? share_.first_round.bytes : types_.ShapeOf(MemoryOf(seat_.member).type).bytes;
    if (!exact) return;
    const Operand count = b_.Scratch("count", CType::kInt);
    b_.Call(kGet_count, AddressOf(status_), data_.type, AddressOf(count));
    b_.Blame({FunctionOfStep(), form_});
    b_.Expect(Subject::kAmount, count,
              bytes == 0          ? Number(0)
              : bytes % item == 0 ? Number(bytes / item)
                                  : Named(Constant::kUNDEFINED));
  }

  const FileAccess& step_;
  const TypeTable& types_;
  const Shape& etype_;
  FileLayout layout_;
  FileShare share_;
  Side memory_, image_;
  Operand path_, file_, status_;
  Data data_;
  int request_ = 0;
  int64_t round_ = 0;
};

}  // namespace

std::unique_ptr<OperationPart> FilePart(ProgramState& state, const FileAccess& step, Requests& requests) {
  return std::make_unique<ViewPart>(state, step, requests);
}

}  // namespace mpifuzz
