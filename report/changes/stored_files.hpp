#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "report/changes/change.hpp"

namespace sitekeep::report {

/// What two captures hold of the files that pages point to. Pages themselves are left out, unless
/// they were renamed.
class StoredFiles {
 public:
  enum Side { before, after };

  void add(Side side, const std::string& url, const Version& version);
  void add_rename(const std::string& old_url, const std::string& new_url);

  /// Empty if the file is not stored.
  [[nodiscard]] std::string_view digest(Side side, const std::string& url) const;
  /// Null if no style sheet is stored for the URL.
  [[nodiscard]] const Version* style_sheet(Side side, const std::string& url) const;
  /// The address that a renamed file had before, or an empty text.
  [[nodiscard]] std::string_view old_address(const std::string& url) const;
  /// Whether the word stands in only one of the two addresses of a renamed file, and on this side.
  [[nodiscard]] bool is_renamed_part(Side side, std::string_view word) const;

 private:
  struct Files {
    std::unordered_map<std::string, std::string> digests;
    std::unordered_map<std::string, Version> style_sheets;
    std::unordered_set<std::string> renamed_parts;
  };

  [[nodiscard]] const Files& files(Side side) const { return side == before ? before_ : after_; }

  Files before_;
  Files after_;
  std::unordered_map<std::string, std::string> old_addresses_;
};

}  // namespace sitekeep::report
