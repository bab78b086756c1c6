#include "report/view/banner.hpp"

#include <fmt/format.h>

#include <set>

#include "common/base/text.hpp"
#include "report/html/escaping.hpp"
#include "report/html/fields.hpp"
#include "report/view/copy_dates.hpp"
#include "report/view/view_paths.hpp"
#include "report/words/display.hpp"
#include "report/words/journey_words.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

// 'self' serves a report on a web server. Not every browser lets it match a file: URL.
constexpr std::string_view kPolicy =
    R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )"
    "style-src 'self' file: 'unsafe-inline'; img-src 'self' file: data:; "
    "font-src 'self' file: data:; media-src 'self' file: data:; frame-src 'self' file: data:; "
    R"(object-src 'self' file: data:; form-action 'none'; base-uri 'none'"/>)";

/// A rendered page has two, and the sheet says which is which.
std::string named_digests(const Resolver& site, const storage::ManifestEntry& entry) {
  if (entry.variant != storage::kDomVariant) return "SHA-256 " + entry.sha256;
  auto text = site.words().say("digest_as_rendered") + ' ' + entry.sha256;
  if (const auto* served = site.variant(entry.url, ""))
    text += '\n' + site.words().say("digest_as_served") + ' ' + served->sha256;
  return text;
}

std::string banner_link(std::string_view url, std::string_view label) {
  static const HtmlTemplate kLink{R"(<a href="{{url}}">{{label}}</a>)"};
  return kLink({{"url", url}, {"label", label}});
}

/// What makes the copy less than the page.
std::string shortfall_of(const storage::ManifestEntry& entry, const BannerFacts& facts,
                         const Words& words) {
  if (entry.reason == Reason::login_required || entry.reason == Reason::wall)
    return words.reason(entry.reason);
  return facts.missing_styles > 0 ? words.count("view_missing_styles", facts.missing_styles) : "";
}

/// A player that a script draws is dead in a copy, but each film has a page of its own.
std::string film_links(const Resolver& site, const BannerFacts& facts) {
  std::string links;
  std::set<const storage::ManifestEntry*> seen;
  for (const auto* film : facts.films) {
    if (seen.insert(film).second)
      links += banner_link(site.opening_url(*film), site.words().count("view_film", seen.size()));
  }
  return links;
}

/// From a rendered page to its other forms, and back.
std::string variant_links(const Resolver& site, const storage::ManifestEntry& entry) {
  std::string links;
  const auto add = [&](std::string_view variant, std::string_view label) {
    const auto* other = site.variant(entry.url, variant);
    if (other == nullptr || other == &entry) return;
    links += banner_link(site.opening_url(*other), label);
  };
  add(storage::kDomVariant, site.words().say("view_as_rendered"));
  if (entry.variant != storage::kDomVariant) return links;
  add("", site.words().say("view_as_served"));
  add(storage::kScreenshotVariant, site.words().say("view_screenshot"));
  add(storage::kUnclickedVariant, site.words().say("variant_unclicked"));
  add(storage::kPdfVariant, "PDF");
  return links;
}

}  // namespace

std::string sheet_margin(std::string_view box, std::string_view text, std::string_view more) {
  return fmt::format(
      R"(@{}{{content:"{}"{}!important;font:7pt/1.3 sans-serif;color:#000!important;background:#fff!important;white-space:pre-wrap;overflow-wrap:anywhere}})",
      box, css_string_text(text), more);
}

std::string page_head(std::string_view style_url) {
  static const HtmlTemplate kHead{
      R"({{{policy}}}<meta charset="utf-8"><meta http-equiv="x-dns-prefetch-control" )"
      R"(content="off"><link rel="stylesheet" href="{{style}}">)"};
  return kHead({{"policy", kPolicy}, {"style", style_url}});
}

// banner.css has the looks of the two margins.
std::string dated_head(const Resolver& site, const storage::ManifestEntry& entry) {
  constexpr std::size_t kLongestUrl = 600;
  const bool has_sheet = site.has_date_sheet(entry);
  return fmt::format(R"({}<style>@layer sitekeep{{@page{{@top-left{{content:"{}"!important}})"
                     R"(@bottom-left{{content:{} "\a {}"!important}}}}}}</style>)",
                     has_sheet ? date_sheet_link(site, entry) : "",
                     css_string_text(cut_text(readable_url(entry.url), kLongestUrl)),
                     has_sheet ? R"(var(--sitekeep-time,""))"
                               : '"' + css_string_text(origin_and_time(site.words(), entry)) + '"',
                     css_string_text(named_digests(site, entry)));
}

