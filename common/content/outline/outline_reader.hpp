#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/ignore_rules.hpp"
#include "common/content/outline/page_parser.hpp"
#include "common/web/mime/media_type.hpp"

namespace sitekeep::content {

/// Reads files in full, as a comparison wants them, without what the ignore rules name. Any thread
/// may call.
class OutlineReader {
 public:
  enum class Parser {
    tree,    ///< Gumbo, in a child process. A page on which that fails is `unread`.
    tokens,  ///< It never fails, but knows no selectors.
  };

  /// Throws std::invalid_argument for a bad rule.
  explicit OutlineReader(const IgnoreRules& rules);

  /// Values are in NFC, and addresses are absolute. JSON and XML come in one spelling.
  [[nodiscard]] Outline read(const std::string& url, const web::MediaType& type,
                             std::string_view bytes, Parser parser = Parser::tree);

  /// Texts, each after its lead, as the lines that a diff shows.
  [[nodiscard]] std::string as_lines(std::string texts, bool of_page) const;

 private:
  std::optional<Outline> outline_of_tree(std::string_view html);

  std::vector<std::string> selectors_;
  IgnorePatterns patterns_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<PageParser>> idle_parsers_;
};

}  // namespace sitekeep::content
