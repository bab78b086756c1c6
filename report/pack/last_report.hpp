#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/formats/bag.hpp"
#include "common/formats/zip_directory.hpp"
#include "report/pages/page_scan.hpp"
#include "report/view/resolver.hpp"

namespace sitekeep::report {

/// The report that the last capture packed, as a source of members that would come out the same.
/// It serves only while its file is untouched, and the site has the same addresses with the same
/// answers, apart from what its pages say.
class LastReport {
 public:
  /// `archive` must outlive the object, and that the writing of the ZIP.
  explicit LastReport(const storage::Snapshot& snapshot) : snapshot_{snapshot} {}

  void open(const std::vector<storage::ManifestEntry>& entries, std::string_view language);

  /// Adds a batch's files, viewing copies and text, if all its entries are as they were. Any thread
  /// may call. Throws DamageError.
  [[nodiscard]] bool copy(const PageScanner::Batch& batch,
                          const std::vector<storage::ManifestEntry>& entries, const Resolver& site,
                          BagWriter& bag);
  [[nodiscard]] bool has_copied() const { return has_copied_; }

  /// Makes the new report the last one, once it has been read back.
  void remember(const std::filesystem::path& report) const;
  void forget() const;

 private:
  [[nodiscard]] const ZipPlace& place_of(std::string_view path) const;
  [[nodiscard]] std::string read(std::string_view path) const;

  const storage::Snapshot& snapshot_;
  std::string basis_;
  std::optional<File> zip_;
  ZipDirectory directory_;
  std::vector<std::pair<std::size_t, std::size_t>>
      members_;  ///< The hash of a path, and its number.
  std::set<std::string> batches_before_;
  std::mutex mutex_;
  std::set<std::string> batches_;
  bool has_copied_ = false;
};

}  // namespace sitekeep::report
