#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "storage/record/capture_info.hpp"

namespace sitekeep::storage {

/// The captures that the snapshots of one Archive object have parsed. A command takes several
/// snapshots, and so parses each capture only once. Any thread may call.
class ReadCaptures {
 public:
  /// `version` must differ whenever reading the capture again could give something else.
  [[nodiscard]] std::optional<CaptureInfo> find(const std::string& id, const std::string& version) {
    const std::scoped_lock lock{mutex_};
    const auto found = by_id_.find(id);
    if (found == by_id_.end() || found->second.first != version) return std::nullopt;
    return found->second.second;
  }

  void add(const CaptureInfo& capture, std::string version) {
    const std::scoped_lock lock{mutex_};
    by_id_[capture.id] = {std::move(version), capture};
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::pair<std::string, CaptureInfo>> by_id_;
};

}  // namespace sitekeep::storage
