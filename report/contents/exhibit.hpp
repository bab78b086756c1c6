#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

// An exhibit of a period includes the version that stood when the period began, and any time when
// the page was gone. Versions that differ only in noise are folded into the first of them. Of a
// rendered page it has both what was served and the DOM, and the sheets show the DOM.
//
// It adds no user name, operator, seed or setting, except the device and whether the capture was
// signed in. It shows how many URLs and changes each capture had, and where its own pages stand
// among those URLs in sorted order.
//
// An item is tied to its capture digest by its line and Merkle path. An item of format 1 (unless
// `with_manifest`) and a copy that an erasure has redacted rest on the seal alone. So do the
// headers, the last-seen times, the result of a search and the PDF. --expect takes a capture digest
// only for an exhibit from one capture in which every file is tied to it.
//
// The declaration names each item that was rendered, clicked in, reached by a journey, captured
// while signed in, imported, reused or redacted, and each that rests on the seal alone. A sheet of
// the front matter bears the capture digest or, with several captures, the SHA-256 of exhibit.json.

/// What an exhibit shows.
struct Exhibit {
  /// One archive that the exhibit draws on, or that was searched for it.
  struct Site {
    storage::Snapshot snapshot;
    std::string name;           ///< For a reader.
    std::string recorded_name;  ///< The `site` of its captures.
    /// The captures that a search has read. One of them may only tell what stood as the period
    /// began.
    std::vector<const storage::CaptureInfo*> searched;
    bool is_covered = true;     ///< Whether a capture covers some of the time that was searched.
    bool has_removals = false;  ///< Whether content of that time was erased, or has expired.
    /// What the archive cannot say of the period. They name no person, and no other page.
    std::vector<std::string> notes;
  };
  /// One state of a URL: a version, or its absence.
  struct Item {
    storage::Sighting shown;
    storage::Sighting last;  ///< The last with the same content.
    std::vector<std::string> notes;
    std::size_t site = 0;              ///< Its place in `sites`.
    std::array<std::string, 3> quote;  ///< What a search matched, between the words around it.
  };
  /// One capture of which the exhibit holds a proof.
  struct Source {
    std::size_t site = 0;
    const storage::CaptureInfo* capture = nullptr;
    /// Below data/. It is the capture's id, after the site's number if there are several.
    std::string folder;
  };

  [[nodiscard]] const storage::Snapshot& snapshot_of(const Item& item) const {
    return sites.at(item.site).snapshot;
  }
  /// Whether a capture of any site covers some of the time that was searched.
  [[nodiscard]] bool is_covered() const { return std::ranges::any_of(sites, &Site::is_covered); }
  [[nodiscard]] bool has_removals() const {
    return std::ranges::any_of(sites, &Site::has_removals);
  }
  [[nodiscard]] bool is_damaged() const {
    return std::ranges::any_of(sites, [](const Site& site) { return !site.snapshot.is_whole(); });
  }
  /// Whether a search that found nothing shows that the words were absent.
  [[nodiscard]] bool can_show_absence() const {
    return is_covered() && !has_removals() && !is_damaged();
  }
  [[nodiscard]] Source source_of(std::size_t site, const storage::CaptureInfo* capture) const;
  /// Those of the items and those that were searched, site by site and oldest first.
  [[nodiscard]] std::vector<Source> sources() const;

  std::vector<Site> sites;
  std::vector<Item>
      items;          ///< Those of one URL together, oldest first. Only a search may have none.
  std::string query;  ///< What was searched for, if anything.
  std::size_t unread_sites =
      0;             ///< Archives that should have been searched, and could not be read.
  std::string from;  ///< The period, if one was asked for; either may be empty.
  std::string to;
  bool is_period = false;
  /// Whether it holds each capture's whole manifest, and so discloses all its addresses and titles.
  bool with_manifest = false;
  std::string bates;  ///< Goes before each sheet's number.
};

/// When the first and the last of the exhibit's captures read what it shows or, if it shows
/// nothing, when those that were searched began. Both are empty if none has a date.
[[nodiscard]] std::pair<std::string, std::string> times_of(const Exhibit& exhibit);

/// The name of its site, or of the first few.
[[nodiscard]] std::string names_of_sites(const Exhibit& exhibit);

/// The days of those times for a file's name, as "-2026-11-01-to-2026-11-30". May be empty.
[[nodiscard]] std::string days_in_name(const Exhibit& exhibit);

/// The entry as an exhibit holds it: in the folder of its Source.
[[nodiscard]] inline storage::ManifestEntry in_exhibit(storage::ManifestEntry entry,
                                                       const std::string& folder) {
  if (!entry.path.empty()) entry.path.insert(0, folder + '/');
  return entry;
}

}  // namespace sitekeep::report
