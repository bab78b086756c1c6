#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "report/changes/difference.hpp"
#include "report/changes/shared_edits.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::cli {

/// Prints the changes of a period, oldest first.
class ChangeLog {
 public:
  struct Period {
    std::string from;  ///< Either may be empty.
    std::string to;
    std::uint64_t captures = 0;
    std::vector<std::string> notes;
  };

  /// `format` is "text", "csv", "html" or "json".
  explicit ChangeLog(std::string format);
  ~ChangeLog();

  void add(const storage::CaptureInfo& capture, const report::ChangeEntry& entry,
           const report::Difference& difference);
  void finish(const Period& period);

 private:
  std::string format_;
  std::string last_capture_;
  std::uint64_t count_ = 0;
  std::string page_;
  std::unique_ptr<nlohmann::ordered_json> changes_;
};

}  // namespace sitekeep::cli
