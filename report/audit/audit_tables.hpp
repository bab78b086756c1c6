#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/bag.hpp"
#include "report/audit/site_account.hpp"

namespace sitekeep::report {

// Each row starts with the site. The files have one row for each of these:
// - sites.csv: a site, with its answers and totals.
// - captures.csv: a capture of the period.
// - misses.csv: a missed night, with any failed run and explanation.
// - changes.csv: a changed URL. For a shared edit, `same_edit_as` names the row that has the
//   difference. `earlier_flag_entry` names a flag that the review overrode.
// - gaps.csv: a URL that was a gap for one reason in captures that follow each other.
// - ledger.csv: a period, hold, release, erasure, expiry, ignore rule, withdrawal or failed run.

/// A CSV file as Excel expects it, in which no cell is read as a formula.
class CsvTable {
 public:
  /// `columns` has commas between the names.
  explicit CsvTable(std::string_view columns);
  void add_row(std::initializer_list<std::string_view> cells);
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Adds each of the audit's CSV files but that of the changes.
void add_audit_tables(BagWriter& bag, const std::vector<SiteAccount>& sites,
                      const AuditRequest& request);

}  // namespace sitekeep::report
