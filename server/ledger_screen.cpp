#include <algorithm>
#include <ranges>

#include "embedded/room_ledger_html.hpp"
#include "report/pages/entry_lists.hpp"
#include "report/words/display.hpp"
#include "server/custody_marks.hpp"
#include "server/review/change_items.hpp"
#include "server/screens.hpp"
#include "storage/record/witnesses.hpp"

namespace sitekeep::server {
namespace {

report::Item::Link capture_link(const ScreenContext& context, const std::string& id) {
  const auto& snapshot = context.site->snapshot;
  if (const auto* capture = snapshot.capture(id))
    return {context.time_of(*capture) + " · " + id, context.address("pages", {{"at", id}})};
  return {snapshot.expiry_of(id) ? id + " · " + context.words.say("room_day_expired") : id};
}

void add_reach_of_hold(report::Item& item, const ScreenContext& context,
                       const storage::action::Hold& hold) {
  const auto covered =
      std::ranges::count_if(context.site->snapshot.captures(),
                            [&](const auto& each) { return is_within_dates(each, hold); });
  if (hold.url.empty()) item.details.push_back(context.words.say("room_hold_all_pages"));
  item.details.push_back(
      context.words.count("room_hold_captures", static_cast<std::uint64_t>(covered)));
}

report::Item entry_item(const ScreenContext& context, const storage::InForce& in_force,
                        const storage::LedgerEntry& entry) {
  auto item = report::ledger_item(entry, context.words);
  item.name.path = entry_address(*context.site, entry);
  if (const auto* hold = entry.as<storage::action::Hold>()) {
    const bool holds = std::ranges::count(in_force.holds, &entry) > 0;
    item.tag += " · " + context.words.say(holds ? "room_in_force" : "room_hold_released");
    item.tone = holds ? "note" : "";
    if (holds) add_reach_of_hold(item, context, *hold);
  }
  if (const auto* asked = entry.as<storage::action::CaptureNow>()) {
    // The entry names no address, so that an erasure can take that out of the capture.
    for (const auto& id : asked->captures) {
      const auto* capture = context.site->snapshot.capture(id);
      if (capture == nullptr) continue;
      for (const auto& url : capture->seeds)
        item.links.push_back({report::readable_url(url), copy_address(*context.site, id, url)});
    }
  }
  if (entry.removes()) {
    for (auto& member : item.groups.back().members) member = capture_link(context, member.label);
  }
  if (entry.as<storage::action::Erase>() && context.query.get("entry").empty())
    item.links.push_back({context.words.say("room_erased_versions"), item.name.path});
  item.details.push_back("SHA-256 " + entry.digest);
  return item;
}

/// The lines of one capture that an erasure has emptied or redacted.
report::Item erased_in_capture(const ScreenContext& context, const storage::LedgerEntry& entry,
                               const std::string& id) {
  constexpr std::size_t kMostNamed = 100;
  const auto& words = context.words;
  report::Item item{.name = capture_link(context, id)};
  const auto* capture = context.site->snapshot.capture(id);
  if (capture == nullptr || capture->digest.empty()) return item;
  std::map<std::string, std::string> states;  // By URL. Its own line comes first.
  context.site->snapshot.each_entry(*capture, [&](const storage::ManifestEntry& line) {
    if (is_erased_by(line, entry)) states.emplace(line.url, report::state_key(line));
  });
  for (const auto& [url, state] : states | std::views::take(kMostNamed))
    item.links.push_back({report::readable_url(url) + " · " + words.say("state_" + state),
                          copy_address(*context.site, id, url)});
  if (states.size() > kMostNamed)
    item.links.push_back({words.count("and_more", states.size() - kMostNamed), item.name.path});
  if (states.empty()) item.text = words.say("room_erased_unlisted");
  return item;
}

void add_one_entry(Fields& page, const ScreenContext& context, const storage::InForce& in_force) {
  constexpr std::size_t kCapturesOnPage = 10;
  const auto& entries = context.site->snapshot.ledger().entries;
  const auto entry =
      std::ranges::find(entries, context.query.number("entry"), &storage::LedgerEntry::sequence);
  if (entry == entries.end()) throw HttpError{404, "room_no_entry"};
  page.exact("entry", render_items(context, {entry_item(context, in_force, *entry)}));
  const auto* erase = entry->as<storage::action::Erase>();
  const auto count = erase != nullptr ? erase->captures.size() : 0;
  const auto skip = context.query.number("skip");
  std::vector<report::Item> items;
  for (auto at = skip; at < std::min(count, skip + kCapturesOnPage); ++at)
    items.push_back(erased_in_capture(context, *entry, erase->captures[at]));
  page.exact("list", render_items(context, items));
  add_turns(page, entry_address(*context.site, *entry), skip, kCapturesOnPage,
            count > skip + kCapturesOnPage);
}

void add_all_entries(Fields& page, const ScreenContext& context, const storage::InForce& in_force) {
  constexpr std::size_t kOnPage = 100;
  const auto& entries = context.site->snapshot.ledger().entries;
  std::vector<report::Item> rules;
  rules.reserve(in_force.holds.size() + 1);
  for (const auto* hold : in_force.holds) rules.push_back(entry_item(context, in_force, *hold));
  if (in_force.retention != nullptr)
    rules.push_back(entry_item(context, in_force, *in_force.retention));
  const auto skip = context.query.number("skip");
  std::vector<report::Item> items;
  for (auto at = skip; at < std::min(entries.size(), skip + kOnPage); ++at)
    items.push_back(entry_item(context, in_force, entries[entries.size() - 1 - at]));
  page.exact("rules", render_items(context, rules))
      .flag("holds", !in_force.holds.empty())
      .exact("list", render_items(context, items));
  add_turns(page, context.address("ledger"), skip, kOnPage, entries.size() > skip + kOnPage);
}

}  // namespace

Response ledger_screen(ScreenContext& context) {
  const auto& ledger = context.site->snapshot.ledger();
  const storage::InForce in_force{ledger};
  Fields page;
  if (context.query.get("entry").empty()) {
    add_all_entries(page, context, in_force);
  } else {
    add_one_entry(page, context, in_force);
  }
  std::vector<std::string> damage;
  damage.reserve(ledger.damage.size());
  for (const auto& [path, message] : ledger.damage) damage.push_back((path + ' ').append(message));
  if (auto loss = loss_at_ledger_end(context.site->snapshot); damage.empty() && !loss.empty())
    damage.push_back(std::move(loss));
  page.texts("damage", damage).flag("is_damaged", !damage.empty());
  return context.page(context.words.say("room_ledger"), embedded::kRoomLedgerHtml, page);
}

}  // namespace sitekeep::server
