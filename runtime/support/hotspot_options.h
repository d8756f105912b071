#pragma once

#include <optional>
#include <string>
#include <string_view>

// What becomes of the options that scripts carry for HotSpot, and that are not Shunt's own.
namespace shunt {

// Shunt's option with the same meaning, if this is another name for one. Throws CommandLineError.
std::optional<std::string> synonymOf(std::string_view argument);

// Nothing if HotSpot 17 has no such option. Otherwise what the user is told about its being ignored, which is empty if
// a program cannot tell. Throws CommandLineError if the form is wrong, or if the option starts a service that Shunt
// lacks.
std::optional<std::string> ignoreHotSpotOption(std::string_view argument);

std::string noteOnUnsupported(std::string_view argument);

// What -XX:+PrintIgnoredOptions prints.
std::string describeIgnoredOptions();

// The known option that the argument is most likely a misspelling of, or nothing.
std::optional<std::string> nearestOption(std::string_view argument);

}  // namespace shunt
