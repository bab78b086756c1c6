#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/pictures/screenshot_masks.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::storage {

/// In the order of their weight for a reader.
enum class ChangeKind {
  changed,
  added,
  removed,
  redirected,
  inaccessible,
  unlinked,
  unchecked,
  cosmetic,
};

[[nodiscard]] std::string_view to_string(ChangeKind kind);

/// Whether this kind says that the site is different: all but `cosmetic` and `unchecked`.
[[nodiscard]] bool is_real_change(ChangeKind kind);
/// The same for the totals in capture.json.
[[nodiscard]] bool has_real_change(const std::map<std::string, std::uint64_t>& totals);

/// One stored version of a URL: enough to find its bytes, check them and decode them.
struct Version {
  std::string sha256;
  std::uint64_t size = 0;
  std::string media_type;
  std::string charset;
  std::string fetched_at;  ///< Empty for a reused file of unknown age.
  RecordLocation record;
};

/// `entry` must be stored.
[[nodiscard]] Version version_of(const ManifestEntry& entry);

/// Where two pictures differ to the eye.
struct PixelDifference {
  int width = 0;  ///< Of the larger.
  int height = 0;
  std::vector<content::Region> regions;  ///< At most 50, from the top. None if they look the same.
  // These two are not stored.
  double likeness = 1;  ///< The share that agrees, of what is not blank in both.
  std::string edit;     ///< The same for the same change at another place.
};

/// One line of changes.jsonl; docs/archive-format.md describes each field.
struct Change {
  std::string url;
  std::string since;  ///< The capture compared with. Empty in a first capture.
  ChangeKind kind = ChangeKind::added;

  int status = 0;        ///< Of a URL that is not stored now.
  std::string location;  ///< Where it redirects to.
  /// What the URL was until now: removed, redirected, inaccessible or unlinked.
  std::optional<ChangeKind> was;
  bool unlinked = false;  ///< Nothing links to it now, whatever the kind.
  /// The other address of a file that was renamed.
  std::string same_as;
  std::string message;  ///< Sentences for a person, where the kind does not say it all.

  std::optional<Version> before;  ///< The last stored version, if there is one.
  /// Where `before` lies in a report, relative to data/: "before/…". Set for what is changed,
  /// removed, redirected or inaccessible. Link to it only if EarlierFiles (earlier_files.hpp) has
  /// it.
  std::string before_path;

  bool rendered = false;  ///< The versions are the page's rendered DOMs, not the server's bytes.
  bool film = false;      ///< The versions are a film's transcripts, not its playlists.
  /// The screenshot that goes with a rendered `before`, and its path beside `before_path`.
  std::optional<Version> screenshot;
  std::string screenshot_path;
  std::optional<PixelDifference> pixels;  ///< Between the screenshots, or a picture's versions.
  bool looks_only = false;                ///< Nothing but the screenshots shows the change.
  /// Of a changed URL: the same for all whose whole difference is the same.
  std::string edit;
  /// How many lines below the page's own heading the edit begins; 0 if not below it.
  int edit_line = 0;
  /// Where in the page's template it differs, as hashes. Empty if that is in many places.
  std::vector<std::string> edit_places;
  /// Not stored: the paths that the line gives to versions that a Snapshot withholds.
  std::vector<std::string> withheld_paths;
  bool varies = false;  ///< It differs only in places that vary by themselves.

  /// The variant of the URL that the versions are of.
  [[nodiscard]] std::string_view variant() const;

  /// Whether it is cosmetic, and has two versions whose noise can be shown.
  [[nodiscard]] bool has_noise() const {
    return kind == ChangeKind::cosmetic && before && (same_as.empty() || !unlinked);
  }
};

/// Takes the earlier version and its screenshot out of the line, and says that they hold a secret.
void withhold_earlier(Change& change);

/// One line of JSON, without the newline.
[[nodiscard]] std::string to_json_line(const Change& change);
/// Throws std::invalid_argument, with the cause.
[[nodiscard]] Change parse_change_line(std::string_view line);

}  // namespace sitekeep::storage
