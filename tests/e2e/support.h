// What the end-to-end suites share. They see mpifuzz only as a user does: a program, its output, its files.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mpifuzz::e2e {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

Strings operator+(Strings first, const Strings& second);
Strings Lines(const std::string& text);

std::string ReadFile(const fs::path& path);  // "" if it is missing.
void WriteFile(const fs::path& path, const std::string& text);
void WriteScript(const fs::path& path, const std::string& body);

// The contents of every file below a folder, by relative path.
std::map<std::string, std::string> FilesIn(const fs::path& folder);

// Polls. The default limit is only there to end a broken test, so it is long enough for a very busy machine.
[[nodiscard]] bool Eventually(const std::function<bool()>& condition,
                              std::chrono::seconds patience = std::chrono::minutes(2));

struct Result {
  int status = -1;  // 128 + N stands for signal N.
  std::string out, err;
};

// EXPECT_TRUE(Exits(2, result)) shows the output when it fails.
testing::AssertionResult Exits(int status, const Result& result);

class Process {
 public:
  // `env` holds NAME=VALUE settings. Standard output goes to the descriptor `out`, if one is given.
  explicit Process(Strings command, Strings env = {}, int out = -1);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  bool Running();
  void Signal(int signal);
  Result Wait();

 private:
  pid_t pid_;
  fs::path out_, err_;
  std::optional<int> status_;
};

// A file from the test's `data`, whose path the BUILD file passes in a variable.
fs::path DataFile(const char* variable);

// The compiler wrapper of the library under test, as an absolute path.
fs::path Wrapper();
Result Compile(const Strings& arguments);
Result CompileStrictly(const fs::path& source);

// Command lines: of mpifuzz alone, and of one of its commands on the library under test.
Strings Mpifuzz(const Strings& arguments);
Strings OnLibrary(const std::string& command, const Strings& arguments = {});
Result Execute(const Strings& command, const Strings& env = {});

// The options that plant faults of the faulty layer, separated by commas, in the ranks.
Strings Planting(const std::string& faults);

// The options of a search with these features and no other awkward ones. Real libraries have bugs of their
// own, which nearly all need one of those.
Strings Only(const std::string& features);

// The folders of the findings in an output folder, in order.
std::vector<fs::path> FindingsIn(const fs::path& out);

// Runs each test in a new, empty working folder.
class EndToEnd : public testing::Test {
 protected:
  void SetUp() override;
};

}  // namespace mpifuzz::e2e
