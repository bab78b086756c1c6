#pragma once

#include <functional>
#include <string>
#include <vector>

namespace sitekeep::cli {

/// What came of trying one part of a site's settings.
struct Finding {
  enum class Result {
    ok,         ///< It was tried, and it worked.
    partly,     ///< What was tried worked, but `untried` or `text` names a limit.
    mend,       ///< It failed, and `text` says why and what to do.
    not_tried,  ///< It is set, but nothing of it was tried.
    not_set,
  };

  std::string part;  ///< As "replica".
  Result result = Result::not_tried;
  std::string text;     ///< Sentences.
  std::string untried;  ///< A phrase.
};

using Findings = std::vector<Finding>;

/// What `trial` finds, under the name `part`. If it throws, that is a thing to mend, and `advice`
/// follows the cause. Only an interrupt is passed on.
[[nodiscard]] Finding attempt(const std::string& part, const std::string& advice,
                              const std::function<Finding()>& trial);

[[nodiscard]] Finding worked(std::string text, std::string untried = {});
[[nodiscard]] Finding to_mend(const std::string& cause, const std::string& advice = {});
[[nodiscard]] Finding not_tried(std::string why);
[[nodiscard]] Finding not_set(std::string consequence);

}  // namespace sitekeep::cli
