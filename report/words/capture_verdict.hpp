#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/words/words.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::report {

/// The addresses that answered with an HTTP error. Each is counted once.
struct HttpErrorCounts {
  std::uint64_t broken = 0;     ///< The site refers to them, and they answered 404 or 410.
  std::uint64_t unlinked = 0;   ///< The same answer, to a request for what was there before.
  std::uint64_t own_tries = 0;  ///< See is_own_try().
  std::uint64_t gaps = 0;
  std::uint64_t others = 0;

  void add(const storage::ManifestEntry& entry);
};

/// What a verdict must know of a manifest, beyond its counts.
struct VerdictFacts {
  std::uint64_t not_sampled = 0;
  std::uint64_t kept_out = 0;         ///< By a rule, and not by the site's own answers.
  std::uint64_t files_elsewhere = 0;  ///< On other hosts, and kept out by a rule.
  std::uint64_t pages_elsewhere = 0;  ///< Listed, and not captured.
  std::uint64_t own_pages = 0;        ///< Stored pages and documents on the site's hosts.
  std::uint64_t foreign_pages = 0;    ///< Stored pages on other hosts.
  bool has_script_file = false;
  HttpErrorCounts http_errors;

  void add(const storage::ManifestEntry& entry);
};

/// One reason why a capture is not called complete.
struct VerdictReservation {
  std::string_view code;
  std::uint64_t count = 0;  ///< Of the URLs that it concerns; 0 if it is about the whole capture.
  std::string text;
};

/// The one judgement of a capture, which the terminal, the JSON and the report all give.
struct CaptureVerdict {
  std::string_view code;  ///< That of the first reservation, or "complete" if there is none.
  std::string_view tone;  ///< "good", "note" or "bad".
  std::string headline;
  std::vector<VerdictReservation> reservations;  ///< The gravest first.
};

/// What a browser has seen of the capture, in sentences. Empty if it has opened no page.
[[nodiscard]] std::string describe_browser_check(const storage::CaptureInfo& info,
                                                 const Words& words);

/// Sentences on the errors that are neither gaps nor sitekeep's own tries. Empty if there is none.
[[nodiscard]] std::string describe_http_errors(const HttpErrorCounts& errors, const Words& words);

[[nodiscard]] CaptureVerdict judge_capture(const storage::CaptureInfo& info,
                                           const VerdictFacts& facts, const Words& words);

}  // namespace sitekeep::report
