#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "report/changes/survey.hpp"

// A URL has one line in changes.jsonl, however many variants it has in the manifest.

namespace sitekeep::report {

struct PageLines {
  storage::ManifestEntry served;  ///< The URL's own line, which for a route is its DOM.
  std::optional<storage::ManifestEntry> dom;
  std::optional<storage::ManifestEntry> screenshot;
  std::optional<storage::ManifestEntry> transcript;  ///< Of a film.
};

/// Leaves out the parts of films.
void each_page(const Listing& listing, const std::function<void(const PageLines&)>& visit);

/// On a rendered page, a text that only a script asked for counts through the page that shows it.
/// An edit to a script or a style sheet always counts by itself.
struct ComparedPage {
  std::optional<Change> change;  ///< As classify() gives it.
  std::optional<storage::Latest> known;
  const storage::ManifestEntry* now = nullptr;  ///< `served` or `dom`.
};

/// Classifies a URL by its rendered DOM where the baseline has one too, else by the server's bytes.
/// If both differ, the bytes come second, for the case that the DOMs say the same.
[[nodiscard]] std::vector<ComparedPage> compared_page(const Baseline& baseline,
                                                      const storage::ManifestEntry& served,
                                                      const storage::ManifestEntry* dom);

/// The change that a page has if its screenshots differ. Nothing if they are the same bytes, or if
/// one of the two nights may not have shown the page as it was.
///
/// That is so if the two DOMs have different warnings, as when one night lacked a style sheet.
[[nodiscard]] std::optional<Change> possible_new_look(const Baseline& baseline,
                                                      const PageLines& page);

}  // namespace sitekeep::report
