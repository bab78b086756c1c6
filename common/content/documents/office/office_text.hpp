#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/content/documents/office/cell_formats.hpp"
#include "common/web/links/xml_reader.hpp"

namespace sitekeep::content {

/// Gathers the text of the XML parts of one document. Office Open XML, OpenDocument and HWPX name
/// their paragraphs, rows and cells so alike that one reader serves them all.
class OfficeText : private web::XmlEvents {
 public:
  explicit OfficeText(CellFormats formats) : formats_{std::move(formats)} {}

  /// The text of one part. A workbook's shared strings must come before its sheets. Throws
  /// Unreadable.
  [[nodiscard]] std::string read(std::string_view xml);

 private:
  struct Element {
    std::string name;
    std::size_t begin = 0;  ///< In `text_`.
    std::size_t repeats = 1;
    bool holds_text = false;
    bool in_cell = false;
    bool passed_over = false;
  };

  void open(std::string_view name, const web::XmlAttributes& attributes) override;
  void text(std::string_view piece) override;
  void close() override;
  void open_sheet_cell(Element& cell, const web::XmlAttributes& attributes);
  void close_sheet_cell(const Element& cell);
  void note_mark(std::string_view name, const web::XmlAttributes& attributes);
  void repeat(const Element& element);

  CellFormats formats_;
  std::vector<Element> open_;
  std::vector<std::string> shared_strings_;
  std::size_t column_ = 0;
  std::string cell_type_;
  std::size_t cell_style_ = 0;
  std::string mark_;          ///< Of the run that is open.
  std::string written_mark_;  ///< Of the text before it in its paragraph.
  bool is_open_document_ = false;
  bool is_slide_template_ = false;
  std::string text_;
};

}  // namespace sitekeep::content
