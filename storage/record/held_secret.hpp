#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/phrase/mapped_text.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/manifest.hpp"

/// A body or an address that holds a secret of the crawl is stored as it came. Everything that
/// shows a capture gets another line for it: as_shown(). A Snapshot gives those unless it is
/// exact().
namespace sitekeep::storage {

/// Beside the manifest of a capture that holds a secret: all its lines as they are shown, sorted
/// anew. A report carries it as its manifest, since the digest of a body would let a reader of the
/// redacted copy test guesses at the secret.
inline constexpr std::string_view kShownManifest = "manifest.redacted.jsonl";

/// The `secret` of a manifest's line.
struct HeldSecret {
  struct Copy {
    std::string sha256;
    std::uint64_t size = 0;
    RecordLocation record;      ///< Always in the WARC of the line's own capture.
    bool is_extracted = false;  ///< It is the text of a document.
  };

  /// Random, so that the manifest's digest in capture.json is no test for a guess either.
  std::string salt;
  std::string shown_url;  ///< Empty unless the address holds a secret.
  bool in_body = false;
  std::optional<Copy> copy;               ///< Without one, such a body is withheld.
  std::vector<content::TextSpan> places;  ///< See content::places_of_secrets().
};

[[nodiscard]] std::string to_json_text(const HeldSecret& secret);
/// Throws std::invalid_argument.
[[nodiscard]] std::shared_ptr<const HeldSecret> parse_held_secret(std::string_view text);

/// Gives the line a `secret` of its own, with all that it had, for the caller to fill in.
HeldSecret& note_secret(ManifestEntry& entry);

/// All that the releases before redacted copies recorded of a secret in a line's body.
inline constexpr std::string_view kBareSecretWarning =
    "The body holds a secret of this crawl, and is stored as it came.";
[[nodiscard]] bool has_bare_secret_warning(const ManifestEntry& entry);
/// Whether such a release found a secret in a body or an address of this capture.
[[nodiscard]] bool has_bare_secret_warning(const CaptureInfo& capture);
/// The last of a capture's warnings, if there was no room for all.
inline constexpr std::string_view kMoreWarnings = "Further warnings are left out.";

/// For a line as it was written.
[[nodiscard]] bool body_holds_secret(const ManifestEntry& entry);

/// Follows a manifest's lines in their order.
class PagesWithSecrets {
 public:
  /// Whether the line's body holds a secret, or is a picture of a page that does.
  [[nodiscard]] bool cover(const ManifestEntry& entry);

 private:
  std::string url_;
};

/// The line of the redacted copy, or one that is skipped with Reason::secret; and with the redacted
/// address. It keeps nothing from which the secret could be guessed. Any other line stays as it is.
[[nodiscard]] ManifestEntry as_shown(ManifestEntry entry);

// These two are for a line as it is shown.

[[nodiscard]] inline bool is_withheld(const ManifestEntry& entry) {
  return entry.reason == Reason::secret && entry.state != State::stored;
}
/// If so, its records name another address, and must not be passed on as they are.
[[nodiscard]] bool has_redacted_address(const ManifestEntry& entry);

/// The digest of each list that a report carries, by its name there.
[[nodiscard]] std::map<std::string, std::string> shown_lists(const CaptureInfo& capture);

}  // namespace sitekeep::storage
