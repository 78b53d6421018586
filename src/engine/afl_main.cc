// Runs a libFuzzer target under afl-fuzz, by the protocol of its fork server: TARGET [FILE]. A worker serves
// input after input, and a new one is forked only when it dies. Each initializes the target after the fork,
// so MPI is never forked. The target needs no compiler of AFL++'s.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <vector>

#include "src/engine/fuzz_target.h"

namespace {

constexpr int kFromFuzzer = 198, kToFuzzer = 199;
constexpr size_t kMapBytes = 1 << 16, kMostInputBytes = 1 << 20;
// Says that options follow, and that they give the size of the map.
constexpr uint32_t kHello = 0x80000001 | 0x40000000 | (kMapBytes - 1) << 1;

// Filled before any constructor of ours has run.
constinit std::array<std::span<uint8_t>, 1024> modules;
constinit size_t module_count = 0;

bool Tell(uint32_t word) { return write(kToFuzzer, &word, sizeof word) == sizeof word; }

void RunInput(const char* path) {
  static std::vector<uint8_t> input(kMostInputBytes);
  const int file = path != nullptr ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
  const ssize_t size = pread(file, input.data(), input.size(), 0);
  if (path != nullptr) close(file);
  LLVMFuzzerTestOneInput(input.data(), std::max<ssize_t>(size, 0));
}

// Edges get places in the map as they are first taken, so that a large library fits without collisions. A new
// worker inherits nothing, so the places are in memory that all of them share.
struct Places {
  uint32_t used;
  std::array<uint16_t, 1 << 24> of_counter;
};

void MoveCounters(uint8_t* map, Places& places) {
  size_t first = 0;
  for (const std::span<uint8_t> counters : std::span(modules).first(module_count)) {
    for (size_t block = 0; block < counters.size(); block += 64) {
      static constexpr std::array<uint8_t, 64> kZeros{};
      const size_t end = std::min(block + kZeros.size(), counters.size());
      if (end - block == kZeros.size() && std::memcmp(&counters[block], kZeros.data(), kZeros.size()) == 0)
        continue;
      for (size_t at = block; at < end; ++at) {
        if (counters[at] == 0) continue;
        uint16_t& place = places.of_counter[(first + at) % places.of_counter.size()];
        if (place == 0) place = 1 + places.used++ % (kMapBytes - 1);
        map[place] = counters[at];
        counters[at] = 0;
      }
    }
    first += counters.size();
  }
}

struct Common {
  volatile bool running;
  Places places;
};

[[noreturn]] void Work(int argc, char** argv, uint8_t* map, Common& common) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const char* const path = argc > 1 ? argv[1] : nullptr;
  LLVMFuzzerInitialize(&argc, &argv);
  for (const std::span<uint8_t> counters : std::span(modules).first(module_count))
    std::ranges::fill(counters, 0);
  for (uint32_t word = 0; read(kFromFuzzer, &word, sizeof word) == sizeof word && Tell(getpid());) {
    common.running = true;
    RunInput(path);
    MoveCounters(map, common.places);
    // With an empty map, afl-fuzz would take the target for broken.
    map[0] = 1;
    common.running = false;
    Tell(0);
  }
  std::exit(EXIT_SUCCESS);
}

}  // namespace

// NOLINTNEXTLINE(*-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void __sanitizer_cov_8bit_counters_init(uint8_t* begin,
                                                                                  uint8_t* end) {
  if (module_count < modules.size() && (module_count == 0 || modules[module_count - 1].data() != begin))
    modules[module_count++] = {begin, end};
}

int main(int argc, char** argv) {
  const char* const map_id = std::getenv("__AFL_SHM_ID");
  if (map_id == nullptr || !Tell(kHello)) {
    const char* const path = argc > 1 ? argv[1] : nullptr;
    LLVMFuzzerInitialize(&argc, &argv);
    RunInput(path);
    return EXIT_SUCCESS;
  }
  __sanitizer_cov_8bit_counters_init(std::begin(mpifuzz::extra_counters), std::end(mpifuzz::extra_counters));
  void* const map = shmat(static_cast<int>(std::strtol(map_id, nullptr, 10)), nullptr, 0);
  void* const shared =
      mmap(nullptr, sizeof(Common), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (map == MAP_FAILED || shared == MAP_FAILED) return EXIT_FAILURE;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (Common& common = *static_cast<Common*>(shared);; common.running = false) {
    const pid_t worker = fork();
    if (worker == 0) Work(argc, argv, static_cast<uint8_t*>(map), common);
    int status = 0;
    if (waitpid(worker, &status, 0) < 0) return EXIT_FAILURE;
    // afl-fuzz may kill a worker for a timeout just after it has answered.
    if (!common.running && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)) return EXIT_FAILURE;
    // A library that ends the process has failed, though afl-fuzz heeds only signals.
    if (common.running) Tell(WIFSIGNALED(status) ? status : SIGABRT);
  }
}
