#include "cli/output/ledger_output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/options/history_choice.hpp"
#include "cli/output/output.hpp"
#include "common/base/text.hpp"
#include "storage/custody/retention.hpp"

namespace sitekeep::cli {

nlohmann::ordered_json entry_json(const storage::LedgerEntry& entry) {
  auto json = nlohmann::ordered_json::parse(to_json(entry));
  json["digest"] = entry.digest;
  return json;
}

std::string entry_in_words(const storage::LedgerEntry& entry) {
  namespace action = storage::action;
  const auto unless_empty = [](std::string_view start, const std::string& text) {
    return text.empty() ? text : std::string{start} + text;
  };
  if (entry.action == action::kRetain)
    return fmt::format("keep for {}{}", period_in_words(entry),
                       entry.shortened ? ", shortened" : "");
  if (entry.action == action::kHold || entry.action == action::kRelease)
    return fmt::format("\"{}\"{}{}{}", entry.name, unless_empty(" from ", entry.from),
                       unless_empty(" to ", entry.to), unless_empty(", URLs matching ", entry.url));
  if (entry.action == action::kReview)
    return fmt::format("{} {} in capture {}{}", entry.verdict, entry.url,
                       fmt::join(entry.captures, ", "), unless_empty(": ", entry.note));
  if (entry.action == action::kExpire && !entry.captures.empty())
    return fmt::format("{}, {} to {}", format_count(entry.captures.size(), "capture"),
                       entry.captures.front(), entry.captures.back());
  if (entry.action == action::kErase) {
    return fmt::format("{} in {}{}", format_count(entry.records.size(), "record"),
                       format_count(entry.captures.size(), "capture"),
                       unless_empty(", of ", fmt::to_string(fmt::join(entry.urls, ", "))));
  }
  return entry.exit == 0 ? "" : fmt::format("exit {}", entry.exit);
}

void print_entry(const storage::LedgerEntry& entry) {
  print_line(fmt::format("{:>4}  {}  {:<10}  {}", entry.sequence, entry.at, entry.action,
                         entry_in_words(entry)));
  print_line(
      fmt::format("      by {}{}{}", entry.by, entry.reason.empty() ? "" : ": ", entry.reason));
}

void print_new_entry(const storage::LedgerEntry& entry, bool json) {
  if (json) {
    print_json(entry_json(entry));
    return;
  }
  print_entry(entry);
  print_line("Entry digest: " + entry.digest);
}

Exit exit_after_reading(const storage::Ledger& ledger) {
  for (const auto& [path, message] : ledger.damage)
    print_notes({fmt::format("{} {}. Run `sitekeep verify`.", path, message)});
  return ledger.damage.empty() ? Exit::done : Exit::gaps;
}

}  // namespace sitekeep::cli
