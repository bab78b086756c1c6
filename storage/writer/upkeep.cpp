#include "storage/writer/upkeep.hpp"

#include "common/base/digest.hpp"
#include "common/base/json.hpp"
#include "common/base/timestamp.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::string_view kVerifiedNote = "verified.json";

template <typename Value = std::string>
Value noted(const std::filesystem::path& path, const char* key) {
  try {
    return is_regular_file(path) ? Json::parse(read_file(path)).value(key, Value{}) : Value{};
  } catch (const Json::exception&) {
    return {};
  }
}

ReplicaNote read_replica_note(const Archive& archive, const std::string& name) {
  const auto path = archive.root() / name;
  return {noted(path, "destination"),
          noted(path, "replicated_at"),
          noted(path, "read_back_at"),
          noted(path, "place"),
          noted<std::uint64_t>(path, "captures"),
          noted(path, "ledger_digest"),
          noted(path, "problem"),
          noted<bool>(path, "needs_mending"),
          name};
}

}  // namespace

void write_note(const Writer& writer, const std::string& name, std::string_view json) {
  const auto path = writer.archive().root() / name;
  make_folders(path.parent_path());
  AtomicFile file{path, path.string() + ".part"};
  file.write(json);
  file.write("\n");
  file.commit();
}

std::vector<ReplicaNote> replica_notes(const Archive& archive) {
  std::vector<ReplicaNote> notes;
  for (const auto& name : files_below(archive, archive.replicas())) {
    if (name.ends_with(".json")) notes.push_back(read_replica_note(archive, name));
  }
  return notes;
}

void note_replica(const Writer& writer, const ReplicaNote& note) {
  const auto& archive = writer.archive();
  const auto path = archive.replicas() / (sha256_hex(note.destination).substr(0, 16) + ".json");
  const auto earlier = read_replica_note(archive, path.lexically_relative(archive.root()));
  const auto& last = note.replicated_at.empty() ? earlier : note;
  write_note(writer, path.lexically_relative(archive.root()),
             dump_json({{"destination", note.destination},
                        {"replicated_at", last.replicated_at},
                        {"read_back_at", (note.read_back_at.empty() ? earlier : note).read_back_at},
                        {"place", last.place},
                        {"captures", last.captures},
                        {"ledger_digest", last.ledger_digest},
                        {"problem", note.problem},
                        {"needs_mending", note.needs_mending}},
                       2));
}

std::string last_verified(const Archive& archive) {
  return noted(archive.root() / kVerifiedNote, "verified_at");
}

void note_verified(const Writer& writer) {
  write_note(writer, std::string{kVerifiedNote},
             dump_json({{"verified_at", format_time(current_time())}}, 2));
}

void note_damage(const Writer& writer, const std::string& damage) {
  const auto path = writer.archive().root() / kDamageNote;
  if (!damage.empty()) {
    write_note(writer, std::string{kDamageNote}, dump_json({{"damage", damage}}, 2));
  } else if (exists(path)) {
    std::filesystem::remove(path);
  }
}

}  // namespace sitekeep::storage
