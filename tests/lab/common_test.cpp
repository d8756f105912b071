#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <thread>

#include "tests/lab/lab_harness.h"
#include "tools/lab/common/html.h"
#include "tools/lab/common/java_program.h"
#include "tools/lab/common/process.h"
#include "tools/lab/common/table.h"

namespace shunt::lab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Process, KeepsTheStreamsAndTheStatus) {
  const ProcessResult result =
      runProcess({"sh", "-c", "echo \"$HOME $1\"; echo b >&2; exit 3", "sh", "$x; y"}, {.environment = {"HOME=here"}});
  EXPECT_EQ(result.output, "here $x; y\n");
  EXPECT_EQ(result.errors, "b\n");
  EXPECT_EQ(result.describeEnding(), "exited with status 3");
}

TEST(Process, NamesASignalAndAMissingProgram) {
  EXPECT_EQ(runProcess({"sh", "-c", "kill -KILL $$"}).status, 128 + SIGKILL);
  // qemu turns vfork into fork, through which posix_spawn cannot report an error.
  SKIP_UNDER_EMULATION();
  EXPECT_THAT([] { runProcess({"/no/such/program"}); },
              ThrowsMessage<std::system_error>(HasSubstr("/no/such/program")));
}

TEST(Process, ATimeoutKillsTheWholeGroup) {
  const TemporaryFolder folder;
  const ProcessResult result =
      runProcess({"sh", "-c", "(sleep 0.6; touch \"$0\") & sleep 100", folder / "survived"}, {.timeout = Seconds(0.1)});
  EXPECT_EQ(result.ending, Ending::TimedOut);
  std::this_thread::sleep_for(Seconds(0.8));
  EXPECT_FALSE(exists(folder / "survived"));
}

TEST(JavaProgram, TellsOptionsFromTheProgramAndItsArguments) {
  const JavaProgram program =
      JavaProgram::parse({"-Xmx1g", "--add-opens", "a/b=c", "-cp", "lib", "-p", "mods", "p.Main", "-cp", "@x"});
  EXPECT_THAT(program.words({"-Xint"}), ElementsAre("-Xmx1g", "--add-opens=a/b=c", "--module-path=mods", "-Xint", "-cp",
                                                    "lib", "p.Main", "-cp", "@x"));
  EXPECT_THAT(JavaProgram::parse({"-jar", "-ea", "a.jar", "b"}).words(), ElementsAre("-ea", "-jar", "a.jar", "b"));
  EXPECT_THAT(JavaProgram::parse({"--module=m/p.Main"}).words(), ElementsAre("-m", "m/p.Main"));
  EXPECT_EQ(JavaProgram::parse({"--source", "17", "script"}).kind, JavaProgram::Kind::Source);
  EXPECT_THAT([] { JavaProgram::parse({"-ea"}); }, ThrowsMessage<std::runtime_error>(HasSubstr("lacks a program")));
}

TEST(JavaProgram, ExpandsArgumentFiles) {
  const TemporaryFolder folder;
  writeFile(folder / "options", "# a comment\r\n-cp \"a b\\\r\n   :c\"\r\n\r\n-Dx='1\\t2' Main one\r\n");
  EXPECT_THAT(JavaProgram::parse({"@" + (folder / "options").string(), "two"}).words(),
              ElementsAre("-Dx=1\t2", "-cp", "a b:c", "Main", "one", "two"));
}

TEST(JavaProgram, ReadsAnArgumentFileAsWindowsSavesIt) {
  const TemporaryFolder folder;
  const Words words{"@" + (folder / "options").string()};
  writeFile(folder / "options", "\xEF\xBB\xBF-ea\r\nMain\r\n");
  EXPECT_THAT(JavaProgram::parse(words).words({"-Xint"}), ElementsAre("-ea", "-Xint", "Main"));
  writeFile(folder / "options", std::string("\xFF\xFEM\0", 4));
  EXPECT_THAT([&] { JavaProgram::parse(words); }, ThrowsMessage<std::runtime_error>(HasSubstr("options is UTF-16")));
}

TEST(JavaProgram, KeepsItsClassesWithoutItsMain) {
  EXPECT_THAT(JavaProgram::parse({"-ea", "-jar", "a.jar", "b"}).withoutMain().words(),
              ElementsAre("-ea", "-cp", "a.jar"));
  EXPECT_THAT(JavaProgram::parse({"-cp", "lib", "-m", "m/p.Main"}).withoutMain().words(),
              ElementsAre("--add-modules=m", "-cp", "lib"));
}

TEST(CommandLine, NamesCommonMistakesAndOverwritesNothing) {
  const TemporaryFolder folder;
  const std::string source = folder / "Main.java";
  const std::string results = folder / "results.json";
  writeFile(source, "class Main {}");
  copy_file(SHUNT_SOURCE_DIR "/tests/lab/data/sweep-v1.json", Path(results));
  const std::string stored = readFile(results);
  const auto expectRefusal = [](const Words& arguments, const char* advice) {
    const harness::Outcome outcome = harness::runLab(arguments);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.errors, HasSubstr(advice));
  };
  expectRefusal({"sitse"}, "is one of compare, sweep");
  expectRefusal({"record", "mvn", "test"}, "Not expected: mvn test");
  expectRefusal({"record", "--", source}, "name a whole command");
  expectRefusal({"compare", "--", "/usr/bin/java", "Main"}, "leave out `/usr/bin/java`");
  expectRefusal({"sites", "--", "./gradlew", "test"}, "shunt-lab record -- ./gradlew");
  expectRefusal({"sites", "Main"}, "goes after `--`");
  expectRefusal({"sites", "--html", source}, "not a file to write");
  expectRefusal({"sites", "--save", source, "--", source}, "not a file to write");
  expectRefusal({"report", results, "--csv", results}, "holds the results");
  EXPECT_EQ(readFile(source), "class Main {}");
  EXPECT_EQ(readFile(results), stored);
}

TEST(Table, AlignsCharactersAndKeepsTextText) {
  const Table table{.columns = {{"name"}, {"n", Align::Right}}, .rows = {{"é\x1b", "10"}, {"<b>"}}};
  EXPECT_EQ(table.toText(), "name   n\né?    10\n<b>\n");
  EXPECT_THAT(table.toHtml(), HasSubstr("<td>&#60;b&#62;</td>"));
}

TEST(Html, ATemplatesValuesAreNotTemplates) {
  EXPECT_EQ(fillTemplate("<p>{{a}}{{b}}</p>", {{"a", "{{b}}"}, {"b", "x"}}), "<p>{{b}}x</p>");
}

TEST(Browser, RunsScriptsAndReportsTheirErrors) {
  SKIP_UNDER_EMULATION();
  const TemporaryFolder folder;
  writeFile(folder / "page.html", "<script>missing(6 * 7)</script>");
  EXPECT_THAT([&] { harness::loadInBrowser(folder / "page.html"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("missing is not defined")));
}

}  // namespace
}  // namespace shunt::lab
