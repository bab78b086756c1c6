#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "common/net/destinations/destination.hpp"
#include "storage/writer/outbox.hpp"

namespace sitekeep::report {

struct CourierOptions {
  int attempts = 5;
  std::chrono::milliseconds retry_delay = std::chrono::seconds{1};
  bool retry_failed = false;
  Progress progress;
};

/// One run of deliveries to one destination.
struct DeliveryRound {
  enum class Outcome { sent, nothing_to_send, target_down, failed };
  struct Sent {
    storage::Delivery delivery;
    bool was_there = false;
  };

  std::string destination;
  std::vector<Sent> sent;
  std::vector<storage::Delivery> failed;  ///< Given up in this run.
  std::string down;                       ///< Why the destination counts as down, or empty.
  std::uint64_t pending = 0;              ///< What is left for the next run.
  std::uint64_t dead_letters = 0;         ///< All that is given up, in earlier runs too.

  [[nodiscard]] Outcome outcome() const;
};

[[nodiscard]] std::string_view to_string(DeliveryRound::Outcome outcome);

/// Verifies and sends each report that is not yet settled at the destination, oldest first. A
/// capture may hold the archive meanwhile. Throws ArchiveBusy if another run serves this
/// destination, and StorageError if the outbox cannot be written.
[[nodiscard]] DeliveryRound deliver_reports(const storage::Archive& archive,
                                            net::Destination& destination,
                                            const CourierOptions& options);

}  // namespace sitekeep::report
