#pragma once

#include <vector>

#include "report/html/fields.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::report {

/// A `name` and a `value` for each of the capture's settings, as a person would say them.
[[nodiscard]] std::vector<Fields> settings_in_words(const storage::CaptureInfo& info,
                                                    const Words& words);

}  // namespace sitekeep::report
