#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace shunt::lab {

// Safe as the text of an element or a quoted attribute, in HTML and in SVG.
std::string escapeHtml(std::string_view text);

// Safe as the contents of <script type="application/json">. Bytes that are not UTF-8 become U+FFFD.
std::string jsonForScript(const nlohmann::json& value);

// Replaces each {{name}} of the template. It does not escape the values, and does not look for names in them.
std::string fillTemplate(std::string_view text, const std::map<std::string_view, std::string_view>& values);

}  // namespace shunt::lab
