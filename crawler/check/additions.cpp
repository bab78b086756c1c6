#include "crawler/check/additions.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/web/html/script_use.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"

namespace sitekeep::crawl {
namespace {

/// So many are proof enough, and each new text costs a search through the whole page.
constexpr std::size_t kMostItems = 300;

/// The item of a page whose "Loading…" has gone. Its viewing copy needs the DOM.
constexpr std::string_view kHasLoaded = "p";

bool has_a_digit(std::string_view text) { return web::ascii::kDigits.find(text) < text.size(); }

/// Finds texts in a page as it was served. They mostly come in the page's order.
class ServedText {
 public:
  explicit ServedText(std::string text) : text_{std::move(text)} {}

  bool has(std::string_view part) { return find_from(place_, part) || find_from(0, part); }

 private:
  /// "3" is not found in "2023".
  bool find_from(std::size_t start, std::string_view part) {
    const auto is_digit = [&](std::size_t at) {
      return at < text_.size() && web::ascii::is_digit(text_[at]);
    };
    for (auto at = text_.find(part, start); at != std::string::npos;
         at = text_.find(part, at + 1)) {
      const auto end = at + part.size();
      if ((is_digit(at) && is_digit(at - 1)) || (is_digit(end - 1) && is_digit(end))) continue;
      place_ = end;
      return true;
    }
    return false;
  }

  std::string text_;
  std::size_t place_ = 0;
};

void add_texts(const std::vector<std::string>& texts, const content::Document& served,
               Additions& additions) {
  static const RE2 kClock{R"(\d\d?:\d\d:\d\d)"};
  ServedText known{replace_all(served.text, "\n", " ") + served.title};
  for (const auto& text : texts) {
    const auto lines =
        content::collapsed_lines(content::read_words({"text/plain", "utf-8"}, text).text);
    for (const auto written : split(lines, '\n')) {
      if (additions.items.size() >= kMostItems) return;
      if (written.empty() || known.has(written)) continue;
      std::string line{written};
      RE2::GlobalReplace(&line, kClock, "(time)");
      additions.items.insert("t" + line);
    }
  }
}

bool has_placeholder(const content::Document& page) {
  return std::ranges::any_of(split(page.text, '\n'), web::is_placeholder);
}

/// Tells the links and files that the plain crawl has not met.
struct Unmet {
  const CrawlParts& crawl;
  const std::set<std::string>&
      served;  ///< The page's own links. On trial, it has not led there yet.
  const std::set<std::string>& kept;
  std::set<std::string>& items;

