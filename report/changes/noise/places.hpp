#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "report/changes/spots/moves.hpp"
#include "report/changes/spots/pairing.hpp"

namespace sitekeep::report {

using PlaceKeys = std::set<std::string>;

/// Names the places in which two versions of a page differ, so that what is seen on one page holds
/// for the others of its kind. A key is narrow: it names one figure, or the middle of one text, by
/// the elements around it, the words beside it and the shape of the page's address. So a counter's
/// key does not fit the fee in the next row.
class Places {
 public:
  /// `pairs` must outlive the object.
  Places(const std::string& url, std::string_view title, const std::vector<SpotPair>& pairs);

  /// A coarser name than a key, which is the same on all pages that have the place.
  [[nodiscard]] std::string name_of(std::size_t pair) const;
  [[nodiscard]] bool is_explained(std::size_t pair, const PlaceKeys& known) const;
  /// Adds the keys that would explain the pair.
  void add_keys(std::size_t pair, PlaceKeys& keys) const;

  [[nodiscard]] static std::string name_of(const Move& move);
  [[nodiscard]] static std::string key_of(const std::string& url, const Move& move);
  /// Tells of a column whether its items were seen to be drawn at random.
  [[nodiscard]] static std::function<bool(Fingerprint)> shuffled_columns(const std::string& url,
                                                                         const PlaceKeys& known);

 private:
  /// The spots of one column, on both sides.
  struct Column {
    std::vector<std::string_view> before;
    std::vector<std::string_view> after;
    std::size_t altered = 0;
    bool keeps_its_forms = true;
  };
  /// The spots of one column that have the same form.
  struct Form {
    std::size_t count = 0;
    std::map<std::size_t, std::size_t> altered;  ///< For each figure, in how many it differs.
  };
  struct Place {
    Fingerprint form;  ///< With the column.
    Fingerprint row;   ///< What tells it from others of that column.
    std::size_t ordinal = 0;
    std::optional<std::vector<std::size_t>>
        figures;  ///< Those that differ, if the form is the same.
  };

  void count_columns();
  void name_rows(std::string_view title);
  [[nodiscard]] bool is_whole_column(const Place& place, std::size_t figure) const;
  [[nodiscard]] Fingerprint row_key(std::size_t pair) const;
  [[nodiscard]] std::string column_key(const Place& place, std::size_t figure) const;
  [[nodiscard]] std::string shuffle_key(std::size_t pair) const;
  /// One for each way to cut the words that stayed from those that changed; the narrowest first.
  [[nodiscard]] std::vector<std::string> wording_keys(std::size_t pair) const;

  const std::vector<SpotPair>& pairs_;
  Fingerprint kind_;  ///< Of the address.
  Fingerprint list_;  ///< The same, for pages that differ only in a number.
  std::vector<Place> places_;
  std::map<std::uint64_t, Column> columns_;
  std::map<std::uint64_t, Form> forms_;
  std::map<std::uint64_t, std::size_t> rows_;
};

}  // namespace sitekeep::report
