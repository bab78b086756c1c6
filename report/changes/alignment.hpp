#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace sitekeep::report {

using Tokens = std::vector<std::string_view>;

/// Finds longest common subsequences. All its calls share a fixed number of steps, beyond which
/// the time is linear.
class Aligner {
 public:
  using Places = std::vector<std::pair<std::size_t, std::size_t>>;

  /// The index of each common token on both sides, in order. None if the steps have run out.
  [[nodiscard]] Places common_places(const Tokens& before, const Tokens& after);
  [[nodiscard]] bool has_given_up() const { return has_given_up_; }

 private:
  std::int64_t steps_ = 6'000'000;
  bool has_given_up_ = false;
};

/// Each line, with its end.
[[nodiscard]] Tokens lines_of(std::string_view text);

}  // namespace sitekeep::report
