#include "report/send/courier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/retry.hpp"
#include "report/verify/verify.hpp"
#include "storage/writer/backlog.hpp"

namespace sitekeep::report {
namespace {

using storage::DeliveryState;

struct SoundReport {
  net::OutgoingFile file;
  std::string attested;  ///< As in storage::Delivery.
  int attestations = 0;  ///< Its signature and its time-stamp.
};

std::string_view proof_name(net::Receipt::Proof proof) {
  switch (proof) {
    case net::Receipt::Proof::checksum:
      return "checksum";
    case net::Receipt::Proof::read_back:
      return "read_back";
    case net::Receipt::Proof::status:
      break;
  }
  return "status";
}

class Courier {
 public:
  Courier(const storage::Archive& archive, net::Destination& destination,
          const CourierOptions& options)
      : archive_{archive},
        destination_{destination},
        options_{options},
        outbox_{storage::Writer{archive}, destination.name()},
        round_{destination.name()} {}

  DeliveryRound run() {
    send_backlog(true);
    if (!round_.sent.empty() && round_.down.empty()) send_backlog(false);  // Those signed since.
    round_.pending = count(DeliveryState::pending);
    round_.dead_letters = count(DeliveryState::failed);
    return std::move(round_);
  }

 private:
  void send_backlog(bool is_first) {
    const auto backlog = find_backlog(storage::Snapshot{archive_}, outbox_.listing());
    for (const auto& [name, report] : backlog) {
      if (is_first || !states().contains(name)) enqueue(name, report);
    }
    if (is_first && !is_up()) return;
    for (const auto& [name, report] : backlog) {
      if (states().at(name) == DeliveryState::pending) deliver(name, report);
      if (!round_.down.empty()) break;
    }
  }

  /// As it was at the last delivery.
  [[nodiscard]] std::string known_place() const {
    storage::Delivery last;
    constexpr std::size_t kMostRead = 3;
    std::size_t read = 0;
    for (const auto& [name, state] : states() | std::views::reverse) {
      if (state != DeliveryState::settled || ++read > kMostRead) continue;
      if (auto each = outbox_.load(name); each.settled_at > last.settled_at) last = std::move(each);
    }
    return last.place;
  }

  [[nodiscard]] const std::map<std::string, DeliveryState>& states() const {
    return outbox_.listing().states;
  }

  [[nodiscard]] std::uint64_t count(DeliveryState state) const {
    return static_cast<std::uint64_t>(std::ranges::count(states() | std::views::values, state));
  }

  void enqueue(const std::string& name, const storage::WaitingReport& report) {
    const auto known = states().find(name);
    const bool is_due = known == states().end() ||
                        (options_.retry_failed && known->second == DeliveryState::failed);
    if (!is_due) return;
    outbox_.save(
        {.name = name, .capture_id = report.capture_id, .key = key_of(report.capture_digest, name)},
        DeliveryState::pending);
  }

  [[nodiscard]] std::string key_of(const std::string& capture_digest,
                                   const std::string& name) const {
    if (capture_digest.empty()) return {};
    const auto format = name.substr(name.find('.', name.rfind('Z')) + 1);
    return sha256_hex(fmt::format("{}\n{}\n{}", capture_digest, format, round_.destination));
  }

  bool is_up() {
    try {
      destination_.check_health(count(DeliveryState::settled) == 0);
      destination_.check_place(known_place());
    } catch (const net::RemoteError& error) {
      round_.down = error.what();
    }
    return round_.down.empty();
  }

  /// Throws StorageError if the file is not the capture's sound report.
  [[nodiscard]] SoundReport verified(const std::filesystem::path& path, const std::string& name,
                                     const storage::WaitingReport& report) const {
    net::OutgoingFile file{File::open_to_read(path), name};
    file.size = file.source.size();
    // First, so that no byte can change after its check unnoticed.
    file.sha256 = digest_of(file.whole(), options_.progress);
    const auto verdict = verify_report(path, {}, options_.progress);
    if (!verdict.problems.empty()) {
      const auto& problem = verdict.problems.front();
      throw DamageError{path, fmt::format("does not verify: {} {}", problem.path, problem.message)};
    }
    if (verdict.capture_id != report.capture_id ||
        (!report.capture_digest.empty() && verdict.capture_digest != report.capture_digest)) {
      throw DamageError{path, "is the report of another capture"};
    }
    file.key = key_of(verdict.capture_digest, name);
    const auto& attested = verdict.attestations;
    const auto* const kind = attested.signature.by.empty() ? "" : "signed";
    return {std::move(file), attested.stamp.at.empty() ? kind : "stamped",
            (attested.signature.by.empty() ? 0 : 1) + (attested.stamp.at.empty() ? 0 : 1)};
  }

