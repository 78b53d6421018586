// The model of programs, against examples worked by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/case/errors.h"
#include "src/case/file_layout.h"
#include "src/case/parse.h"
#include "src/case/traffic.h"
#include "src/emit/fold.h"

namespace mpifuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Ranks> RanksOf(const Groups& groups) {
  std::vector<Ranks> ranks;
  std::ranges::transform(groups.groups, std::back_inserter(ranks), &Group::ranks);
  return ranks;
}

TEST(Groups, ASplitOrdersByKeyAndLeavesOutTheLast) {
  const Groups split = GroupsOf({{.verb = Making::kSplit, .parts = {2}, .omit = 1, .reversed = true}}, 6);
  EXPECT_THAT(RanksOf(split), ElementsAre(Ranks{4, 2, 0}, Ranks{3, 1}));
  EXPECT_EQ(split.seats[5].member, kNoRank);
}

TEST(Groups, AMergePutsTheHighGroupLast) {
  const CommLevel inter{.verb = Making::kInter, .parts = {2}};
  EXPECT_THAT(RanksOf(GroupsOf({inter, {.verb = Making::kMerge, .reversed = true}}, 5)),
              ElementsAre(Ranks{2, 3, 4, 0, 1}));
}

TEST(Groups, AGridIsRowMajorAndWrapsWherePeriodic) {
  const CommLevel grid{.verb = Making::kCart, .dims = {2, 0}, .periods = {0, 1}};
  const Groups groups = GroupsOf({grid}, 7);
  EXPECT_THAT(groups.groups[0].sources[3], ElementsAre(0, kNoRank, 5, 4));
  EXPECT_EQ(groups.seats[6].member, kNoRank);
  EXPECT_THAT(RanksOf(GroupsOf({grid, {.verb = Making::kCartSub, .keep = {1, 0}}}, 7)),
              ElementsAre(Ranks{0, 3}, Ranks{1, 4}, Ranks{2, 5}));
}

TEST(Traffic, ACallThatSendsAndReceivesHasOneOfEach) {
  Messages step;
  step.traffic = Traffic::kInward;
  step.send = Sending::kSendrecv;
  std::vector<int> slots;
  for (const Message& message : MessagesOf(step, WorldOf(4))) slots.push_back(message.slot);
  EXPECT_THAT(slots, ElementsAre(0, 1, 2));
}

TEST(Reduction, MaxComparesUnsignedNumbersAsSuch) {
  std::array<uint8_t, 2> left = {0x01, 0x90}, right = {0x80, 0x02};
  Combine(Operator::kMax, TypeId::kUNSIGNED_CHAR, left, right.data());
  EXPECT_THAT(left, ElementsAre(0x80, 0x90));
  left = {0x01, 0x90};
  Combine(Operator::kMax, TypeId::kSIGNED_CHAR, left, right.data());
  EXPECT_THAT(left, ElementsAre(0x01, 0x02));
}

TEST(Reduction, TheOrderedUserOperationIsAssociativeButDoesNotCommute) {
  const auto op = [](int a, int b) { return CombineUserBytes(true, a, b); };
  for (int i = 0; i < 1 << 24; i += 37) {
    const int a = i >> 16, b = i >> 8 & 255, c = i & 255;
    ASSERT_EQ(op(op(a, b), c), op(a, op(b, c)));
  }
  EXPECT_NE(op(1, 2), op(2, 1));
}

TEST(Reduction, NoOrderOfASumOfBytesOverflows) {
  for (int members = 1; members <= 128; ++members) {
    const SmallNumbers numbers = NumbersFor(Operator::kSum, TypeId::kINT8_T, 0, members);
    EXPECT_LE(members * std::max(-numbers.low, numbers.low + numbers.modulus - 1), 127);
  }
}

TEST(ProgramRules, EachBrokenOneIsNamed) {
  const std::pair<std::string, std::string> examples[] = {
      {"messages from=MPI_INT mode=ready", "ready send"},
      {"messages from=MPI_INT post=late", "relies on buffering"},
      {"messages from=MPI_INT post=early", "would deadlock"},
      {"messages from=2*MPI_INT into=MPI_INT", "prefix"},
      {"messages from=MPI_INT traffic=all_pairs any_source=yes", "could deadlock"},
      {"messages from=3*MPI_INT send=partitioned partitions=2", "must divide"},
      {"messages from=MPI_INT from_buffer=1 into_buffer=1", "received into"},
      {"messages from=3000000000*MPI_CHAR", "large=yes"},
      {"messages from=9000000000000*MPI_CHAR large=yes", "16 GiB"},
      {"messages from=MPI_INT traffic=all_pairs burst=100000 rounds=100", "4 million calls"},
      {"messages", "from="},
      {"gather from=MPI_INT into=2*MPI_INT", "must be equal"},
      {"allreduce from=MPI_DOUBLE op=band", "does not take this type"},
      {"neighbor_alltoall from=MPI_INT", "needs a topology"},
      {"c = cart dims=[2,2]", "no larger than its group"},
      {"c = intercomm\nscan from=MPI_INT comm=c", "intracommunicator"},
      {"c = comm_dup hint=no_any_tag\nmessages from=MPI_INT comm=c any_tag=yes", "promises"},
      {"barrier comm=nowhere", "not defined"},
      {"barrier style=nonblocking pending=yes\nfinalize", "left pending"},
      {"finalize\nbarrier", "follow MPI_Finalize"},
      {"barrier\nrepeat times=9223372036854775807", "16000"},
  };
  for (const auto& [steps, rule] : examples) {
    const auto parse = [&] { ParseCase("mpifuzz-case 1\nranks 3\n" + steps + "\nend\n", "a.case"); };
    EXPECT_THAT(parse, testing::ThrowsMessage<InputError>(HasSubstr(rule))) << steps;
  }
}

