#include "storage/writer/upkeep.hpp"

#include "common/base/digest.hpp"
#include "common/base/json.hpp"
#include "common/base/timestamp.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::string_view kVerifiedNote = "verified.json";

std::string noted(const std::filesystem::path& path, const char* key) {
  const auto json = is_regular_file(path) ? Json::parse(read_file(path), nullptr, false) : Json{};
  return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : "";
}

void write_note(const std::filesystem::path& path, const Json& json) {
  AtomicFile file{path, path.string() + ".part"};
  file.write(dump_json(json, 2) + '\n');
  file.commit();
}

}  // namespace

std::vector<ReplicaNote> replica_notes(const Archive& archive) {
  std::vector<ReplicaNote> notes;
  for (const auto& name : files_below(archive, archive.replicas())) {
    const auto path = archive.root() / name;
    if (name.ends_with(".json"))
      notes.push_back({noted(path, "destination"), noted(path, "replicated_at"),
                       noted(path, "read_back_at"), noted(path, "place")});
  }
  return notes;
}

void note_replica(const Writer& writer, ReplicaNote note) {
  const auto path =
      writer.archive().replicas() / (sha256_hex(note.destination).substr(0, 16) + ".json");
  if (note.replicated_at.empty()) note.replicated_at = noted(path, "replicated_at");
  if (note.read_back_at.empty()) note.read_back_at = noted(path, "read_back_at");
  write_note(path, {{"destination", note.destination},
                    {"replicated_at", note.replicated_at},
                    {"read_back_at", note.read_back_at},
                    {"place", note.place}});
}

std::string last_verified(const Archive& archive) {
  return noted(archive.root() / kVerifiedNote, "verified_at");
}

void note_verified(const Writer& writer) {
  write_note(writer.archive().root() / kVerifiedNote,
             {{"verified_at", format_time(current_time())}});
}

}  // namespace sitekeep::storage
