#pragma once

namespace mpifuzz {

// By how much limits of time must grow on this machine: 1 on real hardware, more under an emulator. Load does
// not change it.
int MachineSlowness();

}  // namespace mpifuzz
