#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/link.hpp"

namespace sitekeep::crawl {

/// A page's query, and the ways in which a sorted or filtered list hands it on: as parameters of
/// its links, wrapped in one parameter as a way back, or as a value in a form or a script.
class CarriedQuery {
 public:
  /// `page` must outlive the object.
  explicit CarriedQuery(const web::Url& page);

  /// Whether a link has a query, and either leads to the page's own path or takes some of the
  /// page's query along. Such a link is not news in itself.
  [[nodiscard]] bool is_varied_by(const web::Url& link) const;
  /// Whether several links take the query along, as those of a list in some state do.
  [[nodiscard]] bool is_state_of(std::span<const web::Link> links) const;
  /// Whether a text is the page's address, its query, or one of its values.
  [[nodiscard]] bool is_echoed_by(std::string_view text) const;
  /// Whether a word consists of the query's names and values.
  [[nodiscard]] bool has_word(std::string_view word) const;

 private:
  [[nodiscard]] std::size_t parameters_shared_with(const web::Url& link) const;
  [[nodiscard]] bool is_within(std::string_view text) const;

  const web::Url& page_;
  std::set<std::string, std::less<>> parameters_;  ///< As written.
  std::set<std::string, std::less<>> values_;      ///< Decoded.
  std::vector<std::string> tokens_;                ///< Sorted, and each once.
};

}  // namespace sitekeep::crawl
