#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/formats/file_set.hpp"

namespace sitekeep::report {

// Of the 32 bags of versions 0.97 and 1.0 that the tests take from the Library of Congress's
// conformance suite, 30 get the expected answer. The warning bags
// duplicate-file-with-different-case and special-system-files fail on purpose, since each lists a
// file that is not there under that name. A file that only fetch.txt supplies is missing too. Links
// and names that are unsafe or duplicated are refused, as in a report.

/// What is wrong with a BagIt bag that is no report of ours.
struct PlainBagVerdict {
  std::string version;
  std::vector<Problem> problems;
  std::vector<std::string> warnings;  ///< Sentences.
  std::uint64_t files = 0;            ///< Of the payload.
  std::uint64_t bytes = 0;
};

/// Checks a bag of any maker, by RFC 8493 or its drafts. Nothing if the files are no bag, or bear
/// any mark of a report: that is for verify_report, which asks for more. Fetches nothing. Throws
/// StorageError.
[[nodiscard]] std::optional<PlainBagVerdict> verify_plain_bag(const FileSet& files);

}  // namespace sitekeep::report
