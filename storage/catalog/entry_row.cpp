#include "storage/catalog/entry_row.hpp"

#include <libdeflate.h>

#include <charconv>
#include <functional>
#include <stdexcept>
#include <vector>

#include "storage/record/database.hpp"
#include "storage/record/held_secret.hpp"
#include "storage/record/manifest_fields.hpp"

namespace sitekeep::storage {
namespace {

std::string checksum_of(std::string_view fields) {
  return '\t' + std::to_string(libdeflate_crc32(0, fields.data(), fields.size()));
}

/// Writes `url=19:http://example.com/`.
struct RowWriter {
  void operator()(std::string_view name, const std::string& text) {
    if (!text.empty()) put(name, text);
  }
  void operator()(std::string_view name, const std::vector<std::string>& texts) {
    for (const auto& text : texts) put(name, text);
  }
  void operator()(std::string_view name, const std::optional<RecordLocation>& location) {
    if (location) put(name, to_string(*location));
  }
  void operator()(std::string_view name, const std::shared_ptr<const HeldSecret>& secret) {
    if (secret) put(name, to_json_text(*secret));
  }
  template <typename Number>
  void operator()(std::string_view name, Number number) {
    if (number != Number{}) put(name, std::to_string(static_cast<std::uint64_t>(number)));
  }

  void put(std::string_view name, std::string_view value) {
    row.append(name).append(1, '=').append(std::to_string(value.size())).append(1, ':') += value;
  }

  std::string row;
};

/// Takes the fields in the order in which they were written. One that is absent stays as it is.
struct RowReader {
  void operator()(std::string_view name, std::string& text) {
    if (const auto value = take(name)) text = *value;
  }
  void operator()(std::string_view name, std::vector<std::string>& texts) {
    while (const auto value = take(name)) texts.emplace_back(*value);
  }
  void operator()(std::string_view name, std::optional<RecordLocation>& location) {
    if (const auto value = take(name)) location = parse_location(*value);
  }
  void operator()(std::string_view name, std::shared_ptr<const HeldSecret>& secret) {
    if (const auto value = take(name)) secret = parse_held_secret(*value);
  }
  template <typename Number>
  void operator()(std::string_view name, Number& number) {
    if (auto value = take(name)) number = static_cast<Number>(take_number(*value));
  }

  static std::uint64_t take_number(std::string_view& text) {
    std::uint64_t number = 0;
    text.remove_prefix(std::from_chars(text.begin(), text.end(), number).ptr - text.begin());
    return number;
  }

  std::optional<std::string_view> take(std::string_view name) {
    if (rest.size() <= name.size() || rest[name.size()] != '=' || !rest.starts_with(name))
      return std::nullopt;
    rest.remove_prefix(name.size() + 1);
    const auto size = take_number(rest);
    if (size >= rest.size()) throw_damaged_catalog();
    const auto value = rest.substr(1, size);
    rest.remove_prefix(size + 1);
    return value;
  }

  std::string_view rest;
};

void each_row_field(auto& entry, auto& reason, auto& visit) {
  visit("url", entry.url);
  visit("via", entry.via);
  each_plain_field(entry, reason, std::ref(visit));
  visit("size", entry.size);
  if (entry.state == State::stored || entry.state == State::redirect) visit("source", entry.source);
  visit("record", entry.record);
  visit("original", entry.original);
  visit("secret", entry.secret);
}

}  // namespace

std::string to_row(const ManifestEntry& entry) {
  constexpr std::size_t kUsualSize = 1000;
  RowWriter writer;
  writer.row.reserve(kUsualSize);
  writer.put("state", std::to_string(static_cast<int>(entry.state)));
  const std::string reason{to_string(entry.reason)};
  each_row_field(entry, reason, writer);
  writer.row += checksum_of(writer.row);
  return std::move(writer.row);
}

ManifestEntry from_row(std::string_view row) try {
  const auto fields = row.substr(0, row.rfind('\t'));
  if (row.substr(fields.size()) != checksum_of(fields)) throw_damaged_catalog();
  if (fields.starts_with('{')) return parse_manifest_line(fields);
  ManifestEntry entry;
  std::string reason;
  RowReader reader{fields};
  reader("state", entry.state);
  each_row_field(entry, reason, reader);
  if (!reader.rest.empty()) throw_damaged_catalog();
  entry.reason = parse_reason(reason);
  return entry;
} catch (const std::invalid_argument&) {
  throw_damaged_catalog();
}

}  // namespace sitekeep::storage
