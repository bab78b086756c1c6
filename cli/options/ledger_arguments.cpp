#include "cli/options/ledger_arguments.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include "common/base/text.hpp"

namespace sitekeep::cli {

std::vector<Option> LedgerArguments::with_options(std::vector<Option> options) {
  options.push_back(typed_only({"reason", "TEXT",
                                "Why you do this, for the ledger. A change to the retention period "
                                "or a hold, a removal and a withdrawal all need one. It can never "
                                "be taken out again, so keep personal data out of it",
                                &reason}));
  options.push_back({"by", "NAME",
                     "The person or office that decided it, for the ledger. The account that ran "
                     "the command is always recorded too [only that account]",
                     &by});
  return options;
}

storage::LedgerEntry LedgerArguments::entry(storage::Action action) const {
  const bool has_note = std::holds_alternative<storage::action::Review>(action) ||
                        std::holds_alternative<storage::action::KnownGap>(action) ||
                        std::holds_alternative<storage::action::MissedNight>(action);
  if (trim(reason).empty() && !has_note &&
      !std::holds_alternative<storage::action::CaptureNow>(action))
    throw std::invalid_argument{"say why, with --reason TEXT; it goes into the ledger"};
  const auto* account = ::getpwuid(::geteuid());
  const auto user =
      account != nullptr ? std::string{account->pw_name} : fmt::format("uid {}", ::geteuid());
  return {.action = std::move(action),
          .by = by.empty() ? user : fmt::format("{} ({})", by, user),
          .reason = reason};
}

}  // namespace sitekeep::cli
