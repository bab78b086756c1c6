#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "common/web/reasons.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::cli {

/// The URLs of a manifest that are of one kind, and fared alike.
struct UrlPattern {
  std::string pattern;
  Reason reason = Reason::none;
  std::uint64_t count = 0;
  std::string example;
};

/// The commonest first. Without `all`, only what was left out as a view or a duplicate.
[[nodiscard]] std::vector<UrlPattern> read_patterns(const storage::Snapshot& snapshot,
                                                    const storage::CaptureInfo& capture, bool all);

/// A line for each of the first `most`.
void print_patterns(const std::vector<UrlPattern>& patterns, std::size_t most);

[[nodiscard]] nlohmann::ordered_json patterns_json(const std::vector<UrlPattern>& patterns);

}  // namespace sitekeep::cli
