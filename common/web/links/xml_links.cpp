#include "common/web/links/xml_links.hpp"

#include <vector>

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/links/link_relations.hpp"
#include "common/web/links/xml_reader.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

/// Sitemaps and feeds keep their links within this depth; anything deeper is an item's content.
constexpr std::size_t kMaxLinkDepth = 6;

/// The kind of link that an element's text is.
std::optional<LinkKind> kind_of_text(std::string_view name, std::string_view parent,
                                     const XmlAttributes& attributes) {
  if (name == "loc" && parent == "sitemap") return LinkKind::sitemap;
  if (parent == "image" && (name == "loc" || name == "url")) return LinkKind::asset;
  if (name == "loc" || name == "link") return LinkKind::page;
  if (name == "guid" && attributes.get("isPermaLink") == "true") return LinkKind::page;
  if (ascii::is_one_of(name, {"thumbnail_loc", "content_loc", "content_segment_loc"}) ||
      (parent == "feed" && (name == "icon" || name == "logo"))) {
    return LinkKind::asset;
  }
  if (name == "player_loc") return LinkKind::page;
  // Some generators leave the <loc> out.
  if (name == "sitemap" && parent == "sitemapindex") return LinkKind::sitemap;
  if (name == "url" && parent == "urlset") return LinkKind::page;
  return std::nullopt;
}

class LinkListEvents final : public XmlEvents {
 public:
  LinkListEvents(const Url& url, LinkCollector& links) : url_{url}, links_{links} {}

  void open(std::string_view name, const XmlAttributes& attributes) override {
    if (++depth_ > kMaxLinkDepth) return;
    Element element{ascii::lowered(name)};
    if (!open_.empty()) {
      open_.back().kind.reset();
      element.kind = kind_of_text(element.name, open_.back().name, attributes);
    }
    const std::string_view own_base = attributes.get("xml:base");
    if (!own_base.empty() && links_.spend(base().href().size())) {
      element.base = Url::parse(own_base, &base());
    }
    open_.push_back(std::move(element));
    text_.clear();
    add_attribute_links(open_.back().name, attributes);
  }

  void text(std::string_view piece) override {
    if (depth_ == open_.size() && !open_.empty() && open_.back().kind) text_ += piece;
  }

  void close() override {
    if (depth_-- > kMaxLinkDepth) return;
    if (open_.back().kind) links_.add(text_, base(), *open_.back().kind);
    open_.pop_back();
  }

 private:
  struct Element {
    std::string name;
    std::optional<LinkKind> kind;  ///< Set while its text would be a link.
    std::optional<Url> base;
  };

  [[nodiscard]] const Url& base() const {
    const Url* innermost = &url_;
    for (const Element& element : open_) {
      if (element.base) innermost = &*element.base;
    }
    return *innermost;
  }

  void add_attribute_links(std::string_view name, const XmlAttributes& attributes) {
    if (name == "link") {
      const Role role = role_of_relation(attributes.get("rel"), attributes.get("type"), {});
      if (const auto kind = link_kind(role)) links_.add(attributes.get("href"), base(), *kind);
    } else if (name == "enclosure" || name == "content") {
      links_.add(attributes.get("url"), base(), LinkKind::download);
      links_.add(attributes.get("src"), base(), LinkKind::download);
    } else if (name == "thumbnail" || name == "image") {
      links_.add(attributes.get("url"), base(), LinkKind::asset);
      links_.add(attributes.get("href"), base(), LinkKind::asset);
    }
  }

  const Url& url_;
  LinkCollector& links_;
  std::size_t depth_ = 0;
  std::vector<Element> open_;
  std::string text_;
};

}  // namespace

std::optional<std::string_view> find_link_list(std::string_view xml) {
  HtmlTokenizer tokenizer{xml, MarkupSyntax::xml};
  while (const HtmlToken* token = tokenizer.next()) {
    if (token->kind != TokenKind::start_tag) continue;
    if (ascii::is_one_of(token->name, {"urlset", "sitemapindex", "rss", "feed", "rdf"})) {
      return xml.substr(static_cast<std::size_t>(token->source.data() - xml.data()));
    }
    if (token->name != "br" && token->name != "b") break;  // PHP marks up its warnings with these.
  }
  return std::nullopt;
}

std::string add_xml_links(std::string_view list, const Url& url, LinkCollector& links) {
  LinkListEvents events{url, links};
  return read_xml(list, events);
}

}  // namespace sitekeep::web
