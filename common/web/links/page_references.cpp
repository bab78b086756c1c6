#include "common/web/links/page_references.hpp"

#include <span>

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/links/attribute_references.hpp"
#include "common/web/links/css_references.hpp"
#include "common/web/links/file_names.hpp"
#include "common/web/mime/media_type.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

// Each level of srcdoc is read once more, and each base is copied: these keep the cost linear.
constexpr unsigned kMaxSrcdocDepth = 8;
constexpr std::size_t kMaxBaseElementBytes = std::size_t{1} << 24U;
constexpr std::size_t kLongestLinkText = 1000;

struct NestedDocument {
  std::size_t parent = 0;
  std::optional<std::string> base_href;
};

/// Reads one document: the page, or a srcdoc in it.
class DocumentReader {
 public:
  DocumentReader(std::string_view text, MarkupSyntax syntax, PageReferences& page,
                 std::vector<NestedDocument>& documents, unsigned depth)
      : text_{text}, syntax_{syntax}, page_{page}, documents_{documents}, depth_{depth} {}

  // Flattened, since the work for most tags is a few comparisons.
  [[gnu::flatten]] void run() {
    HtmlTokenizer tokenizer{text_, syntax_};
    while (const HtmlToken* token = tokenizer.next()) {
      if (std::max(page_.scripts.size(), documents_.size()) >= kMaxLinks) {
        page_.problem = "it has more than 1,000,000 scripts or frames; the rest was not read";
        return;
      }
      page_.script_use.read(*token);
      if (depth_ == 0) {
        if (page_.shape.wants_more()) page_.shape.read(*token);
        page_.playlists.read(*token);
      }
      if (token->kind == TokenKind::start_tag) {
        const auto first = page_.references.size();
        read_attributes(*token);
        if (token->name == "a") open_anchor(first);
        if (!token->attributes.empty()) read_relations(*token, first);
        open_element(*token);
      } else if (token->kind == TokenKind::end_tag) {
        content_ = Content::other;
        if (anchor_ && token->name == "a") close_anchor();
        if (template_depth_ > 0 && token->name == "template") --template_depth_;
      } else if (token->kind == TokenKind::instruction) {
        read_instruction(token->content);
      } else if (content_ != Content::other && token->kind != TokenKind::comment) {
        read_content(*token);
      } else if (anchor_ && token->kind == TokenKind::text &&
                 anchor_text_.size() + token->content.size() < kLongestLinkText) {
        anchor_text_ += token->content;
      }
    }
  }

 private:
  enum class Content { other, title, style, script };

  void read_attributes(const HtmlToken& tag) {
    seen_.clear();
    if (tag.attributes.size() == kMaxTagAttributes)
      page_.problem = "a tag has more than 10,000 attributes; the others were not read";
    for (const HtmlAttribute& attribute : tag.attributes) {
      const UrlAttribute* entry = find_url_attribute(attribute.name);
      if (entry == nullptr || std::ranges::find(seen_, entry) != seen_.end()) continue;
      seen_.push_back(entry);
      if (const auto use = apply_to(*entry, tag)) read_value(attribute.value, *use);
    }
  }

  [[gnu::noinline]] void read_value(std::string_view written, const UrlAttribute& use) {
    std::string decoded;
    if (needs_unescaping(written)) {
      append_unescaped(
          decoded, written,
          syntax_ == MarkupSyntax::xml ? EscapeContext::xml : EscapeContext::attribute);
    }
    const std::string_view value = decoded.empty() ? written : decoded;
    const std::size_t first = page_.references.size();
    if (use.form == ValueForm::document) {
      read_srcdoc(value);
    } else {
      find_attribute_references(value, use.form, use.role, page_.references);
      claim(first);
    }
    if (use.role == Role::base && template_depth_ == 0 && !documents_[document_].base_href) {
      documents_[document_].base_href = value;
    }
  }

  /// `first` is the first of the tag's own references.
  void read_relations(const HtmlToken& tag, std::size_t first) {
    if (auto address = page_.script_links.read(tag); !address.empty() && first < kMaxLinks) {
      page_.references.push_back(
          {.text = std::move(address), .role = Role::page, .document = document_});
    }
    if (tag.name == "meta" && ascii::equals(tag.value("name"), "robots")) {
      page_.noindex |= ascii::lowered(tag.value("content")).find("noindex") != std::string::npos;
    }
    const auto* rel = first < page_.references.size() ? tag.find("rel") : nullptr;
    if (rel == nullptr) return;
    for (auto& reference : std::span{page_.references}.subspan(first))
      reference.nofollow = ascii::has_word(rel->value, "nofollow");
    if (depth_ == 0 && ascii::has_word(rel->value, "canonical"))
      page_.canonical = tag.value("href");
  }

  void open_anchor(std::size_t first) {
    close_anchor();
    for (auto at = first; at < page_.references.size() && !anchor_; ++at) {
      const auto& reference = page_.references[at];
      if (reference.role == Role::page && !is_page_address(reference.text)) anchor_ = at;
    }
  }

