#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "embedded/review_keys_js.hpp"
#include "embedded/room_review_html.hpp"
#include "embedded/room_verdict_html.hpp"
#include "report/pack/spreadsheet.hpp"
#include "report/pages/change_list.hpp"
#include "report/words/display.hpp"
#include "server/change_items.hpp"
#include "server/screens.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {
namespace {

/// A change that awaits a review, or has one.
struct QueuedChange {
  const storage::CaptureInfo& capture;
  ChangeItems& items;
  const ChangeEntry& entry;
  const storage::LedgerEntry* review;  ///< The last, of any page with the same edit.
};

/// The newest first, for as long as `take` returns true.
void each_queued(const Visit& visit, const std::function<bool(const QueuedChange&)>& take) {
  auto& snapshot = visit.site->snapshot;
  std::map<std::pair<std::string, std::string>, const storage::LedgerEntry*> reviews;
  for (const auto& entry : snapshot.ledger().entries) {
    const auto* review = entry.as<storage::action::Review>();
    if (review != nullptr && !review->captures.empty())
      reviews[{review->captures.front(), review->url}] = &entry;
  }
  for (const auto& capture : snapshot.captures() | std::views::reverse) {
    if (real_changes(capture) == 0) continue;
    ChangeItems items{visit, own_changes(snapshot, capture)};
    for (const auto& entry : items.entries()) {
      const auto* review = reviews[{capture.id, entry.change->url}];
      for (const auto* same : entry.same)
        review = std::max(review, reviews[{capture.id, same->url}], std::less{});
      if (is_real_change(entry.change->kind) && !take({capture, items, entry, review})) return;
    }
  }
}

Item queue_item(const Visit& visit, const QueuedChange& queued, std::size_t place) {
  auto item = queued.items.item(queued.entry);
  item.details.push_back(visit.words.say("room_found", {{"time", visit.time_of(queued.capture)}}));
  // In the list of open changes, the next one takes this one's place.
  Fields form{{"capture", queued.capture.id},
              {"url", queued.entry.change->url},
              {"place", std::to_string(place)},
              {"back", visit.request.target}};
  form.flag("reviews", visit.account && visit.account->reviews);
  if (const auto* entry = queued.review) {
    const auto* review = entry->as<storage::action::Review>();
    form.text("verdict", visit.words.say("ledger_" + review->verdict))
        .text("tone", review->verdict == "approved" ? "good" : "bad");
    form.text("note", review->note).text("by", entry->by + " · " + readable_time(entry->at));
  }
  item.controls = visit.render(embedded::kRoomVerdictHtml, form);
  return item;
}

}  // namespace

Response review_screen(Visit& visit) {
  const auto show = visit.query.get("show");
  const auto skip = visit.query.number("skip");
  std::vector<Item> items;
  std::size_t met = 0;
  each_queued(visit, [&](const QueuedChange& queued) {
    if (show != "all" &&
        show !=
            (queued.review != nullptr ? queued.review->as<storage::action::Review>()->verdict : ""))
      return true;
    if (++met > skip + kChangesOnPage) return false;
    if (met > skip) items.push_back(queue_item(visit, queued, items.size()));
    return true;
  });
  std::vector<Fields> filters;
  for (const std::string each : {"", "flagged", "approved", "all"})
    filters
        .emplace_back(Fields{{"href", visit.address("review", {{"show", each}})},
                             {"label", visit.words.say("room_show_" + each)}})
        .flag("chosen", each == show);
  Fields page;
  page.exact("list", render_items(visit, items))
      .list("filters", filters)
      .flag("reviews", visit.account && visit.account->reviews);
  add_turns(page, visit.address("review", {{"show", show}}), skip, kChangesOnPage,
            met > skip + kChangesOnPage);
  return visit.page(visit.words.say("room_review"), embedded::kRoomReviewHtml, page,
                    embedded::kReviewKeysJs);
}

Response add_review(Visit& visit) {
  if (!visit.account || !visit.account->reviews) throw Refusal{403, "room_may_not_review"};
  const Parameters form{visit.request.body};
  const auto& capture = visit.site->capture(form.get("capture"));
  const auto& user = visit.options.system_user;
  const storage::action::Review review{
      form.get("url"), form.get("as"), form.get("note"), {capture.id}};
  if ((review.verdict != "approved" && review.verdict != "flagged") ||
      !has_changed_in(visit.site->snapshot, capture, review.url))
    throw Refusal{400, "room_no_such_change"};
  const auto by =
      visit.account->name.empty() ? user : fmt::format("{} ({})", visit.account->name, user);
  storage::Writer{visit.site->snapshot.archive()}.append({review, by});
  visit.options.on_new_entry(visit.site->snapshot.archive().root());
  return redirect_to(
      fmt::format("{}#change-{}", own_address(form.get("back")), form.number("place")), 303);
}

Response reviews_download(Visit& visit) {
  Response response{
      .type = "text/csv; charset=utf-8",
      .body =
          "\xEF\xBB\xBF"
          "capture_id,captured_at,url,change,verdict,note,by,reviewed_at,reviewed_url,entry\r\n"};
  each_queued(visit, [&](const QueuedChange& queued) {
    const auto entry =
        queued.review != nullptr ? *queued.review : storage::LedgerEntry{storage::action::Review{}};
    const auto& review = *entry.as<storage::action::Review>();
    auto changes = queued.entry.same;
    changes.insert(changes.begin(), queued.entry.change);
    for (const auto* change : changes) {
      for (const auto& cell : {queued.capture.id, queued.capture.started_at, change->url,
                               std::string{to_string(change->kind)}, review.verdict, review.note,
                               entry.by, entry.at, review.url})
        response.body += spreadsheet_cell(cell) + ',';
      response.body += (entry.sequence == 0 ? "" : std::to_string(entry.sequence)) + "\r\n";
    }
    return true;
  });
  response.as_download(visit.site->name + "-reviews.csv");
  return response;
}

}  // namespace sitekeep::report
