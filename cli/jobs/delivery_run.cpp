#include "cli/jobs/delivery_run.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "storage/writer/known_damage.hpp"

namespace sitekeep::cli {
namespace {

std::string_view proof_phrase(std::string_view confirmed_by) {
  if (confirmed_by == "checksum") return "confirmed by its checksum";
  return confirmed_by == "read_back" ? "read back"
                                     : "accepted there, but it could not be read back to check it";
}

}  // namespace

void refuse_own_folder(const storage::Archive& archive, const net::Destination& destination) {
  if (!(destination.name() + "/").starts_with(archive.root().string() + "/")) return;
  throw std::invalid_argument{
      fmt::format("{} lies inside the archive; choose a place outside it", destination.name())};
}

report::DeliveryRound run_deliveries(const storage::Archive& archive, net::Destination& destination,
                                     report::CourierOptions options, ProgressLine& progress) {
  refuse_own_folder(archive, destination);
  const storage::Snapshot snapshot{archive};
  if (const auto damage = known_damage(snapshot, snapshot.abridged_ledger()); !damage.empty())
    throw std::runtime_error{storage::nothing_is_sent(damage)};
  options.progress = progress.watch();
  auto round = report::deliver_reports(archive, destination, options);
  progress.clear();
  return round;
}

Exit exit_of(const report::DeliveryRound& round) {
  using Outcome = report::DeliveryRound::Outcome;
  if (round.outcome() == Outcome::failed) return Exit::gaps;
  return round.outcome() == Outcome::target_down ? Exit::try_later : Exit::done;
}

nlohmann::ordered_json delivery_json(const report::DeliveryRound& round) {
  auto sent = Json::array();
  for (const auto& [delivery, was_there] : round.sent) {
    sent.push_back({{"name", delivery.name},
                    {"capture_id", delivery.capture_id},
                    {"key", delivery.key},
                    {"sha256", delivery.sha256},
                    {"size", delivery.size},
                    {"confirmed_by", delivery.confirmed_by},
                    {"was_there", was_there}});
  }
  auto failed = Json::array();
  for (const auto& delivery : round.failed) {
    failed.push_back({{"name", delivery.name},
                      {"capture_id", delivery.capture_id},
                      {"attempts", delivery.attempts.size()},
                      {"message", delivery.attempts.back().message}});
  }
  return {{"outcome", to_string(round.outcome())},
          {"destination", round.destination},
          {"sent", sent},
          {"failed", failed},
          {"down", round.down.empty() ? Json{} : Json(round.down)},
          {"pending", round.pending},
          {"dead_letters", round.dead_letters},
          {"exit", static_cast<int>(exit_of(round))}};
}

void print_deliveries(const report::DeliveryRound& round) {
  for (const auto& [delivery, was_there] : round.sent) {
    print_line(fmt::format("{} {} {} ({}, {}).", delivery.name,
                           was_there ? "was already at" : "is delivered to", round.destination,
                           format_size(delivery.size), proof_phrase(delivery.confirmed_by)));
  }
  for (const auto& delivery : round.failed) {
    print_line(fmt::format("{} is given up after {}: {}", delivery.name,
                           format_count(delivery.attempts.size(), "attempt"),
                           delivery.attempts.back().message));
  }
  if (!round.down.empty()) {
    print_line(fmt::format("{} is down: {}. The next run will try again to send {}.",
                           round.destination, round.down, format_count(round.pending, "report")));
  }
  if (round.dead_letters > 0) {
    print_line(
        fmt::format("Given up for {}: {}. To try again, add --retry-failed to `sitekeep deliver`.",
                    round.destination, format_count(round.dead_letters, "report")));
  }
}

}  // namespace sitekeep::cli
