#include "storage/record/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <concepts>

#include "common/base/digest.hpp"
#include "common/base/file.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/formats/merkle_tree.hpp"

namespace sitekeep::storage {

void to_json(Json& json, const Rewrite& rewrite) {
  json = {{"before", rewrite.before}, {"after", rewrite.after}};
}
void from_json(const nlohmann::json& json, Rewrite& rewrite) {
  rewrite = {json.at("before"), json.at("after")};
}
void to_json(Json& json, const RedactedCopy& copy) {
  json = {{"sha256", copy.sha256}, {"size", copy.size}, {"offset", copy.offset}};
  if (copy.extracted) json["extracted"] = true;
}
void from_json(const nlohmann::json& json, RedactedCopy& copy) {
  copy = {json.at("sha256"), json.at("size"), json.at("offset"), json.value("extracted", false)};
}

namespace {

/// Calls `visit` with the name and the value of each field that the action has.
template <typename Kind>
void each_field(Kind& action, const auto& visit) {
  using Plain = std::remove_const_t<Kind>;
  if constexpr (std::same_as<Plain, action::Retain>) {
    visit("months", action.months);
    visit("days", action.days);
    visit("shortened", action.shortened);
  } else if constexpr (std::same_as<Plain, action::Hold>) {
    visit("name", action.name);
    visit("from", action.from);
    visit("to", action.to);
    visit("url", action.url);
  } else if constexpr (std::same_as<Plain, action::Release>) {
    visit("name", action.name);
  } else if constexpr (std::same_as<Plain, action::Review>) {
    visit("url", action.url);
    visit("verdict", action.verdict);
    visit("note", action.note);
    visit("captures", action.captures);
  } else if constexpr (std::same_as<Plain, action::FailedRun>) {
    visit("exit", action.exit);
  } else if constexpr (std::same_as<Plain, action::MissedNight>) {
    visit("night", action.night);
    visit("until", action.until);
    visit("note", action.note);
  } else if constexpr (std::same_as<Plain, action::Ignore>) {
    visit("selector", action.selector);
    visit("pattern", action.pattern);
    visit("url", action.url);
  } else if constexpr (std::same_as<Plain, action::KnownGap>) {
    visit("url", action.url);
    visit("cause", action.cause);
    visit("status", action.status);
    visit("note", action.note);
  } else if constexpr (std::same_as<Plain, action::Withdraw>) {
    visit("entry", action.entry);
  } else if constexpr (std::same_as<Plain, action::CaptureNow>) {
    visit("captures", action.captures);
  } else if constexpr (std::same_as<Plain, action::Download>) {
    visit("kind", action.kind);
    visit("from", action.from);
    visit("to", action.to);
    visit("seal", action.seal);
  } else if constexpr (std::same_as<Plain, action::Expire>) {
    visit("captures", action.captures);
    visit("reports_removed", action.reports_removed);
    visit("kept", action.kept);
    visit("dropped", action.dropped);
  } else if constexpr (std::same_as<Plain, action::Erase>) {
    visit("address_too", action.address_too);
    visit("despite_retention", action.despite_retention);
    visit("urls", action.urls);
    visit("barred", action.barred);
    visit("captures", action.captures);
    visit("reports_removed", action.reports_removed);
    visit("records", action.records);
    visit("redacted", action.redacted);
    visit("rewritten", action.rewritten);
    visit("kept", action.kept);
    visit("held_by", action.held_by);
    visit("leaves", action.leaves);
  }
}

template <std::size_t kIndex = 1>
Action action_named(const std::string& name) {
  if constexpr (kIndex == std::variant_size_v<Action>) {
    return action::Unknown{name};
  } else {
    using Kind = std::variant_alternative_t<kIndex, Action>;
    return name == Kind::kName ? Kind{} : action_named<kIndex + 1>(name);
  }
}

/// An entry names files that are then written or deleted, so none may lie elsewhere. Its leaves
/// must be hashes.
void require_sound_names(const LedgerEntry& entry) {
  const auto require = [](std::string_view path, std::ptrdiff_t slashes) {
    if (!stays_inside(path) || std::ranges::count(path, '/') != slashes)
      throw std::invalid_argument{"it names a path outside captures/"};
  };
  for (const auto& file : entry.kept()) require(file.first, 0);
  if (const auto* expire = entry.as<action::Expire>()) {
    for (const auto& id : expire->captures) require(id, 0);
    for (const auto& folder : expire->dropped) require(folder, 0);
  }
  if (const auto* erase = entry.as<action::Erase>()) {
    for (const auto& file : erase->rewritten) require(file.first, 1);
    for (const auto& [id, leaves] : erase->leaves) {
      for (const auto& [index, hash] : leaves) static_cast<void>(merkle::parse_hash(hash));
    }
  }
}

}  // namespace

std::string_view LedgerEntry::action_name() const {
  return std::visit(
      []<typename Kind>(const Kind& kind) -> std::string_view {
        if constexpr (std::same_as<Kind, action::Unknown>) {
          return kind.name;
        } else {
          return Kind::kName;
        }
      },
      action);
}

bool LedgerEntry::concerns(const std::string& capture_id) const {
  const auto names_it = [&](const auto* kind) {
    return kind != nullptr && std::ranges::count(kind->captures, capture_id) > 0;
  };
  return names_it(as<action::Erase>()) || names_it(as<action::Expire>()) ||
         names_it(as<action::Review>());
}

std::map<std::string, std::string> LedgerEntry::kept() const {
  if (const auto* expire = as<action::Expire>()) return expire->kept;
  if (const auto* erase = as<action::Erase>()) return erase->kept;
  return {};
}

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
            {"action", entry.action_name()},
            {"by", entry.by},
            {"reason", or_null(entry.reason)},
            {"previous", or_null(entry.previous)},
            {"capture_digest", or_null(entry.capture_digest)}};
  const auto put = [&](const char* key, const auto& value) { put_if_set(json, key, value); };
  std::visit([&](const auto& kind) { each_field(kind, put); }, entry.action);
  if (entry.shortcuts) json["shortcuts"] = *entry.shortcuts;
  return dump_json(json, 2) + '\n';
}

