#include "tools/lab/common/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/lab/common/html.h"
#include "tools/lab/common/text.h"

namespace shunt::lab {
namespace {

using Row = std::vector<std::string>;

Row titlesOf(const Table& table) {
  Row titles(table.columns.size());
  std::ranges::transform(table.columns, titles.begin(), &Table::Column::title);
  return titles;
}

size_t widthOf(std::string_view text) {
  const auto startsCharacter = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
  return std::ranges::count_if(text, startsCharacter);
}

std::string htmlRow(const Table& table, const Row& row, std::string_view tag) {
  std::string html = "<tr>";
  for (size_t i = 0; i < row.size(); i++) {
    const char* attributes = table.columns.at(i).align == Align::Right ? " class=\"number\"" : "";
    html += fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, escapeHtml(row[i]));
  }
  return html + "</tr>\n";
}

}  // namespace

std::string Table::toText() const {
  std::vector<Row> lines{titlesOf(*this)};
  lines.insert(lines.end(), rows.begin(), rows.end());
  std::vector<size_t> widths(columns.size());
  for (const Row& row : lines) {
    for (size_t i = 0; i < row.size(); i++) {
      widths.at(i) = std::max(widths.at(i), widthOf(row[i]));
    }
  }
  std::string text;
  for (const Row& row : lines) {
    std::string line;
    for (size_t i = 0; i < row.size(); i++) {
      const std::string padding(widths[i] - widthOf(row[i]), ' ');
      line += columns[i].align == Align::Right ? padding + printable(row[i]) : printable(row[i]) + padding;
      line += "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string Table::toHtml() const {
  std::string html = "<table>\n" + htmlRow(*this, titlesOf(*this), "th");
  for (const Row& row : rows) {
    html += htmlRow(*this, row, "td");
  }
  return html + "</table>\n";
}

}  // namespace shunt::lab
