#include "storage/writer/catalog_rebuild.hpp"

#include "common/base/error.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/catalog/run.hpp"
#include "storage/writer/latest_files.hpp"

namespace sitekeep::storage {

std::optional<std::string> rebuild_catalog(const Writer& writer,
                                           const std::vector<ChainLink>& evidence, OldCatalog old) {
  const auto& archive = writer.archive();
  const auto temporary = archive.temporary_name();
  {
    auto catalog = open_catalog(temporary);
    HistoryIndex index{catalog, Snapshot{archive}};
    index.update();
    for (const auto& capture : evidence) index.remember(capture);
    catalog.commit();
  }
  // SQLite would play the old journal into the new file.
  if (exists(archive.root() / kCatalogJournalName))
    set_file_aside(writer, std::string{kCatalogJournalName});
  std::optional<std::string> moved;
  if (old == OldCatalog::set_aside && exists(archive.catalog()))
    moved = set_file_aside(writer, std::string{kCatalogName});
  rename_over(temporary, archive.catalog());
  sync_folder(archive.root());
  return moved;
}

std::string rebuild_old_catalog(const Writer& writer) {
  const auto& archive = writer.archive();
  if (!exists(archive.catalog())) return {};
  std::vector<ChainLink> remembered;
  std::string unfinished;
  try {
    Database catalog{archive.catalog()};
    if (!is_old_catalog(catalog)) return {};
    remembered = HistoryIndex{catalog, Snapshot{archive}}.chain();
    const auto run = unfinished_run(catalog);
    if (run && run->warc_size > 0 && !archive.is_finished(run->info.id)) unfinished = run->info.id;
  } catch (const StorageError&) {
    return {};  // Whatever opens it next names the fault, and `verify --repair` must still run.
  }
  rebuild_catalog(writer, remembered,
                  unfinished.empty() ? OldCatalog::drop : OldCatalog::set_aside);
  return unfinished;
}

}  // namespace sitekeep::storage
