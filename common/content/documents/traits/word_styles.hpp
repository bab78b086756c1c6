#pragma once

#include <memory>

#include "common/content/documents/traits/styles.hpp"

namespace sitekeep::content {

/// For the parts of a docx file. Throws as Package does.
[[nodiscard]] std::unique_ptr<Styles> word_styles(const Package& package);

}  // namespace sitekeep::content
