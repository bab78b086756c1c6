#include "storage/checks/catalog_check.hpp"

#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/catalog/run.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

Database open_only_to_read(const std::filesystem::path& path, const DatabaseOptions& options = {}) {
  return Database{database_uri(path, "mode=ro"), options};
}

/// Lines are parsed and written again, so that the version which wrote them does not matter.
void read_catalog_tables(const Snapshot& snapshot, Database& catalog, CatalogFacts& facts) {
  for (auto& link : HistoryIndex{catalog, snapshot}.chain()) facts.captures[link.id] = link;
  facts.is_old = is_old_catalog(catalog);
  if (facts.is_old) return;
  Hasher hasher;
  HistoryIndex{catalog, snapshot}.each_latest([&](const Latest& latest) {
    facts.latest[entry_key(latest.entry)] = latest;
    hasher.update(latest.capture + to_json_line(latest.entry));
    if (latest.absence) hasher.update(to_json_line(*latest.absence));
  });
  facts.fingerprint = hasher.hex();
}

}  // namespace

CatalogFacts read_catalog_facts(const Snapshot& snapshot) {
  CatalogFacts facts;
  if (!exists(snapshot.archive().catalog())) {
    facts.problem = {Problem::Kind::missing, std::string{kCatalogName}, "is not there"};
    return facts;
  }
  static_cast<void>(
      File::open_to_read(snapshot.archive().catalog()));  // No permission is not damage.
  const auto known_version = open_catalog({}).integer("PRAGMA user_version");
  std::int64_t version = 0;
  bool sound = false;
  try {
    auto catalog = open_only_to_read(snapshot.archive().catalog());
    catalog.run_script("BEGIN");  // One state, though a capture may be running.
    version = catalog.integer("PRAGMA user_version");
    if (version <= known_version) read_catalog_tables(snapshot, catalog, facts);
    catalog.query("PRAGMA integrity_check(1)", {},
                  [&](const Row& row) { sound = row.text(0) == "ok" && version > 0; });
  } catch (const std::invalid_argument&) {
    sound = false;
  } catch (const DamageError&) {
    sound = false;
  } catch (const StorageError&) {
    if (exists(snapshot.archive().root() / kCatalogJournalName)) return {};
  }
  if (version > known_version) {
    throw StorageError{
        snapshot.archive().catalog(),
        "this catalog is from a newer sitekeep, so upgrade sitekeep to use this archive"};
  }
  if (!sound) facts.problem = {Problem::Kind::malformed, std::string{kCatalogName}, "is damaged"};
  return facts;
}

std::string id_of_unended_run(const Archive& archive) {
  try {
    auto catalog = open_only_to_read(archive.catalog(), {.longest_wait = std::chrono::seconds{1}});
    const auto run = unfinished_run(catalog);
    return run ? run->info.id : "";
  } catch (const std::exception&) {
    return {};  // A replica has no catalog, and a damaged one is for `verify` to name.
  }
}

CatalogFacts derive_catalog_facts(const Snapshot& snapshot) {
  auto catalog = open_catalog({});
  HistoryIndex{catalog, snapshot}.update();
  CatalogFacts facts;
  read_catalog_tables(snapshot, catalog, facts);
  return facts;
}

}  // namespace sitekeep::storage
