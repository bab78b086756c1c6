#include "embedded/room_compare_html.hpp"
#include "report/words/display.hpp"
#include "server/change_items.hpp"
#include "server/screens.hpp"

namespace sitekeep::report {

Response compare_screen(Visit& visit) {
  auto& site = *visit.site;
  const auto url = visit.query.get("url");
  const auto view = visit.query.get("view");
  const auto* to = &visit.capture("to");
  const auto* from = visit.query.get("from").empty()
                         ? to - (to == site.snapshot.captures().data() ? 0 : 1)
                         : &visit.capture("from");
  if (from > to) std::swap(from, to);
  auto found =
      from == to ? CaptureChanges{*to} : changes_between(site.snapshot, from, *to, {}, url);
  if (!url.empty())
    std::erase_if(found.changes, [&](const Change& change) { return change.url != url; });
  ChangeItems changes{visit, std::move(found)};
  const auto skip = visit.query.number("skip");
  std::vector<Item> items;
  for (auto at = skip; at < std::min(changes.entries().size(), skip + kChangesOnPage); ++at)
    items.push_back(changes.item(changes.entries()[at]));

  Fields page{{"url", url},
              {"address", readable_url(url)},
              {"from_time", visit.time_of(*from)},
              {"to_time", visit.time_of(*to)}};
  page.exact("list", render_items(visit, items)).flag("side", view == "side");
  page.list("from_choices", visit.capture_choices(from))
      .list("to_choices", visit.capture_choices(to));
  if (!url.empty())
    page.text("before", copy_address(site, from->id, url))
        .text("after", copy_address(site, to->id, url));
  add_turns(page, visit.address("compare", {{"from", from->id}, {"to", to->id}, {"view", view}}),
            skip, kChangesOnPage, changes.entries().size() > skip + kChangesOnPage);
  return visit.page(visit.words.say("room_compare"), embedded::kRoomCompareHtml, page);
}

}  // namespace sitekeep::report
