#pragma once

#include <unistd.h>

#include <csignal>
#include <ctime>

namespace mpifuzz {

// Calls `handler` on the main thread, for the rest of this program. `period_ns` is less than a second.
inline void StartTicking(clockid_t clock, long period_ns, int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event._sigev_un._tid = getpid();
  timer_t timer = nullptr;
  const itimerspec period{{0, period_ns}, {0, period_ns}};
  if (sigaction(signal, &action, nullptr) == 0 && timer_create(clock, &event, &timer) == 0)
    timer_settime(timer, 0, &period, nullptr);
}

}  // namespace mpifuzz
