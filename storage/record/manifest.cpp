#include "storage/record/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/json.hpp"
#include "storage/record/held_secret.hpp"
#include "storage/record/manifest_fields.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::array<std::string_view, 5> kStateNames{"stored", "redirect", "http_error", "failed",
                                                      "skipped"};
constexpr std::array<std::string_view, 8> kSourceNames{
    "network", "not_modified", "cache", "legacy", "import", "browser", "carried", "derived"};

template <typename Enum>
Enum enum_named(const auto& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::invalid_argument{"unknown word \"" + name + "\""};
  return static_cast<Enum>(found - names.begin());
}

std::optional<RecordLocation> location_in(const std::string& text, const char* key) {
  auto location = parse_location(text);
  if (location || text.empty()) return location;
  throw std::invalid_argument{fmt::format("`{}` is no record location", key)};
}

std::uint64_t size_field(const nlohmann::json& json) {
  const auto size = json.find("size");
  if (size == json.end()) return 0;
  if (!size->is_number_unsigned()) throw std::invalid_argument{"`size` is no size"};
  return *size;
}

/// The fields of a line that an entry holds in another form.
struct WrittenFields {
  std::string state;
  std::string reason;
  std::string source;
  std::string record;
  std::string original;
};

ManifestEntry completed(ManifestEntry entry, const WrittenFields& written) {
  entry.state = enum_named<State>(kStateNames, written.state);
  entry.reason = parse_reason(written.reason);
  entry.record = location_in(written.record, "record");
  entry.original = location_in(written.original, "original");
  if (entry.state == State::stored) {
    entry.source = enum_named<Source>(kSourceNames, written.source);
    if (!entry.record) throw std::invalid_argument{"a stored URL has no `record`"};
  } else if (entry.state == State::redirect && !written.source.empty()) {
    entry.source = enum_named<Source>(kSourceNames, written.source);
  }
  const bool placed = entry.path.starts_with("pages/") || entry.path.starts_with("assets/");
  if ((entry.state == State::stored || !entry.path.empty()) &&
      (!placed || !stays_inside(entry.path))) {
    throw std::invalid_argument{"`path` is not below pages/ or assets/"};
  }
  return entry;
}

ManifestEntry manifest_entry_of(const nlohmann::json& json) {
  ManifestEntry entry{.url = json.at("url"), .size = size_field(json)};
  WrittenFields written{.state = json.at("state")};
  const auto get = [&](const char* key, auto& value) { get_if_set(json, key, value); };
  get("via", entry.via);
  each_plain_field(entry, written.reason, get);
  get("source", written.source);
  get("record", written.record);
  get("original", written.original);
  if (json.contains("secret")) entry.secret = parse_held_secret(json["secret"].dump());
  return completed(std::move(entry), written);
}

LegacyEntry legacy_entry_of(const nlohmann::json& json) {
  LegacyEntry entry{.path = json.at("path")};
  get_if_set(json, "sha256", entry.sha256);
  entry.size = size_field(json);
  get_if_set(json, "adopted", entry.adopted);
  get_if_set(json, "url", entry.url);
  entry.reason = parse_reason(json.value("reason", ""));
  get_if_set(json, "message", entry.message);
  get_if_set(json, "report_path", entry.report_path);
  if (entry.report_path == "legacy") entry.report_path = kUnnamedLegacyPath;  // As 0.1.0 wrote it.
  std::string record;
  get_if_set(json, "record", record);
  entry.record = location_in(record, "record").value_or(RecordLocation{});
  if (!entry.report_path.empty() &&
      (!entry.report_path.starts_with("legacy/") || !stays_inside(entry.report_path))) {
    throw std::invalid_argument{"`report_path` is not below legacy/"};
  }
  return entry;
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

ManifestEntry skipped_entry(const std::string& url, Reason reason, std::string_view phrase) {
  return {.url = url,
          .reason = reason,
          .message = as_sentence(phrase.empty() ? meaning_of(reason) : phrase),
          .gap = is_gap(reason)};
}

void add_warning(ManifestEntry& entry, std::string sentence) {
  if (std::ranges::count(entry.warnings, sentence) == 0)
    entry.warnings.push_back(std::move(sentence));
}

void mark_failed(ManifestEntry& entry, Reason reason, std::string_view phrase) {
  entry = {.url = entry.url,
           .state = State::failed,
           .status = entry.status,
           .location = entry.location,
           .fetched_at = entry.fetched_at,
           .attempts = entry.attempts,
           .reason = reason,
           .message = as_sentence(phrase),
           .gap = true,
           .record = entry.record,
           .secret = entry.secret};
}

std::string to_json_line(const ManifestEntry& entry, std::string_view leaf_salt) {
  constexpr std::size_t kUsualFields = 24;
  const bool stored = entry.state == State::stored;
  const auto reason = to_string(entry.reason);
  Json line(Json::value_t::object);
  auto& fields = line.get_ref<Json::object_t&>();
  fields.reserve(kUsualFields);  // Growing would copy every name and value.
  const auto put = [&](const char* key, Json value) { fields.emplace_back(key, std::move(value)); };
  const auto put_via = [&] { put("via", entry.via.empty() ? Json{} : Json(entry.via)); };
  const auto put_plain_fields = [&](bool after_salt) {
    each_plain_field(entry, reason, [&]<typename Value>(const char* key, const Value& value) {
      if (value == Value{}) return;
      if (leaf_salt.empty() || (std::ranges::count(kFieldsOutsideLeaf, key) > 0) == after_salt)
        put(key, value);
    });
  };
  put("url", entry.url);
  put("url_sha256", sha256_hex(entry.url));
  if (leaf_salt.empty()) put_via();
  put("state", to_string(entry.state));
  put_plain_fields(false);
  if (stored || entry.size > 0) put("size", entry.size);
  if (stored || is_carried_redirect(entry)) put("source", to_string(entry.source));
  if (stored && entry.fetched_at.empty()) put("fetched_at", nullptr);
  if (entry.record) put("record", to_string(*entry.record));
  if (entry.original) put("original", to_string(*entry.original));
  if (entry.secret) put("secret", Json::parse(to_json_text(*entry.secret)));
  if (!leaf_salt.empty()) {
    put("leaf_salt", leaf_salt);
    put_via();
    put_plain_fields(true);
  }
  return dump_json(line);
}

ManifestEntry parse_manifest_line(std::string_view line) {
  return read_json_line(line, manifest_entry_of);
}

std::optional<std::string_view> url_of_line(std::string_view line) {
  constexpr std::string_view kStart = R"({"url":")";
  if (!line.starts_with(kStart)) return std::nullopt;
  const auto end = line.find('"', kStart.size());
  const auto url = line.substr(kStart.size(), end - kStart.size());
  if (end == std::string_view::npos || url.find('\\') != std::string_view::npos)
    return std::nullopt;
  return url;
}

std::string to_json_line(const LegacyEntry& entry) {
  Json json{{"path", entry.path},
            {"sha256", entry.sha256},
            {"size", entry.size},
            {"adopted", entry.adopted}};
  put_if_set(json, "url", entry.url);
  put_if_set(json, "reason", to_string(entry.reason));
  put_if_set(json, "message", entry.message);
  put_if_set(json, "report_path", entry.report_path);
  if (!entry.record.file.empty()) json["record"] = to_string(entry.record);
  return dump_json(json);
}

LegacyEntry parse_legacy_line(std::string_view line) {
  return read_json_line(line, legacy_entry_of);
}

}  // namespace sitekeep::storage
