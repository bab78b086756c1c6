#include "cli/output/wrapping.hpp"

#include "common/base/text.hpp"

namespace sitekeep::cli {

std::string wrapped(std::string_view start, std::string_view text, std::size_t indent) {
  std::string lines{start};
  auto column = start.size();
  bool is_first = true;
  for (const auto word : split(text, ' ')) {
    if (!is_first && column + 1 + word.size() >= kScreenWidth) {
      lines.append("\n").append(indent, ' ');
      column = indent;
    } else if (!is_first) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += word.size();
    is_first = false;
  }
  return lines + '\n';
}

}  // namespace sitekeep::cli
