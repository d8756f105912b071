#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shunt::lab {

enum class Align : uint8_t { Left, Right };

// Rows of plain text in columns.
struct Table {
  struct Column {
    std::string title;
    Align align = Align::Left;
  };

  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows{};  // a row may be short of cells

  std::string toText() const;
  std::string toHtml() const;
};

}  // namespace shunt::lab