  void add(const web::Link& link, std::string item) const {
    const auto verdict = crawl.scope.check(link, 0);
    if (items.size() >= 2 * kMostItems || (verdict != Verdict::page && verdict != Verdict::asset))
      return;
    if (served.contains(link.url.href()) ||
        served.contains(web::without_clock(link.url.href(), std::nullopt)))
      return;
    if (kept.contains(item) ||
        (!crawl.capture.frontier().find(link.url.href()) && !crawl.views.leaves_out(link, {})))
      items.insert(std::move(item));
  }
};

void add_links(const browser::Rendering& rendering, const Unmet& unmet) {
  const auto& crawl = unmet.crawl;
  auto addresses = rendering.sight.links;
  addresses.insert(addresses.end(), rendering.routes.begin(), rendering.routes.end());
  for (const auto& click : rendering.clicks) {
    for (const auto& lead : click.leads) {
      if (lead.method.empty()) {
        addresses.push_back(lead.url);
      } else if (const auto action = web::Url::parse(lead.url);
                 action && lead.method == "post" &&
                 crawl.scope.check({*action}, 0) == Verdict::page &&
                 std::ranges::any_of(lead.fields, &browser::Lead::Field::changed)) {
        unmet.items.insert("l" + lead.url + ' ' + click.label);
      }
    }
  }
  for (const auto& address : addresses) {
    const auto url = web::Url::parse(address);
    if (!url) continue;
    const auto page = url->canonical(crawl.settings.scope.keep_session_ids);
    if (is_route(url->fragment()) && crawl.scope.is_inside(page)) {
      unmet.items.insert("l" + url->href());
    } else {
      unmet.add({page}, "l" + page.href());
    }
  }
}

void add_files(const browser::Rendering& rendering, const Unmet& unmet) {
  for (const auto& address : rendering.sight.files) {
    const auto given = web::Url::parse(address);
    if (!given) {  // A script has drawn it.
      unmet.items.insert("f" + rendering.url);
      continue;
    }
    const auto url = given->canonical(unmet.crawl.settings.scope.keep_session_ids);
    // An advertisement's frame has the page's address in its query.
    const std::string_view whole = url.href();
    const auto name = unmet.crawl.scope.is_site_host(url) ? whole : web::without_query(whole);
    unmet.add({url, web::LinkKind::asset}, std::string{"f"}.append(name));
  }
}

/// As "Copy" or "Show more".
bool is_label(const Additions& page, std::string_view item) {
  constexpr std::ptrdiff_t kMostSpaces = 3;
  return item.starts_with('t') && !page.has_fetched_data && !has_a_digit(item) &&
         std::ranges::count(item, ' ') <= kMostSpaces;
}

}  // namespace

bool Additions::shows_more() const { return items.size() > items.count(std::string{kHasLoaded}); }

Additions find_additions(const CrawlParts& crawl, const storage::ManifestEntry& page,
                         const Renderer::Visit& visit, const std::set<std::string>& kept) {
  const auto& rendering = visit.rendering;
  const auto served = crawl.examiner.read_words(page);
  Additions additions{.url = page.url,
                      .served = sha256_hex(served.text),
                      .has_fetched_data = visit.has_fetched_data,
                      .is_kept = visit.is_kept};
  add_texts(rendering.sight.texts, served, additions);
  // Choices that no data has brought belong to a tool, as those of a filter do.
  if (visit.has_fetched_data) add_texts(rendering.sight.choices, served, additions);
  std::set<std::string> links;
  for (const auto& link : crawl.examiner.reread(job_for(visit.page), page).body.links)
    links.insert(link.url.href());
  add_links(rendering, {crawl, links, kept, additions.items});
  add_files(rendering, {crawl, links, kept, additions.items});
  if (rendering.failure.empty() && has_placeholder(served) &&
      !has_placeholder(content::read_words({rendering.media_type, "utf-8"}, rendering.dom)))
    additions.items.emplace(kHasLoaded);
  if (!rendering.failure.empty()) {
    additions.doubt = as_sentence("it could not be opened: " + rendering.failure);
  } else if (!visit.is_kept && !visit.lacks.empty()) {
    additions.doubt = visit.lacks.front();
  } else if (!visit.is_kept && rendering.is_loading) {
    additions.doubt = "It still says that it is loading.";
  } else if (!visit.is_kept && rendering.is_restless) {
    additions.doubt = "It was still loading or changing when --render-timeout was up.";
  }
  return additions;
}

void AdditionJudge::note(const Additions& page) {
  for (const auto& item : page.items) {
    if (auto& pages = shown_by_[item]; pages.size() < 2) pages.insert(page.served);
  }
}

Finding AdditionJudge::judge(const std::vector<Additions>& pages) const {
  auto finding = Finding::nothing;
  for (const auto& page : pages) {
    for (const auto& item : page.items) {
      const bool is_repeated = shown_by_.at(item).size() > 1;
      const bool is_on_all = std::ranges::all_of(pages, [&](const Additions& other) {
        return other.items.contains(item) || !other.doubt.empty();
      });
      if (item == kHasLoaded || (is_repeated && (is_on_all || is_label(page, item)))) {
        finding = std::max(finding, Finding::common);
      } else {
        finding = std::max(finding, is_label(page, item) ? Finding::labels : Finding::own);
      }
    }
  }
  return finding;
}

}  // namespace sitekeep::crawl
