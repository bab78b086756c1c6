#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sitekeep::storage {

// Years of reviews make thousands of entries, and most commands need none of them. So capture,
// status, hold, retain, deliver and the review of a change use Ledger::read_abridged(), which reads
// the newest 16 entries and follows their shortcuts. Only the commands that read every entry notice
// that an old review was edited, and `verify` also checks each shortcut. In a ledger that an
// earlier release began, the first new entry has a shortcut to each earlier entry that is no
// review.
//
// A capture that ends in an error leaves a FailedRun, unless the archive's own disk is full or
// fails.

struct Rewrite {
  std::string before;
  std::string after;
  bool operator==(const Rewrite&) const = default;
};

/// A text with the erased words taken out. It lies in its entry's WARC.
struct RedactedCopy {
  std::string sha256;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;
  bool extracted = false;  ///< It is the text of a document, as text/plain in UTF-8.
  bool operator==(const RedactedCopy&) const = default;
};

/// What an entry of the ledger can say. docs/archive-format.md describes each field.
namespace action {

struct Retain {
  static constexpr std::string_view kName = "retain";
  int months = 0;
  int days = 0;
  bool shortened = false;
};

struct Hold {
  static constexpr std::string_view kName = "hold";
  std::string name;
  std::string from;
  std::string to;
  std::string url;  ///< An address or a pattern. Empty for every URL.
};

struct Release {
  static constexpr std::string_view kName = "release";
  std::string name;
};

struct Review {
  static constexpr std::string_view kName = "review";
  std::string url;
  std::string verdict;
  std::string note;
  std::vector<std::string> captures;  ///< The one that found the change.
};

struct FailedRun {
  static constexpr std::string_view kName = "failed_run";
  int exit = 0;
};

/// Says why one night, or several in a row, have no capture.
struct MissedNight {
  static constexpr std::string_view kName = "missed_night";
  std::string night;  ///< A day in UTC, as "2026-12-25".
  std::string until;  ///< The last night, if there are several.
  std::string note;

  /// Whether one of its nights lies from `first` to `last`. An empty day is an open end.
  [[nodiscard]] bool meets(std::string_view first, std::string_view last) const {
    return first <= (until.empty() ? night : until) && (last.empty() || night <= last);
  }
  /// "2026-12-25", or "2026-12-25 – 2026-12-27".
  [[nodiscard]] std::string days() const { return until.empty() ? night : night + " – " + until; }
};

/// Leaves something out of every comparison, as --ignore-selector and --ignore-pattern do.
struct Ignore {
  static constexpr std::string_view kName = "ignore";
  std::string selector;
  std::string pattern;
  std::string url;  ///< The one page for which it holds. Empty for every page.
};

/// Accepts a gap that is known to last. It counts for as long as the URL fails in the same way.
struct KnownGap {
  static constexpr std::string_view kName = "known_gap";
  std::string url;
  std::string cause;  ///< The manifest's `reason`.
  int status = 0;
  std::string note;
};

/// Takes back a rule, a known gap or a review.
struct Withdraw {
  static constexpr std::string_view kName = "withdraw";
  std::uint64_t entry = 0;
};

/// Says who asked for a capture of single pages.
struct CaptureNow {
  static constexpr std::string_view kName = "capture_now";
  std::vector<std::string> captures;  ///< The one that was made. It names the pages.
};

/// Says who took an audit, or the exhibit of a search. The words that were sought stay out of the
/// ledger, since no entry can be erased.
struct Download {
  static constexpr std::string_view kName = "download";
  std::string kind;  ///< "audit" or "search_exhibit".
  std::string from;
  std::string to;
  std::string seal;
};

struct Expire {
  static constexpr std::string_view kName = "expire";
  std::vector<std::string> captures;
  std::vector<std::string> reports_removed;
  std::map<std::string, std::string> kept;  ///< The digests of the files in kept_folder(), by name.
  std::vector<std::string> dropped;         ///< The kept folders of earlier entries.
};

struct Erase {
  static constexpr std::string_view kName = "erase";
  bool address_too = false;
  bool despite_retention = false;
  std::vector<std::string> urls;
  std::vector<std::string> barred;  ///< See bar_of().
  std::vector<std::string> captures;
  std::vector<std::string> reports_removed;
  std::vector<std::string> records;              ///< Where the manifests say that they lie.
  std::map<std::string, RedactedCopy> redacted;  ///< By such a place.
  std::map<std::string, Rewrite> rewritten;      ///< By path below captures/.
  std::map<std::string, std::string> kept;       ///< As in Expire.
  /// By capture and place in its tree: the hash of each leaf that has gone from its manifest.
  std::map<std::string, std::map<std::uint64_t, std::string>> leaves;
  std::vector<std::string> held_by;  ///< The holds that kept a part of what was to be erased.
};

/// What a later version of sitekeep wrote.
struct Unknown {
  std::string name;
};

}  // namespace action

