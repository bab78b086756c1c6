#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/base/spool.hpp"
#include "common/formats/file_set.hpp"

namespace sitekeep::ingest {

// The checksum file beside an input may end in .sha256, .SHA256 or .sha256sum. It may come from
// sha256sum, shasum, OpenSSL or PowerShell, or hold a bare digest. For a folder it lists the files.

/// The regular files of a folder or ZIP that is being imported. No link is followed, and a name
/// only ever selects a member: nothing is created under it. Throws BadInput if a file cannot be
/// read. Not thread-safe.
class Input {
 public:
  struct Digested {
    std::string sha256;
    std::uint64_t size = 0;
  };

  explicit Input(std::unique_ptr<FileSet> files);

  [[nodiscard]] const FileSet& files() const { return *files_; }
  /// Sorted.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool has(std::string_view name) const { return index_.contains(name); }
  [[nodiscard]] std::uint64_t size(std::string_view name) const;

  void read(const std::string& name, const ByteSink& sink);
  [[nodiscard]] Spool read_into(const std::string& name, Spool spool);
  /// Refuses a file of more than 512 MB.
  [[nodiscard]] std::string text(const std::string& name);
  /// Enough of its first bytes to tell its format.
  [[nodiscard]] std::string start(const std::string& name) const;

  /// Of the files read so far: the SHA-256 of their `sha256sum` listing, and their size.
  [[nodiscard]] Digested digest() const;
  [[nodiscard]] std::size_t count_read() const { return read_.size(); }

 private:
  void stream(const std::string& name, const ByteSink& sink) const;

  std::unique_ptr<FileSet> files_;
  std::map<std::string, std::size_t, std::less<>> index_;
  std::map<std::string, Digested> read_;
};

/// A text that changes whenever the file, anything in the folder, or the .sha256 file beside it
/// does. Empty if there is nothing at `path`.
[[nodiscard]] std::string input_stamp(const std::filesystem::path& path);

/// Checks PATH.sha256, if it is there: against `sha256` for a file, and file by file for a folder.
/// Returns whether it is there. Throws BadInput.
bool check_side_file(const std::filesystem::path& path, const std::string& sha256);

}  // namespace sitekeep::ingest
