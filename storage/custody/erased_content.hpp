#pragma once

#include <memory>
#include <string>
#include <vector>

#include "storage/custody/erasure_target.hpp"

namespace sitekeep::content {

/// The versions of `urls` (of any URL, if there are none) that hold `words` (all, if that is
/// empty). The words are found in any letter case, charset and escaping, across tags, in an
/// address's slug, and in documents. Throws std::invalid_argument if they are too short or too
/// long.
[[nodiscard]] std::unique_ptr<storage::ErasureTarget> erased_content(
    const std::vector<std::string>& urls, const std::string& words);

}  // namespace sitekeep::content
