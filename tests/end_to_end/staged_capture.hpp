#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/warc_writer.hpp"
#include "storage/record/snapshot.hpp"
#include "tests/support/files.hpp"

namespace sitekeep::test {

/// Writes a capture's folder without crawling, so that a test chooses every field of it.
class StagedCapture {
 public:
  explicit StagedCapture(const std::filesystem::path& archive, std::string id = "20260102T030405Z");

  /// `head` is an HTTP message's; without one the record is a resource.
  storage::RecordLocation add_record(const std::string& type, const std::string& head,
                                     const Spool& payload);
  /// A 200 response. `headers` are further lines, each with its CRLF. The reference lasts until
  /// the next call.
  storage::ManifestEntry& store(const std::string& url, const std::string& media_type,
                                std::string_view body, const std::string& headers = "");
  void refuse_legacy(const std::string& name, std::string_view bytes, const std::string& message);
  /// Writes the manifests and capture.json, and sets info.digest.
  void finish();

  storage::Archive archive;
  storage::CaptureInfo info;
  std::vector<storage::ManifestEntry> entries;
  std::vector<storage::LegacyEntry> legacy;

 private:
  WarcWriter warc_;
};

/// An archive with one small finished capture of example.test: pages, a Korean name, an empty
/// file, a PDF, a redirect, a 404, a gap, a reused page and a refused legacy file.
struct StagedArchive {
  StagedArchive();

  /// Runs `sitekeep report` with further arguments, requires success, and returns the ZIP's path.
  std::filesystem::path pack(std::vector<std::string> arguments = {});
  /// Where the URL's bytes lie in the bag.
  [[nodiscard]] std::string bag_path(std::string_view url) const;

  TempDir dir;
  StagedCapture capture{dir / "archive"};
  std::map<std::string, std::string> bodies;  ///< By URL.
  std::string seal;                           ///< Of the last pack().
};

/// Unpacks a report with `unzip` into a new `folder`, and returns the bag inside.
std::filesystem::path unzip_bag(const std::filesystem::path& zip,
                                const std::filesystem::path& folder);

}  // namespace sitekeep::test
