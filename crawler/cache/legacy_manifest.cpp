#include "crawler/cache/legacy_manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "common/base/file.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "crawler/cache/tables/table_reader.hpp"

namespace sitekeep::ingest {

namespace {

namespace ascii = web::ascii;

/// "1234", or as a spreadsheet shows it: "1,234", "1.234", "1 234", "1234.0", "1,234.00".
std::optional<std::uint64_t> parse_whole_number(std::string_view text) {
  for (const std::string_view zeros : {".0", ".00", ",0", ",00"}) {
    if (text.ends_with(zeros)) text.remove_suffix(zeros.size());
  }
  std::string digits{text.substr(0, ascii::kDigits.skip(text))};
  for (auto rest = text.substr(digits.size()); !rest.empty();) {
    const auto start = ascii::kDigits.find(rest);
    const auto end = ascii::kDigits.skip(rest, start);
    if (digits.empty() || end - start != 3 ||
        !ascii::is_one_of(rest.substr(0, start), {",", ".", " ", "'", "\u00a0", "\u202f"})) {
      return std::nullopt;
    }
    digits += rest.substr(start, 3);
    rest.remove_prefix(end);
  }
  std::uint64_t number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc{}) {
    return std::nullopt;
  }
  return number;
}

/// "Z", "+09:00", "-0500" or "+09".
std::optional<std::chrono::minutes> parse_utc_offset(std::string_view text) {
  if (ascii::is_one_of(text, {"z", "utc", "gmt"})) return std::chrono::minutes{0};
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  std::string digits{text.substr(1)};
  std::erase(digits, ':');
  if (digits.size() == 2) digits += "00";
  if (digits.size() != 4 || ascii::kDigits.skip(digits) != 4) return std::nullopt;
  const int value = std::stoi(digits);
  return std::chrono::minutes{(value / 100 * 60 + value % 100) * (text.front() == '-' ? -1 : 1)};
}

std::string parse_fetch_time(std::string_view text) {
  const auto time = parse_zoned_time(text);
  return time ? format_time(*time) : "";
}

/// Cells that spreadsheets and data frames write for "no value".
std::string optional_cell(const Row& row, std::initializer_list<std::string_view> keys) {
  auto value = row.get(keys);
  return ascii::is_one_of(value, {"-", "null", "none", "nan", "na", "n/a"}) ? "" : value;
}

std::string content_type_of(const Row& row) {
  auto type = row.get({"contenttype", "mediatype", "mimetype", "mime"});
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (const auto charset = web::charset_for_label(row.get({"charset"}))) {
    if (type.find(';') == std::string::npos) type += fmt::format("; charset={}", *charset);
  }
  return type.find('/') != std::string::npos && std::ranges::all_of(type, is_plain) ? type : "";
}

CacheRecord record_from_row(const Row& row, std::string_view manifest) {
  CacheRecord record{.place = fmt::format("{}, {}", manifest, row.place),
                     .url = row.get({"url"}),
                     .path = row.get({"path"}),
                     .sha256 = ascii::lowered(optional_cell(row, {"sha256"})),
                     .content_type = content_type_of(row),
                     .fetched_at = parse_fetch_time(row.get({"fetchedat"}))};
  if ((record.url + record.path).find("\ufffd") != std::string::npos) {
    throw std::invalid_argument{row.place + " is not UTF-8; save the file as UTF-8"};
  }
  std::ranges::replace(record.path, '\\', '/');
  if (record.sha256.starts_with("sha256:")) record.sha256.erase(0, 7);

  const auto size = optional_cell(row, {"size"});
  record.size = parse_whole_number(size);
  if (!size.empty() && !record.size) record.flaw = "its size is not a number of bytes";
  const auto status = parse_whole_number(row.get({"status", "statuscode"})).value_or(0);
  if (status >= 300 && status != 304) record.flaw = fmt::format("it has the status {}", status);
  return record;
}

}  // namespace

std::optional<Timestamp> parse_zoned_time(std::string_view text) {
  constexpr std::size_t kLocalLength = 19;
  if (text.size() <= kLocalLength) return std::nullopt;
  std::string local{text.substr(0, kLocalLength)};
  local[10] = 'T';
  const auto zone =
      text[kLocalLength] == '.' ? ascii::kDigits.skip(text, kLocalLength + 1) : kLocalLength;
  const auto time = parse_time(local + "Z");
  const auto offset = parse_utc_offset(ascii::trim(text.substr(zone)));
  return time && offset ? std::optional{*time - *offset} : std::nullopt;
}

bool is_legacy_manifest(std::string_view name) {
  return ascii::is_one_of(name, {"manifest.json", "manifest.jsonl", "manifest.csv"});
}

std::vector<CacheRecord> parse_legacy_manifest(std::string_view name, std::string_view bytes) {
  auto* read_rows = read_json_rows;
  if (ascii::ends_with(name, ".jsonl")) read_rows = read_json_line_rows;
  if (ascii::ends_with(name, ".csv")) read_rows = read_csv_rows;

  std::vector<CacheRecord> records;
  bool has_rows = false;
  read_rows(web::decode_text(bytes, web::kUtf8), [&](const Row& row) {
    has_rows = true;
    auto record = record_from_row(row, name);
    // Our own manifests also list renderings of a URL, which are not its bytes.
    if (!record.path.empty() && row.get({"variant"}).empty()) records.push_back(std::move(record));
  });
  if (has_rows && std::ranges::all_of(records, &std::string::empty, &CacheRecord::url)) {
    throw std::invalid_argument{"no record has both a url and a path"};
  }
  return records;
}

std::vector<CacheRecord> read_legacy_manifest(const std::filesystem::path& file) {
  std::error_code error;
  if (!is_regular_file(file, error)) throw std::invalid_argument{"it is not a regular file"};
  if (file_size(file, error) > 100'000'000) throw std::invalid_argument{"it is larger than 100 MB"};
  return parse_legacy_manifest(file.filename().string(), read_file(file));
}

}  // namespace sitekeep::ingest
