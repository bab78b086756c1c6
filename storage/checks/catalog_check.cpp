#include "storage/checks/catalog_check.hpp"

#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/record/variants.hpp"
#include "storage/writer/latest_files.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::string_view kJournalName = "catalog.sqlite-journal";

Database open_only_to_read(const std::filesystem::path& path) {
  std::string uri = "file:";
  for (const unsigned char byte : path.string()) uri += fmt::format("%{:02X}", byte);
  return Database{uri + "?mode=ro"};
}

/// Lines are parsed and written again, so that the version which wrote them does not matter.
void read_catalog_tables(const Archive& archive, Database& catalog, CatalogFacts& facts) {
  for (auto& link : HistoryIndex{catalog}.chain()) facts.captures[link.id] = link;
  Hasher hasher;
  HistoryIndex{catalog, &archive.removals()}.each_latest([&](const Latest& latest) {
    facts.latest[entry_key(latest.entry)] = latest;
    hasher.update(latest.capture + to_json_line(latest.entry));
    if (latest.absence) hasher.update(to_json_line(*latest.absence));
  });
  facts.fingerprint = hasher.hex();
}

}  // namespace

CatalogFacts read_catalog_facts(const Archive& archive) {
  CatalogFacts facts;
  if (!exists(archive.catalog())) {
    facts.problem = {Problem::Kind::missing, std::string{kCatalogName}, "is not there"};
    return facts;
  }
  static_cast<void>(File::open_to_read(archive.catalog()));  // No permission is not damage.
  const auto known_version = open_catalog({}).integer("PRAGMA user_version");
  std::int64_t version = 0;
  bool sound = false;
  try {
    auto catalog = open_only_to_read(archive.catalog());
    catalog.run_script("BEGIN");  // One state, though a capture may be running.
    version = catalog.integer("PRAGMA user_version");
    if (version <= known_version) read_catalog_tables(archive, catalog, facts);
    catalog.query("PRAGMA integrity_check(1)", {},
                  [&](const Row& row) { sound = row.text(0) == "ok" && version > 0; });
  } catch (const std::invalid_argument&) {
    sound = false;
  } catch (const DamageError&) {
    sound = false;
  } catch (const StorageError&) {
    if (exists(archive.root() / kJournalName)) return {};
  }
  if (version > known_version) {
    throw StorageError{archive.catalog(), "this catalog is from a newer sitekeep, so upgrade"};
  }
  if (!sound) facts.problem = {Problem::Kind::malformed, std::string{kCatalogName}, "is damaged"};
  return facts;
}

CatalogFacts derive_catalog_facts(const Archive& archive) {
  auto catalog = open_catalog({});
  HistoryIndex{catalog}.update(archive);
  CatalogFacts facts;
  read_catalog_tables(archive, catalog, facts);
  return facts;
}

void settle_catalog(const Archive& archive) {
  if (!exists(archive.catalog())) return;
  try {
    static_cast<void>(Database{archive.catalog()}.integer("PRAGMA user_version"));
  } catch (const StorageError&) {
    return;  // The check names it.
  }
}

std::optional<std::string> rebuild_catalog(const Archive& archive,
                                           const std::vector<ChainLink>& evidence) {
  const auto temporary = archive.temporary_name();
  {
    auto catalog = open_catalog(temporary);
    HistoryIndex{catalog}.update(archive);
    for (const auto& capture : evidence) HistoryIndex{catalog}.remember(capture);
    catalog.commit();
  }
  // SQLite would play the old journal into the new file.
  if (exists(archive.root() / kJournalName)) set_file_aside(archive, std::string{kJournalName});
  std::optional<std::string> moved;
  if (exists(archive.catalog())) moved = set_file_aside(archive, std::string{kCatalogName});
  rename_over(temporary, archive.catalog());
  sync_folder(archive.root());
  return moved;
}

}  // namespace sitekeep::storage
