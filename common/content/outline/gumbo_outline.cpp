#include "common/content/outline/gumbo_outline.hpp"

#include <gumbo.h>

#include <cstdlib>
#include <memory_resource>
#include <span>

#include "common/base/text.hpp"
#include "common/content/outline/outline_builder.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

/// Frees a tree at once: Gumbo's own destruction recurses, and overflows the stack on a deep one.
class Arena {
 public:
  static void* allocate(void* self, std::size_t size) noexcept {
    constexpr std::size_t kMaxBytes = std::size_t{1} << 30U;
    auto& arena = *static_cast<Arena*>(self);
    arena.used_ += size + alignof(std::max_align_t);
    if (arena.used_ > kMaxBytes) std::_Exit(EXIT_FAILURE);
    return arena.memory_.allocate(std::max<std::size_t>(size, 1));
  }
  static void release(void*, void*) noexcept {}

 private:
  std::pmr::monotonic_buffer_resource memory_{std::size_t{1} << 20U};
  std::size_t used_ = 0;
};

bool is_element_node(const void* node) {
  const auto type = static_cast<const GumboNode*>(node)->type;
  return type == GUMBO_NODE_ELEMENT || type == GUMBO_NODE_TEMPLATE;
}

std::string name_of(const GumboElement& element) {
  if (element.tag != GUMBO_TAG_UNKNOWN) return gumbo_normalized_tagname(element.tag);
  if (element.original_tag.length < 2) return {};
  const std::string_view tag{element.original_tag.data, element.original_tag.length};
  const auto end = web::ascii::kSpace.with("/>").find(tag, 1);
  return web::ascii::lowered(tag.substr(1, end - 1));
}

/// An element as the tokenizer would give it, which is how the list of URL attributes knows them.
struct StartTag {
  StartTag(const GumboElement& element, std::string_view name)
      : token{.kind = web::TokenKind::start_tag, .name = name} {
    if (element.tag_namespace == GUMBO_NAMESPACE_SVG) token.space = web::Namespace::svg;
    if (element.tag_namespace == GUMBO_NAMESPACE_MATHML) token.space = web::Namespace::mathml;
    values.reserve(element.attributes.length);
    for (const void* node : std::span{element.attributes.data, element.attributes.length}) {
      const auto* attribute = static_cast<const GumboAttribute*>(node);
      values.push_back(replace_all(attribute->value, "&", "&amp;"));
      token.attributes.push_back({attribute->name, values.back()});
    }
  }

  web::HtmlToken token;
  std::vector<std::string> values;
};

/// An element whose children are being visited.
struct OpenElement {
  OpenElement(const GumboVector& nodes, std::string element_name)
      : children{nodes.data, nodes.length},
        name{std::move(element_name)},
        element_count{static_cast<std::size_t>(std::ranges::count_if(children, is_element_node))} {}

  std::span<void*> children;  ///< Those still to visit.
  std::string name;
  std::size_t element_count;
  std::size_t position = 0;

  Selectors::Surroundings around;  ///< Of the next child.
};

class TreeWalk {
 public:
  TreeWalk(const GumboOptions& options, const Selectors& ignored)
      : options_{options}, ignored_{ignored} {}

  Outline run(std::string_view html) {
    open_.emplace_back(parse(html), "");
    while (!open_.empty()) {
      auto& parent = open_.back();
      if (parent.children.empty()) {
        builder_.close(parent.name);

        open_.pop_back();
        continue;
      }
      const auto* node = static_cast<const GumboNode*>(parent.children.front());
      parent.children = parent.children.subspan(1);
      if (is_element_node(node)) {
        enter(node->v.element, parent);
      } else if (node->type != GUMBO_NODE_COMMENT) {
        builder_.add_text(node->v.text.text);
      }
    }
    return builder_.finish();
  }

 private:
  /// The nodes point into `html`, and live as long as the arena.
  [[nodiscard]] GumboVector parse(std::string_view html) const {
    const auto* output = gumbo_parse_with_options(&options_, html.data(), html.size());
    return output->document->v.document.children;
  }

  void enter(const GumboElement& node, OpenElement& parent) {
    const auto name = name_of(node);
    const auto attribute = [&](const char* wanted) -> std::optional<std::string> {
      const auto* found = gumbo_get_attribute(&node.attributes, wanted);
      return found ? std::optional<std::string>{found->value} : std::nullopt;
    };
    ++parent.position;
    const Element element{name, attribute, parent.position,
                          parent.position == parent.element_count};
    const auto progress = ignored_.match(element, parent.around);
    parent.around.previous_sibling = progress;
    parent.around.earlier_siblings |= progress;
    if (ignored_.selects(progress)) return;

    // A frame with `srcdoc` shows that in its place.
    const auto* srcdoc =
        name == "iframe" ? gumbo_get_attribute(&node.attributes, "srcdoc") : nullptr;
    const StartTag tag{node, name};
    OpenElement opened{srcdoc != nullptr ? parse(srcdoc->value) : node.children, name};
    opened.around = {.ancestors = parent.around.ancestors | progress, .parent = progress};

    builder_.open(tag.token);
    open_.push_back(std::move(opened));
  }

  const GumboOptions& options_;
  const Selectors& ignored_;
  OutlineBuilder builder_;
  std::vector<OpenElement> open_;
};

}  // namespace

Outline outline_of_tree(std::string_view html, const Selectors& ignored) {
  Arena arena;
  GumboOptions options = kGumboDefaultOptions;
  options.allocator = Arena::allocate;
  options.deallocator = Arena::release;
  options.userdata = &arena;
  options.max_errors = 0;  // Each error would keep a copy of the stack of open elements.
  auto outline = TreeWalk{options, ignored}.run(html);

  // The parser copies an unclosed <a> into each later block, address and all.
  std::size_t bytes = 0;
  for (const auto& spot : outline.spots) bytes += spot.value.size();
  for (const auto& node : outline.nodes) bytes += node.names.size();
  if (bytes > 8 * html.size() + 1'000'000) std::_Exit(EXIT_FAILURE);
  return outline;
}

}  // namespace sitekeep::content