using Action = std::variant<action::Unknown, action::Retain, action::Hold, action::Release,
                            action::Review, action::FailedRun, action::MissedNight, action::Ignore,
                            action::KnownGap, action::Withdraw, action::CaptureNow,
                            action::Download, action::Expire, action::Erase>;

/// The digests of some earlier entries, by their numbers.
using Shortcuts = std::map<std::uint64_t, std::string>;

/// One file of ledger/.
struct LedgerEntry {
  Action action;
  std::string by;
  std::string reason;
  // The Writer sets the rest.
  std::uint64_t sequence = 0;
  std::string at;
  std::string previous;
  std::string capture_digest;
  /// These entries, and their shortcuts in turn, lead to every earlier entry that is no review.
  /// An entry of an earlier release has none.
  std::optional<Shortcuts> shortcuts;
  std::string text;    ///< The bytes of the file.
  std::string digest;  ///< Their SHA-256.

  /// Null if the action is of another kind.
  template <typename Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&action);
  }
  [[nodiscard]] std::string_view action_name() const;
  [[nodiscard]] bool removes() const { return as<action::Erase>() || as<action::Expire>(); }
  /// Whether it is an erasure, an expiry or a review that names the capture.
  [[nodiscard]] bool concerns(const std::string& capture_id) const;
  /// The digests of the files in its kept_folder(), by name.
  [[nodiscard]] std::map<std::string, std::string> kept() const;
};

inline constexpr std::string_view kLedgerFolder = "ledger";
/// Whoever adds an entry locks this file, and leaves the Ledger::end_note() in it.
inline constexpr std::string_view kLedgerLock = "ledger/.lock";

/// "ledger/000007.json".
[[nodiscard]] std::string ledger_path(std::uint64_t sequence);
/// The folder below captures/ with the records that an entry keeps: "entry-000007".
[[nodiscard]] std::string kept_folder(std::uint64_t sequence);

/// Stands for an erased address, and is neither that nor its fingerprint.
[[nodiscard]] std::string bar_of(std::string_view url);

/// "on 2026-12-25, by entry 7 of the ledger".
[[nodiscard]] std::string when_and_by(const LedgerEntry& entry);
/// Of an entry that removes: "3 records erased on 2026-12-25, by entry 7 of the ledger".
[[nodiscard]] std::string what_was_removed(const LedgerEntry& entry);

[[nodiscard]] std::string to_json(const LedgerEntry& entry);
/// Throws std::invalid_argument, with the cause.
[[nodiscard]] LedgerEntry parse_ledger_entry(std::string_view json);

/// The second hash chain: what people did to an archive, and each run that failed.
struct Ledger {
  /// Reads the ledger/ of the archive at `root`, which need not have one. Throws StorageError.
  [[nodiscard]] static Ledger read(const std::filesystem::path& root,
                                   std::uint64_t until = std::numeric_limits<std::uint64_t>::max());
  /// The same, but it may leave out reviews that are not among the newest entries, so its cost does
  /// not grow with those. Digests in the chain itself show that nothing else is left out. If it
  /// meets any damage it reads everything, but it does not see an edit of a review that it skips.
  [[nodiscard]] static Ledger read_abridged(const std::filesystem::path& root);
  /// Tells read_abridged() where the ledger ends, for as long as the folder stays as it is now.
  [[nodiscard]] static std::string end_note(const std::filesystem::path& root,
                                            const LedgerEntry& newest);
  /// The path of the entry that this note names, if that is gone or altered. Otherwise it is empty.
  [[nodiscard]] static std::string lost_end(const std::filesystem::path& root);

  [[nodiscard]] std::uint64_t next_sequence() const {
    return entries.empty() ? 1 : entries.back().sequence + 1;
  }
  /// The newest entry's, or an empty text.
  [[nodiscard]] std::string digest() const { return entries.empty() ? "" : entries.back().digest; }

  [[nodiscard]] Shortcuts next_shortcuts() const;
  /// Whether it leaves out nothing from the entry with this digest onwards.
  [[nodiscard]] bool has_all_after(std::string_view digest) const;

  /// The numbers of the entries that a later one has taken back.
  [[nodiscard]] std::set<std::uint64_t> withdrawn() const;

  std::vector<LedgerEntry> entries;           ///< Those that can be read, in order.
  std::map<std::string, std::string> damage;  ///< By path: what is wrong with it.
  std::uint64_t whole_from = 1;               ///< No entry from this number on is left out.
  /// Whether read_abridged() found the folder and its newest entry as the last writer left them.
  bool is_as_left = false;
};

}  // namespace sitekeep::storage
