#include "common/content/documents/office/package.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "common/base/text.hpp"
#include "common/content/documents/document_child.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"

namespace sitekeep::content {
namespace {

struct ElementVisitor : web::XmlEvents {
  explicit ElementVisitor(const Package::VisitElement& each) : visit{each} {}
  void open(std::string_view name, const web::XmlAttributes& attributes) override {
    visit(names.back(), name, attributes);
    names.emplace_back(name);
  }
  void text(std::string_view) override {}
  void close() override { names.pop_back(); }

  const Package::VisitElement& visit;
  std::vector<std::string> names{""};
};

}  // namespace

Package::Package(const char* path) : zip_{open_zip(path)} {
  is_sound_ = zip_->flaw().empty();
  zip_->each_member([&](std::size_t index, const FileSet::Member& member) {
    if (member.type != FileSet::Member::Type::folder)
      is_sound_ &= members_.emplace(member_name(member.name), index).second;
  });
}

bool Package::is_document() const {
  if (has("[content_types].xml"))
    return !names(R"(word/document\d*\.xml|xl/workbook\.xml|ppt/presentation\.xml)").empty();
  return has("mimetype") && (has("content.xml") || has("contents/section0.xml"));
}

std::vector<std::string> Package::names(const char* pattern) const {
  const RE2 wanted{pattern, RE2::Latin1};
  std::vector<std::string> found;
  for (const auto& [name, index] : members_) {
    if (RE2::FullMatch(name, wanted)) found.push_back(name);
  }
  std::ranges::stable_sort(found, {}, &std::string::size);
  return found;
}

std::string Package::read(const std::string& name) const {
  std::string bytes;
  if (!has(name)) return bytes;
  zip_->read(members_.at(name), [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::map<std::string, Package::Relation, std::less<>> Package::relations(
    const std::string& name) const {
  const auto folder = name.substr(0, name.rfind('/') + 1);
  std::map<std::string, Relation, std::less<>> found;
  each_element(fmt::format("{}_rels/{}.rels", folder, name.substr(folder.size())),
               [&](auto, auto element, const web::XmlAttributes& attributes) {
                 if (element != "Relationship") return;
                 const auto type = attributes.get("Type");
                 const auto target = attributes.get("Target");
                 const bool is_external = attributes.get("TargetMode") == "External";
                 found[std::string{attributes.get("Id")}] = {
                     std::string{type.substr(type.rfind('/') + 1)},
                     is_external ? std::string{target} : member_name(target, folder), is_external};
               });
  return found;
}

std::vector<std::string> Package::related(const std::string& name, std::string_view type) const {
  std::vector<std::string> targets;
  for (const auto& [id, relation] : relations(name)) {
    if (relation.type == type && has(relation.target)) targets.push_back(relation.target);
  }
  return targets;
}

std::vector<std::string> Package::sheets_or_slides() const {
  std::vector<std::string> found;
  auto unlisted = names(R"((xl/worksheets|ppt/slides)/[^/]*\.xml)");
  for (const auto& main : names(R"(xl/workbook\.xml|ppt/presentation\.xml)")) {
    auto targets = relations(main);
    each_element(main, [&](auto, auto element, const web::XmlAttributes& attributes) {
      if (element != "sheet" && element != "sldId") return;
      const auto& target = targets[std::string{relation_id(attributes)}].target;
      if (std::erase(unlisted, target) > 0) found.push_back(target);
    });
  }
  found.insert(found.end(), unlisted.begin(), unlisted.end());
  return found;
}

void Package::each_element(const std::string& name, const VisitElement& visit) const {
  ElementVisitor visitor{visit};
  if (has(name) && !read_xml_member(read(name), visitor)) throw Unreadable{ReaderExit::broken};
}

std::string member_name(std::string_view path, std::string_view folder) {
  const auto own = web::ascii::lowered(replace_all(path, "\\", "/"));
  const auto whole = own.starts_with('/') ? own : std::string{folder} + own;
  return std::filesystem::path{whole}.lexically_normal().relative_path().native();
}

bool read_xml_member(std::string_view bytes, web::XmlEvents& events) {
  std::string decoded;
  if (web::charset_from_bom(bytes)) bytes = decoded = web::decode_text(bytes, web::kUtf8);
  const auto root = bytes.find('<', bytes.starts_with("<?xml") ? 1 : 0);
  return root != std::string_view::npos && web::read_xml(bytes.substr(root), events).empty();
}

std::string_view attribute(const web::XmlAttributes& attributes, std::string_view name) {
  for (const auto& [key, value] : attributes.all()) {
    if (key.substr(key.find(':') + 1) == name) return value;
  }
  return {};
}

std::size_t number_in(std::string_view text, std::size_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

std::string_view relation_id(const web::XmlAttributes& attributes) {
  for (const auto& [key, value] : attributes.all()) {
    if (key.ends_with(":id")) return value;
  }
  return {};
}

}  // namespace sitekeep::content
