#include "tools/lab/sites/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace shunt::lab::sites {
namespace {

constexpr std::string_view kLambdaBody = "lambda$";

// Where the last part of a dotted name starts. A descriptor, or the suffix of a hidden class, belongs to that part.
size_t startOfLastPart(std::string_view name) {
  return name.substr(0, name.find_first_of("(/")).rfind('.') + 1;
}

std::string_view withoutLastPart(std::string_view name) {
  return name.substr(0, std::max<size_t>(startOfLastPart(name), 1) - 1);
}

std::string_view lastPart(std::string_view name) {
  return name.substr(startOfLastPart(name));
}

}  // namespace

std::string typeLabel(std::string_view name) {
  static const std::map<std::string_view, std::string_view> primitives = {
      {"Z", "boolean"}, {"B", "byte"}, {"C", "char"},  {"S", "short"},
      {"I", "int"},     {"J", "long"}, {"F", "float"}, {"D", "double"}};
  const size_t dimensions = std::min(name.find_first_not_of('['), name.size());
  std::string_view element = name.substr(dimensions);
  if (dimensions > 0 && primitives.contains(element)) {
    element = primitives.at(element);
  } else if (dimensions > 0 && element.starts_with('L')) {
    element = element.substr(1, element.find(';') - 1);
  }
  std::string label(lastPart(element));
  for (size_t i = 0; i < dimensions; i++) {
    label += "[]";
  }
  return label;
}

std::string lambdaLabel(std::string_view implementation, std::string_view file, uint32_t line) {
  const std::string_view method = lastPart(implementation);
  const std::string place = line == 0 ? fmt::format("in {}", file) : fmt::format("at {}:{}", file, line);
  if (method.empty() || method.starts_with(kLambdaBody)) {
    return "lambda " + place;
  }
  return fmt::format("{}::{} {}", typeLabel(withoutLastPart(implementation)), method == "<init>" ? "new" : method,
                     place);
}

std::string methodLabel(const SiteLog& log, MethodIndex method) {
  const LoggedClass& holder = log.classes[log.methods[method].holder];
  const std::string_view name = log.methods[method].name;
  if (holder.lambdaLine != 0) {
    return holder.label;
  }
  if (name.starts_with(kLambdaBody)) {
    const std::string_view host = name.substr(kLambdaBody.size());
    return fmt::format("lambda in {}.{}", holder.label, host.substr(0, host.rfind('$')));
  }
  return fmt::format("{}.{}", holder.label, name);
}

std::string siteLabel(const SiteLog& log, const Site& site) {
  std::string method = methodLabel(log, site.method);
  if (log.holderOf(site).lambdaLine != 0) {
    return method;
  }
  return site.line != 0 ? fmt::format("{}:{}", method, site.line) : fmt::format("{}@{}", method, site.bci);
}

std::string targetLabel(const Site& site) {
  if (site.kind == SiteKind::TypeTest) {
    const std::string type = typeLabel(site.target);
    return site.instruction == "checkcast" ? "(" + type + ")" : "instanceof " + type;
  }
  const std::string_view selector = selectorOf(site);
  const std::string method(selector.substr(0, selector.find('(')));
  return namedClassOf(site).empty() ? method : typeLabel(namedClassOf(site)) + "." + method;
}

std::string_view namedClassOf(const Site& site) {
  return withoutLastPart(site.target);
}

std::string_view selectorOf(const Site& site) {
  return lastPart(site.target);
}

std::string_view packageOf(std::string_view className) {
  return withoutLastPart(className);
}

std::string groupDigits(uint64_t number) {
  constexpr size_t kGroup = 3;
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > kGroup; end -= kGroup) {
    digits.insert(end - kGroup, ",");
  }
  return digits;
}

std::string percentage(uint64_t part, uint64_t whole) {
  const double percent = whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  if (percent > 0 && percent < 1) {
    return "<1%";
  }
  return part < whole && percent > 99 ? ">99%" : fmt::format("{:.0f}%", percent);
}

}  // namespace shunt::lab::sites
