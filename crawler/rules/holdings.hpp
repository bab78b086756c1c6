#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "crawler/rules/blocks.hpp"
#include "crawler/rules/carried_queries.hpp"

namespace sitekeep::crawl {

/// What the stored answers of a capture say, as one hash for each distinct line and word. No I/O.
class Holdings {
 public:
  /// Only a page at a plain address shows where the site has a clock: on another, a time that
  /// happens to be the present one may be its content.
  void add(const Blocks& blocks, bool has_plain_address);
  void add_bytes(const std::string& sha256);

  /// Learns from two answers for one URL which lines vary by themselves. Such a line is no news
  /// from now on, once the words that stay the same in it are held. Returns whether the answers
  /// differ.
  bool learn_noise(const Blocks& first, const Blocks& second);

  [[nodiscard]] bool has_bytes(const std::string& sha256) const;
  /// The lines that no stored answer has.
  [[nodiscard]] std::vector<std::string_view> news_in(const Blocks& blocks) const;
  /// Whether a stored answer has a line of which without_dates() makes this one.
  [[nodiscard]] bool has_undated(const std::string& line) const;
  /// Whether one stored answer has just these lines, in any order.
  [[nodiscard]] bool has_as_a_whole(const Blocks& blocks) const;
  /// Whether new lines only say which part of a list is shown, as "7 results" or "Sorted by name"
  /// do: they are few, and made of held words, of the query's own words, and of counts.
  [[nodiscard]] bool are_captions(const std::vector<std::string_view>& lines,
                                  const CarriedQuery& query) const;
  /// Whether a feed's new lines only retell held pages, with their addresses and times.
  [[nodiscard]] bool are_retold(const std::vector<std::string_view>& lines) const;

 private:
  [[nodiscard]] std::size_t print_of(const std::string& line, int minute) const;
  [[nodiscard]] std::size_t print_of(const Blocks& blocks) const;
  [[nodiscard]] bool is_noise(std::string_view line) const;
  [[nodiscard]] bool has_word(std::string_view word) const;

  std::unordered_set<std::size_t> lines_;
  std::unordered_set<std::size_t> words_;
  std::unordered_set<std::size_t> wholes_;  ///< Of all lines, and of the bytes.
  /// The words that stay the same in a line that varies. The key is the line, or the line without
  /// its one word that varies.
  std::unordered_map<std::size_t, std::vector<std::string>> noise_;
};

}  // namespace sitekeep::crawl