LedgerEntry parse_ledger_entry(std::string_view json) {
  return read_json_line(json, [&](const nlohmann::json& fields) {
    LedgerEntry entry{.action = action_named(fields.at("action")),
                      .by = fields.at("by"),
                      .sequence = fields.at("sequence"),
                      .at = fields.at("at"),
                      .text = std::string{json},
                      .digest = sha256_hex(json)};
    get_if_set(fields, "reason", entry.reason);
    get_if_set(fields, "previous", entry.previous);
    get_if_set(fields, "capture_digest", entry.capture_digest);
    if (fields.contains("shortcuts")) entry.shortcuts = fields.at("shortcuts").get<Shortcuts>();
    const auto get = [&](const char* key, auto& value) { get_if_set(fields, key, value); };
    std::visit([&](auto& kind) { each_field(kind, get); }, entry.action);
    require_sound_names(entry);
    return entry;
  });
}

std::set<std::uint64_t> Ledger::withdrawn() const {
  std::set<std::uint64_t> numbers;
  for (const auto& entry : entries) {
    if (const auto* withdrawal = entry.as<action::Withdraw>()) numbers.insert(withdrawal->entry);
  }
  return numbers;
}

std::string what_was_removed(const LedgerEntry& entry) {
  if (const auto* expire = entry.as<action::Expire>())
    return fmt::format("{} expired {}", format_count(expire->captures.size(), "capture"),
                       when_and_by(entry));
  const auto& erase = std::get<action::Erase>(entry.action);
  return fmt::format(
      "{} erased {}{}", format_count(erase.records.size(), "record"), when_and_by(entry),
      erase.address_too
          ? "; the lists that it rewrote rest on the ledger, not on the capture digest"
          : "");
}

}  // namespace sitekeep::storage
