#pragma once

namespace mpifuzz {

// By how much limits of time must grow on this machine: 1, or more under QEMU's emulation.
int MachineSlowness();

}  // namespace mpifuzz
