#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/base/file.hpp"
#include "common/base/problem.hpp"

namespace sitekeep {

/// One member of a FileSet cannot be read as it claims to be. The others may be whole.
struct BadMember : std::runtime_error {
  BadMember(Problem::Kind problem, const std::string& message)
      : std::runtime_error{message}, kind{problem} {}
  Problem::Kind kind;
};

/// The files in a ZIP or below a folder, which anyone may have made. Any thread may read.
class FileSet {
 public:
  struct Member {
    enum class Type { file, folder, link, special };

    std::string name;  ///< Unchecked, and perhaps not unique. A folder's has no closing slash.
    std::uint64_t size = 0;
    Type type = Type::file;
  };

  virtual ~FileSet() = default;

  // A set may have millions of members, so a ZIP's names are read when they are asked for.
  using Visit = std::function<void(std::size_t index, const Member&)>;
  virtual void each_member(const Visit& visit) const = 0;
  [[nodiscard]] virtual Member member(std::size_t index) const = 0;
  [[nodiscard]] virtual std::uint64_t size_of(std::size_t index) const = 0;
  [[nodiscard]] std::vector<Member> members() const {
    std::vector<Member> all;
    each_member([&](std::size_t, const Member& each) { all.push_back(each); });
    return all;
  }
  [[nodiscard]] bool has(std::string_view name) const {
    bool found = false;
    each_member([&](std::size_t, const Member& each) { found |= each.name == name; });
    return found;
  }
  /// What is wrong with the container as a whole, or an empty text.
  [[nodiscard]] const std::string& flaw() const { return flaw_; }

  /// Streams the file members()[index]. The bytes are unproven until the call returns. Memory use
  /// is bounded. Throws BadMember, or StorageError if our own machine fails.
  virtual void read(std::size_t index, const ByteSink& sink) const = 0;

 protected:
  std::string flaw_;
};

/// One whose members are in memory.
class ListedFileSet : public FileSet {
 public:
  void each_member(const Visit& visit) const override {
    for (std::size_t index = 0; index < members_.size(); ++index) visit(index, members_[index]);
  }
  [[nodiscard]] Member member(std::size_t index) const override { return members_.at(index); }
  [[nodiscard]] std::uint64_t size_of(std::size_t index) const override {
    return members_.at(index).size;
  }

 protected:
  std::vector<Member> members_;
};

/// Follows no symbolic link below the folder. Throws StorageError.
[[nodiscard]] std::unique_ptr<FileSet> open_folder(const std::filesystem::path& path);

/// Reads stored and deflated entries, and never yields more than an entry's declared size. Throws
/// DamageError if the file is no ZIP, or StorageError.
[[nodiscard]] std::unique_ptr<FileSet> open_zip(const std::filesystem::path& path);

}  // namespace sitekeep
