#include "tools/lab/sites/log_reader.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "tools/lab/common/text.h"
#include "tools/lab/sites/log_line.h"
#include "tools/lab/sites/merge.h"
#include "tools/lab/sites/names.h"

namespace shunt::lab::sites {
namespace {

constexpr uint64_t kVersion = 1;

State parseState(const std::string& name) {
  const auto found = std::ranges::find(kStateNames, name);
  if (found == kStateNames.end()) {
    throw std::runtime_error(fmt::format("\"{}\" is no state", printable(name)));
  }
  return static_cast<State>(found - kStateNames.begin());
}

Outcomes readOutcomes(const Json& line) {
  const Json& outcomes = line.at("outcomes");
  return {.hit = numberOr0(outcomes, "hit"),
          .miss = numberOr0(outcomes, "miss"),
          .table = numberOr0(outcomes, "table"),
          .inlined = numberOr0(outcomes, "inlined"),
          .direct = numberOr0(line, "direct"),
          .probes = numberOr0(line, "probes"),
          .passed = numberOr0(outcomes, "passed"),
          .failed = numberOr0(outcomes, "failed"),
          .null = numberOr0(outcomes, "null")};
}

// The VM starts each line in the same way. A line that another tool has reformatted is parsed to find out.
std::string eventOf(std::string_view text) {
  constexpr std::string_view kStart = R"({"event":")";
  if (text.starts_with(kStart) && text.ends_with('}')) {
    text.remove_prefix(kStart.size());
    return std::string(text.substr(0, text.find('"')));
  }
  return textOf(Json::parse(text).at("event"));
}

// The same for the id that is a line's second key.
uint64_t idOf(std::string_view text, const char* key) {
  const std::string start = fmt::format(",\"{}\":", key);
  const std::string_view rest = text.substr(std::min(text.find(','), text.size()));
  uint64_t id = 0;
  if (rest.starts_with(start) &&
      std::from_chars(rest.data() + start.size(), rest.data() + rest.size(), id).ec == std::errc()) {
    return id;
  }
  return numberOf(Json::parse(text).at(key));
}

template <typename Index>
Index lookUp(const std::unordered_map<uint64_t, Index>& indices, uint64_t id, std::string_view what) {
  const auto found = indices.find(id);
  if (found == indices.end()) {
    throw std::runtime_error(fmt::format("no earlier line describes {} {}", what, id));
  }
  return found->second;
}

void checkHeader(std::string_view text) {
  const Json line = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!line.contains("format") || line["format"] != "shunt-site-log") {
    throw std::runtime_error("is not a site log, which is JSON Lines in UTF-8 as -XX:SiteLog=FILE writes it");
  }
  if (!line.contains("version") || !line["version"].is_number()) {
    throw std::runtime_error("has no number as its \"version\"");
  }
  if (line["version"] != kVersion) {
    throw std::runtime_error(
        fmt::format("is a site log of version {}, but this shunt-lab reads version {}. Open it "
                    "with the Shunt that wrote it, or a later one",
                    line["version"].dump(), kVersion));
  }
}

class Reader {
 public:
  explicit Reader(Detail detail) : detail_(detail) {}

  void readLine(std::string_view text) {
    using Handler = void (Reader::*)(const Json&);
    static const std::map<std::string, Handler> handlers = {
        {"log", &Reader::readVm},        {"loaded", &Reader::readClass}, {"method", &Reader::readMethod},
        {"linked", &Reader::readLambda}, {"state", &Reader::readChange}, {"counts", &Reader::readCounts},
        {"site", &Reader::readSite},     {"end", &Reader::readEnd},
    };
    const std::string event = eventOf(text);
    if (const auto handler = handlers.find(event); handler != handlers.end()) {
      (this->*handler->second)(Json::parse(text));
    } else if (event == "resolved") {
      resolutions_.push_back(text);
    } else if (detail_ == Detail::Listings) {
      readListingLine(event, text);
    } else if (detail_ == Detail::Order) {
      readOrderLine(event, text);
    }
  }

  SiteLog finish() && {
    attachChanges();
    if (!vm().isComplete) {
      nameUncountedTargets();
    }
    for (size_t i = 0; i < log_.order.keys.size(); i++) {
      const auto found = sitesById_.find(orderedSiteIds_[i]);
      log_.order.keys[i].site = found != sitesById_.end() ? found->second : uncountedSite(orderedSiteIds_[i]);
    }
    return std::move(log_);
  }

