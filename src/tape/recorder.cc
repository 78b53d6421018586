#include "src/tape/recorder.h"

#include <algorithm>
#include <cstring>

namespace mpifuzz {
namespace {

// By End.
constexpr std::array kBuffer = {'b', 'B'}, kCount = {'n', 'N'}, kCounts = {'v', 'V'}, kType = {'t', 'T'},
                     kTypes = {'w', 'W'}, kPeer = {'p', 'P'}, kTag = {'g', 'G'};

constexpr int Bit(int end) { return 1 << end; }

}  // namespace

int Recorder::Running::Make() {
  const bool was_locked = lock.owns_lock();
  if (was_locked) lock.unlock();
  const int result = PassOn(shape, words);
  if (was_locked) lock.lock();
  return result;
}

int Recorder::RunAfresh(const CallShape& shape, Memo& memo, const intptr_t* words, const void* caller) {
  Running call{{shape, words, library_.handle_bytes}, memo, caller, {mutex_, std::defer_lock}, words};
  if (library_.threads != 0) call.lock.lock();
  ++tape_.calls;
  if (shape.kind >= CallKind::kStart) return RunOnRequests(call);
  if (shape.kind >= CallKind::kMessage) return RunTraffic(call);
  std::strncpy(tape_.other_call.data(), shape.name, tape_.other_call.size() - 1);
  const int result = shape.kind <= CallKind::kFreeComm ? RunOther(call) : RunOnType(call);
  tape_.other_call[0] = '\0';
  return result;
}

int Recorder::RunOther(Running& call) {
  if (call.shape.kind == CallKind::kFreeComm) {
    const int64_t handle = CallWords::Item(call[0], 0, library_.handle_bytes);
    // Its attributes' callbacks may still use it.
    const int result = call.Make();
    comms_.erase(handle);
    ++comms_freed_;
    return result;
  }
  tape_.finalizing = true;
  const int result = call.Make();
  tape_.finalized = true;
  return result;
}

int Recorder::RunOnView(Running& call) {
  if (call.Has('u')) {
    views_[call.Word('u')] = {types_.Of(call.Handle('T')).type, types_.Of(call.Handle('t')).type,
                              ++views_set_, call.Word('x')};
  } else {
    views_.erase(CallWords::Item(call[0], 0, sizeof(intptr_t)));
  }
  return call.Make();
}

int Recorder::RunOnType(Running& call) {
  const CallKind kind = call.shape.kind;
  if (kind == CallKind::kView) return RunOnView(call);
  if (kind == CallKind::kConstruct || kind == CallKind::kF90) {
    const auto [entry, out] = kind == CallKind::kF90 ? types_.DescribeF90(call) : types_.Describe(call);
    if (entry.type >= kLeafCount)
      journal_.AddUse(call.shape, nullptr, {.data = {{{1, entry.type}, {}}}}, call.caller);
    const int result = call.Make();
    if (result == 0) types_.Bind(CallWords::Item(out, 0, library_.handle_bytes), entry);
    return result;
  }
  if (kind == CallKind::kCommit || kind == CallKind::kFreeType) {
    const int64_t handle = CallWords::Item(call[0], 0, library_.handle_bytes);
    kind == CallKind::kCommit ? types_.Commit(handle) : types_.Free(handle);
    return call.Make();
  }
  Event unlogged;
  NoteData(call, none_, unlogged);
  const int result = call.Make();
  if (kind == CallKind::kContents && result == 0) types_.BindContents(call);
  return result;
}

Recorder::Comm& Recorder::CommOf(int64_t handle) {
  if (handle == library_.world) return world_;
  const auto [comm, is_new] = comms_.try_emplace(handle);
  if (is_new) library_.describe(handle, &comm->second.about);
  return comm->second;
}

int32_t Recorder::WorldRank(int64_t handle, Comm& comm, int peer) const {
  if (peer == library_.any_source) return kAny;
  if (peer < 0 || peer >= comm.about.members) return kNobody;
  if (&comm == &world_) return peer;
  const auto [known, is_new] = comm.world_ranks.try_emplace(peer);
  if (is_new) known->second = std::max(library_.world_rank(handle, peer), kNobody);
  return known->second;
}

int32_t Recorder::UseOf(Running& call, const std::array<int64_t, 2>& types,
                        const std::array<int64_t, 2>& counts, int present) {
  const auto is_at = [&](int end, intptr_t address) {
    return call.Has(kBuffer[end]) && call.Word(kBuffer[end]) == address;
  };
  const bool in_place = is_at(kRead, library_.in_place) || is_at(kWritten, library_.in_place);
  // The root of a broadcast reads the buffer that others write.
  const std::array bottom = {is_at(call.Has('b') ? kRead : kWritten, 0), is_at(kWritten, 0)};
  const int64_t op = call.Has('o') ? call.Handle('o') : 0, number = call.Has('e') ? call.Int('e') : 0;
  const std::array<int64_t, 7> arguments = {
      types[0],
      types[1],
      counts[0],
      counts[1],
      op,
      number,
      present * 8 + (in_place ? 4 : 0) + (bottom[0] ? 2 : 0) + (bottom[1] ? 1 : 0)};
  Memo& memo = call.memo;
  if (!call.Has('u') && memo.caller == call.caller && memo.edition == types_.edition() &&
      memo.arguments == arguments)
    return memo.use;

  const std::span operators(library_.operators, library_.operator_count);
  const auto known_op = std::ranges::find(operators, op);
  Use use{.in_place = in_place,
          .op = static_cast<int8_t>(known_op == operators.end() ? -1 : known_op - operators.begin()),
          .number = number};
  if (call.Has('u')) {
    const auto set = views_.find(call.Word('u'));
    use.view = set != views_.end() ? set->second : Use::View{Index(TypeId::kBYTE), Index(TypeId::kBYTE)};
    use.view.offset = call.Has('x') ? call.Word('x') : 0;
  }
  for (const int end : {kRead, kWritten}) {
    if ((present & Bit(end)) == 0) continue;
    const TypeBook::Entry entry = types_.Of(types[end]);
    const bool moves = counts[end] > 0 && call.shape.kind > CallKind::kQuery;
    use.data[end] = {counts[end], entry.type, moves && bottom[end] && entry.type >= kLeafCount,
                     moves && !entry.committed};
  }
  memo = {call.caller, types_.edition(), arguments,
          journal_.AddUse(call.shape, call.caller, use, call.caller)};
  return memo.use;
}

void Recorder::NoteData(Running& call, const Comm& comm, Event& event) {
  const CallShape& shape = call.shape;
  const bool is_root = call.Has('h') && call.Int('h') == comm.about.rank;
  std::array<int64_t, 2> types{};
  int present = 0;
  for (const int end : {kRead, kWritten}) {
    if (!call.Has(kType[end]) && !call.Has(kTypes[end])) continue;
    // The standard lets these arguments be anything.
    if ((call.Has(kBuffer[end]) && call.Word(kBuffer[end]) == library_.in_place) ||
        (shape.of_root == end && !is_root) || (comm.about.inter != 0 && shape.kind == CallKind::kCollective))
      continue;
    present |= Bit(end);
    if (call.Has(kType[end])) types[end] = call.Handle(kType[end]);
    event.count[end] = call.Has(kCount[end]) ? call.Count(kCount[end]) : call.Has(kCounts[end]) ? 0 : 1;
    if (!call.Has(kCounts[end])) continue;
    const int peers = !shape.of_neighbors ? comm.about.members
                      : end == kRead      ? comm.about.destinations
                                          : comm.about.sources;
    for (int peer = 0; peer < peers; ++peer) {
      const int64_t count = CallWords::Item(call.Word(kCounts[end]), peer, shape.large ? 8 : 4);
      if (count > 0 && call.Has(kTypes[end])) {
        types[end] = call.HandleAt(kTypes[end], peer);
        UseOf(call, types, {count, count}, Bit(end));
        event.count[end] = count;
      }
      event.count[end] = std::max(event.count[end], count);
    }
    if (call.Has(kTypes[end]) && event.count[end] == 0) present -= Bit(end);
  }
  // A broadcast only reads the root's buffer.
  if (is_root && !call.Has('b') && present == Bit(kWritten)) {
    std::swap(types[kRead], types[kWritten]);
    std::swap(event.count[kRead], event.count[kWritten]);
    present = Bit(kRead);
  }
  event.use = UseOf(call, types, event.count, present);
}

int Recorder::RunTraffic(Running& call) {
  const int64_t handle = call.Has('c') ? call.Handle('c') : 0;
  Comm& comm = call.Has('c') ? CommOf(handle) : none_;
  Event event{.members = comm.about.members, .on_world = &comm == &world_, .inter = comm.about.inter != 0};
  NoteData(call, comm, event);
  for (const int end : {kRead, kWritten}) {
    if (!call.Has(kPeer[end])) continue;
    event.peer[end] = WorldRank(handle, comm, call.Int(kPeer[end]));
    event.tag[end] = call.Int(kTag[end]) == library_.any_tag ? kAny : call.Int(kTag[end]);
  }
  if (call.Has('h')) event.peer[kRead] = call.Int('h');
  // A matched receive does not say where from.
  if (call.shape.kind == CallKind::kMessage && !call.Has('c'))
    event.peer[kWritten] = event.tag[kWritten] = kAny;
  event.in_flight = true;
  if (call.shape.is_plain_message) {
    call.memo.event_edition = call[0] != 0 ? Edition() : 0;
    std::copy_n(&call.words[1], call.memo.words.size(), call.memo.words.begin());
    call.memo.event = event;
  }
  const uint64_t number = requests_.Log(event);
  const int result = call.Make();
  if (Event* const logged = requests_.Logged(number)) logged->in_flight = false;
  event.in_flight = false;
  if (call.shape.persistent || (call.Has('f') && call.IntAt('f') == 0)) requests_.Unlog(number);
  if (result == 0 && call.Has('r')) {
    requests_.Add({call.HandleAt('r'), number, event,
                   call.shape.persistent ? Request::kInactive : Request::kActive, call.shape.persistent});
  }
  return result;
}

void Recorder::Finish(int64_t handle) {
  Request* const request = requests_.Find(handle);
  if (request == nullptr) return;
  if (request->persistent) {
    request->state = Request::kInactive;
  } else {
    requests_.Remove(*request);
  }
}

int Recorder::RunOnRequests(Running& call) {
  const CallKind kind = call.shape.kind;
  // The call overwrites them.
  thread_local std::vector<int64_t> handles;
  handles.resize(call.Has('l') ? std::max(call.Int('l'), 0) : 1);
  Event event{
      .use = UseOf(call, {}, {}, 0), .members = static_cast<int32_t>(handles.size()), .in_flight = true};
  for (int i = 0; i < event.members; ++i) {
    handles[i] = call.HandleAt('q', i);
    Request* const request = handles[i] == library_.null_request ? nullptr : requests_.Find(handles[i]);
    event.count[0] += handles[i] == library_.null_request ? 1 : 0;
    event.count[1] += request != nullptr && request->state == Request::kInactive ? 1 : 0;
    if (request == nullptr || kind == CallKind::kComplete) continue;
    if (kind == CallKind::kStart) {
      ++request->event.starts;
      request->number = requests_.Log(request->event);
      request->state = Request::kActive;
    } else if (Event* const start = requests_.Logged(request->number);
               start != nullptr && request->state == Request::kActive) {
      (kind == CallKind::kCancel ? start->cancelled : start->freed) = true;
    }
    if (kind == CallKind::kFreeRequest) requests_.Remove(*request);
  }
  const uint64_t number = requests_.Log(event);
  const int result = call.Make();
  if (Event* const logged = requests_.Logged(number)) logged->in_flight = false;
  if (kind != CallKind::kComplete) return result;

  const auto finish_at = [&](int index) {
    if (index >= 0 && index < event.members) Finish(handles[index]);
  };
  // After an error it is not known which are done, and none must later be called pending.
  if (result == 0 && ((call.Has('f') && call.IntAt('f') == 0) || (call.Has('k') && call.IntAt('k') == 0))) {
    requests_.Unlog(number);
  } else if (result == 0 && call.Has('i')) {
    finish_at(call.IntAt('i'));
  } else if (result == 0 && call.Has('k')) {
    for (int i = 0; i < std::min(call.IntAt('k'), event.members); ++i) finish_at(call.IntAt('j', i));
  } else {
    for (const int64_t handle : handles) Finish(handle);
  }
  return result;
}

}  // namespace mpifuzz
