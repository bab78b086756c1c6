#include <fmt/format.h>

#include "common/web/url/percent_encoding.hpp"
#include "embedded/room_search_html.hpp"
#include "report/words/display.hpp"
#include "server/change_items.hpp"
#include "server/screens.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kHitsOnPage = 20;
constexpr std::size_t kHitsOfEachSite = 5;

/// A text fragment, by which the browser scrolls to the words and marks them.
std::string fragment_of(const Snippet& snippet) {
  std::string fragment = "#:~:text=";
  web::append_percent_encoded(fragment, snippet.match, web::kFormSet.with("-"));
  return fragment;
}

Fields hit_fields(const Visit& visit, const Site& site, const Hit& hit) {
  const auto& words = visit.words;
  const bool is_current = hit.last_seen == &site.snapshot.captures().back();
  const auto end = hit.gone_by != nullptr
                       ? words.say("room_gone_by", {{"time", visit.time_of(*hit.gone_by)}})
                       : words.say(is_current ? "room_still_there" : "room_not_read_since");
  auto fields = stretch_bar(site, *hit.first_seen, *hit.last_seen);
  fields.text("name", hit.title.empty() ? readable_url(hit.url) : hit.title)
      .text("address", hit.title.empty() ? "" : readable_url(hit.url))
      .text("href",
            copy_address(site, hit.last_seen->id + (hit.variant.empty() ? "" : '.' + hit.variant),
                         hit.url) +
                fragment_of(hit.snippet))
      .text("before", hit.snippet.before)
      .text("match", hit.snippet.match)
      .text("after", hit.snippet.after)
      .text("seen", words.say("period", {{"start", visit.time_of(*hit.first_seen)},
                                         {"end", visit.time_of(*hit.last_seen)}}))
      .text("end", end)
      .text("tone", is_current ? "good" : "note")
      .text("versions", with_query(site.home + "versions", {{"url", hit.url}}))
      .text("removal", hit.gone_by == nullptr
                           ? ""
                           : with_query(site.home + "compare", {{"from", hit.last_seen->id},
                                                                {"to", hit.gone_by->id},
                                                                {"url", hit.url}}))
      .flag("apart", hit.apart);
  return fields;
}

/// Nothing if one of many sites has nothing to tell.
std::optional<Fields> site_hits(const Visit& visit, Site& site, const SearchRequest& request) {
  constexpr std::size_t kMostNamed = 100;
  const auto result =
      visit.shelf.searcher(site.name).search(site.snapshot, request, visit.options.progress);
  if (!visit.site && result.total == 0 && result.unsearched.empty()) return std::nullopt;
  std::vector<Fields> hits;
  hits.reserve(result.hits.size());
  for (const auto& hit : result.hits) hits.push_back(hit_fields(visit, site, hit));
  std::vector<std::string> unsearched;
  for (const auto& [url, capture, reason] : result.unsearched) {
    if (unsearched.size() < kMostNamed)
      unsearched.push_back(
          fmt::format("{} ({}): {}", readable_url(url), visit.time_of(*capture), reason));
  }
  Fields fields{
      {"heading", visit.site ? "" : site.name},
      {"count", visit.words.count("room_hits", result.total)},
      {"unsearched_count",
       unsearched.empty() ? "" : visit.words.count("room_unsearched", result.unsearched.size())}};
  fields.list("hits", hits).texts("unsearched", unsearched);
  const auto& query = visit.query;
  add_turns(
      fields,
      with_query(site.home + "search",
                 {{"q", query.get("q")}, {"from", query.get("from")}, {"to", query.get("to")}}),
      request.skip, request.limit, result.total > request.skip + request.limit);
  return fields;
}

std::vector<Fields> hits_by_site(const Visit& visit, const SearchRequest& request) {
  std::vector<std::string> names;
  if (visit.site) names.push_back(visit.site->name);
  for (const auto& line : visit.site ? std::vector<SiteLine>{} : visit.shelf.list()) {
    if (visit.account && visit.account->reads(line.name())) names.push_back(line.name());
  }
  std::vector<Fields> sites;
  for (const auto& name : names) {
    try {
      if (auto fields = site_hits(visit, *visit.shelf.open(name), request))
        sites.push_back(*std::move(fields));
    } catch (const StorageError& error) {
      sites.push_back({{"heading", name}, {"count", error.what()}});
    }
  }
  return sites;
}

}  // namespace

Response search_screen(Visit& visit) {
  const auto& query = visit.query;
  const auto start = digits_of(query.get("from"));
  const SearchRequest request{
      .text = query.get("q"),
      .from = start.empty() ? "" : moment_of_digits(fmt::format("{:0<14}", start)),
      .to = moment_of_digits(digits_of(query.get("to"))),
      .skip = query.number("skip"),
      .limit = visit.site ? kHitsOnPage : kHitsOfEachSite};
  if (request.text.size() > kLongestQuery) throw Refusal{400, "room_long_query"};
  Fields page{{"q", request.text},
              {"from", query.get("from")},
              {"to", query.get("to")},
              {"everywhere", visit.site ? with_query("/-/search", {{"q", request.text}}) : ""}};
  page.list("sites", hits_by_site(visit, request));
  return visit.page(request.text.empty() ? visit.words.say("urls_search") : request.text,
                    embedded::kRoomSearchHtml, page);
}

}  // namespace sitekeep::report