  /// A link whose text is a file's name is a download.
  [[gnu::noinline]] void close_anchor() {
    if (anchor_ && anchor_text_.find_first_of(".([") != std::string::npos) {
      std::string text;
      append_unescaped(text, anchor_text_, EscapeContext::attribute);
      if (!file_named_by(text).empty()) page_.references[*anchor_].role = Role::download;
    }
    anchor_.reset();
    anchor_text_.clear();
  }

  void read_srcdoc(std::string_view html) {
    if (depth_ == kMaxSrcdocDepth) {
      page_.problem =
          "frames given by srcdoc are nested more than 8 deep; the inner ones were not read";
      return;
    }
    documents_.push_back({document_});
    DocumentReader{html, MarkupSyntax::html, page_, documents_, depth_ + 1}.run();
  }

  /// The pseudo-attributes of <?xml-stylesheet?> have the syntax of a tag's.
  [[gnu::noinline]] void read_instruction(std::string_view instruction) {
    if (!instruction.starts_with("xml-stylesheet")) return;
    const std::string as_tag = '<' + std::string{instruction} + '>';
    HtmlTokenizer tokenizer{as_tag};
    if (const HtmlAttribute* href = tokenizer.next()->find("href"))
      read_value(href->value, {"href"});
  }

  void open_element(const HtmlToken& tag) {
    if (root_.empty()) root_ = tag.name;
    content_ = Content::other;
    if (tag.name == "input") {
      page_.has_password_field |= ascii::equals(tag.value("type"), "password");
    } else if (tag.self_closed) {
      return;
    } else if (tag.name == "template") {
      ++template_depth_;
    } else if (tag.name == "style") {
      if (ascii::is_one_of(tag.value("type"), {"", "text/css"})) content_ = Content::style;
    } else if (tag.name == "script") {
      open_script(ascii::lowered(ascii::trim(tag.value("type"))));
    } else if (tag.name == "title" && !has_title_ && depth_ == 0 && template_depth_ == 0) {
      has_title_ = tag.space == Namespace::html || (syntax_ == MarkupSyntax::xml && root_ == "svg");
      if (has_title_) content_ = Content::title;
    }
  }

  [[gnu::noinline]] void open_script(std::string_view type) {
    if (!ascii::is_one_of(type, {"", "module", "importmap"}) && !is_javascript(type)) return;
    page_.scripts.push_back({{}, type == "importmap", document_});
    content_ = Content::script;
  }

  [[gnu::noinline]] void read_content(const HtmlToken& text) {
    if (content_ != Content::style) {
      text.append_text(content_ == Content::title ? page_.title : page_.scripts.back().text);
      return;
    }
    std::string css;
    text.append_text(css);
    const std::size_t first = page_.references.size();
    find_css_references(css, page_.references);
    claim(first);
  }

  /// Says where the references from `first` on were found.
  void claim(std::size_t first) {
    for (Reference& reference : std::span{page_.references}.subspan(first)) {
      reference.document = document_;
    }
  }

  std::string_view text_;
  MarkupSyntax syntax_;
  PageReferences& page_;
  std::vector<NestedDocument>& documents_;
  unsigned depth_;
  std::size_t document_ = documents_.size() - 1;
  std::string root_;
  Content content_ = Content::other;
  std::size_t template_depth_ = 0;
  bool has_title_ = false;
  std::optional<std::size_t> anchor_;  ///< The reference of the link that is open.
  std::string anchor_text_;
  std::vector<const UrlAttribute*> seen_;  ///< In the current tag.
};

void resolve_bases(const Url& url, const std::vector<NestedDocument>& documents,
                   PageReferences& page) {
  std::size_t bytes = 0;
  for (const auto& [parent, href] : documents) {
    auto base = page.bases.empty() ? std::make_shared<const Url>(url) : page.bases[parent];
    if (href) {
      bytes += base->href().size() + href->size();
      if (bytes > kMaxBaseElementBytes) {
        page.problem = "the addresses of the <base> elements pass 16 MiB; some were ignored";
      } else if (auto resolved = Url::parse(*href, base.get(), page.charset)) {
        base = std::make_shared<const Url>(*std::move(resolved));
      }
    }
    page.bases.push_back(std::move(base));
  }
}

}  // namespace

PageReferences find_page_references(const Url& url, std::string_view text, MarkupSyntax syntax,
                                    std::string_view charset) {
  PageReferences page;
  page.charset = charset;
  page.references.reserve(std::min<std::size_t>(text.size() / 128, 4096));
  std::vector<NestedDocument> documents(1);
  DocumentReader{text, syntax, page, documents, 0}.run();
  resolve_bases(url, documents, page);
  for (const auto& script : page.scripts) page.script_use.read_code(script.text);
  return page;
}

}  // namespace sitekeep::web
