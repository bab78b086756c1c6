#include "common/content/documents/office/xml_tree.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/content/documents/document_child.hpp"
#include "common/content/documents/is_among.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

class XmlTreeBuilder : public web::XmlEvents {
 public:
  struct TooDeep : std::exception {};

  void open(std::string_view, const web::XmlAttributes& attributes) override {
    constexpr std::size_t kDeepest = 200;
    if (open_.size() > kDeepest) throw TooDeep{};
    auto& element = open_.emplace_back(XmlNode{.tag = std::string{attributes.element()}});
    for (const auto& [name, value] : attributes.all()) element.attributes.emplace_back(name, value);
  }

  void text(std::string_view piece) override {
    auto& siblings = open_.back().children;
    if (siblings.empty() || !siblings.back().tag.empty()) siblings.emplace_back();
    siblings.back().text += piece;
  }

  void close() override {
    auto element = std::move(open_.back());
    open_.pop_back();
    const bool is_mixed =
        element.name() == "t" || is_among(element.tag, {"text:p", "text:h", "text:span", "text:a",
                                                        "text:meta", "text:ruby-base"});
    if (!is_mixed && element.children.size() > 1) {
      std::erase_if(element.children, [](const XmlNode& child) {
        return child.tag.empty() && trim(child.text).empty();
      });
    }
    open_.back().children.push_back(std::move(element));
  }

  [[nodiscard]] XmlNode take_root() { return std::move(open_.front().children.at(0)); }

 private:
  std::vector<XmlNode> open_{XmlNode{}};
};

}  // namespace

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

std::string_view XmlNode::name() const { return without_prefix(tag); }

std::string XmlNode::get(std::string_view attribute) const {
  for (const auto& [key, value] : attributes) {
    if (without_prefix(key) == attribute) return value;
  }
  return {};
}

void XmlNode::set(std::string_view attribute, std::string value) {
  unset(attribute);
  attributes.emplace_back(attribute, std::move(value));
}

void XmlNode::unset(std::string_view attribute) {
  std::erase_if(attributes,
                [&](const auto& each) { return without_prefix(each.first) == attribute; });
}

const XmlNode& XmlNode::at(std::string_view path) const {
  static const XmlNode kNone;
  const XmlNode* node = this;
  while (!path.empty()) {
    const auto found =
        std::ranges::find(node->children, web::ascii::take_until(path, '/'), &XmlNode::name);
    if (found == node->children.end()) return kNone;
    node = &*found;
  }
  return *node;
}

void XmlNode::remove(std::string_view child) {
  std::erase_if(children, [&](const XmlNode& each) { return each.name() == child; });
}

std::string XmlNode::inner_text() const {
  auto all = text;
  for (const auto& child : children) all += child.inner_text();
  return all;
}

std::optional<XmlNode> parse_xml_tree(std::string_view bytes) {
  // The reader does not expand entities, so the tree would not show that one is defined otherwise.
  if (bytes.find("<!ENTITY") != std::string_view::npos) return std::nullopt;
  try {
    XmlTreeBuilder builder;
    if (read_xml_member(bytes, builder)) return builder.take_root();
  } catch (const XmlTreeBuilder::TooDeep&) {
    return std::nullopt;
  }
  return std::nullopt;
}

XmlNode tree_of(const Package& package, const std::string& member) {
  if (!package.has(member)) return {};
  auto tree = parse_xml_tree(package.read(member));
  if (!tree) throw Unreadable{ReaderExit::broken};
  return *std::move(tree);
}

}  // namespace sitekeep::content
