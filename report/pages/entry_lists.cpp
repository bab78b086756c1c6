#include "report/pages/entry_lists.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/changes/reviewing/withdrawals.hpp"
#include "report/contents/layout.hpp"
#include "report/pages/entry_facts.hpp"
#include "report/pages/removal_item.hpp"
#include "report/words/display.hpp"
#include "report/words/recorded_text.hpp"
#include "storage/record/latest.hpp"

namespace sitekeep::report {
namespace {

template <typename Entry, typename Wanted>
std::vector<const Entry*> entries_where(const std::vector<Entry>& entries, Wanted wanted) {
  std::vector<const Entry*> chosen;
  for (const auto& entry : entries) {
    if (wanted(entry)) chosen.push_back(&entry);
  }
  return chosen;
}

/// The record's own sentence says the most, but is English: other languages get the reason first.
void explain(Item& item, const Words& words, const std::string& reason,
             const std::string& recorded) {
  const auto message = without_advice(recorded);
  const bool message_is_enough = words.say("language") == "en" && !message.empty();
  item.text = message_is_enough ? message : reason;
  if (!message_is_enough) item.details.push_back(translated(message, words));
}

Item gap_item(const PageWriter& writer, const storage::ManifestEntry& entry) {
  const auto& words = writer.words;
  auto item = item_for(entry);
  item.tag = words.say(entry.offsite ? "gaps_offsite" : "state_" + state_key(entry));
  item.tone = entry.offsite ? "note" : "bad";
  explain(item, words, words.reason(entry.reason, entry.status), entry.message);
  std::vector<std::string> facts;
  if (!entry.fetched_at.empty()) facts.push_back(readable_time(entry.fetched_at));
  if (entry.attempts > 0) {
    facts.push_back(words.count("gaps_attempts", static_cast<std::uint64_t>(entry.attempts)));
  }
  if (!entry.via.empty())
    facts.push_back(words.say("gaps_via", {{"url", readable_url(found_on(writer, entry))}}));
  item.details.push_back(fmt::to_string(fmt::join(facts, " · ")));
  return item;
}

Item reused_item(const storage::ManifestEntry& entry, const Words& words) {
  auto item = item_for(entry);
  item.details = {entry.fetched_at.empty()
                      ? words.say("reused_undated")
                      : words.say("reused_at", {{"time", readable_time(entry.fetched_at)}})};
  return item;
}

Item refused_item(const storage::LegacyEntry& file, const Words& words) {
  Item item{.name = {file.path}};
  explain(item, words, words.reason(file.reason), file.message);
  if (!file.url.empty()) {
    item.details.push_back(words.say("refused_claim", {{"url", readable_url(file.url)}}));
  }
  if (!file.report_path.empty()) {
    item.details.push_back(words.say("refused_kept", {{"path", payload_path(file.report_path)}}));
  }
  return item;
}

/// Either end may be open.
void add_period(Item& item, const std::string& from, const std::string& to, const Words& words) {
  if (from.empty() && to.empty()) return;
  item.details.push_back(words.say("period", {{"start", from.empty() ? "…" : readable_time(from)},
                                              {"end", to.empty() ? "…" : readable_time(to)}}));
}

}  // namespace

PagedList list_gaps(const PageWriter& writer) {
  auto gaps = entries_where(writer.contents.entries, [](const auto& entry) { return entry.gap; });
  std::ranges::stable_partition(gaps, [](const auto* entry) { return !entry->offsite; });
  return {
      "gaps",      writer.words.say("gaps"),
      gaps.size(), [&writer, gaps](std::size_t index) { return gap_item(writer, *gaps[index]); },
      25,          500};
}

PagedList list_reused(const PageWriter& writer) {
  const auto reused = entries_where(writer.contents.entries, storage::is_from_cache);
  return {
      "reused",
      writer.words.say("list_reused"),
      reused.size(),
      [&writer, reused](std::size_t index) { return reused_item(*reused[index], writer.words); },
      10,
      500};
}

PagedList list_refused(const PageWriter& writer) {
  const auto files =
      entries_where(writer.contents.legacy, [](const auto& file) { return !file.adopted; });
  return {"refused",
          writer.words.say("list_refused"),
          files.size(),
          [&writer, files](std::size_t index) { return refused_item(*files[index], writer.words); },
          25,
          500};
}

std::string rule_in_words(const storage::action::Ignore& rule, const Words& words) {
  std::vector<std::string> parts;
  if (!rule.selector.empty())
    parts.push_back(words.say("rule_elements", {{"rule", rule.selector}}));
  if (!rule.pattern.empty()) parts.push_back(words.say("rule_text", {{"rule", rule.pattern}}));
  return fmt::to_string(fmt::join(parts, ", "));
}

void note_withdrawal(Item& item, const storage::LedgerEntry& entry, const storage::Ledger& ledger,
                     const Words& words) {
  if (const auto* withdrawal = withdrawal_of(ledger, entry.sequence))
    item.details.push_back(
        words.say("ledger_withdrawn_by", {{"by", withdrawal->by},
                                          {"time", readable_time(withdrawal->at)},
                                          {"entry", std::to_string(withdrawal->sequence)}}));
}

Item ledger_item(const storage::LedgerEntry& entry, const Words& words) {
  namespace action = storage::action;
  Item item{.tag = words.count("ledger_entry", entry.sequence),
            .text = entry.reason,
            .details = {readable_time(entry.at) + " · " + entry.by}};
  std::string name;
  std::string period;
  std::string verdict;
  if (const auto* retain = entry.as<action::Retain>()) {
    period = retain->months % 12 == 0 ? words.count("unit_years", retain->months / 12)
                                      : words.count("unit_months", retain->months);
    if (retain->months == 0) period = words.count("unit_days", retain->days);
  } else if (const auto* hold = entry.as<action::Hold>()) {
    name = hold->name;
    item.address = readable_url(hold->url);
    add_period(item, hold->from, hold->to, words);
  } else if (const auto* release = entry.as<action::Release>()) {
    name = release->name;
  } else if (const auto* review = entry.as<action::Review>()) {
    verdict = words.say("ledger_" + review->verdict);
    item.address = readable_url(review->url);
    item.text += review->note;
  } else if (const auto* rule = entry.as<action::Ignore>()) {
    name = rule_in_words(*rule, words);
    item.address = rule->url.empty() ? words.say("rule_all_pages") : readable_url(rule->url);
  } else if (const auto* withdrawal = entry.as<action::Withdraw>()) {
    name = std::to_string(withdrawal->entry);
  } else if (const auto* missed = entry.as<action::MissedNight>()) {
    period = missed->days();
    item.text += (item.text.empty() ? "" : " ") + missed->note;
  } else if (const auto* asked = entry.as<action::CaptureNow>()) {
    item.details.insert(item.details.end(), asked->captures.begin(), asked->captures.end());
  } else if (const auto* gap = entry.as<action::KnownGap>()) {
    item.address = readable_url(gap->url);
    item.text += (item.text.empty() ? "" : " ") + gap->note;
    item.details.push_back(words.reason(parse_reason(gap->cause), gap->status));
  } else if (entry.as<action::FailedRun>()) {
    item.text = translated(entry.reason, words);
  } else if (const auto* download = entry.as<action::Download>()) {
    name = words.say("room_download_" + download->kind);
    add_period(item, download->from, download->to, words);
    item.details.push_back(words.say("fact_seal") + ": " + download->seal);
  } else if (entry.removes()) {
    describe_removal(item, entry, words);
  }
  item.name = {words.say("ledger_" + std::string{entry.action_name()},
                         {{"name", name}, {"period", period}, {"verdict", verdict}})};
  return item;
}

PagedList list_ledger(const PageWriter& writer) {
  return {"ledger", writer.words.say("ledger"), writer.contents.ledger.size(),
          [&writer](std::size_t index) {
            const auto& entry = *writer.contents.ledger[index];
            auto item = ledger_item(entry, writer.words);
            note_withdrawal(item, entry, writer.snapshot.abridged_ledger(), writer.words);
            return item;
          }};
}

}  // namespace sitekeep::report
