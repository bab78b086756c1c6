#include "report/send/replica_index.hpp"

#include <fmt/format.h>

#include "common/base/json.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::report {

std::optional<ReplicaIndex> ReplicaIndex::read(net::Store& store) {
  std::string text;
  if (!store.get(std::string{storage::kReplicaIndex},
                 [&](std::string_view piece) { text += piece; }))
    return std::nullopt;
  try {
    return read_json_line(text, [](const nlohmann::json& json) {
      ReplicaIndex index{json.at("files"), json.at("followed")};
      for (const auto& [path, sha256] : index.files) {
        if (!stays_inside(path) || (!path.starts_with("captures/") && !path.starts_with("ledger/")))
          throw std::invalid_argument{"it names a file outside captures/ and ledger/"};
      }
      return index;
    });
  } catch (const std::invalid_argument& error) {
    throw net::RemoteError{
        net::RemoteError::Kind::lasting,
        fmt::format("its {} is damaged ({}). Delete that, and `sitekeep replicate` writes it anew",
                    storage::kReplicaIndex, error.what())};
  }
}

void ReplicaIndex::write(net::Store& store) const {
  const auto text =
      dump_json({{"format", storage::kFormatVersion}, {"followed", followed}, {"files", files}},
                1) +
      '\n';
  net::OutgoingFile file{.source = File::in_memory(),
                         .name = std::string{storage::kReplicaIndex},
                         .size = text.size(),
                         .replaces = true};
  file.source.write(text);
  file.sha256 = digest_of(file.whole(), {});
  store.put(file);
}

}  // namespace sitekeep::report
