#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/documents/office/format_code.hpp"
#include "common/content/documents/office/package.hpp"

namespace sitekeep::content {

/// The number formats of an xlsx workbook. Any other package has none.
///
/// Excel's built-in date and currency formats depend on the reader's country. They are written as
/// in Korea if the workbook has a Korean font, and otherwise as in the United States. Months and
/// weekdays are named in English or Korean.
class CellFormats {
 public:
  /// Throws as Package does.
  explicit CellFormats(const Package& package);

  /// A cell as the sheet shows it. `type` and `style` are its attributes t and s.
  [[nodiscard]] std::string shown(const std::string& value, std::string_view type,
                                  std::size_t style) const;

 private:
  std::map<std::size_t, FormatCode> codes_;  ///< By their ids.
  std::vector<std::size_t> ids_of_styles_;
  bool counts_from_1904_ = false;
};

}  // namespace sitekeep::content
