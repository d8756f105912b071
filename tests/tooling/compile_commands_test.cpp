#include "runtime/support/compile_commands.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/harness/child_process.h"
#include "tests/harness/scratch_folder.h"

namespace shunt {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using namespace std::string_literals;

constexpr MethodName kIndexOf{.holder = "java/lang/String", .name = "indexOf", .descriptor = "(Ljava/lang/String;)I"};

CompileCommands commandsOf(std::string_view text) {
  CompileCommands commands;
  commands.read(text, "the test");
  return commands;
}

CompileCommands commandsInFile(const std::string& contents) {
  const harness::ScratchFolder folder;
  CompileCommands commands;
  commands.readFile(folder.write("commands", contents));
  return commands;
}

TEST(CommandSyntax, EachSpellingMatches) {
  for (const char* text : {"exclude,java/lang/String.indexOf", "exclude java.lang.String::indexOf",
                           "exclude java/lang/String indexOf", " Exclude , java.lang.String.indexOf ", "exclude,*.*",
                           "exclude,*::index*", "exclude,*Str*.*Of", "exclude,java/*.indexOf(Ljava/lang/String;)I",
                           "exclude,*::indexOf,(Ljava.lang.String;)", "exclude,*.indexOf (L", "exclude,*.*,true",
                           "option,*::indexOf,exclude", "option,*.*,bool,exclude,true", "exclude,*.* # all"}) {
    const CompileCommands commands = commandsOf(text);
    EXPECT_TRUE(commands.apply(CompileAction::Exclude, kIndexOf)) << text;
    EXPECT_FALSE(commands.apply(CompileAction::Inline, kIndexOf)) << text;
    EXPECT_EQ(commands.messages().warnings, "") << text;
  }
}

TEST(CommandSyntax, OtherMethodsDoNotMatch) {
  for (const char* text : {"exclude,String.indexOf", "exclude,*.index", "exclude,*.indexof", "exclude,*.indexOf(I)I",
                           "exclude,*.*\nexclude,*.indexOf,false", "# exclude,*.*", "exclude,java/lang/String true"}) {
    const CompileCommands commands = commandsOf(text);
    EXPECT_FALSE(commands.apply(CompileAction::Exclude, kIndexOf)) << text;
    EXPECT_EQ(commands.messages().warnings, "") << text;
  }
}

TEST(CommandSyntax, ABadLineIsNamedAndTheRestIsRead) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"break,*.*", "'break' is not supported"},
      {"option,*.*,PrintInlining", "'PrintInlining' is not supported"},
      {"inline", "expected a pattern"},
      {"inline,String", "expected a pattern"},
      {"inline,A.b c", "text after"},
      {"inline,A::b c", "text after"},
      {"inline,A.b(*)", "no wildcards"},
  };
  for (const auto& [line, cause] : causes) {
    const CompileCommands commands = commandsOf(line + "\nexclude,*.*");
    EXPECT_THAT(commands.messages().warnings, AllOf(HasSubstr(line), HasSubstr(cause)));
    EXPECT_TRUE(commands.apply(CompileAction::Exclude, kIndexOf));
  }
}

TEST(CommandSyntax, CompileOnlyTakesClassesAndMethods) {
  for (const char* list : {"java/lang/String", "A.b,.indexOf", "java.lang.String::indexOf", "::indexOf"}) {
    CompileCommands commands;
    commands.readCompileOnly(list);
    EXPECT_TRUE(commands.apply(CompileAction::CompileOnly, kIndexOf)) << list;
    EXPECT_FALSE(commands.apply(CompileAction::CompileOnly, {.holder = "C", .name = "d", .descriptor = "()V"}));
  }
}

TEST(CommandFiles, ReadAlikeHoweverTheyWereSaved) {
  const std::string expected = commandsInFile("inline,A.b\nprint,C.d\n").messages().echo;
  EXPECT_THAT(expected, HasSubstr("CompileCommand: print C.d"));
  for (const char* contents : {"\xEF\xBB\xBFinline,A.b\r\nprint,C.d\r\n", "inline,A.b\rprint,C.d",
                               "# hints\n\n\tinline\tA.b  \n \nPRINT, C.d\n\n"}) {
    const CompileCommands commands = commandsInFile(contents);
    EXPECT_EQ(commands.messages().echo, expected);
    EXPECT_EQ(commands.messages().warnings, "");
  }
}

TEST(CommandFiles, AnUnreadableOneIsNamed) {
  EXPECT_THAT(commandsInFile("\xFF\xFEq\0u\0"s).messages().warnings, HasSubstr("UTF-16"));
  CompileCommands commands;
  commands.readFile("/no/such/hints");
  EXPECT_THAT(commands.messages().warnings, HasSubstr("/no/such/hints"));
}

