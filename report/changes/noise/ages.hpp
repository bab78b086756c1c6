#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace sitekeep::report {

/// `before`, with each age such as "10 minutes ago" or countdown such as "19 days left" replaced by
/// the one in `after`, if the time that has `passed` explains the difference. One that is a part of
/// a sentence, as in "up to 31 days ago", is a term and stays. `next` is the text that follows.
///
/// An age may be a day off, since a site may round it or serve the page from a cache. A countdown
/// must have fallen by just the time that has passed. English and Korean are understood.
[[nodiscard]] std::string with_ages_of(std::string_view before, std::string_view after,
                                       std::string_view next, std::chrono::seconds passed);

}  // namespace sitekeep::report