  /// Of the sound files, the one that an earlier attempt may have sent, or else the first of the
  /// best attested. If there is none, the delivery is given up.
  std::optional<SoundReport> wrap(storage::Delivery& delivery,
                                  const storage::WaitingReport& report) {
    std::string flaw = "the report is no longer in reports/";
    std::optional<SoundReport> best;
    for (const auto& path : report.files) {
      try {
        auto sound = verified(path, delivery.name, report);
        if (to_hex(sound.file.sha256) == delivery.sha256) return sound;
        if (!best || sound.attestations > best->attestations) best.emplace(std::move(sound));
      } catch (const StorageError& error) {
        flaw = error.what();
      }
    }
    if (best) return best;
    note_failure(delivery,
                 fmt::format("{}; `sitekeep report --capture {} --format {}` packs it again", flaw,
                             report.capture_id, report.format),
                 true);
    return std::nullopt;
  }

  void deliver(const std::string& name, const storage::WaitingReport& report) {
    auto delivery = outbox_.load(name);
    delivery.capture_id = report.capture_id;
    options_.progress.begin("Checking the report of " + report.capture_id);
    const auto sound = wrap(delivery, report);
    if (!sound) return;
    delivery.key = sound->file.key;
    delivery.sha256 = to_hex(sound->file.sha256);
    delivery.size = sound->file.size;
    delivery.attested = sound->attested;
    outbox_.save(delivery, DeliveryState::pending);
    retry(
        policy_, sleeper(options_.progress), [&] { return attempt(delivery, sound->file); },
        static_cast<int>(delivery.attempts.size()));
  }

  std::optional<Setback> attempt(storage::Delivery& delivery, const net::OutgoingFile& file) {
    if (std::exchange(has_failed_, false) && !is_up()) return std::nullopt;
    options_.progress.begin("Sending the report of " + delivery.capture_id);
    try {
      settle(delivery, destination_.put(file));
    } catch (const net::RemoteError& error) {
      const bool lasting = error.kind == net::RemoteError::Kind::lasting;
      if (!lasting && error.asked_wait > policy_.longest_asked_wait) {
        round_.down = fmt::format("{}, and asks for a pause of {} seconds", error.what(),
                                  error.asked_wait.count());
        return std::nullopt;
      }
      const bool is_last = lasting || std::ssize(delivery.attempts) + 1 >= policy_.attempts;
      note_failure(delivery, error.what(), is_last);
      has_failed_ = true;
      if (!is_last) return Setback{error.asked_wait};
    }
    return std::nullopt;
  }

  void settle(storage::Delivery& delivery, const net::Receipt& receipt) {
    delivery.settled_at = format_time(current_time());
    delivery.confirmed_by = proof_name(receipt.proof);
    delivery.place = destination_.check_place({});
    outbox_.save(delivery, DeliveryState::settled);
    round_.sent.push_back({delivery, receipt.was_there});
  }

  void note_failure(storage::Delivery& delivery, const std::string& message, bool is_last) {
    delivery.attempts.push_back({format_time(current_time()), message});
    outbox_.save(delivery, is_last ? DeliveryState::failed : DeliveryState::pending);
    if (is_last) round_.failed.push_back(delivery);
  }

  const storage::Archive& archive_;
  net::Destination& destination_;
  const CourierOptions& options_;
  storage::Outbox outbox_;
  DeliveryRound round_;
  bool has_failed_ = false;  ///< Then an outage may have begun, which must use up no attempts.
  RetryPolicy policy_{options_.attempts, options_.retry_delay};
};

}  // namespace

DeliveryRound::Outcome DeliveryRound::outcome() const {
  if (!failed.empty()) return Outcome::failed;
  if (!down.empty()) return Outcome::target_down;
  return sent.empty() ? Outcome::nothing_to_send : Outcome::sent;
}

std::string_view to_string(DeliveryRound::Outcome outcome) {
  switch (outcome) {
    case DeliveryRound::Outcome::sent:
      return "sent";
    case DeliveryRound::Outcome::nothing_to_send:
      return "nothing_to_send";
    case DeliveryRound::Outcome::target_down:
      return "target_down";
    case DeliveryRound::Outcome::failed:
      break;
  }
  return "failed";
}

DeliveryRound deliver_reports(const storage::Archive& archive, net::Destination& destination,
                              const CourierOptions& options) {
  return Courier{archive, destination, options}.run();
}

}  // namespace sitekeep::report
