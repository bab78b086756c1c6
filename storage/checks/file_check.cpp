#include "storage/checks/file_check.hpp"

#include <algorithm>
#include <optional>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "storage/checks/record_check.hpp"
#include "storage/record/names.hpp"

namespace sitekeep::storage {
namespace {

struct FoundFile {
  std::string path;
  const Latest* latest = nullptr;     ///< Null if no manifest names the path.
  std::optional<std::string> sha256;  ///< Nothing if absent; empty if it is no readable file.
};

std::optional<std::string> digest_as_found(const std::filesystem::path& path) {
  std::error_code absent;
  const auto status = std::filesystem::symlink_status(path, absent);
  if (!exists(status)) return std::nullopt;
  try {
    return is_regular_file(status) ? sha256_of_file(path) : "";
  } catch (const StorageError&) {
    return "";
  }
}

std::vector<FoundFile> list_files(const Snapshot& snapshot,
                                  const std::map<std::string, Latest>& latest) {
  std::vector<FoundFile> files;
  std::set<std::string_view> known;
  for (const auto& [url, version] : latest) {
    files.push_back({version.entry.path, &version});
    known.insert(version.entry.path);
  }
  for (const auto* folder : {"pages", "assets"}) {
    if (!is_directory(snapshot.archive().root() / folder)) continue;
    for (const auto& item :
         std::filesystem::recursive_directory_iterator{snapshot.archive().root() / folder}) {
      auto path = item.path().lexically_relative(snapshot.archive().root()).string();
      if (!item.is_directory() && !known.contains(path)) files.push_back({std::move(path)});
    }
  }
  return files;
}

/// For each content in a capture that is not `listed`, the newest such capture.
std::map<std::string, std::string> unlisted_contents(const Snapshot& snapshot,
                                                     const std::set<std::string>& listed) {
  std::map<std::string, std::string> contents;
  std::error_code absent;
  for (const auto& item :
       std::filesystem::directory_iterator{snapshot.archive().captures(), absent}) {
    const auto id = item.path().filename().string();
    if (!is_capture_id(id) || listed.contains(id)) continue;
    for (const auto& sha256 : content_digests(item.path())) {
      contents[sha256] = std::max(contents[sha256], id);
    }
  }
  return contents;
}

/// The fingerprint in a stored file's name.
std::string_view fingerprint_in(std::string_view path) {
  return path.substr(path.rfind("__") + 2, 64);
}

}  // namespace

FileFindings check_latest_files(const Snapshot& snapshot,
                                const std::map<std::string, Latest>& latest,
                                const std::set<std::string>& listed, const Progress& progress) {
  auto files = list_files(snapshot, latest);
  for_each_parallel(files.size(), [&](std::size_t index) {
    auto& file = files[index];
    if (file.latest == nullptr && !is_fingerprinted(file.path)) return;
    file.sha256 = digest_as_found(snapshot.archive().root() / file.path);
    progress.advance(file.latest ? file.latest->entry.size : 0);
  });
  // Only now: a running capture writes each record before it publishes the file.
  const auto unlisted = unlisted_contents(snapshot, listed);

  FileFindings findings;
  std::set<std::string_view> retyped;  // A new media type has given these URLs a new path.
  for (const auto& file : files) {
    if (file.sha256) findings.copies.emplace(*file.sha256, file.path);
    if (file.latest != nullptr) continue;
    if (file.sha256 && unlisted.contains(*file.sha256)) {
      retyped.insert(fingerprint_in(file.path));
    } else {
      findings.foreign.push_back(file.path);
    }
  }
  for (const auto& file : files) {
    if (file.latest == nullptr || file.sha256 == file.latest->entry.sha256) continue;
    const auto& entry = file.latest->entry;
    if (!file.sha256) {
      if (retyped.contains(fingerprint_in(file.path))) continue;
      findings.wrong.push_back(
          {{Problem::Kind::missing, file.path, "should hold " + entry.url}, entry});
    } else if (const auto newer = unlisted.find(*file.sha256);
               newer == unlisted.end() || newer->second <= file.latest->capture) {
      findings.wrong.push_back(
          {{Problem::Kind::changed, file.path, "is not what was captured from " + entry.url},
           entry});
    }
  }
  return findings;
}

}  // namespace sitekeep::storage
