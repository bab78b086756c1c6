#include "storage/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "storage/digest.hpp"
#include "storage/error.hpp"
#include "storage/file.hpp"
#include "storage/json_line.hpp"
#include "storage/names.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::array<std::string_view, 5> kStateNames{"stored", "redirect", "http_error", "failed",
                                                      "skipped"};
constexpr std::array<std::string_view, 6> kSourceNames{"network", "not_modified", "cache",
                                                       "legacy",  "import",       "browser"};

template <typename Enum>
Enum enum_named(const auto& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::invalid_argument{"unknown word \"" + name + "\""};
  return static_cast<Enum>(found - names.begin());
}

std::optional<RecordLocation> location_field(const JsonLineReader& json, const char* key) {
  std::string text;
  if (!json.get(key, text)) return std::nullopt;
  auto location = parse_location(text);
  if (!location) throw std::invalid_argument{fmt::format("`{}` is no record location", key)};
  return location;
}

/// Calls `visit` with each field that is written only when it is set, in the order of the file.
void each_plain_field(auto& entry, const auto& visit) {
  visit("variant", entry.variant);
  visit("status", entry.status);
  visit("location", entry.location);
  visit("media_type", entry.media_type);
  visit("charset", entry.charset);
  visit("fetched_at", entry.fetched_at);
  visit("attempts", entry.attempts);
  visit("filename", entry.filename);
  visit("title", entry.title);
  visit("path", entry.path);
  visit("sha256", entry.sha256);
  visit("etag", entry.etag);
  visit("last_modified", entry.last_modified);
  visit("downloaded_at", entry.downloaded_at);
  visit("reason", entry.reason);
  visit("message", entry.message);
  visit("gap", entry.gap);
  visit("offsite", entry.offsite);
  visit("unlinked", entry.unlinked);
  visit("warnings", entry.warnings);
}

}  // namespace

std::string_view to_string(State state) { return kStateNames.at(static_cast<std::size_t>(state)); }
std::string_view to_string(Source source) {
  return kSourceNames.at(static_cast<std::size_t>(source));
}

std::string to_string(const RecordLocation& location) {
  return fmt::format("{}:{}", location.file, location.offset);
}

std::optional<RecordLocation> parse_location(std::string_view text) {
  const auto colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  RecordLocation location{std::string{text.substr(0, colon)}};
  const auto* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + colon + 1, end, location.offset);
  if (parsed.ec != std::errc{} || parsed.ptr != end || !stays_inside(location.file) ||
      std::ranges::count(location.file, '/') != 1) {
    return std::nullopt;
  }
  return location;
}

std::string to_json_line(const ManifestEntry& entry) {
  const bool stored = entry.state == State::stored;
  JsonLineWriter json;
  json.put("url", entry.url);
  json.put("url_sha256", sha256_hex(entry.url));
  if (entry.via.empty()) json.put_null("via");
  json.put_if_set("via", entry.via);
  json.put("state", to_string(entry.state));
  each_plain_field(entry, [&](const char* key, const auto& value) { json.put_if_set(key, value); });
  if (stored || entry.size > 0) json.put("size", entry.size);
  if (stored) json.put("source", to_string(entry.source));
  if (stored && entry.fetched_at.empty()) json.put_null("fetched_at");
  if (entry.record) json.put("record", to_string(*entry.record));
  if (entry.original) json.put("original", to_string(*entry.original));
  return json.finish();
}

ManifestEntry parse_manifest_line(std::string_view line) {
  const JsonLineReader json{line};
  ManifestEntry entry{.url = json.text("url")};
  json.get("via", entry.via);
  entry.state = enum_named<State>(kStateNames, json.text("state"));
  each_plain_field(entry, [&](const char* key, auto& value) { json.get(key, value); });
  json.get("size", entry.size);
  entry.record = location_field(json, "record");
  entry.original = location_field(json, "original");
  if (entry.state == State::stored) {
    entry.source = enum_named<Source>(kSourceNames, json.text("source"));
    if (!entry.record) throw std::invalid_argument{"a stored URL has no `record`"};
  }
  const bool placed = entry.path.starts_with("pages/") || entry.path.starts_with("assets/");
  if ((entry.state == State::stored || !entry.path.empty()) &&
      (!placed || !stays_inside(entry.path))) {
    throw std::invalid_argument{"`path` is not below pages/ or assets/"};
  }
  return entry;
}

void read_manifest(const std::filesystem::path& path,
                   const std::function<void(ManifestEntry)>& visit) {
  std::uint64_t number = 0;
  read_lines(path, [&](std::string_view line) {
    ++number;
    ManifestEntry entry;
    try {
      entry = parse_manifest_line(line);
    } catch (const std::invalid_argument& error) {
      throw DamageError{path, fmt::format("line {} is damaged: {}", number, error.what())};
    }
    visit(std::move(entry));
  });
}

std::string to_json_line(const LegacyEntry& entry) {
  JsonLineWriter json;
  json.put("path", entry.path);
  json.put("sha256", entry.sha256);
  json.put("size", entry.size);
  json.put("adopted", entry.adopted);
  json.put_if_set("url", entry.url);
  json.put_if_set("reason", entry.reason);
  json.put_if_set("message", entry.message);
  json.put_if_set("report_path", entry.report_path);
  if (!entry.record.file.empty()) json.put("record", to_string(entry.record));
  return json.finish();
}

LegacyEntry parse_legacy_line(std::string_view line) {
  const JsonLineReader json{line};
  LegacyEntry entry{.path = json.text("path")};
  json.get("sha256", entry.sha256);
  json.get("size", entry.size);
  json.get("adopted", entry.adopted);
  json.get("url", entry.url);
  json.get("reason", entry.reason);
  json.get("message", entry.message);
  json.get("report_path", entry.report_path);
  entry.record = location_field(json, "record").value_or(RecordLocation{});
  if (!entry.report_path.empty() &&
      (!entry.report_path.starts_with("legacy/") || !stays_inside(entry.report_path))) {
    throw std::invalid_argument{"`report_path` is not below legacy/"};
  }
  return entry;
}

}  // namespace sitekeep::storage