// This is how JMH finds out whether a VM has compiler blackholes.
TEST(CommandEcho, StopsAtQuiet) {
  const auto printed = [](const char* first) {
    const harness::Outcome outcome = harness::runShunt(
        {"-XX:+UnlockExperimentalVMOptions", first, "-XX:CompileCommand=blackhole,some/fake/Class.method", "-version"});
    EXPECT_EQ(outcome.status, 0);
    return outcome.output + outcome.errors;
  };
  EXPECT_THAT(printed("-Xmixed"), HasSubstr("CompileCommand"));
  EXPECT_THAT(printed("-XX:CompileCommand=quiet"), Not(HasSubstr("CompileCommand")));
}

// The parameter is the highest tier.
class CommandEffects : public testing::TestWithParam<int> {
 protected:
  static harness::Outcome run(const std::string& commands, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"-Xbatch", fmt::format("-XX:TieredStopAtLevel={}", GetParam()),
                                         "-XX:CompileCommand=quiet\n" + commands});
    harness::Outcome outcome = harness::runShunt(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.output, HasSubstr("sum -245112353\n"));
    return outcome;
  }

  static std::string printedBy(const std::string& option, const std::string& commands) {
    return run(commands, {option, "-XX:MaxInlineSize=10", "-XX:FreqInlineSize=10", kProgram}).output;
  }

  static constexpr const char* kProgram = "tooling.Commanded";
};

TEST_P(CommandEffects, ABlackholeKeepsItsArgumentsComputed) {
  const std::string only = "compileonly,*.discardNumbers\n";
  EXPECT_THAT(printedBy("-XX:+PrintIR", only),
              AllOf(HasSubstr("discardNumbers"), Not(HasSubstr("Multiply")), Not(HasSubstr("SquareRoot"))));
  EXPECT_THAT(printedBy("-XX:+PrintIR", only + "blackhole,*.sink"),
              AllOf(HasSubstr("Multiply"), HasSubstr("SquareRoot"), Not(HasSubstr("CallDirect"))));
}

TEST_P(CommandEffects, ABlackholeKeepsAnObjectAllocated) {
  const std::string alone = "dontinline,*.discardObject\n";
  EXPECT_THAT(run(alone + "blackhole,*.sink", {kProgram, "measure"}).output, HasSubstr("\n16 bytes a call"));
  if (GetParam() == 4) {
    EXPECT_THAT(run(alone, {kProgram, "measure"}).output, HasSubstr("\n0 bytes a call"));
  }
}

TEST_P(CommandEffects, AMethodThatDoesSomethingIsNoBlackhole) {
  EXPECT_THAT(run("blackhole,*.small", {kProgram}).errors, HasSubstr("small(int) is no blackhole"));
}

TEST_P(CommandEffects, InliningIsForcedAndForbidden) {
  const std::string only = "compileonly,*.caller\n";
  EXPECT_THAT(printedBy("-XX:+PrintInlining", only),
              AllOf(HasSubstr("small (4 bytes): inlined"), HasSubstr("of (4 bytes): inlined"),
                    HasSubstr("large (18 bytes): too large")));
  EXPECT_THAT(printedBy("-XX:+PrintInlining", only + "dontinline,*.small\nexclude,*.of\ninline,*.large"),
              AllOf(Not(HasSubstr("(4 bytes): inlined")), HasSubstr("large (18 bytes): inlined")));
}

TEST_P(CommandEffects, ExcludedMethodsAndTheirLoopsStayInterpreted) {
  EXPECT_THAT(printedBy("-XX:+PrintCompilation", "exclude,*.main\nexclude,*.caller"),
              AllOf(HasSubstr("::large"), Not(HasSubstr("::main")), Not(HasSubstr("::caller"))));
  EXPECT_THAT(printedBy("-XX:+PrintCompilation", "compileonly,*.main"),
              AllOf(HasSubstr("::main"), Not(HasSubstr("::large")), Not(HasSubstr("java.util"))));
}

TEST_P(CommandEffects, PrintListsOneMethod) {
  EXPECT_THAT(run("print,*Commanded.caller", {kProgram}).output,
              AllOf(HasSubstr("Commanded::caller"), HasSubstr("ret"), Not(HasSubstr("Commanded::main"))));
}

INSTANTIATE_TEST_SUITE_P(Tiers, CommandEffects, testing::Values(1, 4));

}  // namespace
}  // namespace shunt
