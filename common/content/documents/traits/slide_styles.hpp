#pragma once

#include <memory>

#include "common/content/documents/traits/styles.hpp"

namespace sitekeep::content {

/// For the part `member` of a pptx file. Throws as Package does.
[[nodiscard]] std::unique_ptr<Styles> slide_styles(const Package& package,
                                                   const std::string& member);

}  // namespace sitekeep::content
