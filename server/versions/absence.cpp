#include "server/versions/absence.hpp"

#include <algorithm>

#include "embedded/room_absent_html.hpp"
#include "report/words/display.hpp"
#include "report/words/recorded_text.hpp"
#include "server/custody_marks.hpp"
#include "server/versions/route_resolver.hpp"

namespace sitekeep::server {
namespace {

/// The last stored version by then or, without one, the first that came later.
void add_nearest_version(std::vector<Fields>& links, const ScreenContext& context,
                         const std::vector<storage::Sighting>& sightings,
                         const storage::CaptureInfo* capture) {
  const storage::Sighting* nearest = nullptr;
  const auto is_earlier = [&](const storage::Sighting& seen) {
    return capture != nullptr && seen.capture <= capture;
  };
  for (const auto& seen : sightings) {
    if (seen.entry.state == storage::State::stored && (nearest == nullptr || is_earlier(seen)))
      nearest = &seen;
  }
  if (nearest == nullptr) return;
  links.push_back({{"href", copy_address(*context.site, nearest->capture->id, nearest->entry.url)},
                   {"label", context.words.say(
                                 is_earlier(*nearest) ? "view_last_version" : "room_first_version",
                                 {{"time", context.time_of(*nearest->capture)}})}});
}

report::LinkGoal goal_of_redirect(const RouteResolver& resolver, const std::string& url) {
  const auto parsed = web::Url::parse(url);
  return parsed ? resolver.find(*parsed) : report::LinkGoal{};
}

std::string cause_of(const ScreenContext& context, const storage::CaptureInfo& capture,
                     const std::optional<storage::ManifestEntry>& line) {
  const auto& words = context.words;
  if (!line) return words.say(capture.is_partial ? "room_other_pages_only" : "room_not_met");
  if (line->state != storage::State::redirect) return report::why_not_stored(*line, words);
  const auto why = goal_of_redirect({context, capture, capture.id}, line->url).why_not;
  return why.empty() ? report::where_it_leads(*line, words) : why;
}

}  // namespace

const storage::CaptureInfo& capture_for(const storage::Snapshot& snapshot,
                                        const storage::CaptureInfo& capture, std::string_view url) {
  const auto* found = &capture;
  while (found->is_partial && found != snapshot.captures().data()) {
    // It also lists what its pages only link to.
    const auto line = snapshot.find(*found, url);
    if (line && (line->gap || !line->fetched_at.empty())) break;
    --found;
  }
  return *found;
}

std::string why_not_in(const ScreenContext& context, const storage::CaptureInfo& capture,
                       const std::string& url) {
  const auto line = context.site->snapshot.find(capture, url);
  if (line && line->state == storage::State::stored) return {};
  return context.words.say("room_not_in_capture", {{"time", context.time_of(capture)}}) + ' ' +
         cause_of(context, capture, line);
}

Response no_version(const ScreenContext& context, const std::string& url,
                    const storage::CaptureInfo* capture) {
  const auto& site = *context.site;
  const auto& words = context.words;
  const auto sightings = site.snapshot.sightings(url);
  const auto line = capture != nullptr ? site.snapshot.find(*capture, url) : std::nullopt;
  const auto* erasure =
      site.snapshot.is_address_erased(url) ? nullptr : site.snapshot.erasure_of_url(url);
  if (sightings.empty() && !line && erasure == nullptr) throw HttpError{404, "room_never_seen"};

  auto why = line ? why_not_in(context, *capture, url) : "";
  if (why.empty()) why = words.say("room_not_captured_then");
  const CustodyMarks custody{site, words};
  auto marks = line ? custody.of_version(url, *capture) : "";
  std::vector<Fields> links;
  add_nearest_version(links, context, sightings, capture);
  if (erasure != nullptr && !(line && is_erased(*line))) {
    why = words.say("room_url_erased", {{"time", report::readable_time(erasure->at)}});
    links.push_back({{"href", entry_address(site, *erasure)},
                     {"label", words.count("ledger_entry", erasure->sequence)}});
  }
  if (line && line->state == storage::State::redirect) {
    const RouteResolver resolver{context, *capture, capture->id};
    if (const auto* shown = goal_of_redirect(resolver, url).stored)
      links.push_back(
          {{"href", resolver.opening_url(*shown)}, {"label", words.say("view_in_its_place")}});
  }
  if (!sightings.empty())
    links.push_back({{"href", context.address("versions", {{"url", url}})},
                     {"label", words.say("room_versions")}});
  if (capture != nullptr)
    links.push_back({{"href", context.address("pages", {{"at", capture->id}})},
                     {"label", words.say("room_pages")}});

  const bool is_gone = erasure != nullptr || (line && is_erased(*line));
  const auto title = words.say(is_gone ? "state_erased" : "room_no_version");
  Fields fields{{"title", title}, {"address", report::readable_url(url)}, {"text", why}};
  auto response = context.page(title, embedded::kRoomAbsentHtml,
                               fields.exact("marks", marks).list("links", links));
  response.status = is_gone ? 410 : 404;
  if (line && is_withheld(*line)) response.status = 403;
  return response;
}

Response no_version(const ScreenContext& context, const std::string& url) {
  const auto& snapshot = context.site->snapshot;
  const auto& all = snapshot.captures();
  return no_version(context, url, all.empty() ? nullptr : &capture_for(snapshot, all.back(), url));
}

}  // namespace sitekeep::server
