// Reading, predicting and reporting, on logs that are stored or written out here. No VM runs.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/lab/lab_harness.h"
#include "tools/lab/common/text.h"
#include "tools/lab/replay/scoring.h"
#include "tools/lab/sites/log_files.h"
#include "tools/lab/sites/names.h"
#include "tools/lab/sites/page.h"
#include "tools/lab/sites/report.h"
#include "tools/lab/sites/sources.h"

namespace shunt::lab::sites {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

// A run of examples/checkout, without the JDK's sites. It stays as it is: later releases must open it.
std::string sampleOfVersion1() {
  return readFile(SHUNT_SOURCE_DIR "/tests/lab/data/site-log-v1.jsonl");
}

SiteLog load(const Words& texts, const TimeWindow& window = {}) {
  const TemporaryFolder folder;
  for (size_t i = 0; i < texts.size(); i++) {
    writeFile(folder / fmt::format("{}.jsonl", i), texts[i]);
  }
  return loadLogs({folder.path()}, Detail::Listings, window);
}

std::string report(const std::string& text) {
  return reportSites(load({text}), {});
}

Words labelsOf(const SiteLog& log, const Filter& filter, const Ranking& ranking = {}) {
  Words labels;
  for (const Site* site : rankSites(log, filter, ranking)) {
    labels.push_back(siteLabel(log, *site));
  }
  return labels;
}

// Writes a log in which class Rn receives its calls in second n.
class LogWriter {
 public:
  LogWriter& site(const std::string& klass, const std::vector<int>& calls, int line = 1,
                  const std::string& origin = "file:/project/classes/") {
    const int id = siteCount_++;
    std::string receivers;
    std::string history;
    int total = 0;
    for (size_t i = 0; i < calls.size(); i++) {
      if (calls[i] > 0) {
        const char* comma = receivers.empty() ? "" : ",";
        receivers += fmt::format(R"({}"R{}":{})", comma, i, calls[i]);
        history += fmt::format(R"({0}"R{1}":[{1},{2}])", comma, i, calls[i]);
        total += calls[i];
      }
    }
    text_ += fmt::format(R"({{"event":"loaded","time":0,"class":"{1}","user":{2},"source":"{3}","file":"Main.java"}}
{{"event":"method","id":{0},"class":"{1}","name":"run","descriptor":"()V"}}
{{"event":"site","id":{0},"methodId":{0},"bci":{4},"line":{4},"kind":"invokeinterface","target":"I.get()I",)"
                         R"("binding":"itable","state":"polymorphic","calls":{5},"receivers":{{{6}}},)"
                         R"("outcomes":{{"hit":{5}}},"history":{{{7}}}}}
)",
                         id, klass, !origin.empty(), origin, line, total, receivers, history);
    return *this;
  }

  std::string text() const { return text_ + fmt::format(R"({{"event":"end","time":9000000,"sites":{}}})", siteCount_); }

 private:
  std::string text_ = R"({"event":"log","format":"shunt-site-log","version":1}
{"event":"counts","time":9000000,"slice":1000000}
)";
  int siteCount_ = 0;
};

