#pragma once

#include "report/changes/capture_differences.hpp"
#include "report/changes/changes_between.hpp"
#include "report/changes/shared_edits.hpp"
#include "report/pages/paged_list.hpp"
#include "server/visit.hpp"

namespace sitekeep::report {

inline constexpr std::size_t kChangesOnPage = 20;

/// Shows the changes that lead to one capture, as the report does.
class ChangeItems {
 public:
  /// `visit` must outlive it.
  ChangeItems(const Visit& visit, CaptureChanges found);
  ChangeItems(const ChangeItems&) = delete;
  ChangeItems& operator=(const ChangeItems&) = delete;

  /// By their weight.
  [[nodiscard]] const std::vector<ChangeEntry>& entries() const { return entries_; }
  [[nodiscard]] Item item(const ChangeEntry& entry);

 private:
  const Visit& visit_;
  CaptureChanges found_;
  std::vector<ChangeEntry> entries_;
  std::optional<CaptureDifferences> differences_;
};

[[nodiscard]] std::string render_items(const Visit& visit, const std::vector<Item>& items);
/// `previous` and `next`, for a list that `skip` pages through. `address` lacks that parameter.
void add_turns(Fields& page, const std::string& address, std::size_t skip, std::size_t step,
               bool has_more);

}  // namespace sitekeep::report
