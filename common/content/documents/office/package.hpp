#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/file_set.hpp"
#include "common/web/links/xml_reader.hpp"

namespace sitekeep::content {

/// A ZIP that may be a docx, xlsx, pptx, OpenDocument or HWPX file. Its members go by names in
/// lower case with forward slashes, since office programs accept any spelling. All that reads may
/// throw Unreadable, or as the ZIP reader does.
class Package {
 public:
  struct Relation {
    std::string type;    ///< The last word of its type, as "slideLayout".
    std::string target;  ///< A member's name, or an address.
    bool is_external = false;
  };

  explicit Package(const char* path);

  [[nodiscard]] const FileSet& zip() const { return *zip_; }
  [[nodiscard]] bool is_document() const;
  /// Whether the ZIP agrees with itself, and no two members have one name.
  [[nodiscard]] bool is_sound() const { return is_sound_; }
  [[nodiscard]] bool has(const std::string& name) const { return members_.contains(name); }
  /// The names that match, in the order 1, 2, 10.
  [[nodiscard]] std::vector<std::string> names(const char* pattern) const;
  /// Empty if there is no such member.
  [[nodiscard]] std::string read(const std::string& name) const;
  /// What a member refers to, by the references' ids.
  [[nodiscard]] std::map<std::string, Relation, std::less<>> relations(
      const std::string& name) const;

  /// The members of that type to which a member refers.
  [[nodiscard]] std::vector<std::string> related(const std::string& name,
                                                 std::string_view type) const;
  /// The sheets or slides, in the order in which they are shown.
  [[nodiscard]] std::vector<std::string> sheets_or_slides() const;

  using VisitElement = std::function<void(std::string_view parent, std::string_view name,
                                          const web::XmlAttributes&)>;
  /// Visits nothing if there is no such member.
  void each_element(const std::string& name, const VisitElement& visit) const;

 private:
  std::unique_ptr<FileSet> zip_;
  std::map<std::string, std::size_t> members_;
  bool is_sound_ = true;
};

/// The name of the member at `path`, which is relative to `folder`.
[[nodiscard]] std::string member_name(std::string_view path, std::string_view folder = {});

/// Returns whether all of it was well-formed. It may be in UTF-16.
[[nodiscard]] bool read_xml_member(std::string_view bytes, web::XmlEvents& events);

/// The value of an attribute under any prefix, or an empty text.
[[nodiscard]] std::string_view attribute(const web::XmlAttributes& attributes,
                                         std::string_view name);

[[nodiscard]] std::size_t number_in(std::string_view text, std::size_t otherwise);

/// The id of the relation that an element names, or an empty text.
[[nodiscard]] std::string_view relation_id(const web::XmlAttributes& attributes);

}  // namespace sitekeep::content
