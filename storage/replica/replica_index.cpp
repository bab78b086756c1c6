#include "storage/replica/replica_index.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "common/base/json.hpp"
#include "storage/record/archive.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CalendarPeriod, months, days)
}  // namespace sitekeep

namespace sitekeep::storage {

NLOHMANN_JSON_SERIALIZE_ENUM(LockGroup::Held, {{LockGroup::Held::some, "some"},
                                               {LockGroup::Held::none, "none"},
                                               {LockGroup::Held::all, "all"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OwedDeletion, is_whole, may_hold_erased)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LockGroup, needed_by, needs_hold, locked_until, held)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LockState, period, is_compliance, last_capture, last_entry,
                                   groups)

namespace {

ReplicaIndex parse_replica_index(std::string_view text) {
  return read_json_line(text, [](const nlohmann::json& json) {
    ReplicaIndex index{json.at("files"), json.at("followed")};
    get_if_set(json, "swept", index.is_swept);
    get_if_set(json, "owed", index.owed);
    get_if_set(json, "locks", index.locks);
    for (const auto& [path, sha256] : index.files) {
      if (!stays_inside(path) || (!path.starts_with("captures/") && !path.starts_with("ledger/")))
        throw std::invalid_argument{"it names a file outside captures/ and ledger/"};
    }
    for (const auto& [path, deletion] : index.owed) {
      if (!stays_inside(path)) throw std::invalid_argument{"it names a file outside the replica"};
    }
    return index;
  });
}

}  // namespace

std::optional<ReplicaIndex> ReplicaIndex::read(net::Store& store) {
  const std::string name{kReplicaIndex};
  std::string text;
  const ByteSink keep = [&](std::string_view piece) { text += piece; };
  try {
    if (store.get(name, keep)) return parse_replica_index(text);
  } catch (const std::invalid_argument& error) {
    throw DamagedIndex{fmt::format("its {} is damaged ({})", name, error.what())};
  }
  for (const auto& version : store.earlier_versions(name)) {
    text.clear();
    try {
      if (store.get_version(name, version, keep)) return parse_replica_index(text);
    } catch (const std::invalid_argument&) {
      continue;  // That is why it was deleted.
    }
  }
  return std::nullopt;
}

void ReplicaIndex::write(net::Store& store, const std::optional<net::ObjectLock>& lock) const {
  nlohmann::json json{
      {"format", kFormatVersion}, {"followed", followed}, {"swept", is_swept}, {"files", files}};
  if (!owed.empty()) json["owed"] = owed;
  if (locks != LockState{}) json["locks"] = locks;
  auto file = net::OutgoingFile::of(
      std::string{kReplicaIndex},
      json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  file.replaces = true;
  file.lock = lock;
  store.put(file);
}

bool is_link_of_chain(std::string_view path) {
  static const RE2 kLink{R"(captures/[^/]+/capture\.json|ledger/\d{6,}\.json)"};
  return RE2::FullMatch(path, kLink);
}

std::string folder_below_captures(std::string_view path) {
  constexpr std::string_view kCaptures = "captures/";
  if (!path.starts_with(kCaptures)) return {};
  path.remove_prefix(kCaptures.size());
  return std::string{path.substr(0, path.find('/'))};
}

}  // namespace sitekeep::storage
