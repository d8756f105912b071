#pragma once

// How reports word what is in a log.

#include <array>
#include <string>
#include <string_view>

#include "tools/lab/sites/site_log.h"

namespace shunt::lab::sites {

// By the values of the enums.
constexpr std::array<std::string_view, 6> kStateNames = {"direct",      "uncached",    "unlinked",
                                                         "monomorphic", "polymorphic", "megamorphic"};
constexpr std::array<std::string_view, 6> kPredictionNames = {
    "", "bound", "one class", "two classes", "one dominant", "megamorphic"};
constexpr std::array<std::string_view, 3> kKindNames = {"dispatched", "direct", "test"};
constexpr std::array<std::string_view, 3> kOwnerNames = {"Your code", "Libraries", "JDK"};

inline std::string_view nameOf(State state) {
  return kStateNames[static_cast<size_t>(state)];
}
inline std::string_view nameOf(Prediction prediction) {
  return kPredictionNames[static_cast<size_t>(prediction)];
}
inline std::string_view nameOf(SiteKind kind) {
  return kKindNames[static_cast<size_t>(kind)];
}
inline std::string_view nameOf(Owner owner) {
  return kOwnerNames[static_cast<size_t>(owner)];
}

// A class without its package, and an array as in source: "Map$Entry", "String[]".
std::string typeLabel(std::string_view name);

// "lambda at Main.java:12", or "Shape::area at Main.java:12" for a method reference.
std::string lambdaLabel(std::string_view implementation, std::string_view file, uint32_t line);

// "Main.total", or "lambda in Main.total" for the body of a lambda.
std::string methodLabel(const SiteLog& log, MethodIndex method);

// "Main.total:14", or "Main.total@21" if the line is unknown.
std::string siteLabel(const SiteLog& log, const Site& site);

// "Shape.area", or "(Circle)" and "instanceof Circle" for type tests.
std::string targetLabel(const Site& site);

// Of a call's target, p.Shape.area()D: "p.Shape" and "area()D".
std::string_view namedClassOf(const Site& site);
std::string_view selectorOf(const Site& site);

std::string_view packageOf(std::string_view className);

// "1,234,567"
std::string groupDigits(uint64_t number);

// Rounded, but never to 0% or 100% unless it is exactly that.
std::string percentage(uint64_t part, uint64_t whole);

}  // namespace shunt::lab::sites
