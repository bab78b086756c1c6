#include <algorithm>
#include <ranges>

#include "common/base/text.hpp"
#include "embedded/room_versions_html.hpp"
#include "report/changes/versions/periods.hpp"
#include "report/contents/titles.hpp"
#include "report/search/lacking_files.hpp"
#include "report/words/device_words.hpp"
#include "report/words/display.hpp"
#include "report/words/recorded_text.hpp"
#include "server/custody_marks.hpp"
#include "server/screens.hpp"
#include "server/versions/absence.hpp"
#include "server/versions/written_urls.hpp"

namespace sitekeep::server {
namespace {

std::string state_in_words(const Words& words, const storage::ManifestEntry& entry) {
  if (entry.reason == Reason::erased) return {};  // Its mark says so.
  if (is_removed_or_redacted(entry)) return report::for_reader(entry.message, words);
  if (entry.state == storage::State::redirect && !entry.gap)
    return report::where_it_leads(entry, words);
  return entry.state == storage::State::stored ? "" : words.reason(entry.reason, entry.status);
}

/// Why it is another version, where the server's page is as it was.
std::vector<std::string> causes_of(const Words& words, const report::Period& period,
                                   const report::Period* before) {
  constexpr std::size_t kMostNamed = 10;
  std::vector<std::string> causes;
  const auto& files = period.changed_files;
  for (const auto& url : files | std::views::take(kMostNamed))
    causes.push_back(words.say("version_file_changed", {{"url", report::readable_url(url)}}));
  if (files.size() > kMostNamed)
    causes.push_back(words.count("and_more", files.size() - kMostNamed));
  const auto& entry = period.first->entry;
  if (files.empty() && before != nullptr && entry.state == storage::State::stored &&
      content_key(before->last->entry) == content_key(entry))
    causes.push_back(words.say("version_rendered_otherwise"));
  return causes;
}

/// The files of the page that not all of the version's captures vouch for.
std::vector<std::string> doubts_on_version(const ScreenContext& context,
                                           const report::Period& period) {
  constexpr std::size_t kMostNamed = 20;
  return report::notes_on_files(
      report::lacking_files(context.site->snapshot, period.first->entry.url, *period.first->capture,
                            *period.last->capture, context.words),
      kMostNamed, context.words);
}

Fields period_fields(const ScreenContext& context, const report::Period& period,
                     const report::Period* before) {
  const auto& [capture, entry, time] = *period.first;
  const auto end = context.time_of(*period.last->capture);
  auto fields = stretch_bar(*context.site, *capture, *period.last->capture);
  fields.text("id", capture->id)
      .text("seen",
            period.captures == 1
                ? end
                : context.words.say("period", {{"start", context.time_of(*capture)}, {"end", end}}))
      .text("count", context.words.count("room_captures", period.captures))
      .text("device", report::device_name(report::device_of(*period.first), context.words))
      .text("state", state_in_words(context.words, entry))
      .text("href", copy_address(*context.site, capture->id, entry.url))
      .text("bytes",
            copy_address(*context.site,
                         capture->id + (entry.variant.empty() ? "" : '.' + entry.variant) + "id_",
                         entry.url))
      .text("bytes_label", context.words.say(is_redacted(entry) ? "state_redacted" : "row_file"))
      .texts("doubts", doubts_on_version(context, period))
      .text("size", format_size(entry.size))
      .texts("causes", causes_of(context.words, period, before))
      .text("compare", before == nullptr
                           ? ""
                           : context.address("compare", {{"from", before->last->capture->id},
                                                         {"to", capture->id},
                                                         {"url", entry.url}}))
      .flag("stored", entry.state == storage::State::stored);
  return fields;
}

/// Why the newest capture cannot confirm the last version, or nothing.
std::string unread_since(const ScreenContext& context, const storage::Sighting& last) {
  const auto& snapshot = context.site->snapshot;
  const auto& newest = capture_for(snapshot, snapshot.captures().back(), last.entry.url);
  const bool is_later = &newest > last.capture && !snapshot.damaged().contains(newest.id);
  return is_later && last.entry.state == storage::State::stored
             ? why_not_in(context, newest, last.entry.url)
             : "";
}

}  // namespace

Response versions_screen(ScreenContext& context) {
  const auto url = asked_url(context);
  const auto sightings = context.site->snapshot.sightings(url);
  if (sightings.empty()) return no_version(context, url);
  const auto periods = report::periods_of(context.site->snapshot, sightings);
  const CustodyMarks marks{*context.site, context.words};
  std::vector<Fields> rows;
  std::string title;
  for (auto at = periods.size(); at-- > 0;) {
    rows.push_back(period_fields(context, periods[at], at == 0 ? nullptr : &periods[at - 1]));
    rows.back().flag("is_to", at + 1 == periods.size()).flag("is_from", at == 0);
    rows.back().exact(
        "marks", marks.of_version(url, *periods[at].first->capture, *periods[at].last->capture));
    if (title.empty()) title = report::title_of(context.site->snapshot, periods[at].last->entry);
  }
  Fields page{{"title", title.empty() ? context.words.say("room_versions") : title},
              {"url", url},
              {"address", report::readable_url(url)},
              {"unread", unread_since(context, sightings.back())}};
  page.list("periods", rows).flag("several", periods.size() > 1);
  return context.page(context.words.say("room_versions"), embedded::kRoomVersionsHtml, page);
}

Response step_to_version(ScreenContext& context) {
  const auto url = asked_url(context);
  const auto* const at = &context.capture("at");
  const auto sightings = context.site->snapshot.sightings(url);
  if (sightings.empty()) return no_version(context, url);
  const auto periods = report::periods_of(context.site->snapshot, sightings);
  const auto current =
      std::ranges::count_if(
          periods, [&](const report::Period& period) { return period.first->capture <= at; }) -
      1;
  const bool is_later = context.query.get("to") == "later";
  const auto wanted = current + (is_later ? 1 : -1);
  if (wanted >= 0 && wanted < std::ssize(periods))
    return redirect_to(short_copy_address(
        *context.site, periods[static_cast<std::size_t>(wanted)].first->capture->id, url));
  std::vector<Fields> more;
  more.push_back({{"href", context.address("versions", {{"url", url}})},
                  {"label", context.words.say("room_versions")},
                  {"address", report::readable_url(url)}});
  auto text = context.words.say(is_later ? "room_no_later" : "room_no_earlier");
  if (is_later) text += ' ' + unread_since(context, sightings.back());
  return context.notice(404, text, more);
}

}  // namespace sitekeep::server
