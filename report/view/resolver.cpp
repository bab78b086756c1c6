#include "report/view/resolver.hpp"

#include <fmt/format.h>

#include "common/web/url/parameters.hpp"
#include "report/html/fields.hpp"
#include "report/view/view_paths.hpp"
#include "report/words/display.hpp"
#include "report/words/recorded_text.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {

std::string why_not_stored(const storage::ManifestEntry& entry, const Words& words) {
  // The record's own sentence says the most, if the reader's language has it.
  auto message = for_reader(entry.message, words);
  const bool is_foreign = words.say("language") != "en" && message == without_advice(entry.message);
  return message.empty() || is_foreign ? words.reason(entry.reason, entry.status) + '.' : message;
}

const storage::ManifestEntry* Resolver::line_of(const web::Url& url) const {
  const std::string_view href = url.href();
  if (storage::is_posted(href)) return listed(href);
  // Most addresses are listed as they are.
  const auto* entry = url.username().empty() && url.password().empty()
                          ? listed(href.substr(0, href.size() - url.fragment().size()))
                          : listed(url.canonical(true).href());
  if (!entry) entry = listed(url.canonical(false).href());
  return entry ? entry : listed(web::without_clock(url.canonical(false).href(), std::nullopt));
}

LinkGoal Resolver::follow(web::Url url, Need /*need*/) const {
  constexpr int kMaxRedirects = 20;
  std::string fragment{url.fragment()};
  LinkGoal goal;
  const storage::ManifestEntry* gap = nullptr;  // A redirect of which the capture knows the cause.
  for (int hops = 0; hops <= kMaxRedirects; ++hops) {
    if (storage::is_posted(url.href())) fragment.clear();
    const auto* entry = line_of(url);
    if (const auto* dom = entry ? variant(entry->url, storage::kDomVariant) : nullptr) entry = dom;
    if (entry && entry->state == storage::State::stored) {
      goal.stored = entry;
      goal.fragment = std::move(fragment);
      if (gap && gap->reason == Reason::login_required) goal.why_not = why_not_stored(*gap, words_);
      return goal;
    }
    if (entry && !goal.last) goal.last = last_version(entry->url);
    auto next = entry && entry->state == storage::State::redirect
                    ? web::Url::parse(entry->location, &url)
                    : std::nullopt;
    if (!next) {
      goal.why_not = entry ? why_not_stored(*entry, words_) : words_.say(unlisted_key());
      const auto way = fmt::format("{} {}", words_.say("view_redirects_to"), url.href());
      if (hops > 0)
        goal.why_not = gap ? why_not_stored(*gap, words_) + ' ' + way : way + " — " + goal.why_not;
      return goal;
    }
    if (!gap && entry->gap) gap = entry;
    url = *std::move(next);
    if (!url.fragment().empty()) fragment = url.fragment();
  }
  goal.why_not = words_.say("view_redirect_loop");
  return goal;
}

FilmCopy Resolver::film_copy(const storage::ManifestEntry& playlist) const {
  auto copy = variant(playlist.url, storage::kFilmVariant) != nullptr
                  ? joined_film(playlist)
                  : FilmCopy{.why_not = playlist.gap ? without_advice(playlist.message)
                                                     : words_.say("view_film_absent")};
  if (copy.url.empty()) copy.why_not.insert(0, words_.say("view_film_unplayed") + ' ');
  return copy;
}

std::string Resolver::opening_url(const storage::ManifestEntry& entry) const {
  return view_kind(entry) == ViewKind::style ? original_url(entry) : copy_url(entry, "html");
}

std::string Resolver::top_link(std::string_view url, std::string_view label) {
  static const HtmlTemplate kLink{R"(<a href="{{url}}" target="_top">{{label}}</a>)"};
  return kLink({{"url", url}, {"label", label}});
}

}  // namespace sitekeep::report
