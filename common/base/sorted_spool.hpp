#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/spool.hpp"

namespace sitekeep {

/// Takes any number of records in any order, and gives them back sorted by key. It holds
/// `run_bytes` of them in memory, and the others as sorted runs in a Spool. Throws StorageError.
class SortedSpool {
 public:
  using Visitor = std::function<void(std::string_view key, std::string_view value)>;

  explicit SortedSpool(std::filesystem::path folder, std::size_t run_bytes = std::size_t{4} << 20U)
      : run_bytes_{run_bytes}, spool_{std::move(folder)} {}

  /// Any thread may call.
  void add(std::string key, std::string value);

  /// In the order of the keys' bytes; records with one key, in that of their values. No add() may
  /// run meanwhile.
  void visit(const Visitor& visitor);

 private:
  void end_run();

  std::size_t run_bytes_;
  std::mutex mutex_;
  std::vector<std::pair<std::string, std::string>> held_;
  std::size_t held_bytes_ = 0;
  Spool spool_;
  std::vector<std::uint64_t> run_starts_;
};

}  // namespace sitekeep
