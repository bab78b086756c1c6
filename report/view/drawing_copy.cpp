#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "report/html/escaping.hpp"
#include "report/view/banner.hpp"
#include "report/view/element_rules.hpp"
#include "report/view/markup_copy.hpp"
#include "report/view/tag_copy.hpp"

namespace sitekeep::report {
namespace {

constexpr std::string_view kSvgNamespace = "http://www.w3.org/2000/svg";

/// With its prefix and letter case.
std::string_view written_name(const web::HtmlToken& tag) {
  static constexpr auto kNameEnds = web::ascii::kSpace.with("/>");
  const std::size_t begin = tag.kind == web::TokenKind::end_tag ? 2 : 1;
  return tag.source.substr(begin, kNameEnds.find(tag.source, begin) - begin);
}

class DrawingCopier {
 public:
  DrawingCopier(std::string_view svg, Linker& linker)
      : tokenizer_{svg, web::MarkupSyntax::xml}, linker_{linker} {}

  Drawing run() {
    const auto* token = tokenizer_.next();
    while (token && token->kind != web::TokenKind::start_tag) token = tokenizer_.next();
    if (!token || token->name != "svg") return {};
    const auto root = written_name(*token);
    prefix_ = root.substr(0, root.rfind(':') + 1);
    write_start_tag(*token, "svg");
    while (!open_.empty() && (token = tokenizer_.next())) {  // NOLINT(*-assignment-in-if-condition)
      if (token->kind == web::TokenKind::start_tag) {
        open(*token);
      } else if (token->kind != web::TokenKind::end_tag) {
        std::string text;
        token->append_text(text);
        append_markup_text(copy_.text, text);
      } else if (written_name(*token) == open_.back().written) {
        close();
      }
    }
    while (!open_.empty()) close();
    return std::move(copy_);
  }

 private:
  struct Element {
    std::string_view written;
    std::string_view name;
    std::size_t begin = 0;
    std::optional<std::string> id;
  };

  void open(const web::HtmlToken& tag) {
    auto name = written_name(tag);
    if (name.starts_with(prefix_)) name.remove_prefix(prefix_.size());
    if (is_removed_element(tag.name) || tag.name == "metadata") {
      read_element_text(tag, tokenizer_);
    } else if (tag.name == "style") {
      const auto style = copy_style_element(tag, tokenizer_, linker_);
      copy_.styles.emplace_back(copy_.text.size(), style.size());
      copy_.text += style;
    } else if (is_plain_name(name) && !is_unwrapped_element(tag.name) && tag.name != "plaintext") {
      write_start_tag(tag, name);
    }
  }

  void write_start_tag(const web::HtmlToken& tag, std::string_view name) {
    const bool is_root = open_.empty();
    TagCopy attributes{tag, linker_};
    if (is_root) attributes.set("xmlns", std::string{kSvgNamespace});
    open_.push_back({written_name(tag), name, copy_.text.size()});
    if (!linker_.id_prefix.empty()) {
      // A <use> without a fragment means the root.
      if (is_root) attributes.set("id", linker_.id_prefix + tag.value("id"));
      if (!attributes.get("id").empty()) open_.back().id = attributes.get("id");
    }
    copy_.text.append("<").append(name);
    attributes.append_to(copy_.text);
    for (const auto& address : attributes.written_addresses()) copy_.text += address.as_attribute();
    copy_.text += '>';
    if (is_root && linker_.id_prefix.empty()) copy_.text += drawing_head();
    if (tag.self_closed) close();
  }

  void close() {
    const auto& element = open_.back();
    copy_.text.append("</").append(element.name) += '>';
    if (element.id)
      copy_.parts.try_emplace(*element.id, element.begin, copy_.text.size() - element.begin);
    open_.pop_back();
  }

  TokenStream tokenizer_;
  Linker& linker_;
  std::string_view prefix_;  ///< Of SVG's own elements. Those with another are an editor's.
  std::vector<Element> open_;
  Drawing copy_;
};

}  // namespace

Drawing copy_drawing(std::string_view svg, Linker& linker) {
  linker.in_drawing = true;
  return DrawingCopier{svg, linker}.run();
}

std::shared_ptr<const Drawing> captured_drawing(const Resolver& site,
                                                const storage::ManifestEntry& entry,
                                                const std::string& id_prefix) {
  return site.drawing(site.copy_url(entry, "svg") + id_prefix, [&]() -> Drawing {
    const auto url = web::Url::parse(entry.url);
    if (!url || entry.size > kMaxViewedBytes) return {};
    CopyState state{site, entry};
    Linker linker{state, *url, web::kUtf8};
    linker.id_prefix = id_prefix;
    try {
      return copy_drawing(web::decode_text(site.read(entry), entry.charset), linker);
    } catch (const TooLargeToView&) {
      return {};
    }
  });
}

}  // namespace sitekeep::report
