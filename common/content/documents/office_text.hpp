#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/xml_reader.hpp"

namespace sitekeep::content {

/// Gathers the text of the XML parts of one document. Office Open XML, OpenDocument and HWPX name
/// their paragraphs, rows and cells so alike that one reader serves them all.
class OfficeText : private web::XmlEvents {
 public:
  /// A workbook's shared strings must come before its sheets. Throws Unreadable.
  void read(std::string_view xml);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The addresses outside the document that it links to.
  [[nodiscard]] const std::set<std::string>& links() const { return links_; }

 private:
  struct Element {
    std::string name;
    std::size_t begin = 0;  ///< In `text_`.
    std::size_t repeats = 1;
    bool holds_text = false;
    bool in_cell = false;
    bool passed_over = false;
    bool shared = false;  ///< A cell that holds the number of a shared string.
  };

  void open(std::string_view name, const web::XmlAttributes& attributes) override;
  void text(std::string_view piece) override;
  void close() override;
  void open_sheet_cell(Element& cell, const web::XmlAttributes& attributes);

  std::vector<Element> open_;
  std::vector<std::string> shared_strings_;
  std::size_t column_ = 0;
  bool is_open_document_ = false;
  std::string text_;
  std::set<std::string> links_;
};

}  // namespace sitekeep::content
