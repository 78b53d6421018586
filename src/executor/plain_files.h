// The files of MPI-IO steps, as they are made and read without MPI. All throw std::system_error.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace mpifuzz {

// Whether the launch has a folder for them that all its ranks see.
bool HasFolderForFiles();

// No name is used twice, since a network file system may remember what one stood for.
std::string PathOfFile(int64_t run, int tag, int64_t maker);

void SaveFile(const char* path, std::span<const uint8_t> bytes, int64_t place);
// Gives the file's size. What it does not have of `bytes` stays as it is.
int64_t LoadFile(const char* path, std::span<uint8_t> bytes, int64_t place);

// Before a failure is reported: a full disk is no fault of the library.
void RequireRoomForFiles();

}  // namespace mpifuzz
