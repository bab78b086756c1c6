#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "common/base/text.hpp"
#include "embedded/room_versions_html.hpp"
#include "report/changes/periods.hpp"
#include "report/words/display.hpp"
#include "server/screens.hpp"

namespace sitekeep::report {
namespace {

std::string state_in_words(const Words& words, const storage::ManifestEntry& entry) {
  if (entry.reason == Reason::erased) return entry.message;
  if (entry.state == storage::State::redirect)
    return words.say("row_leads_to", {{"url", readable_url(entry.location)}});
  return entry.state == storage::State::stored ? "" : words.reason(entry.reason, entry.status);
}

Fields period_fields(const Visit& visit, const Period& period, const Period* before) {
  const auto& [capture, entry, time] = *period.first;
  const auto end = visit.time_of(*period.last->capture);
  auto fields = stretch_bar(*visit.site, *capture, *period.last->capture);
  fields.text("id", capture->id)
      .text("seen",
            period.captures == 1
                ? end
                : visit.words.say("period", {{"start", visit.time_of(*capture)}, {"end", end}}))
      .text("count", visit.words.count("room_captures", period.captures))
      .text("state", state_in_words(visit.words, entry))
      .text("href", copy_address(*visit.site, capture->id, entry.url))
      .text("bytes",
            copy_address(*visit.site,
                         capture->id + (entry.variant.empty() ? "" : '.' + entry.variant) + "id_",
                         entry.url))
      .text("size", format_size(entry.size))
      .text("compare", before == nullptr
                           ? ""
                           : visit.address("compare", {{"from", before->last->capture->id},
                                                       {"to", capture->id},
                                                       {"url", entry.url}}))
      .flag("stored", entry.state == storage::State::stored);
  return fields;
}

}  // namespace

Response versions_screen(Visit& visit) {
  const auto url = visit.query.get("url");
  const auto sightings = visit.site->snapshot.sightings(url);
  if (sightings.empty()) throw Refusal{404, "room_never_seen"};
  const auto periods = periods_of(visit.site->snapshot, sightings, false);
  std::vector<Fields> rows;
  std::string title;
  for (auto at = periods.size(); at-- > 0;) {
    rows.push_back(period_fields(visit, periods[at], at == 0 ? nullptr : &periods[at - 1]));
    rows.back().flag("is_to", at + 1 == periods.size()).flag("is_from", at == 0);
    if (title.empty()) title = periods[at].last->entry.title;
  }
  Fields page{{"title", title.empty() ? visit.words.say("room_versions") : title},
              {"url", url},
              {"address", readable_url(url)}};
  page.list("periods", rows).flag("several", periods.size() > 1);
  return visit.page(visit.words.say("room_versions"), embedded::kRoomVersionsHtml, page);
}

Response step_to_version(Visit& visit) {
  const auto url = visit.query.get("url");
  const auto* const at = &visit.capture("at");
  const auto sightings = visit.site->snapshot.sightings(url);
  const auto periods = periods_of(visit.site->snapshot, sightings, false);
  const auto current =
      std::ranges::count_if(periods,
                            [&](const Period& period) { return period.first->capture <= at; }) -
      1;
  const bool is_later = visit.query.get("to") == "later";
  const auto wanted = current + (is_later ? 1 : -1);
  if (wanted >= 0 && wanted < std::ssize(periods))
    return redirect_to(copy_address(
        *visit.site, periods[static_cast<std::size_t>(wanted)].first->capture->id, url));
  std::vector<Fields> more;
  more.push_back({{"href", visit.address("versions", {{"url", url}})},
                  {"label", visit.words.say("room_versions")},
                  {"address", readable_url(url)}});
  return visit.notice(404, visit.words.say(is_later ? "room_no_later" : "room_no_earlier"), more);
}

}  // namespace sitekeep::report
