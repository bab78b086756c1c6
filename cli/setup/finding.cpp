#include "cli/setup/finding.hpp"

#include <re2/re2.h>

#include <utility>

#include "cli/input/interrupt.hpp"
#include "cli/output/failure.hpp"

namespace sitekeep::cli {

Finding attempt(const std::string& part, const std::string& advice,
                const std::function<Finding()>& trial) {
  Finding finding;
  try {
    finding = trial();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    finding = to_mend(message_of(error), advice);
  }
  finding.part = part;
  return finding;
}

Finding worked(std::string text, std::string untried) {
  const auto result = untried.empty() ? Finding::Result::ok : Finding::Result::partly;
  return {.result = result, .text = std::move(text), .untried = std::move(untried)};
}

Finding to_mend(const std::string& cause, const std::string& advice) {
  // A message about a flag is about its key here.
  static const RE2 kLeadingFlag{"^--([a-z0-9-]+)"};
  auto text = cause;
  RE2::Replace(&text, kLeadingFlag, "`\\1`");
  if (!text.ends_with('.') && !text.ends_with('?')) text += '.';
  return {.result = Finding::Result::mend, .text = advice.empty() ? text : text + ' ' + advice};
}

Finding not_tried(std::string why) {
  return {.result = Finding::Result::not_tried, .text = std::move(why)};
}

Finding not_set(std::string consequence) {
  return {.result = Finding::Result::not_set, .text = std::move(consequence)};
}

}  // namespace sitekeep::cli
