#include "storage/record/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "common/base/digest.hpp"
#include "common/base/file.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"

namespace sitekeep::storage {

void to_json(Json& json, const Rewrite& rewrite) {
  json = {{"before", rewrite.before}, {"after", rewrite.after}};
}
void from_json(const nlohmann::json& json, Rewrite& rewrite) {
  rewrite = {json.at("before"), json.at("after")};
}
void to_json(Json& json, const RedactedCopy& copy) {
  json = {{"sha256", copy.sha256}, {"size", copy.size}, {"offset", copy.offset}};
}
void from_json(const nlohmann::json& json, RedactedCopy& copy) {
  copy = {json.at("sha256"), json.at("size"), json.at("offset")};
}

namespace {

void each_detail(auto& entry, const auto& visit) {
  visit("months", entry.months);
  visit("days", entry.days);
  visit("shortened", entry.shortened);
  visit("name", entry.name);
  visit("from", entry.from);
  visit("to", entry.to);
  visit("url", entry.url);
  visit("verdict", entry.verdict);
  visit("note", entry.note);
  visit("exit", entry.exit);
  visit("address_too", entry.address_too);
  visit("despite_retention", entry.despite_retention);
  visit("urls", entry.urls);
  visit("barred", entry.barred);
  visit("captures", entry.captures);
  visit("reports_removed", entry.reports_removed);
  visit("records", entry.records);
  visit("redacted", entry.redacted);
  visit("rewritten", entry.rewritten);
  visit("kept", entry.kept);
  visit("dropped", entry.dropped);
}

/// An entry names files that are then written or deleted, so none may lie elsewhere.
void require_own_paths(const LedgerEntry& entry) {
  const auto require = [](std::string_view path, std::ptrdiff_t slashes) {
    if (!stays_inside(path) || std::ranges::count(path, '/') != slashes)
      throw std::invalid_argument{"it names a path outside captures/"};
  };
  for (const auto& id : entry.captures) require(id, 0);
  for (const auto& folder : entry.dropped) require(folder, 0);
  for (const auto& file : entry.kept) require(file.first, 0);
  for (const auto& file : entry.rewritten) require(file.first, 1);
}

std::vector<std::uint64_t> sequences_in(const std::filesystem::path& root) {
  std::vector<std::uint64_t> found;
  if (!is_directory(root / kLedgerFolder)) return found;
  for (const auto& file : std::filesystem::directory_iterator{root / kLedgerFolder}) {
    const auto name = file.path().filename().string();
    std::uint64_t sequence = 0;
    std::from_chars(name.data(), name.data() + name.size(), sequence);
    if (ledger_path(sequence).ends_with('/' + name)) found.push_back(sequence);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

std::string ledger_path(std::uint64_t sequence) {
  return fmt::format("{}/{:06}.json", kLedgerFolder, sequence);
}

std::string kept_folder(std::uint64_t sequence) { return fmt::format("entry-{:06}", sequence); }

std::string bar_of(std::string_view url) { return sha256_hex(fmt::format("erased {}", url)); }

std::string when_and_by(const LedgerEntry& entry) {
  return fmt::format("on {:.10}, by entry {} of the ledger", entry.at, entry.sequence);
}

std::string to_json(const LedgerEntry& entry) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json{} : Json(text); };
  Json json{{"sequence", entry.sequence},
            {"at", entry.at},
            {"action", entry.action},
            {"by", entry.by},
            {"reason", or_null(entry.reason)},
            {"previous", or_null(entry.previous)},
            {"capture_digest", or_null(entry.capture_digest)}};
  each_detail(entry, [&](const char* key, const auto& value) { put_if_set(json, key, value); });
  return dump_json(json, 2) + '\n';
}

LedgerEntry parse_ledger_entry(std::string_view json) {
  return read_json_line(json, [&](const nlohmann::json& fields) {
    LedgerEntry entry{.sequence = fields.at("sequence"),
                      .at = fields.at("at"),
                      .action = fields.at("action"),
                      .by = fields.at("by"),
                      .digest = sha256_hex(json)};
    get_if_set(fields, "reason", entry.reason);
    get_if_set(fields, "previous", entry.previous);
    get_if_set(fields, "capture_digest", entry.capture_digest);
    each_detail(entry, [&](const char* key, auto& value) { get_if_set(fields, key, value); });
    require_own_paths(entry);
    return entry;
  });
}

Ledger Ledger::read(const std::filesystem::path& root) {
  Ledger ledger;
  std::uint64_t last = 0;
  std::optional<std::string> last_digest = "";  // Nothing if that entry cannot be read.
  for (const auto sequence : sequences_in(root)) {
    const auto path = ledger_path(sequence);
    if (sequence != last + 1) {
      ledger.damage[ledger_path(last + 1)] = "is missing from the ledger";
      last_digest.reset();
    }
    try {
      auto entry = parse_ledger_entry(read_file(root / path));
      if (entry.sequence != sequence)
        throw std::invalid_argument{fmt::format("it says that it is entry {}", entry.sequence)};
      if (last_digest && entry.previous != *last_digest)
        ledger.damage[last == 0 ? path : ledger_path(last)] = fmt::format(
            "was altered: it does not fit the digest that entry {} remembers", sequence);
      last_digest = ledger.entries.emplace_back(std::move(entry)).digest;
    } catch (const std::invalid_argument& error) {
      ledger.damage[path] = fmt::format("is damaged: {}", error.what());
      last_digest.reset();
    }
    last = sequence;
  }
  return ledger;
}

std::string what_was_removed(const LedgerEntry& entry) {
  if (entry.action == action::kExpire)
    return fmt::format("{} expired {}", format_count(entry.captures.size(), "capture"),
                       when_and_by(entry));
  return fmt::format(
      "{} erased {}{}", format_count(entry.records.size(), "record"), when_and_by(entry),
      entry.address_too
          ? "; the lists that it rewrote rest on the ledger, not on the capture digest"
          : "");
}

}  // namespace sitekeep::storage
