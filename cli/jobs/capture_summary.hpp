#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>
#include <vector>

#include "cli/jobs/disk_watch.hpp"
#include "cli/jobs/removal_run.hpp"
#include "cli/jobs/replica_run.hpp"
#include "cli/options/command.hpp"
#include "report/pack/pack.hpp"
#include "report/search/phrase_watch.hpp"
#include "report/send/courier.hpp"
#include "report/words/capture_verdict.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::cli {

struct CaptureResult {
  storage::CaptureInfo info;
  std::string stamp_failure;  ///< Why capture.json lacks the time-stamp that was asked for.
  std::string stamped_apart;  ///< The time of that stamp, if it is far from the capture's own.
  std::optional<report::Packed> report;
  std::optional<report::DeliveryRound> delivery;
  std::string delivery_error;  ///< Why the deliveries that were asked for did not run.
  std::optional<storage::LedgerEntry> retention;  ///< If the settings have set a new period.
  std::optional<Expiry> expiry;
  std::optional<storage::Replication> replication;
  std::vector<std::string> custody_errors;  ///< Why one of those three could not run.
  std::optional<LowDisk> low_disk;
  report::PhraseEvents phrases;

  [[nodiscard]] Exit exit() const;
  /// The capture's own, and the report's.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// A sentence for each thing that has gone wrong, apart from gaps.
  [[nodiscard]] std::vector<std::string> troubles() const;
};

[[nodiscard]] report::CaptureVerdict verdict_of(const storage::Snapshot& snapshot,
                                                const storage::CaptureInfo& info);

/// The object that `capture --json` prints.
[[nodiscard]] nlohmann::ordered_json summary_json(const storage::Snapshot& snapshot,
                                                  const CaptureResult& result);

/// Prints what was captured, the gaps by cause with examples, and where the results are.
void print_summary(const storage::Snapshot& snapshot, const CaptureResult& result);

}  // namespace sitekeep::cli
