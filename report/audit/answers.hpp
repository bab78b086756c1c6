#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "report/audit/site_account.hpp"
#include "report/words/words.hpp"

namespace sitekeep::report {

// The worst grade that applies decides.
//
// Was every night captured? No, if one was missed, even with an explanation. Unknown, if no crawl
// began in the period. With reservations, if a capture is incomplete, has gaps or left known URLs
// unchecked, if the latest night is still to come, or if --overdue-after is two days or more.
//
// Was every change reviewed? No, if one has no review. Unknown, if no crawl began, if changes have
// expired, were erased or cannot be read, or if the archive is damaged. With reservations, if a
// change is flagged or hidden by a rule of the ledger, if a capture did not get every page, if an
// ignore rule was in force while versions counted as noise, or if the period has an import or a
// capture from a release that did not explain its noise. A change's last review counts, even if it
// was made after the period, unless it was withdrawn.
//
// While the period has not ended, the best answer to those two is "yes so far". Programs get it as
// "with_reservations".
//
// Is the chain unbroken? No, if a chain is broken, the last `verify` failed, a capture that the
// catalog remembers is gone, a ledger entry that has a witness is gone, or a file that the audit
// needs is gone or damaged. Unknown, if there is no capture. The newest links can be removed
// together with their witnesses, so every yes says that.

/// The answer to one of an audit's three questions.
struct Answer {
  /// From the best to the worst.
  enum class Level { yes, so_far, with_reservations, unknown, no };

  Level level = Level::yes;
  std::vector<std::string> sentences;

  /// "yes", "with_reservations", "unknown" or "no".
  [[nodiscard]] std::string_view code() const;
  /// The answer in a few words, such as "Yes."
  [[nodiscard]] std::string headline(const Words& words) const;
  /// "good", "note" or "bad".
  [[nodiscard]] std::string_view tone() const;
};

/// Was every night captured, was every change reviewed, and is the chain whole?
using Answers = std::array<Answer, 3>;
inline constexpr std::array<std::string_view, 3> kQuestions{"nights", "reviews", "chain"};

/// For an account whose captures and chain have been read.
[[nodiscard]] Answers answers_of(const SiteAccount& site, const AuditRequest& request,
                                 const Words& words);

/// The worst answer of any site to each question. `each` is not empty.
[[nodiscard]] Answers answers_of_all(const std::vector<Answers>& each, const Words& words);

}  // namespace sitekeep::report
