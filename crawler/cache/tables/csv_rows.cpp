#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "common/web/text/ascii.hpp"
#include "crawler/cache/tables/csv_parser.hpp"
#include "crawler/cache/tables/table_reader.hpp"

namespace sitekeep::ingest {

namespace {

using Cells = CsvParser::Cells;

struct CsvHeader {
  char separator;
  Cells keys;
};

Cells column_keys(Cells names) {
  std::ranges::transform(names, names.begin(), column_key);
  return names;
}

std::optional<CsvHeader> as_csv_header(std::string_view line) {
  if (web::ascii::lowered(line).find("url") == std::string::npos) return std::nullopt;
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvParser parser{separator};
    if (!parser.feed(line)) continue;
    auto keys = column_keys(parser.take_row().value_or(Cells{}));
    if (std::ranges::count(keys, "url") > 0 && std::ranges::count(keys, "path") > 0) {
      return CsvHeader{separator, std::move(keys)};
    }
  }
  return std::nullopt;
}

void visit_csv_row(const CsvHeader& header, const Cells& cells, std::size_t line,
                   const RowVisitor& visit) {
  if (column_keys(cells) == header.keys) return;  // Two files were joined.
  Row row{.place = fmt::format("line {}", line)};
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (column < header.keys.size()) {
      row.add(header.keys[column], cells[column]);
    } else if (!cells[column].empty()) {
      throw std::invalid_argument{
          row.place + " has more fields than the header; quote a value that holds the separator"};
    }
  }
  if (!row.cells.empty()) visit(row);
}

}  // namespace

void read_csv_rows(std::string_view text, const RowVisitor& visit) {
  std::size_t line = 0;
  std::optional<CsvHeader> header;
  for (; !header && !text.empty(); ++line) header = as_csv_header(take_line(text));
  if (!header) throw std::invalid_argument{"no line is a header with the columns url and path"};

  CsvParser parser{header->separator};
  while (!text.empty()) {
    ++line;
    if (!parser.feed(take_line(text))) {
      throw std::invalid_argument{fmt::format("line {} has a stray quotation mark", line)};
    }
    if (const auto cells = parser.take_row()) visit_csv_row(*header, *cells, line, visit);
  }
  if (!parser.finish()) throw std::invalid_argument{"a quotation mark is never closed"};
}

}  // namespace sitekeep::ingest
