#pragma once

#include <vector>

#include "cli/options/option.hpp"
#include "crawler/rules/settings.hpp"

namespace sitekeep::cli {

/// The options point into `settings`.
[[nodiscard]] std::vector<Option> render_options(crawl::Settings& settings);

/// Only someone who has asked for rendering may do without the sandbox.
[[nodiscard]] browser::Sandbox sandbox_for(const crawl::Settings& settings);

/// Turns rendering on for --render-matching. Throws std::invalid_argument if an option would have
/// no effect, or the browser is missing.
void prepare_rendering(crawl::Settings& settings);

}  // namespace sitekeep::cli
