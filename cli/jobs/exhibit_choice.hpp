#pragma once

#include <string>
#include <vector>

#include "report/contents/exhibit.hpp"

namespace sitekeep::cli {

/// As it was typed.
struct ExhibitChoice {
  std::vector<std::string> urls;
  std::string capture;
  std::string at;
  std::string from;
  std::string to;
  std::string bates;
};

/// Throws std::invalid_argument, or std::runtime_error if a URL has no such version.
[[nodiscard]] report::Exhibit choose_exhibit(const ExhibitChoice& arguments,
                                             const storage::Snapshot& snapshot);

}  // namespace sitekeep::cli
