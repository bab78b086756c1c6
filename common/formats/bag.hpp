#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/sorted_spool.hpp"
#include "common/formats/zip_writer.hpp"

namespace sitekeep {

// The files of every BagIt bag (RFC 8493).
inline constexpr std::string_view kBagDeclaration = "bagit.txt";
inline constexpr std::string_view kBagInfo = "bag-info.txt";
inline constexpr std::string_view kPayloadManifest = "manifest-sha256.txt";
inline constexpr std::string_view kTagManifest = "tagmanifest-sha256.txt";
inline constexpr std::string_view kPayloadFolder = "data/";

// Made from the tag manifest, and so the only files that it leaves out.
inline constexpr std::string_view kSignatureFile = "signature.p7s";
inline constexpr std::string_view kTimeStampFile = "timestamp.tsr";
inline constexpr std::array kUnlistedFiles{kSignatureFile, kTimeStampFile};

/// Lays out a BagIt 1.0 bag as one folder of a ZIP. Paths are relative to the bag: those in data/
/// are payload, the others tag files. Throws StorageError, also for a path that `sha256sum -c`
/// would misread. The ZIP refuses a path that is given twice.
class BagWriter {
 public:
  using Fields = std::vector<std::pair<std::string, std::string>>;

  /// `zip` must outlive the writer.
  BagWriter(ZipWriter& zip, std::string folder) : zip_{zip}, folder_{std::move(folder)} {}

  /// Any thread may call. `sha256` is taken on trust: check the bag once it is written.
  void add(const std::string& path, const std::string& sha256, const ByteSource& source);
  /// The same, for bytes whose digest is not known yet.
  void add(const std::string& path, const ByteSource& source);
  void add_text(std::string_view path, std::string_view bytes);
  /// As ZipWriter::add_packed(). `sha256` is taken on trust too.
  void add_packed(const std::string& path, const std::string& sha256, const File& zip,
                  const ZipPlace& place);

  /// Adds bagit.txt, bag-info.txt with `info` and Payload-Oxum, and both manifests. Returns the
  /// seal: the SHA-256 of the tag manifest.
  [[nodiscard]] std::string seal(const Fields& info);

  /// After seal(): the tag manifest's bytes.
  [[nodiscard]] std::string tag_manifest() const;
  /// Adds a file that no manifest lists.
  void add_unlisted(std::string_view name, std::string_view bytes);

  /// Where temporary files may lie.
  [[nodiscard]] const std::filesystem::path& spool_folder() const { return zip_.spool_folder(); }

 private:
  void record(const std::string& path, std::string sha256, std::uint64_t size);

  ZipWriter& zip_;
  std::string folder_;
  std::mutex mutex_;
  SortedSpool payload_{zip_.spool_folder()};  ///< Path to SHA-256.
  std::map<std::string, std::string> tags_;
  std::uint64_t payload_files_ = 0;
  std::uint64_t payload_bytes_ = 0;
};

}  // namespace sitekeep
