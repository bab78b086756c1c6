#include "cli/jobs/retention_run.hpp"

#include <fmt/format.h>

#include "cli/options/ledger_arguments.hpp"
#include "storage/record/retention.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::cli {

bool is_shorter(const storage::action::Retain& period, const storage::action::Retain& other) {
  const auto now = current_time();
  return storage::start_of_period(period, now) > storage::start_of_period(other, now);
}

bool would_lengthen(const storage::action::Retain& period, const storage::Ledger& ledger) {
  const auto* in_force = storage::InForce{ledger}.period();
  return in_force == nullptr || is_shorter(*in_force, period);
}

std::optional<std::string> longer_period_warning(const storage::action::Retain& period,
                                                 const storage::Archive& archive) {
  const auto ledger = storage::Ledger::read_abridged(archive.root());
  const storage::InForce in_force{ledger};
  if (in_force.retention == nullptr || !is_shorter(period, *in_force.period())) return std::nullopt;
  return fmt::format(
      "The settings ask to keep records for {0}, but entry {2} of the ledger keeps them for {1}, "
      "and that stays in force. Write retention = \"{1}\" in the settings. Only if the period "
      "really is to be shorter, run `sitekeep retain --for '{0}' --shorten --reason TEXT`.",
      storage::period_in_words(period), storage::period_in_words(*in_force.period()),
      in_force.retention->sequence);
}

std::optional<storage::LedgerEntry> lengthen_retention(const storage::action::Retain& period,
                                                       const storage::Archive& archive,
                                                       const std::string& operator_name) {
  // On most nights there is nothing to do, and then no lock is needed.
  if (!would_lengthen(period, storage::Ledger::read_abridged(archive.root()))) return std::nullopt;
  storage::Writer writer{archive};
  if (!would_lengthen(period, writer.lock_ledger().abridged_ledger())) return std::nullopt;
  return writer.append(
      LedgerArguments{std::string{kRetentionBySettings}, operator_name}.entry(period));
}

}  // namespace sitekeep::cli