 private:
  Vm& vm() {
    if (log_.vms.empty()) {
      throw std::runtime_error("the log does not start with its \"log\" event");
    }
    return log_.vms.front();
  }

  Micros timeOf(const Json& line) {
    const Micros time = numberOf(line.at("time"));
    vm().duration = std::max(vm().duration, time);
    return time;
  }

  MethodIndex methodOf(const Json& id) { return lookUp(vm().methodsById, numberOf(id), "method"); }

  // A class may be named before its `loaded` line, and an array class has none.
  ClassIndex classNamed(const std::string& name) {
    const auto [entry, isNew] = classesByName_.try_emplace(name, log_.classes.size());
    if (isNew) {
      LoggedClass& klass = log_.classes.emplace_back();
      klass.name = name.substr(0, name.find('/'));
      if (klass.name != name) {
        klass.name += fmt::format("/{}", ++hiddenCopies_[klass.name]);
      }
      klass.label = typeLabel(klass.name);
    }
    return entry->second;
  }

  void readVm(const Json& line) {
    if (!log_.vms.empty()) {
      throw std::runtime_error("a second log starts here. Keep each log in a file of its own, and name them all");
    }
    Vm& added = log_.vms.emplace_back();
    added.command = line.value("command", "");
    added.cpu = line.value("cpu", "");
    added.dispatch = line.value("dispatch", "");
    added.pid = numberOr0(line, "pid");
    added.cacheSize = numberOr0<uint32_t>(line, "cacheSize");
  }

  void readClass(const Json& line) {
    timeOf(line);
    const ClassIndex index = classNamed(textOf(line.at("class")));
    for (const Json& name : listOrNone(line, "interfaces")) {
      const ClassIndex implemented = classNamed(textOf(name));
      log_.classes[implemented].subtypes.push_back(index);
    }
    if (line.contains("super")) {
      const ClassIndex super = classNamed(textOf(line["super"]));
      log_.classes[super].subtypes.push_back(index);
      log_.classes[index].super = super;
    }
    if (line.contains("word")) {
      vm().classesByWord[numberOf(line["word"])] = index;
    }
    LoggedClass& klass = log_.classes[index];
    klass.origin = line.value("source", "");
    klass.file = line.value("file", "");
    klass.owner = line.value("user", false) ? Owner::Library : Owner::Jdk;
    klass.isInterface = line.value("interface", false);
    klass.isAbstract = line.value("abstract", false);
    if (klass.owner != Owner::Jdk && vm().mainOrigin.empty()) {
      vm().mainOrigin = klass.origin;
    }
  }

  void readMethod(const Json& line) {
    vm().methodsById[numberOf(line.at("id"))] = log_.methods.size();
    log_.methods.push_back(
        {classNamed(textOf(line.at("class"))), textOf(line.at("name")), textOf(line.at("descriptor")), {}});
  }

  // The class that was made for a lambda stands for the place where it was written.
  void readLambda(const Json& line) {
    if (!line.contains("lambda")) {
      return;
    }
    LoggedClass& lambda = log_.classes[classNamed(textOf(line["lambda"]))];
    const LoggedMethod& method = log_.methods[methodOf(line.at("methodId"))];
    const LoggedClass& host = log_.classes[method.holder];
    const std::string hostName = host.name;
    lambda.name = fmt::format("{}$$Lambda/{}{}@{}", hostName, method.name, method.descriptor, numberOf(line.at("bci")));
    lambda.lambdaLine = numberOr0<uint32_t>(line, line.contains("bodyLine") ? "bodyLine" : "line");
    lambda.origin = host.origin;
    lambda.file = host.file;
    lambda.owner = host.owner;
    lambda.label =
        lambdaLabel(line.value("implementation", ""), host.file.empty() ? hostName : host.file, lambda.lambdaLine);
    if (const uint32_t copy = ++lambdasByLabel_[lambda.label]; copy > 1) {
      lambda.label += fmt::format(" #{}", copy);
    }
  }

  void readChange(const Json& line) {
    Site& site = changedSites_[numberOf(line.at("site"))];
    site.method = methodOf(line.at("methodId"));
    site.bci = numberOf<uint32_t>(line.at("bci"));
    site.state = parseState(textOf(line.at("to")));
    site.changes.push_back(
        {timeOf(line), textOf(line.at("tier")), site.state, classNamed(textOf(line.at("receiver")))});
  }

