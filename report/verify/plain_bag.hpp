#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/formats/file_set.hpp"

namespace sitekeep::report {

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
