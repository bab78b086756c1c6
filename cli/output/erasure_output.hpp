#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>

#include "cli/options/command.hpp"
#include "storage/custody/erasure.hpp"

namespace sitekeep::cli {

struct Erasure {
  const storage::ErasureRequest& request;
  storage::ErasurePlan plan;
  bool has_work = false;
  std::optional<storage::LedgerEntry> entry;  ///< Once it is done.

  /// Exit::gaps if something that was asked for stays, or may. Pictures, sounds, films and fonts
  /// are named but do not count, since every site has some.
  [[nodiscard]] Exit exit() const;
};

[[nodiscard]] nlohmann::ordered_json erasure_json(const storage::Archive& archive,
                                                  const Erasure& erasure);
void print_erasure(const storage::Archive& archive, const Erasure& erasure);

}  // namespace sitekeep::cli
