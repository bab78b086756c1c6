#include <fmt/format.h>

#include "embedded/room_search_html.hpp"
#include "report/search/query_doubts.hpp"
#include "report/search/search_notes.hpp"
#include "report/view/showing/word_marks.hpp"
#include "report/words/display.hpp"
#include "server/custody_marks.hpp"
#include "server/review/change_items.hpp"
#include "server/screens.hpp"

namespace sitekeep::server {
namespace {

constexpr std::size_t kHitsOnPage = 20;
constexpr std::size_t kHitsOfEachSite = 5;

/// The same words and dates, below another `home`.
std::string search_address(const ScreenContext& context, const std::string& home) {
  const auto& query = context.query;
  return with_query(home + "search",
                    {{"q", query.get("q")}, {"from", query.get("from")}, {"to", query.get("to")}});
}

/// The quoted version's copy, at the words.
std::string hit_address(const ScreenContext& context, const Site& site, const report::Hit& hit) {
  auto copy =
      copy_address(site, hit.quoted->id + (hit.variant.empty() ? "" : '.' + hit.variant), hit.url);
  if (hit.by_address) return copy;
  return with_query(site.home + "hit",
                    {{"q", context.query.get("q")},
                     {"copy", std::string_view{copy}.substr(site.home.size())}}) +
         '#' + std::string{report::kHitId};
}

Fields hit_fields(const ScreenContext& context, const Site& site, const report::Hit& hit) {
  const auto& words = context.words;
  const bool is_current = hit.is_still_there(site.snapshot);
  const auto end = hit.gone_by != nullptr
                       ? words.say("room_gone_by", {{"time", context.time_of(*hit.gone_by)}})
                       : words.say(is_current ? "room_still_there" : "room_not_read_since");
  auto fields = stretch_bar(site, *hit.first_seen, *hit.last_seen);
  fields.text("name", hit.title.empty() ? report::readable_url(hit.url) : hit.title)
      .text("address", hit.title.empty() ? "" : report::readable_url(hit.url))
      .text("href", hit_address(context, site, hit))
      .text("quoted", words.say("room_quoted", {{"time", context.time_of(*hit.quoted)}}))
      .text("before", hit.snippet.before)
      .text("match", hit.snippet.match)
      .text("after", hit.snippet.after)
      .text("seen", words.say("period", {{"start", context.time_of(*hit.first_seen)},
                                         {"end", context.time_of(*hit.last_seen)}}))
      .text("end", end)
      .text("tone", is_current ? "good" : "note")
      .text("versions", with_query(site.home + "versions", {{"url", hit.url}}))
      .text("removal", hit.gone_by == nullptr
                           ? ""
                           : with_query(site.home + "compare", {{"from", hit.last_seen->id},
                                                                {"to", hit.gone_by->id},
                                                                {"url", hit.url}}))
      .flag("apart", hit.apart)
      .flag("by_address", hit.by_address)
      .flag("in_data", hit.in_data);
  return fields;
}

/// Nothing if one of many sites has nothing to tell. Adds its hits to `total`.
std::optional<Fields> site_hits(const ScreenContext& context, Site& site,
                                const report::SearchRequest& request, std::size_t& total) {
  constexpr std::size_t kMostNamed = 100;
  const auto result =
      context.archives.searcher(site.name).search(site.snapshot, request, context.options.progress);
  total += result.total;
  auto notes = notes_on_search(site.snapshot, result, context.words);
  if (const auto note = note_on_respelling(result, context.words); !note.empty())
    notes.insert(notes.begin(), note);
  if (!context.site && result.total == 0 && notes.empty()) return std::nullopt;
  std::vector<Fields> hits;
  hits.reserve(result.hits.size());
  const CustodyMarks marks{site, context.words};
  for (const auto& hit : result.hits)
    hits.emplace_back(hit_fields(context, site, hit))
        .exact("marks", marks.of_version(hit.url, *hit.first_seen, *hit.last_seen));
  std::vector<std::string> unsearched;
  for (const auto& [url, capture, reason, is_partly] : result.unsearched) {
    if (unsearched.size() < kMostNamed)
      unsearched.push_back(
          fmt::format("{} ({}): {}", report::readable_url(url), context.time_of(*capture), reason));
  }
  Fields fields{
      {"heading", context.site ? "" : site.name},
      {"count", count_of_hits(result, context.words)},
      {"unsearched_count",
       unsearched.empty() ? "" : context.words.count("room_unsearched", result.unsearched.size())}};
  fields.list("hits", hits).texts("unsearched", unsearched).texts("notes", notes);
  add_turns(fields, search_address(context, site.home), request.skip, request.limit,
            result.total > request.skip + request.limit);
  return fields;
}

std::vector<Fields> hits_by_site(const ScreenContext& context, const report::SearchRequest& request,
                                 std::size_t& total) {
  std::vector<std::string> names;
  if (context.site) names.push_back(context.site->name);
  for (const auto& line : context.site ? std::vector<SiteLine>{} : context.archives.list()) {
    if (context.account && context.account->reads(line.name())) names.push_back(line.name());
  }
  std::vector<Fields> sites;
  for (const auto& name : names) {
    try {
      if (auto fields = site_hits(context, *context.archives.open(name), request, total))
        sites.push_back(*std::move(fields));
    } catch (const StorageError& error) {
      sites.push_back({{"heading", name}, {"count", error.what()}});
    }
  }
  return sites;
}

}  // namespace

Response search_screen(ScreenContext& context) {
  const auto& query = context.query;
  const auto start = digits_of(query.get("from"));
  const report::SearchRequest request{
      .text = query.get("q"),
      .from = start.empty() ? "" : moment_of_digits(fmt::format("{:0<14}", start)),
      .to = moment_of_digits(digits_of(query.get("to"))),
      .skip = query.number("skip"),
      .limit = context.site ? kHitsOnPage : kHitsOfEachSite,
      .finds_address = true};
  if (request.text.size() > report::kLongestQuery) throw HttpError{400, "room_long_query"};
  Fields page{{"q", request.text},
              {"from", query.get("from")},
              {"to", query.get("to")},
              {"everywhere", context.site ? search_address(context, "/-/") : ""}};
  const bool has_words = !report::Query{request.text}.empty();
  const bool is_reversed = !request.to.empty() && request.to < request.from;
  const bool is_searched = has_words && !is_reversed;
  std::size_t total = 0;
  const auto sites = is_searched ? hits_by_site(context, request, total) : std::vector<Fields>{};
  const bool is_unclear = total == 0 && report::doubts_in_query(request.text).is_unclear;
  page.list("sites", sites)
      .texts("reading", is_searched ? report::notes_on_query(request.text, total > 0, context.words)
                                    : std::vector<std::string>{})
      .flag("searched", is_searched)
      .flag("no_words", !has_words && !request.text.empty())
      .flag("reversed", is_reversed)
      .flag("may_exhibit", is_searched && !is_unclear && context.may_operate());
  return context.page(request.text.empty() ? context.words.say("urls_search") : request.text,
                      embedded::kRoomSearchHtml, page);
}

Response marked_copy(ScreenContext& context) {
  const auto words = context.query.get("q");
  if (words.size() > report::kLongestQuery) throw HttpError{400, "room_long_query"};
  const auto copy = context.query.get("copy");
  context.rest = copy;
  context.marked_words = words;
  auto response = replay(context);
  context.rest = {};
  return response;
}

}  // namespace sitekeep::server
