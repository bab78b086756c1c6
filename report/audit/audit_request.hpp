#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/timestamp.hpp"
#include "report/audit/ledger_witnesses.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::report {

/// One archive that an audit is to account for.
struct AuditedArchive {
  struct Replica {
    storage::ReplicaNote note;
    bool is_behind = false;
  };

  std::filesystem::path path;
  std::optional<storage::Snapshot> snapshot;  ///< Nothing if the archive cannot be read.
  std::string error;                          ///< Why not.
  std::string verified_at;
  std::vector<Replica> replicas;
  /// The digest of each capture that its catalog remembers, by the capture's id.
  std::map<std::string, std::string> remembered;
  LedgerWitnesses witnesses;  ///< Read before the snapshot.
};

struct AuditRequest {
  std::vector<AuditedArchive> archives;  ///< At least one has a snapshot.
  /// As format_time() writes them. Without `from`, each site's period starts with its first run.
  std::string from;
  std::string to;
  Timestamp now;
  std::chrono::seconds overdue_after{0};

  [[nodiscard]] bool includes(std::string_view time) const {
    return !time.empty() && from <= time && time <= to;
  }
};

}  // namespace sitekeep::report
