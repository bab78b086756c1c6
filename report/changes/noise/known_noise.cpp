#include "report/changes/noise/known_noise.hpp"

#include <re2/re2.h>

#include "common/content/outline/ties.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"
#include "common/web/url/tokens.hpp"
#include "common/web/url/url.hpp"
#include "report/changes/noise/clocks.hpp"

namespace sitekeep::report {
namespace {

std::string without_noise(std::string_view address, Timestamp served) {
  return web::without_clock(web::without_tokens(address), served.time_since_epoch().count());
}

std::string without_version(std::string_view address) {
  return web::without_parameters(address, [](const web::Parameter& parameter) {
    return web::ascii::equals(parameter.name, "ver");
  });
}

/// Nothing shows where such a link leads, since its target is not stored.
bool is_lasting_link_to_other_site(const Spot& spot, std::string_view page) {
  const auto origin = page.substr(0, page.find('/', page.find("//") + 2) + 1);
  return spot.kind == Spot::Kind::link && !spot.value.starts_with(origin) &&
         web::without_tokens(spot.value) != spot.value && !web::has_expiring_token(spot.value);
}

bool is_same_target(const SpotPair& pair, std::string_view page, const StoredFiles& files,
                    const ServedTimes& served) {
  const auto was = without_noise(pair.before->value, served.before);
  const auto now = without_noise(pair.after->value, served.after);
  const bool may_matter = is_lasting_link_to_other_site(*pair.after, page);
  if (was == now && !may_matter) return true;
  std::string_view old_fragment = pair.before->value;
  std::string_view new_fragment = pair.after->value;
  const std::string old_url{web::ascii::take_until(old_fragment, '#')};
  const std::string new_url{web::ascii::take_until(new_fragment, '#')};
  if (old_fragment != new_fragment) return false;
  // Any change to a renamed file is listed under its own address.
  if (files.old_address(new_url) == old_url) return true;
  const auto old_digest = files.digest(StoredFiles::before, old_url);
  const auto new_digest = files.digest(StoredFiles::after, new_url);
  if (old_digest.empty() || new_digest.empty())
    return !may_matter && without_version(was) == without_version(now);
  return old_digest == new_digest && (pair.after->kind != Spot::Kind::link ||
                                      web::masked_address(web::without_query(old_url)) ==
                                          web::masked_address(web::without_query(new_url)));
}

/// How long the server took, and how it cached the page.
bool is_timer(const Spot& spot) {
  static const RE2 kTimer{
      R"((?i)(response|render|generation|execution|queue|application|cpu|wall)_?time(_?ms)?$|ParseReport)"};
  return spot.kind == Spot::Kind::data && RE2::PartialMatch(spot.lead, kTimer);
}

/// Of "input csrf, value" and "props.csrf" alike, the part that names the value.
std::string_view key_of(const Spot& spot) {
  std::string_view lead = spot.lead;
  const auto element = web::ascii::take_until(lead, ',');
  if (lead.empty()) return element;
  return web::ascii::is_one_of(lead, {" value", " content"}) ? element.substr(element.find(' ') + 1)
                                                             : lead.substr(1);
}

/// Whether the value is an id that only ties one element or module to another.
bool is_made_up_name(const Spot& spot) {
  static const RE2 kMinifiedKey{R"((^|\.)[a-z]{1,2}$)"};
  static const RE2 kId{R"((^|\.)id$)"};
  if (spot.kind == Spot::Kind::code || (spot.is_text() && spot.hidden)) return true;
  return content::refers_to_id(spot) ||
         (!spot.is_text() && RE2::PartialMatch(spot.lead, kMinifiedKey) &&
          !RE2::PartialMatch(spot.lead, kId));
}

/// Whether each word that differs is a token by the name before it, or part of a renamed file's
/// name.
bool differ_in_tokens(const SpotPair& pair, const StoredFiles& files) {
  const auto was = pieces_of(words_of(*pair.before));
  const auto now = pieces_of(words_of(*pair.after));
  if (was.size() != now.size()) return false;
  const bool is_name = is_made_up_name(*pair.after) && (!pair.after->is_text() || now.size() == 1);
  std::string_view name;
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (was[i] == now[i]) {
      if (now[i].size() > 1) name = now[i];
      continue;
    }
    const bool is_renamed = files.is_renamed_part(StoredFiles::before, was[i]) &&
                            files.is_renamed_part(StoredFiles::after, now[i]);
    const bool is_random =
        was[i].size() == now[i].size() && (web::looks_random(was[i]) || web::looks_random(now[i]));
    if (!is_renamed && !(is_random && (is_name || web::is_named_token(name, was[i]) ||
                                       web::is_named_token(name, now[i]))))
      return false;
  }
  return true;
}

}  // namespace

std::string_view known_noise(const SpotPair& pair, const PageFacts& page,
                             const StoredFiles& files) {
  const auto& [url, generator, served] = page;
  const auto phrase_if = [](bool holds, std::string_view phrase) { return holds ? phrase : ""; };
  if (is_timer(pair.either())) return "how long the server took";
  // Styling judges shapes.
  if (!pair.is_whole())
    return phrase_if(pair.either().kind == Spot::Kind::shape, "an empty element");
  if (pair.after->is_address())
    return phrase_if(is_same_target(pair, url, files, served), "another address for the same file");
  if (is_visible(*pair.before) || is_visible(*pair.after)) return {};
  const auto [was, now] = std::pair{words_of(*pair.before), words_of(*pair.after)};
  if (generator == "DokuWiki" && was == "noindex,nofollow" && now == "index,follow")
    return "the end of the days for which DokuWiki keeps an edited page from search engines";
  if (!pair.after->is_text()) {
    const auto key = key_of(*pair.after);
    // One of two random values may chance to look like a word.
    if (web::is_named_token(key, now) || web::is_named_token(key, was)) {
      return phrase_if(
          was.find(' ') == std::string_view::npos && now.find(' ') == std::string_view::npos,
          "a value that is named as a token");
    }
  }
  if (differ_in_tokens(pair, files)) return "a token or a name that a program made up";
  return phrase_if(clock_in(was, served.before, now, served.after, served.lag) == ClockKind::time,
                   "the time of the request");
}

}  // namespace sitekeep::report
