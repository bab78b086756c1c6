#include "common/content/documents/compare/lasting_markup.hpp"

#include <algorithm>
#include <set>

#include "common/base/text.hpp"
#include "common/content/documents/is_among.hpp"

namespace sitekeep::content {
namespace {

bool is_save_time_property(const XmlNode& parent, const XmlNode& element) {
  const auto name = element.name();
  if (is_among(parent.name(), {"coreProperties", "meta", "metadata"}) &&
      is_among(name, {"created", "modified", "lastModifiedBy", "lastPrinted", "revision", "date",
                      "creation-date", "print-date", "printed-by", "generator", "editing-cycles",
                      "editing-duration", "document-statistic"}))
    return true;
  if (parent.tag == "office:meta" && name == "creator") return true;  // It is who saved it last.
  if (is_among(name, {"meta", "user-defined", "property"}))
    return is_among(element.get("name"),
                    {"lastsaveby", "CreatedDate", "ModifiedDate", "date", "AppVersion"});
  return is_among(element.get("name"), {"ooo:view-settings", "Rsid", "RsidRoot"}) &&
         name.starts_with("config-item");
}

/// In the XMP metadata of a PDF, each may be an element or an attribute.
bool is_save_time_xmp(std::string_view tag) {
  return tag.starts_with("xmpMM:") || tag.starts_with("xapMM:") ||
         (tag.starts_with('x') && is_among(without_prefix(tag), {"CreateDate", "ModifyDate",
                                                                 "MetadataDate", "CreatorTool"})) ||
         is_among(tag, {"pdf:Producer", "pdf:PDFVersion", "x:xmptk"});
}

bool is_save_time_element(const XmlNode& parent, const XmlNode& element) {
  if (element.tag.empty()) return false;
  if (is_among(element.name(),
               {"proofErr", "proofState", "lastRenderedPageBreak", "rsids", "rsid", "zoom", "docId",
                "latentStyles", "fileVersion", "selection", "revisionPtr", "absPath", "creationId",
                "modId", "soft-page-break", "linesegarray", "CaretPosition"}) ||
      is_save_time_property(parent, element) || is_save_time_xmp(element.tag) ||
      (element.tag == "dc:date" && parent.name() == "Description"))
    return true;
  if (is_among(element.name(), {"Relationship", "Override", "file-entry"}) &&
      element.get("TargetMode") != "External")
    return is_save_time_member(
        member_name(element.get("Target") + element.get("PartName") + element.get("full-path")));
  // Word's bookmark of the last edit.
  return element.name() == "bookmarkStart" && element.get("name") == "_GoBack";
}

bool is_save_time_attribute(std::string_view element, std::string_view tag) {
  const auto name = without_prefix(tag);
  return name.starts_with("rsid") || is_save_time_xmp(tag) || tag == "xr:uid" ||
         (element == "workbookView" && name.find("indow") != std::string_view::npos) ||
         (element == "sheetView" && name.starts_with("zoomScale")) ||
         (element.starts_with("bookmark") && tag == "w:id") ||
         (is_among(element, {"rPr", "endParaRPr"}) &&
          is_among(name, {"dirty", "smtClean", "err"})) ||
         is_among(name, {"paragraph-rsid", "paraId", "textId", "Ignorable", "calcId", "activeTab",
                         "tabSelected", "topLeftCell"});
}

void append_markup(std::string& out, const XmlNode& node, std::set<std::string>& prefixes);

std::string markup_of(const XmlNode& node) {
  std::string out;
  std::set<std::string> prefixes;
  append_markup(out, node, prefixes);
  return out;
}

/// Word splits a run wherever the text was typed in another sitting.
void join_runs(std::vector<XmlNode>& nodes) {
  const auto is_plain_run = [](const XmlNode& node) {
    return node.name() == "r" && node.attributes.empty() && !node.children.empty() &&
           node.children.size() == (node.has("rPr") ? 2U : 1U) &&
           node.children.back().name() == "t" && node.children.back().children.size() == 1 &&
           node.children.back().children.front().tag.empty();
  };
  std::vector<XmlNode> joined;
  for (auto& node : nodes) {
    if (!joined.empty() && is_plain_run(node) && is_plain_run(joined.back()) &&
        markup_of(node.at("rPr")) == markup_of(joined.back().at("rPr"))) {
      joined.back().children.back().children.front().text += node.at("t").inner_text();
    } else {
      joined.push_back(std::move(node));
    }
  }
  nodes = std::move(joined);
}

/// Also notes the prefixes that are used, since only their declarations matter.
void append_markup(std::string& out, const XmlNode& node, std::set<std::string>& prefixes) {
  const auto append = [&](std::string_view text) { out.append(text) += '\0'; };
  const auto note_prefix = [&](const std::string& tag) {
    if (const auto end = tag.find(':'); end != std::string::npos)
      prefixes.insert(tag.substr(0, end));
  };
  append(node.tag);
  append(node.text);
  note_prefix(node.tag);
  std::vector<std::string> entries;
  const bool is_unordered = is_among(node.name(), {"Relationships", "Types", "manifest", "RDF",
                                                   "coreProperties", "meta", "font-face-decls"}) &&
                            node.tag != "text:meta";
  for (const auto& child : node.children)
    append_markup(is_unordered ? entries.emplace_back() : out, child, prefixes);
  std::ranges::sort(entries);
  for (const auto& entry : entries) out += entry;
  auto attributes = node.attributes;
  std::ranges::sort(attributes);
  for (const auto& [key, value] : attributes) note_prefix(key);
  for (const auto& [key, value] : attributes) {
    if (key.starts_with("xmlns:") && !prefixes.contains(key.substr(6))) continue;
    append('\1' + key);
    append(value);
  }
  out += '\2';
}

}  // namespace

bool is_save_time_member(std::string_view member) {
  return member.starts_with("thumbnails/") || member.starts_with("docprops/thumbnail.") ||
         member.starts_with("preview/prv") || member.starts_with("configurations2/") ||
         is_among(member, {"docprops/app.xml", "xl/calcchain.xml", "calcchain.xml",
                           "ppt/viewprops.xml", "viewprops.xml", "layout-cache", "version.xml"});
}

void remove_save_time_markup(XmlNode& root) {
  std::erase_if(root.attributes,
                [&](const auto& each) { return is_save_time_attribute(root.name(), each.first); });
  if (root.tag == "w:t" && root.children.size() == 1) {
    auto& text = root.children.front().text;
    if (root.get("space") != "preserve") text = std::string{trim(text)};
    root.unset("space");
  }
  // The end of a bookmark bears only the number of its start, and Word renumbers them.
  std::erase_if(root.children, [&](const XmlNode& child) {
    return is_save_time_element(root, child) || child.tag == "w:bookmarkEnd";
  });
  for (auto& child : root.children) remove_save_time_markup(child);
  if (root.has("r")) join_runs(root.children);
}

std::string lasting_markup(std::string_view xml) {
  auto root = parse_xml_tree(xml);
  if (!root) return std::string{xml};
  remove_save_time_markup(*root);
  return markup_of(*root);
}

}  // namespace sitekeep::content
