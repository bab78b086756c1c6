#include "storage/derived/derived.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <system_error>

#include "common/base/error.hpp"
#include "storage/derived/row_store.hpp"
#include "storage/derived/search_index.hpp"
#include "storage/record/partial_captures.hpp"

namespace sitekeep::storage {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDerivedFolder = "derived";
constexpr std::array kFormerStores{"last-night", "texts", "search.sqlite", "search.sqlite-journal"};

fs::path folder_of(const Archive& archive) { return archive.root() / kDerivedFolder; }

fs::path journal_of(const fs::path& database) { return database.native() + "-journal"; }

void remove_whole(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (error) throw StorageError{path, "cannot remove: " + error.message()};
}

/// Replaces the links and the texts by new files with the rows of what the newest crawl stored.
/// Nothing else can be in those files, not even in a free page.
void keep_rows_of_newest_crawl(const Derived& derived) {
  const auto& snapshot = derived.snapshot();
  RowCopy links{derived.path_of(Derived::Part::links)};
  RowCopy texts{derived.path_of(Derived::Part::texts)};
  auto newest_first = snapshot.chain() | std::views::reverse;
  const auto crawl = std::ranges::find_if(
      newest_first, [](const auto* capture) { return is_site_crawl(*capture); });
  if (crawl != newest_first.end()) {
    snapshot.exact().each_entry(**crawl, [&](const ManifestEntry& entry) {
      if (entry.state != State::stored) return;
      links.keep(Subject::version(entry));
      texts.keep(Subject::bytes(entry));
      texts.keep(Subject::version(entry));
    });
  }
  links.replace_original();
  texts.replace_original();
}

/// Returns the files that are now free of what has expired.
std::set<fs::path> clean_parts(const Derived& derived) {
  using enum Derived::Part;
  std::set<fs::path> clean{derived.path_of(notes)};
  const auto attempt = [&](const std::function<void()>& cleaning, std::set<fs::path> files) {
    try {
      cleaning();
    } catch (const std::runtime_error&) {
      return;
    }
    clean.merge(files);
  };
  attempt([&] { keep_rows_of_newest_crawl(derived); },
          {derived.path_of(links), derived.path_of(texts)});
  if (const auto index = derived.path_of(search); exists(index))
    attempt([&] { SearchIndex{derived}.forget_expired(); }, {index, journal_of(index)});
  return clean;
}

}  // namespace

bool Derived::owns(std::string_view path) {
  const auto top = path.substr(0, path.find('/'));
  return top == kDerivedFolder || std::ranges::count(kFormerStores, top) > 0;
}

fs::path Derived::path_of(Part part) const {
  constexpr std::array kNames{"links.sqlite", "texts.sqlite", "notes.sqlite", "search.sqlite"};
  return folder_of(snapshot_.archive()) / kNames.at(static_cast<std::size_t>(part));
}

bool Derived::publish(const std::function<void()>& write) const {
  return gate_([&] {
    if (const auto folder = folder_of(snapshot_.archive()); !is_directory(folder)) {
      remove_former_stores(snapshot_.archive());
      make_folders(folder);
    }
    write();
  });
}

void Derived::discard(Part part) const {
  gate_([&] {
    std::error_code stays;
    fs::remove_all(path_of(part), stays);
    fs::remove_all(journal_of(path_of(part)), stays);
  });
}

void Derived::forget(Forget what) const {
  for (const auto* name : kFormerStores) remove_whole(snapshot_.archive().root() / name);
  const auto folder = folder_of(snapshot_.archive());
  if (!is_directory(folder)) return;
  const auto clean = what == Forget::what_expired ? clean_parts(*this) : std::set<fs::path>{};
  // File by file, since the folder may be a link to another disk.
  for (const auto& path : std::set<fs::path>{fs::directory_iterator{folder}, {}}) {
    if (!clean.contains(path)) remove_whole(path);
  }
  sync_folder(folder);
}

void Derived::remove_former_stores(const Archive& archive) {
  std::error_code stays;
  for (const auto* name : kFormerStores) fs::remove_all(archive.root() / name, stays);
}

}  // namespace sitekeep::storage