TEST(StoredLog, Version1Opens) {
  const SiteLog log = load({sampleOfVersion1()});
  EXPECT_THAT(log.warnings, ElementsAre());
  const Site& first = *rankSites(log, {}, {Measure::LookupsOnC2}).front();
  EXPECT_EQ(siteLabel(log, first), "Checkout.total:15");
  EXPECT_EQ(first.calls, 800'000U);
  EXPECT_EQ(first.outcomes.miss, 5U);
  EXPECT_EQ(first.changes.size(), 5U);
  EXPECT_EQ(first.prediction, Prediction::Megamorphic);
  EXPECT_THAT(reportSites(log, {}), AllOf(HasSubstr("38% Discount$None"), HasSubstr("12% lambda at Checkout.java:29")));
}

TEST(StoredLog, TheOrderOfVersion1Opens) {
  const SiteLog log = readSiteLog(sampleOfVersion1(), Detail::Order);
  const auto scores = replay::Trace(log, {"*"}).score(*replay::policyNamed("append").make(2));
  // Ten baskets, in which five of eight discounts are of the first two classes.
  EXPECT_EQ(scores.at(0).calls(), 80U);
  EXPECT_EQ(scores.at(0).hits, 48U);
  EXPECT_TRUE(log.order.reachedLimit);
}

TEST(StoredLog, LineEndsAMarkAndBlankLinesChangeNothing) {
  const std::string sample = sampleOfVersion1();
  const std::string expected = report(sample);
  EXPECT_EQ(report("\xEF\xBB\xBF" + replaceAll(sample, "\n", "\r\n")), expected);
  EXPECT_EQ(report("\n" + replaceAll(sample, "\n", " \n\n")), expected);
  EXPECT_EQ(report(replaceAll(sample, R"({"event":)", R"({ "later": [1], "event": )")), expected);
  EXPECT_EQ(report(sample + R"({"event":"of a later release"})"), expected);
}

TEST(StoredLog, OneThatIsCutOffShowsWhatItHas) {
  const std::string sample = sampleOfVersion1();
  const SiteLog log = load({sample.substr(0, sample.find(R"({"event":"counts")") + 5)});
  EXPECT_THAT(log.warnings, ElementsAre(HasSubstr("is cut off")));
  EXPECT_THAT(reportSites(log, {}), ContainsRegex(R"(\? +polymorphic +Checkout.total@[0-9]+ -> Discount.apply)"));

  constexpr size_t kStride = 1999;
  for (size_t size = sample.find('\n'); size < sample.size() - 2; size += kStride) {
    EXPECT_FALSE(readSiteLog(sample.substr(0, size)).vms.front().isComplete) << size;
  }
}

TEST(StoredLog, OtherInputIsRefusedWithItsCause) {
  const std::string sample = sampleOfVersion1();
  const auto expectRefusal = [](const std::string& text, const std::string& cause) {
    const TemporaryFolder folder;
    writeFile(folder / "a.jsonl", text);
    EXPECT_THAT([&] { loadLogs({folder / "a.jsonl"}, Detail::Sites); },
                ThrowsMessage<std::runtime_error>(HasSubstr("a.jsonl " + cause)));
  };
  expectRefusal("", "is empty");
  expectRefusal("class Main {}\n", "is not a site log");
  expectRefusal(std::string(100'000, '['), "is not a site log");
  expectRefusal(replaceAll(sample, R"("version":1,"vm")", R"("version":2,"vm")"), "is a site log of version 2");
  expectRefusal(sample.substr(0, sample.find('\n')) + "\n{oops\n{}\n", "is damaged at line 2");
  expectRefusal(sample + sample, "is damaged at line");
}

TEST(StoredLog, AChangedDigitGivesAPageOrARefusal) {
  constexpr int kTrials = 60;
  const std::string sample = sampleOfVersion1();
  std::mt19937 random(1);
  int refusals = 0;
  for (int trial = 0; trial < kTrials; trial++) {
    std::string text = sample;
    const size_t digit = text.find_first_of("0123456789", random() % (text.size() - 2));
    text.insert(std::min(digit, text.size()), trial % 2 == 0 ? "-" : "99999");
    try {
      EXPECT_THAT(makePage(load({text}), {}), HasSubstr("Checkout"));
    } catch (const std::runtime_error& error) {
      EXPECT_THAT(error.what(), HasSubstr("is damaged"));
      refusals++;
    }
  }
  EXPECT_GT(refusals, 0);
  EXPECT_LT(refusals, kTrials);
}

TEST(Prediction, FollowsTheNumberAndSharesOfClasses) {
  const SiteLog log =
      load({LogWriter().site("A", {9}).site("B", {99, 1}).site("C", {5, 90, 5}).site("D", {89, 6, 5}).text()});
  Words predictions;
  for (const Site& site : log.sites) {
    predictions.push_back(fmt::format("{} {}", nameOf(site.prediction), site.lookupsOnC2));
  }
  EXPECT_THAT(predictions, ElementsAre("one class 0", "two classes 0", "one dominant 10", "megamorphic 100"));
}

TEST(Prediction, TheHierarchyBindsOnlyACallWithOneTarget) {
  const auto predictionWith = [](const std::string& targets) {
    const std::string call = R"("binding":"vtable","targets":)" + targets;
    const std::string text = LogWriter().site("I", {1}).site("B", {5, 5, 5}).text();
    const size_t last = text.rfind(R"("binding")");
    return load({text.substr(0, last) + replaceAll(text.substr(last), R"("binding":"itable")", call)})
        .sites[1]
        .prediction;
  };
  EXPECT_EQ(predictionWith(R"({"R0":0,"R1":0,"R2":0})"), Prediction::Bound);
  EXPECT_EQ(predictionWith(R"({"R0":0,"R1":0,"R2":1})"), Prediction::Megamorphic);
  // The method is abstract, and classes that never came here may implement it differently.
  EXPECT_EQ(predictionWith(R"({"R0":1,"R1":1,"R2":1})"), Prediction::Megamorphic);
}

TEST(Merging, AddsCallsButDoesNotPoolTheProfilesOfVms) {
  const SiteLog log =
      load({LogWriter().site("A", {10, 20}).text(), "", LogWriter().site("B", {1}).site("A", {0, 5, 7}).text()});
  const Site& site = log.sites.front();
  EXPECT_EQ(site.calls, 42U);
  EXPECT_EQ(site.prediction, Prediction::TwoClasses);
  EXPECT_THAT(reportSites(log, {}),
              AllOf(HasSubstr("43 calls at 2 sites in 2 VMs"), HasSubstr("60% R1, 24% R0, 17% R2")));
}

TEST(Ranking, PutsTheUsersCodeFirst) {
  const SiteLog log = load({LogWriter()
                                .site("java.util.Map", {900}, 1, "")
                                .site("org.Lib", {50, 50, 50}, 2, "file:/lib.jar")
                                .site("p.Hot", {100}, 3)
                                .site("p.q.Mixed", {1, 1, 1}, 4)
                                .site("pp.Other", {1}, 5)
                                .text()});
  EXPECT_THAT(labelsOf(log, {}), ElementsAre("Hot.run:3", "Mixed.run:4", "Other.run:5", "Lib.run:2", "Map.run:1"));
  EXPECT_EQ(labelsOf(log, {}, {Measure::LookupsOnC2}).front(), "Mixed.run:4");
  EXPECT_EQ(labelsOf(log, {}, {Measure::LookupsOnC2, false}).front(), "Lib.run:2");
  EXPECT_THAT(labelsOf(log, {{"p"}, {}, {}}), ElementsAre("Hot.run:3", "Mixed.run:4"));
  EXPECT_THAT(labelsOf(log, {{"p.*", "org.Lib.run"}, {"p.q"}, {}}), ElementsAre("Hot.run:3", "Lib.run:2"));
}

TEST(Ranking, TheMainJarIsTheUsersIfNothingIsUnpacked) {
  const SiteLog log =
      load({LogWriter().site("Main", {1}, 1, "file:/app.jar").site("Lib", {9}, 2, "file:/lib.jar").text()});
  EXPECT_THAT(labelsOf(log, {}), ElementsAre("Main.run:1", "Lib.run:2"));
}

TEST(Ranking, AnotherModuleOfTheBuildIsTheUsersButTheBuildToolIsNot) {
  LogWriter writer;
  writer.site("org.codehaus.plexus.classworlds.Launcher", {1}, 1, "file:/maven/boot.jar")
      .site("Lib", {9}, 2, "file:/p/target/dependency/lib.jar");
  EXPECT_THAT(reportSites(load({writer.text()}), {}), testing::Not(HasSubstr("Your code")));
  writer.site("Core", {2}, 3, "file:/p/core/target/core-1.jar").site("Test", {1}, 4);
  EXPECT_THAT(labelsOf(load({writer.text()}), {}),
              ElementsAre("Core.run:3", "Test.run:4", "Lib.run:2", "Launcher.run:1"));
}

TEST(TimeWindow, CountsOnlyItsSlices) {
  const std::string text = LogWriter().site("Early", {7}).site("Long", {1, 20, 300, 4000}).text();
  EXPECT_THAT(reportSites(load({text}, {1, 3}), {}),
              AllOf(HasSubstr("320 calls at 1 site."), HasSubstr("94% R2, 6% R1\n")));
}

TEST(Diff, FollowsACallThatMovedAndLeavesOutWhatStayed) {
  const SiteLog before = load({LogWriter().site("Fixed", {5, 5, 5}, 10).site("Same", {9}).site("Gone", {1}).text()});
  const SiteLog after = load({LogWriter().site("Fixed", {20}, 12).site("Same", {9}).text()});
  EXPECT_THAT(reportChanges(before, after, {}),
              AllOf(HasSubstr("2 of 3 sites changed"),
                    ContainsRegex("15 -> 20 +3 -> 1 .* megamorphic -> one class +Fixed.run:12"),
                    ContainsRegex("1 -> - .*Gone.run"), Not(HasSubstr("Same"))));
}

TEST(Sources, ALogCannotPutOtherFilesIntoAPage) {
  const TemporaryFolder folder;
  create_directories(folder / "src/p");
  for (const char* file : {"src/p/Main.java", "src/p/notes.txt", "Outside.java"}) {
    writeFile(folder / file, "");
  }
  const auto find = [&](const std::string& name, const std::string& file) {
    LoggedClass klass;
    klass.name = name;
    klass.file = file;
    return findSource(klass, {folder / "src"});
  };
  EXPECT_EQ(find("p.Main$Inner", "Main.java"), folder / "src/p/Main.java");
  EXPECT_FALSE(find("p.Main", "notes.txt"));
  EXPECT_FALSE(find("Main", "../Outside.java"));
}

TEST(Sources, AreFoundInAProjectWhoseUrlHasEscapes) {
  const TemporaryFolder folder;
  const Path sources = folder / "é [100%41]/src/main/java";
  create_directories(sources);
  writeFile(sources / "Main.java", "");
  LoggedClass klass;
  klass.name = "Main";
  klass.file = "Main.java";
  klass.owner = Owner::User;
  klass.origin = "file:" + (folder / "%c3%A9%20%5b100%2541%5d/target/classes/").string();
  EXPECT_EQ(findSource(klass, {}), sources / "Main.java");
}

TEST(Page, ShowsEveryPartOfASite) {
  SKIP_UNDER_EMULATION();
  const TemporaryFolder folder;
  PageOptions options;
  options.sourceRoots = {SHUNT_SOURCE_DIR "/examples/checkout/src/main/java"};
  writeFile(folder / "page.html", makePage(load({sampleOfVersion1()}), options));
  const std::string page = harness::loadInBrowser(folder / "page.html", "#site=Checkout.total:15");
  const std::string detail = page.substr(0, page.find("</article>")).substr(page.find("<article"));
  for (const char* part : {"C2, predicted: megamorphic", R"(class="call polymorphic  chosen")", ">apply</a>(price);",
                           "37.5%", "of the calls needed no look-up", "polymorphic, by lambda at Checkout.java:29",
                           "Discount$Cap.apply", "invokeinterface shop.Discount.apply(J)J", "baseline Checkout.total",
                           "optimized Checkout.total", "; Discount$Voucher<"}) {
    EXPECT_THAT(detail, HasSubstr(part));
  }
}

TEST(Page, IsNamedAfterAJarWithSpacesInItsPath) {
  SKIP_UNDER_EMULATION();
  const TemporaryFolder folder;
  const std::string text =
      replaceAll(LogWriter().site("Main", {1}).text(), R"("version":1)", R"("version":1,"command":"a b/c d.jar e")");
  writeFile(folder / "page.html", makePage(load({text}), {}));
  EXPECT_THAT(harness::loadInBrowser(folder / "page.html"), HasSubstr("<title>Call sites of c d.jar</title>"));
}

TEST(Page, NamesAndSourceStayText) {
  SKIP_UNDER_EMULATION();
  const std::string markup = "<!--<script><img src=x onerror=alert(1)>{{data}}";
  const TemporaryFolder folder;
  writeFile(folder / "Main.java", "get() </script><b>bold</b>\xff");
  PageOptions options;
  options.sourceRoots = {folder.path()};
  writeFile(folder / "page.html", makePage(load({LogWriter().site(markup, {1}).text()}), options));
  EXPECT_THAT(harness::loadInBrowser(folder / "page.html"),
              AllOf(HasSubstr("&lt;img src=x onerror=alert(1)&gt;{{data}}.run:1 → I.get"),
                    HasSubstr(">get</a>() &lt;/script&gt;&lt;b&gt;bold"), Not(HasSubstr("<b>"))));
}

// Each letter is a class at one site. The result has H for a hit, m for a miss and t for the tables.
std::string serve(std::string_view policyName, size_t size, std::string_view classes) {
  const auto policy = replay::policyNamed(policyName).make(size);
  std::string served;
  for (const char klass : classes) {
    served += "Hmt"[static_cast<int>(policy->serve({0, 0, static_cast<uint32_t>(klass - 'a')}).served)];
  }
  return served;
}

TEST(Policies, EachKeepsWhatItsNameSays) {
  const std::string_view classes = "abacbccca";
  EXPECT_EQ(serve("append", 2, classes), "mmHmHtttH");
  EXPECT_EQ(serve("relink", 2, classes), "mmHmmHHHm");
  EXPECT_EQ(serve("relink", 1, classes), "mmmmmmHHm");
  EXPECT_EQ(serve("lru", 2, classes), "mmHmmHHHm");
  EXPECT_EQ(serve("lru", 2, "abaca"), "mmHmH");
  EXPECT_EQ(serve("relink", 2, "abaca"), "mmHmm");
  EXPECT_EQ(serve("frequency", 2, classes), "mmHtHtmHH");
  EXPECT_EQ(serve("global", 1, classes), "mmmmmmHHm");
}

TEST(Policies, TheGlobalCacheIsSharedBySitesButNotBySelectors) {
  const auto policy = replay::policyNamed("global").make(256);
  EXPECT_EQ(policy->serve({.site = 0, .selector = 0, .receiver = 1}).served, replay::Served::Miss);
  EXPECT_EQ(policy->serve({.site = 1, .selector = 0, .receiver = 1}).served, replay::Served::Hit);
  EXPECT_EQ(policy->serve({.site = 2, .selector = 1, .receiver = 1}).served, replay::Served::Miss);
}

}  // namespace
}  // namespace shunt::lab::sites
