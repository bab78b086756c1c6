#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/problem.hpp"
#include "common/base/progress.hpp"
#include "common/formats/file_set.hpp"

namespace sitekeep {

/// Compares a set of files with the lists that describe it. First read the lists and say what they
/// promise; finish() then reads each promised file once, on all cores. A file that no list
/// promises is never read. Not thread-safe.
class Audit {
 public:
  /// The longest line, and the largest file read whole.
  static constexpr std::size_t kMaxTextBytes = std::size_t{64} << 20U;

  /// Paths are relative to `root`, which is empty or ends in a slash. Members that are unsafe,
  /// duplicated or outside `root` are problems from the start. `files` must outlive the audit.
  Audit(const FileSet& files, std::string root);

  /// Visits the safe files, in the order of the set.
  void each_path(const std::function<void(std::string_view)>& visit) const;
  [[nodiscard]] bool has(std::string_view path) const { return find(path) != nullptr; }
  /// Notes the file as missing unless it is there.
  bool require(std::string_view path);

  /// Nothing, and a problem, if the file is missing, damaged or too large.
  [[nodiscard]] std::optional<std::string> read_text(std::string_view path);
  /// Visits each line that is not blank, without its line end. `visit` throws
  /// std::invalid_argument for a malformed one. Returns false, with a problem, unless every line
  /// could be read and understood.
  bool read_lines(std::string_view path, const std::function<void(std::string_view)>& visit);
  /// The SHA-256 of a file that has been read to its end, else an empty text.
  [[nodiscard]] std::string digest(std::string_view path) const;

  /// `list` names who promises this, and must outlive the audit.
  void promise(std::string_view path, std::string_view list, std::string_view sha256,
               std::optional<std::uint64_t> size = std::nullopt);
  [[nodiscard]] bool is_promised(std::string_view path, std::string_view list) const;
  /// Marks the file, if it is there, as one that belongs though no list of the capture names it.
  void allow(std::string_view path);
  [[nodiscard]] bool is_allowed(std::string_view path) const;

  /// Only the first problem of each kind is kept for a path.
  void note(Problem::Kind kind, std::string_view path, std::string_view message);

  /// All problems, sorted by path. `progress` hears of the bytes read.
  [[nodiscard]] std::vector<Problem> finish(const Progress& progress);

  [[nodiscard]] std::uint64_t file_count() const { return files_.size(); }
  [[nodiscard]] std::uint64_t byte_count() const;

 private:
  using Sha256 = std::array<char, 32>;
  /// A report can hold millions of files, so this has no name, and nothing that few files need.
  struct Subject {
    std::array<char, 16> key;  ///< The start of its path's SHA-256.
    Sha256 promised{};         ///< By its first list.
    std::uint32_t member = 0;
    std::uint16_t lists = 0;  ///< A bit for each of lists_.
    bool is_allowed = false;
  };
  struct Finding {
    std::optional<Sha256> sha256;
    std::optional<BadMember> fault;         ///< Why it has no digest.
    std::map<std::size_t, Sha256> dissent;  ///< By list, the promises that differ from the first.
  };

  void admit(std::size_t member, const FileSet::Member& facts);
  /// Null if the file is not there.
  [[nodiscard]] const Subject* find(std::string_view path) const;
  [[nodiscard]] Subject* find(std::string_view path);
  [[nodiscard]] std::string path_of(const Subject& subject) const;
  void find_look_alikes();
  /// Sets the digest or the fault. Any thread may call.
  void read(const Subject& subject, Finding& finding, const ByteSink& sink) const;
  void judge(const Subject& subject, const Finding& finding);

  const FileSet& set_;
  std::string root_;
  std::vector<Subject> files_;  ///< Sorted by key.
  std::vector<bool> is_safe_;   ///< By member.
  std::vector<std::string_view> lists_;
  std::map<const Subject*, Finding> findings_;
  std::map<std::pair<std::string, Problem::Kind>, std::string> problems_;
};

}  // namespace sitekeep
