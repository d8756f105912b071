#include "tools/lab/common/html.h"

#include <nlohmann/json.hpp>

#include "tools/lab/common/text.h"

namespace shunt::lab {

std::string escapeHtml(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (std::string_view("&<>\"'").find(character) != std::string_view::npos) {
      escaped += "&#" + std::to_string(character) + ";";
    } else {
      escaped += character;
    }
  }
  return escaped;
}

std::string jsonForScript(const nlohmann::json& value) {
  return replaceAll(value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), "<", "\\u003c");
}

std::string fillTemplate(std::string_view text, const std::map<std::string_view, std::string_view>& values) {
  constexpr std::string_view kOpen = "{{";
  constexpr std::string_view kClose = "}}";
  std::string filled;
  for (size_t open = text.find(kOpen); open != std::string_view::npos; open = text.find(kOpen)) {
    filled += text.substr(0, open);
    text.remove_prefix(open + kOpen.size());
    const std::string_view name = text.substr(0, text.find(kClose));
    filled += values.at(name);
    text.remove_prefix(name.size() + kClose.size());
  }
  return filled += text;
}

}  // namespace shunt::lab
