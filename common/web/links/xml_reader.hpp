#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sitekeep::web {

class XmlAttributes {
 public:
  /// Names and values in turn, ended by null.
  XmlAttributes(std::string_view element, const char* const* pairs)
      : element_{element}, pairs_{pairs} {}
  /// Empty if absent.
  [[nodiscard]] std::string_view get(std::string_view name) const;
  /// Names and values, in the order in which they are written.
  [[nodiscard]] std::vector<std::pair<std::string_view, std::string_view>> all() const;
  /// The name of their element, with its prefix.
  [[nodiscard]] std::string_view element() const { return element_; }

 private:
  std::string_view element_;
  const char* const* pairs_;
};

class XmlEvents {
 public:
  virtual ~XmlEvents() = default;
  /// `name` is without its prefix.
  virtual void open(std::string_view name, const XmlAttributes& attributes) = 0;
  virtual void text(std::string_view piece) = 0;
  virtual void close() = 0;
};

/// Reads the element at the start of `xml` (UTF-8) with expat, and ignores what follows it. A bare
/// "&" or "<", HTML's named references and control characters are forgiven. With no doctype there
/// is no entity to expand or load. Returns a sentence if an error ended the reading; else an empty
/// text.
[[nodiscard]] std::string read_xml(std::string_view xml, XmlEvents& events);

}  // namespace sitekeep::web