std::string drawing_head() {
  return fmt::format(R"(<head xmlns="http://www.w3.org/1999/xhtml">{}</head>)", kPolicy);
}

std::string banner(const Resolver& site, const storage::ManifestEntry& entry,
                   const BannerFacts& facts) {
  static const HtmlTemplate kBar{
      // So that the row of remarks covers nothing at the page's end.
      "{{#remarks}}<style>@layer sitekeep{html::after{margin-top:80px!important} "
      "}</style>{{/remarks}}"
      R"(<sitekeep-bar id="sitekeep-framed" role="note">)"
      "{{#remarks}}<mark>{{{remarks}}}</mark>{{/remarks}}{{{own_links}}}"
      R"(<span title="{{url}}">{{url}}</span>{{{variants}}})"
      R"({{#forward}}<a href="{{forward}}">{{forwards}}</a>{{/forward}})"
      R"({{#plain}}<a id="sitekeep-plain" href="#sitekeep-plain">{{plain}}</a>)"
      R"(<a href="#sitekeep-closed">{{laid_out}}</a>{{/plain}})"
      R"({{#journey}}<a href="#sitekeep-journey">{{journey_link}}</a>{{/journey}})"
      "{{#unhidden}}<em>{{unhidden}}</em>{{/unhidden}}{{#unmarked}}<em>{{unmarked}}</em>{{/"
      "unmarked}}"
      R"({{#opened}}<em id="sitekeep-opened">{{opened}}</em><form id="sitekeep-openers">)"
      R"(<button type="reset">{{close}}</button></form>{{/opened}})"
      "{{#missing}}<em>{{missing}}</em>{{/missing}}<b>{{time}}</b></sitekeep-bar>"
      R"({{#journey}}<sitekeep-note id="sitekeep-journey"><span>{{journey}}</span>)"
      R"( <a href="#sitekeep-closed">{{close}}</a></sitekeep-note>{{/journey}})"};
  const auto& words = site.words();
  const auto* clicks = storage::is_journey_page(entry.url)
                           ? site.variant(entry.url, storage::kClicksVariant)
                           : nullptr;
  return kBar({{"remarks", site.remarks(entry)},
               {"own_links", site.own_links(entry)},
               {"url", readable_url(entry.url)},
               {"variants", variant_links(site, entry) + film_links(site, facts)},
               {"forward", facts.forward},
               {"forwards", words.say("view_forwards")},
               {"plain", view_kind(entry) == ViewKind::page ? words.say("view_plain") : ""},
               {"laid_out", words.say("view_laid_out")},
               {"missing", shortfall_of(entry, facts, words)},
               {"journey", clicks != nullptr ? journey_in_words(site.read(*clicks), words) : ""},
               {"unhidden", facts.shows_hidden ? words.say("view_unhidden") : ""},
               {"opened", facts.has_openers ? words.say("view_opened") : ""},
               {"unmarked", facts.lacks_words ? words.say("view_unmarked") : ""},
               {"journey_link", words.say("view_journey")},
               {"close", words.say("view_close")},
               {"time", site.has_date_sheet(entry) ? "" : origin_and_time(words, entry)}});
}

std::string date_and_ways_on(const Resolver& site, const storage::ManifestEntry& entry,
                             const LinkGoal& goal) {
  const auto& words = site.words();
  std::string markup;
  if (site.has_date_sheet(entry)) {
    markup = "<sitekeep-date></sitekeep-date>";
  } else if (const auto date = date_of_notes(site); !date.empty()) {
    markup = "<span>" + markup_text(date) + "</span>";
  }
  if (const auto* last = goal.last) {
    const auto time = last->time.empty() ? words.say("fact_undated") : readable_time(last->time);
    markup += last->url.empty()
                  ? "<span>" +
                        markup_text(words.say("view_last_elsewhere",
                                              {{"time", time}, {"id", last->capture}})) +
                        "</span>"
                  : banner_link(last->url, words.say("view_last_version", {{"time", time}}));
  }
  if (goal.stored != nullptr)
    markup += banner_link(site.opening_url(*goal.stored), words.say("view_in_its_place"));
  return markup;
}

std::string banner_holder(const Resolver& site, std::string_view content) {
  static const HtmlTemplate kHolder{
      R"(<sitekeep-view lang="{{language}}">{{{content}}}</sitekeep-view>)"};
  return kHolder({{"language", site.words().say("language")}, {"content", content}});
}

std::string own_page(const Resolver& site, const storage::ManifestEntry& entry,
                     std::string_view body) {
  static const HtmlTemplate kPage{
      R"(<!DOCTYPE html>{{{head}}}<html lang="{{language}}">)"
      R"(<meta name="viewport" content="width=device-width"><title>{{url}}</title>)"
      R"(<body style="font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere">)"
      "{{{banner}}}{{{body}}}"};
  return kPage({{"head", page_head(site.style_url()) + dated_head(site, entry)},
                {"language", site.words().say("language")},
                {"url", readable_url(entry.url)},
                {"banner", banner_holder(site, banner(site, entry, {}))},
                {"body", body}});
}

}  // namespace sitekeep::report
