#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "storage/record/witnesses.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

// Notes on when an archive was last looked after. They prove nothing, and one that is damaged
// counts as none.

/// `name` is relative to the archive.
void write_note(const Writer& writer, const std::string& name, std::string_view json);

struct ReplicaNote {
  std::string destination;
  std::string replicated_at;  ///< When it last held everything.
  std::string read_back_at;
  std::string place;  ///< What tells its folder from an empty mount point.
  // What the archive had at `replicated_at`. A note of an earlier release has neither.
  std::uint64_t captures = 0;
  std::string ledger_digest;
  std::string problem;         ///< Why the last run failed, if it did.
  bool needs_mending = false;  ///< A file in it was found damaged or missing, and still is.
  std::string path;            ///< Of the note, relative to the archive. Set by reading.
};

[[nodiscard]] std::vector<ReplicaNote> replica_notes(const Archive& archive);
/// An empty time leaves the earlier one standing, with what was noted then.
void note_replica(const Writer& writer, const ReplicaNote& note);

[[nodiscard]] std::string last_verified(const Archive& archive);
void note_verified(const Writer& writer);

/// For noted_damage() to read. An empty text takes the note back.
void note_damage(const Writer& writer, const std::string& damage);

}  // namespace sitekeep::storage
