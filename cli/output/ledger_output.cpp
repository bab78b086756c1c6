#include "cli/output/ledger_output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/options/history_choice.hpp"
#include "cli/output/output.hpp"
#include "common/base/text.hpp"
#include "storage/record/retention.hpp"
#include "storage/record/witnesses.hpp"

namespace sitekeep::cli {

nlohmann::ordered_json entry_json(const storage::LedgerEntry& entry) {
  auto json = nlohmann::ordered_json::parse(entry.text);
  json["digest"] = entry.digest;
  return json;
}

std::string entry_in_words(const storage::LedgerEntry& entry) {
  namespace action = storage::action;
  const auto unless_empty = [](std::string_view start, const std::string& text) {
    return text.empty() ? text : std::string{start} + text;
  };
  if (const auto* retain = entry.as<action::Retain>())
    return fmt::format("keep for {}{}", storage::period_in_words(*retain),
                       retain->shortened ? ", shortened" : "");
  if (const auto* hold = entry.as<action::Hold>())
    return fmt::format("\"{}\"{}{}{}", hold->name, unless_empty(" from ", hold->from),
                       unless_empty(" to ", hold->to), unless_empty(", URLs matching ", hold->url));
  if (const auto* release = entry.as<action::Release>())
    return fmt::format("\"{}\"", release->name);
  if (const auto* review = entry.as<action::Review>())
    return fmt::format("{} {} in capture {}{}", review->verdict, review->url,
                       fmt::join(review->captures, ", "), unless_empty(": ", review->note));
  if (const auto* rule = entry.as<action::Ignore>())
    return fmt::format("on {}:{}{}", rule->url.empty() ? "all pages" : rule->url,
                       unless_empty(" selector ", rule->selector),
                       unless_empty(" pattern ", rule->pattern));
  if (const auto* withdrawal = entry.as<action::Withdraw>())
    return fmt::format("entry {}", withdrawal->entry);
  if (const auto* expire = entry.as<action::Expire>(); expire && !expire->captures.empty())
    return fmt::format("{}, {} to {}", format_count(expire->captures.size(), "capture"),
                       expire->captures.front(), expire->captures.back());
  if (const auto* erase = entry.as<action::Erase>()) {
    return fmt::format("{} in {}{}", format_count(erase->records.size(), "record"),
                       format_count(erase->captures.size(), "capture"),
                       unless_empty(", of ", fmt::to_string(fmt::join(erase->urls, ", "))));
  }
  if (const auto* missed = entry.as<action::MissedNight>())
    return fmt::format("{}: {}", missed->days(), missed->note);
  if (const auto* asked = entry.as<action::CaptureNow>())
    return fmt::format("single pages, in capture {}", fmt::join(asked->captures, ", "));
  if (const auto* gap = entry.as<action::KnownGap>())
    return fmt::format("{} ({}{}): {}", gap->url, gap->cause,
                       gap->status == 0 ? "" : fmt::format(" {}", gap->status), gap->note);
  if (const auto* download = entry.as<action::Download>())
    return fmt::format("{}{}{}, with the seal {}",
                       download->kind == "audit" ? "an audit" : "the exhibit of a search",
                       unless_empty(" from ", download->from), unless_empty(" to ", download->to),
                       download->seal);
  const auto* failed = entry.as<action::FailedRun>();
  return failed == nullptr ? "" : fmt::format("exit {}", failed->exit);
}

void print_entry(const storage::LedgerEntry& entry) {
  print_line(fmt::format("{:>4}  {}  {:<10}  {}", entry.sequence, entry.at, entry.action_name(),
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

LedgerDoubts::LedgerDoubts(const storage::Snapshot& snapshot, const storage::Ledger& ledger) {
  for (const auto& [path, message] : ledger.damage)
    notes_.push_back(fmt::format("{} {}. Run `sitekeep verify`.", path, message));
  if (!notes_.empty()) return;
  if (const auto loss = loss_at_ledger_end(snapshot); !loss.empty())
    notes_.push_back(fmt::format("The ledger is not whole: {}. Run `sitekeep verify`.", loss));
}

void LedgerDoubts::print_none(std::string_view certain) const {
  print_line(notes_.empty()
                 ? certain
                 : "Nothing was found, but the ledger is damaged, so the answer is not known.");
}

Exit LedgerDoubts::tell() const {
  print_notes(notes_);
  return notes_.empty() ? Exit::done : Exit::gaps;
}

}  // namespace sitekeep::cli
