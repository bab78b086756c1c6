#pragma once

#include <string>
#include <string_view>

#include "report/view/resolver.hpp"

/// The markup that we add to a viewing copy.
namespace sitekeep::report {

/// What follows a page's doctype: the policy, the charset and the banner's style sheet.
///
/// The policy is a second defence behind the rewriting of markup_copy.hpp. It allows no script, and
/// only local files and data: URLs. No policy stops a refresh, a link or a DNS hint, so those rest
/// on the rewriting alone. view_tests tries each defence without the other, in Chromium.
[[nodiscard]] std::string page_head(std::string_view style_url);

/// The policy, as the first child of an SVG file's root.
[[nodiscard]] std::string drawing_head();

/// What follows that in a page with a banner: any date sheet, and the address, the time and the
/// digest for the margins of each printed sheet.
[[nodiscard]] std::string dated_head(const Resolver& site, const storage::ManifestEntry& entry);

/// CSS for one box in a sheet's margin, as "top-left". `more` is CSS that follows the text.
[[nodiscard]] std::string sheet_margin(std::string_view box, std::string_view text,
                                       std::string_view more = {});

struct BannerFacts {
  std::string forward;  ///< The link of a refresh.
  std::size_t missing_styles = 0;
  std::vector<const storage::ManifestEntry*> films;  ///< Their playlists, perhaps with repeats.
  bool shows_hidden = false;  ///< The copy shows what the page's styles hide or cover.
  bool has_openers = false;   ///< The reader can open some of that.
  bool lacks_words = false;   ///< It was to mark some words, and has none of them.
};

/// The bar with the address and the time.
[[nodiscard]] std::string banner(const Resolver& site, const storage::ManifestEntry& entry,
                                 const BannerFacts& facts);

/// For the note on a link of `entry` that leads to nothing captured: the capture's date, the way to
/// the last version, and the way to what came in its place.
///
/// A report names the capture with the last version if the page failed, or if it went in one of the
/// last 100 captures in which any URL went.
[[nodiscard]] std::string date_and_ways_on(const Resolver& site,
                                           const storage::ManifestEntry& entry,
                                           const LinkGoal& goal);

/// One element that takes no room, around a banner, notes and sprites.
[[nodiscard]] std::string banner_holder(const Resolver& site, std::string_view content);

/// A page of our own about the entry: a banner, and the markup `body`.
[[nodiscard]] std::string own_page(const Resolver& site, const storage::ManifestEntry& entry,
                                   std::string_view body);

}  // namespace sitekeep::report
