#pragma once

#include <string>
#include <vector>

#include "common/content/documents/traits/rewriting_noise.hpp"
#include "common/content/documents/traits/traits.hpp"

namespace sitekeep::content {

/// A plural in plain words for each kind of trait that differs, as "hidden rows". What that kind of
/// rewriting explains is left out.
[[nodiscard]] std::vector<std::string> differing_traits(const Traits& before, const Traits& after,
                                                        Rewriting rewriting);

}  // namespace sitekeep::content
