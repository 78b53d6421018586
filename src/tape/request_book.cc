#include "src/tape/request_book.h"

namespace mpifuzz {
namespace {

constexpr size_t kPlaces = std::tuple_size_v<decltype(Tape::requests)>;

size_t HomeOf(int64_t handle) { return (static_cast<uint64_t>(handle) * 0x9e3779b97f4a7c15 >> 40) % kPlaces; }

}  // namespace

size_t RequestBook::PlaceOf(int64_t handle) const {
  size_t place = HomeOf(handle);
  while (tape_.requests[place].state != Request::kVacant && tape_.requests[place].handle != handle)
    place = (place + 1) % kPlaces;
  return place;
}

Request* RequestBook::Find(int64_t handle) const {
  Request& request = tape_.requests[PlaceOf(handle)];
  return request.state == Request::kVacant ? nullptr : &request;
}

// Libraries give one handle to all sends that are complete at once.
void RequestBook::Add(const Request& request) {
  Request& place = tape_.requests[PlaceOf(request.handle)];
  if (place.state == Request::kVacant && count_ == kPlaces * 3 / 4) {
    ++tape_.lost_requests;
    return;
  }
  count_ += place.state == Request::kVacant ? 1 : 0;
  place = request;
}

// Those behind it that it kept from their places move up.
void RequestBook::Remove(Request& request) {
  size_t gap = &request - tape_.requests.data();
  for (size_t next = (gap + 1) % kPlaces; tape_.requests[next].state != Request::kVacant;
       next = (next + 1) % kPlaces) {
    if ((next - HomeOf(tape_.requests[next].handle)) % kPlaces < (next - gap) % kPlaces) continue;
    tape_.requests[gap] = tape_.requests[next];
    gap = next;
  }
  tape_.requests[gap].state = Request::kVacant;
  --count_;
}

}  // namespace mpifuzz