  void readCounts(const Json& line) {
    timeOf(line);
    vm().slice = numberOf(line.at("slice"));
  }

  void readEnd(const Json& line) { vm().isComplete = numberOf(line.at("sites")) == log_.sites.size(); }

  Receivers readReceivers(const Json& line) {
    Receivers receivers;
    for (const auto& [name, calls] : mapOrNone(line, "receivers")) {
      receivers.push_back({classNamed(name), numberOf(calls)});
    }
    consolidate(receivers);
    return receivers;
  }

  std::vector<Activity> readHistory(const Json& line) {
    std::vector<Activity> history;
    for (const auto& [name, value] : mapOrNone(line, "history")) {
      const auto klass = name.empty() ? std::nullopt : std::optional(classNamed(name));
      const Json::array_t& pairs = listOf(value);
      for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
        history.push_back({klass, numberOf<uint32_t>(pairs[i]), numberOf(pairs[i + 1])});
      }
    }
    return history;
  }

  void readSite(const Json& line) {
    Site site;
    site.method = methodOf(line.at("methodId"));
    site.bci = numberOf<uint32_t>(line.at("bci"));
    site.line = numberOr0<uint32_t>(line, "line");
    site.instruction = textOf(line.at("kind"));
    site.target = textOf(line.at("target"));
    const std::string binding = line.value("binding", "");
    site.kind = binding.empty() ? SiteKind::TypeTest : binding == "direct" ? SiteKind::Direct : SiteKind::Dispatched;
    site.usesItable = binding == "itable";
    site.isOverridden = line.value("overridden", false);
    site.state = parseState(textOf(line.at("state")));
    site.calls = numberOf(line.at("calls"));
    site.receivers = readReceivers(line);
    site.outcomes = readOutcomes(line);
    site.history = readHistory(line);
    for (const auto& [name, id] : mapOrNone(line, "targets")) {
      site.selections.push_back({classNamed(name), methodOf(id)});
    }
    for (const Json& caller : listOrNone(line, "callers")) {
      site.callers.push_back({methodOf(caller.at("methodId")), numberOf<uint32_t>(caller.at("bci")),
                              numberOf(caller.at("calls")), readReceivers(caller)});
    }
    sitesById_[numberOf(line.at("id"))] = log_.sites.size();
    log_.sites.push_back(std::move(site));
  }

  void readListingLine(const std::string& event, std::string_view text) {
    if (event == "compiled") {
      readCompilation(Json::parse(text));
    } else if (event == "deoptimized") {
      const Json line = Json::parse(text);
      compilation(numberOf(line.at("compilation")))
          .deoptimizations.push_back({timeOf(line), methodOf(line.at("methodId")), numberOf<uint32_t>(line.at("bci")),
                                      textOf(line.at("reason"))});
    } else if (event == "code") {
      compilation(idOf(text, "compilation")).codeLine = text;
    } else if (event == "bytecode") {
      log_.methods[lookUp(vm().methodsById, idOf(text, "methodId"), "method")].bytecodeLine = text;
    }
  }

  Compilation& compilation(uint64_t id) { return log_.compilations[lookUp(compilationsById_, id, "compilation")]; }

  void readCompilation(const Json& line) {
    Compilation added;
    added.method = methodOf(line.at("methodId"));
    added.time = timeOf(line);
    added.tier = textOf(line.at("tier"));
    if (line.contains("loop")) {
      added.loop = numberOf<uint32_t>(line["loop"]);
    }
    for (const Json& decision : listOrNone(line, "inlining")) {
      const auto scope = numberOf<uint32_t>(decision.at(0));
      if (scope > added.inlining.size()) {
        throw std::runtime_error(fmt::format("no earlier inlining decision opens scope {}", scope));
      }
      added.inlining.push_back(
          {scope, numberOf<uint32_t>(decision.at(1)), methodOf(decision.at(2)), textOf(decision.at(3))});
    }
    compilationsById_[numberOf(line.at("id"))] = log_.compilations.size();
    log_.compilations.push_back(std::move(added));
  }

  void readOrderLine(const std::string& event, std::string_view text) {
    ReceiverOrder& order = log_.order;
    if (event == "key") {
      const Json line = Json::parse(text);
      if (numberOf(line.at("key")) != order.keys.size()) {
        throw std::runtime_error(fmt::format("key {} was expected", order.keys.size()));
      }
      order.keys.push_back({0, classNamed(textOf(line.at("receiver"))), line.value("cached", false)});
      orderedSiteIds_.push_back(numberOf(line.at("site")));
    } else if (event == "order") {
      readOrder(Json::parse(text));
    } else if (event == "order-limit") {
      order.reachedLimit = true;
    }
  }

  void readOrder(const Json& line) {
    ReceiverOrder& order = log_.order;
    for (const Json& value : listOf(line.at("keys"))) {
      const bool isKey = value.is_number_unsigned() && value.get<uint64_t>() < order.keys.size();
      const bool isRepeat = value.type() == Json::value_t::number_integer && !order.calls.empty() &&
                            value.get<int64_t>() >= -std::numeric_limits<int32_t>::max();
      if (!isKey && !isRepeat) {
        throw std::runtime_error("the order holds what is neither an earlier key nor a repeat");
      }
      order.calls.push_back(value.get<int32_t>());
    }
  }

  // Where a site's own line is lost, its changes of state still tell which classes it saw.
  void attachChanges() {
    for (auto& [id, changed] : changedSites_) {
      if (const auto found = sitesById_.find(id); found != sitesById_.end()) {
        log_.sites[found->second].changes = std::move(changed.changes);
      } else if (!vm().isComplete) {
        changed.isCounted = false;
        for (const StateChange& change : changed.changes) {
          changed.receivers.push_back({change.cause, 0});
        }
        sitesById_[id] = log_.sites.size();
        log_.sites.push_back(std::move(changed));
      }
    }
  }

  // A site of which nothing is known but its place in the order.
  uint32_t uncountedSite(uint64_t id) {
    log_.methods.push_back({classNamed("unknown"), fmt::format("site{}", id), {}, {}});
    Site& site = log_.sites.emplace_back();
    site.method = log_.methods.size() - 1;
    site.isCounted = false;
    return sitesById_[id] = log_.sites.size() - 1;
  }

  void nameUncountedTargets() {
    std::map<std::pair<MethodIndex, uint64_t>, Site*> uncounted;
    for (Site& site : log_.sites) {
      if (!site.isCounted) {
        uncounted[{site.method, site.bci}] = &site;
      }
    }
    for (const std::string_view text : resolutions_) {
      const Json line = Json::parse(text);
      if (const auto found = uncounted.find({methodOf(line.at("methodId")), numberOf(line.at("bci"))});
          found != uncounted.end()) {
        found->second->target = line.value("target", "");
      }
    }
  }

  const Detail detail_;
  SiteLog log_;
  std::unordered_map<std::string, ClassIndex> classesByName_;
  std::unordered_map<std::string, uint32_t> hiddenCopies_;
  std::unordered_map<std::string, uint32_t> lambdasByLabel_;
  std::unordered_map<uint64_t, uint32_t> sitesById_;
  std::unordered_map<uint64_t, uint32_t> compilationsById_;
  std::map<uint64_t, Site> changedSites_;
  std::vector<uint64_t> orderedSiteIds_;       // for each key of the order
  std::vector<std::string_view> resolutions_;  // parsed only if the log was cut off
};

}  // namespace

SiteLog readSiteLog(std::string_view bytes, Detail detail) {
  const std::vector<std::string_view> lines = splitLines(bytes);
  const auto isFilled = [](std::string_view line) { return !trim(line).empty(); };
  const auto first = std::ranges::find_if(lines, isFilled);
  if (first == lines.end()) {
    throw std::runtime_error("is empty");
  }
  checkHeader(*first);
  Reader reader(detail);
  for (auto line = first; line != lines.end(); ++line) {
    const auto isCutOff = [&] { return std::none_of(line + 1, lines.end(), isFilled) && !Json::accept(*line); };
    if (!isFilled(*line) || isCutOff()) {
      continue;
    }
    try {
      reader.readLine(trim(*line));
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("is damaged at line {}: {}", line - lines.begin() + 1, causeOf(error)));
    }
  }
  try {
    return std::move(reader).finish();
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("is damaged: {}", causeOf(error)));
  }
}

}  // namespace shunt::lab::sites
