#pragma once

#include "cli/setup/recipe.hpp"

namespace sitekeep::cli {

/// Asks on the terminal for what `recipe` lacks. A wrong answer is explained, and asked for again.
/// It writes nothing and contacts nobody, so it may be interrupted at any point. Throws
/// std::runtime_error if the input ends.
void ask_for_recipe(Recipe& recipe, bool asks_for_archive);

}  // namespace sitekeep::cli
