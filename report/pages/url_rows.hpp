#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "report/pages/edition.hpp"

namespace sitekeep::report {

/// The list of every URL, as data for report/scripts/url_data.js. index.html holds the first rows,
/// and data/index/urls-N.js the others. Any thread may call.
class UrlRows {
 public:
  /// `edition` must outlive the object.
  explicit UrlRows(const Edition& edition);

  /// Not counting the rows in index.html.
  [[nodiscard]] std::size_t later_files() const;
  /// `file` counts from 1.
  void add_later_file(std::size_t file) const;

  /// Sets `catalog`, `states` and, for a reader without script, `plain_rows`.
  void describe(Fields& page, std::size_t text_files) const;

 private:
  [[nodiscard]] std::vector<std::string> rows_of(std::size_t file) const;
  [[nodiscard]] std::string row_of(std::size_t number) const;

  const Edition& edition_;
  std::vector<std::size_t> order_;  ///< Stored pages, other stored files, then the rest.
  std::unordered_map<std::string_view, ChangeKind> changes_;
};

}  // namespace sitekeep::report
