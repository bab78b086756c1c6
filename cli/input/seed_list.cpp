#include "cli/input/seed_list.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "cli/input/text_file.hpp"
#include "common/base/text.hpp"
#include "crawler/cache/tables/csv_parser.hpp"
#include "crawler/cache/tables/table_reader.hpp"
#include "crawler/rules/seeds.hpp"

namespace sitekeep::cli {
namespace {

constexpr std::size_t kMaxSeedListBytes = 64'000'000;
constexpr std::array kListSeparators{',', ';', '\t', '|'};
constexpr const char* kSeveralCells =
    "has several cells; keep one address on each line, or add a header row that names the column "
    "url";

bool holds_address(std::string_view text) {
  static const RE2 address{
      R"(://|[\pL\d]\.\pL\pL|\d+\.\d+\.\d+\.\d|\pL:\d\d|\[[:\w]+\]:|localhost)"};
  return RE2::PartialMatch({text.data(), text.size()}, address);
}

bool names_addresses(const std::string& heading) {
  static const RE2 name{"(seed|start|page|site|web)?(url|uri|address|link|site|seed)(s|es)?"};
  return RE2::FullMatch(ingest::column_key(heading), name);
}

std::vector<std::string> split_cells(std::string_view line, char separator) {
  ingest::CsvParser parser{separator};
  if (!parser.feed(line)) return {};
  return parser.take_row().value_or(std::vector<std::string>{});
}

/// Takes a list line by line. Throws std::invalid_argument.
class SeedListReader {
 public:
  void read(std::string_view line) {
    const auto bare = ingest::trim_cell(line);
    if (!in_row_ && trim(bare, " ,;\t|\"").empty()) return;
    const bool is_comment = bare.starts_with('#') && (started_ || !is_header(line));
    if (!in_row_ && is_comment) return;
    if (!started_ && !holds_address(line) && !opens_long_cell(line)) {
      // A row that has no address yet is no header.
      if (!is_header(header_) || is_header(line)) header_ = line;
      return;
    }
    if (!std::exchange(started_, true)) start_table(line);
    table_ ? read_row(line) : read_address(bare);
  }

  std::vector<std::string> finish() {
    if (in_row_) throw std::invalid_argument{"a quotation mark is never closed"};
    if (seeds_.size() > 1 && lines_with_separator_ == seeds_.size()) {
      throw std::invalid_argument{kSeveralCells};
    }
    return std::move(seeds_);
  }

 private:
  static bool is_header(std::string_view line) {
    return std::ranges::any_of(kListSeparators, [&](char separator) {
      const auto cells = split_cells(line, separator);
      return cells.size() > 1 && !holds_address(line) &&
             std::ranges::any_of(cells, names_addresses);
    });
  }

  /// The first row's address may come after a cell that spans lines.
  [[nodiscard]] bool opens_long_cell(std::string_view line) const {
    return is_header(header_) && std::ranges::count(line, '"') % 2 == 1;
  }

  void start_table(std::string_view first_row) {
    const char separator = std::ranges::max(kListSeparators, {},
                                            [&](char c) { return split_cells(header_, c).size(); });
    headings_ = split_cells(header_, separator);
    auto cells = split_cells(first_row, separator);
    if (headings_.size() < 2 || (cells.size() < 2 && !is_header(header_))) return;
    table_.emplace(separator);
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      if (ingest::column_key(headings_[i]) == "url") columns.push_back(i);
    }
    if (columns.empty()) {
      for (std::size_t i = 0; i < cells.size(); ++i) {
        if (holds_address(cells[i]) && cells[i].find('@') == std::string::npos)
          columns.push_back(i);
      }
    }
    if (columns.size() != 1) {
      throw std::invalid_argument{"it is unclear which column to take; give one the heading url"};
    }
    column_ = columns.front();
  }

  void read_row(std::string_view line) {
    if (!table_->feed(line)) throw std::invalid_argument{"a quotation mark is out of place"};
    const auto cells = table_->take_row();
    in_row_ = !cells;
    if (!cells || *cells == headings_) return;  // Two files were joined.
    for (auto i = headings_.size(); i < cells->size(); ++i) {
      if ((*cells)[i].empty()) continue;
      throw std::invalid_argument{
          "has more cells than the header. Put double quotes around an address that holds the "
          "separator, such as a comma"};
    }
    if (column_ < cells->size()) add(ingest::trim_cell((*cells)[column_]));
  }

  void read_address(std::string_view line) {
    static const RE2 comment{R"(\s+#.*)"};
    // A comma may be part of an address, but not like this.
    static const RE2 cells{R"(\t|[,;|]["\s]|"[,;|]|[,;|]$|^[^?]*[\s,;|]https?://|^[^/]*[,;|])"};
    std::string address{line};
    RE2::Replace(&address, comment, "");
    if (address == ingest::trim_cell(header_)) return;
    if (RE2::PartialMatch(address, cells)) throw std::invalid_argument{kSeveralCells};
    // On every line, a separator is more likely a table's than an address's.
    if (header_.empty() && !address.starts_with('"') &&
        address.find_first_of(",;|") != std::string::npos) {
      ++lines_with_separator_;
    }
    add(address);
  }

  void add(std::string_view address) {
    if (address.empty()) return;
    if (!holds_address(address)) {
      throw std::invalid_argument{
          fmt::format("\"{}\" is not an address. If the line is a comment, start it with #",
                      cut_text(address, 80))};
    }
    static_cast<void>(crawl::parse_seed(address));
    seeds_.emplace_back(address);
  }

  std::string_view header_;
  bool started_ = false;
  bool in_row_ = false;  ///< Within a quoted cell that spans lines.
  std::optional<ingest::CsvParser> table_;
  std::vector<std::string> headings_;
  std::size_t column_ = 0;
  std::size_t lines_with_separator_ = 0;
  std::vector<std::string> seeds_;
};

}  // namespace

std::vector<std::string> read_seed_list(const std::filesystem::path& path) {
  const auto text = read_text_file(path, kMaxSeedListBytes);
  SeedListReader reader;
  std::vector<std::string> seeds;
  std::size_t number = 0;
  try {
    for (std::string_view rest = text; !rest.empty();) {
      ++number;
      reader.read(ingest::take_line(rest));
    }
    seeds = reader.finish();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument{
        fmt::format("{}, line {}: {}", path.string(), number, error.what())};
  }
  if (seeds.empty())
    throw std::invalid_argument{path.string() +
                                ": holds no address. Write one address on each line"};
  return seeds;
}

}  // namespace sitekeep::cli
