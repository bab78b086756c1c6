#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace sitekeep::report {

/// `before`, with each age such as "10 minutes ago" or "3일 전" as `after` has it, where the time
/// that has passed explains the difference. An age that shrinks is news. `next` is the text that
/// follows, since the word "ago" may stand there.
[[nodiscard]] std::string with_ages_of(std::string_view before, std::string_view after,
                                       std::string_view next, std::chrono::seconds passed);

}  // namespace sitekeep::report