Lines Folded(const std::vector<Lines>& by_rank) {
  Folder folder;
  for (const Lines& statements : by_rank) folder.AddRank(statements);
  Declarations declarations;
  return folder.Finish(declarations);
}

TEST(Fold, RanksShareAStatement) {
  EXPECT_THAT(Folded({{"f(1, 0);"}, {"f(2, 8);"}, {"f(0, 16);"}}),
              ElementsAre("f((rank + 1) % 3, 8 * rank);"));
}

TEST(Fold, RepeatsBecomeALoop) {
  EXPECT_THAT(Folded({{"f(a + 0);", "f(a + 4);", "f(a + 8);", "f(a + 12);", "g(a + 0);"}}),
              ElementsAre("for (int k = 0; k < 4; k++) f(a + 4 * k);", "g(a);"));
}

TEST(Fold, NumbersInNamesStringsAndHexStay) {
  EXPECT_THAT(Folded({{"t1(\"1\", 0x1);"}, {"t1(\"2\", 0x1);"}}),
              ElementsAre("if (rank == 0) t1(\"1\", 0x1);", "else t1(\"2\", 0x1);"));
}

FileLayout LayoutOf(const std::string& lines) {
  const Case c = ParseCase("mpifuzz-case 1\nranks 2\n" + lines + "\nend\n", "a.case");
  return LayoutOfFile(c.types, std::get<FileAccess>(c.steps[0]), 2);
}

// Ints at bytes 0 and 8 of every 12.
const std::string kTwoOfThree = "t = vector count=2 blocklength=1 stride=2 type=MPI_INT\n";

TEST(Files, AViewStartsWhereTheLastMembersAccessEnds) {
  const FileLayout layout =
      LayoutOf(kTwoOfThree + "write from=2*MPI_INT into=t etype=MPI_INT offsets=[1,0] cut=5");
  EXPECT_EQ(layout.shares[1].displacement, 16);
  EXPECT_EQ(layout.size_after, 28);
  EXPECT_EQ(layout.size_before, 23);
}

TEST(Files, ASharedPointerTakesTheMembersInTurn) {
  const FileLayout layout =
      LayoutOf(kTwoOfThree + "read from=t into=[1*MPI_INT,2*MPI_INT] etype=MPI_INT pointer=shared rounds=2");
  EXPECT_EQ(layout.shares[1].InRound(1).first, 16);
  EXPECT_EQ(layout.size_before, 36);
}

TEST(Files, ABrokenRuleIsNamed) {
  const std::string into_t = "\nwrite from=2*MPI_INT into=t etype=MPI_INT";
  for (const auto& [lines, rule] : std::vector<std::pair<std::string, std::string>>{
           {"t = indexed_block blocklength=1 displacements=[1,0] type=MPI_INT" + into_t,
            "0 or more and rise"},
           {"t = resized lb=-4 extent=8 type=MPI_INT" + into_t, "0 or more and rise"},
           {"t = resized lb=0 extent=6 type=MPI_INT" + into_t, "every hole"},
           {"t = contiguous count=2 type=MPI_FLOAT" + into_t, "made of its etype"},
           {"t = contiguous count=0 type=MPI_INT" + into_t, "no data can pass"},
           {kTwoOfThree + into_t + " overlay=yes displacements=[0,8]", "the same byte"},
           {"write from=MPI_FLOAT into=MPI_INT etype=MPI_INT", "whole number of etypes"},
           {"read from=MPI_INT etype=MPI_INT call=split", "only a collective"}}) {
    EXPECT_THAT([&] { LayoutOf(lines); }, testing::ThrowsMessage<InputError>(HasSubstr(rule))) << lines;
  }
  EXPECT_EQ(LayoutOf(kTwoOfThree + into_t + " overlay=yes displacements=[0,4]").size_after, 16);
}

}  // namespace
}  // namespace mpifuzz
