#pragma once

#include <string>
#include <vector>

#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

// Notes on when an archive was last looked after. They prove nothing, and one that is damaged
// counts as none.

struct ReplicaNote {
  std::string destination;
  std::string replicated_at;  ///< When it last held everything.
  std::string read_back_at;
  std::string place;  ///< What tells its folder from an empty mount point.
};

[[nodiscard]] std::vector<ReplicaNote> replica_notes(const Archive& archive);
/// An empty time leaves the earlier one standing.
void note_replica(const Writer& writer, ReplicaNote note);

[[nodiscard]] std::string last_verified(const Archive& archive);
void note_verified(const Writer& writer);

}  // namespace sitekeep::storage
