#include "storage/catalog/catalog.hpp"

#include <fmt/format.h>

#include <ranges>

#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/programs.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::int64_t kCatalogVersion = 2;

constexpr const char* kCatalogSchema = R"sql(
  PRAGMA auto_vacuum = FULL;
  BEGIN IMMEDIATE;
  CREATE TABLE run (
    info TEXT NOT NULL, resume_key TEXT NOT NULL, updated_at TEXT NOT NULL,
    warc_size INTEGER NOT NULL, sweeps INTEGER NOT NULL, listed INTEGER NOT NULL);
  CREATE TABLE frontier (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, origin TEXT NOT NULL, via TEXT NOT NULL,
    wants INTEGER NOT NULL, depth INTEGER NOT NULL, hops INTEGER NOT NULL, charset TEXT NOT NULL,
    turn INTEGER NOT NULL, state INTEGER NOT NULL DEFAULT -1, warc_end INTEGER NOT NULL DEFAULT 0,
    sets_cookie INTEGER NOT NULL DEFAULT 0, line TEXT NOT NULL DEFAULT '',
    dead_letter TEXT NOT NULL DEFAULT '', setter TEXT NOT NULL DEFAULT '',
    nofollow INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX pending ON frontier (origin, turn) WHERE turn > 0;
  CREATE TABLE robots (origin TEXT PRIMARY KEY, url TEXT NOT NULL, text TEXT NOT NULL);
  CREATE TABLE captures (id TEXT PRIMARY KEY, sequence INTEGER NOT NULL, digest TEXT NOT NULL);
  CREATE TABLE latest (
    url TEXT NOT NULL UNIQUE, capture TEXT NOT NULL, line TEXT NOT NULL,
    absence TEXT NOT NULL);
  CREATE TABLE hosts (origin TEXT NOT NULL UNIQUE, line TEXT NOT NULL);
  CREATE INDEX held ON frontier (url) WHERE state = -2;
  CREATE TABLE waits (address TEXT NOT NULL UNIQUE, until TEXT NOT NULL);
  PRAGMA user_version = 2;
  COMMIT;
)sql";

}  // namespace

Database open_catalog(const std::filesystem::path& path) {
  Database catalog{path};
  const auto version = catalog.integer("PRAGMA user_version");
  if (version > kCatalogVersion) {
    throw StorageError{path, fmt::format("this catalog is from a newer sitekeep than {}, so "
                                         "upgrade sitekeep to use this archive",
                                         software_name())};
  }
  if (version == 0) catalog.run_script(kCatalogSchema);
  return catalog;
}

bool is_old_catalog(Database& catalog) {
  const auto version = catalog.integer("PRAGMA user_version");
  if (version != kCatalogVersion) return version > 0 && version < kCatalogVersion;
  // One that was upgraded in place has a column added to its schema, and kept its unchecked lines.
  return catalog.integer(
             "SELECT 1 FROM sqlite_schema WHERE name = 'frontier' AND instr(sql, ', nofollow')") !=
             0 &&
         catalog.integer(
             "SELECT EXISTS (SELECT 1 FROM latest WHERE line LIKE '%}' OR absence LIKE '%}') OR "
             "EXISTS (SELECT 1 FROM frontier WHERE line LIKE '%}')") != 0;
}

void require_known_format(const Archive& archive) {
  const auto ids = archive.begun_ids();
  // No older sitekeep writes after a newer one, so the last capture speaks for all.
  for (const auto& id : ids | std::views::reverse) {
    if (!archive.is_finished(id)) continue;
    try {
      const auto path = archive.capture(id) / "capture.json";
      static_cast<void>(parse_capture_info(read_file(path), path));
      return;
    } catch (const DamageError&) {
      continue;  // For `verify` to name; it must not stop tonight's capture.
    }
  }
}

}  // namespace sitekeep::storage
