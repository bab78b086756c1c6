#include <fmt/format.h>
#include <gumbo.h>
#include <catch2/catch.hpp>
#include <filesystem>
#include <memory>
#include <random>
#include <set>

#include "common/web/html/character_names.hpp"
#include "common/web/html/html_tokenizer.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "tests/common/web/scanning.hpp"
#include "tests/support/files.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::web {

namespace {

/// What both parsers can be asked. A tree repeats and moves elements, so order is left out.
struct Findings {
  std::set<std::string> urls;  ///< As "attribute=value".
  std::string title;
};

void add_from_element(const GumboElement& element, Findings& findings) {
  for (const std::string name : {"href", "src"}) {
    const GumboAttribute* attribute = gumbo_get_attribute(&element.attributes, name.c_str());
    if (attribute != nullptr && attribute->attr_namespace == GUMBO_ATTR_NAMESPACE_NONE) {
      findings.urls.insert(name + '=' + attribute->value);
    }
  }
  if (element.tag == GUMBO_TAG_TITLE && element.tag_namespace == GUMBO_NAMESPACE_HTML &&
      element.children.length > 0) {
    findings.title += static_cast<const GumboNode*>(element.children.data[0])->v.text.text;
  }
}

void add_from_tree(const GumboNode& node, Findings& findings) {
  if (node.type != GUMBO_NODE_ELEMENT && node.type != GUMBO_NODE_TEMPLATE) return;
  add_from_element(node.v.element, findings);
  for (unsigned i = 0; i < node.v.element.children.length; ++i) {
    add_from_tree(*static_cast<const GumboNode*>(node.v.element.children.data[i]), findings);
  }
}

Findings ask_gumbo(const std::string& html) {
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;
  const auto destroy = [&options](GumboOutput* tree) { gumbo_destroy_output(&options, tree); };
  const std::unique_ptr<GumboOutput, decltype(destroy)> output{
      gumbo_parse_with_options(&options, html.data(), html.size()), destroy};
  Findings findings;
  add_from_tree(*output->root, findings);
  return findings;
}

Findings ask_tokenizer(const std::string& html) {
  Findings findings;
  HtmlTokenizer tokenizer{html};
  bool in_title = false;
  while (const HtmlToken* token = tokenizer.next()) {
    if (in_title) token->append_text(findings.title);
    in_title = token->opens("title") && token->space == Namespace::html;
    if (token->kind != TokenKind::start_tag) continue;
    for (const std::string name : {"href", "src"}) {
      if (token->find(name)) findings.urls.insert(name + '=' + token->value(name));
    }
  }
  return findings;
}

void require_agreement(const std::string& html) {
  const Findings ours = ask_tokenizer(html);
  const Findings theirs = ask_gumbo(html);
  REQUIRE(ours.urls == theirs.urls);
  REQUIRE(ours.title == theirs.title);
}

/// Tables and selects are left out: Gumbo aborts on some mixes of them with SVG.
class PageGenerator {
 public:
  std::string tag_soup() {
    std::string html;
    for (int i = 0; i < 40; ++i) html += random_() % 4 == 0 ? link() : fragment();
    return html;
  }

  /// Well nested, but with what reads differently in HTML and in foreign elements.
  std::string foreign_tree(int depth, bool foreign) {
    std::string html;
    for (int i = 0; i < 3; ++i) {
      const std::string mark = "<use href=" + std::to_string(++links_) + " />";
      const std::string name =
          foreign ? pick({"g", "svg", "foreignObject", "desc"}) : pick({"div", "svg"});
      if (depth > 0 && random_() % 2 == 0) {
        html += fmt::format("<{0}>{1}</{0}>", name,
                            foreign_tree(depth - 1, name == "g" || name == "svg"));
      } else if (foreign) {
        html += pick({"<style/>", "<title/>", "<script/>", "<![CDATA[>" + mark + "]]>", mark,
                      "<style>" + mark + "</style>"});
      } else {
        html += pick({"<style>" + mark + "</style>", "<br>", "<p><![CDATA[>" + link() + "]]></p>"});
      }
    }
    return html;
  }

 private:
  std::string pick(const Texts& choices) { return choices[random_() % choices.size()]; }

  std::string link() {
    const std::string quote = pick({"", "\"", "'"});
    std::string tag = pick({"<img ", "<IMG\n", "<img/", "<img x ", "<img =x ", "<img x='>'"});
    tag += pick({"src=", "SRC = ", "href="}) + quote + std::to_string(++links_);
    tag += pick({"", "&amp;", "&copy=", "&copy", "&notit;", "&#x41", "&#150;", "&#xD800;", "&", "é",
                 "\r\n", "/", "`<"});
    return tag + quote + pick({">", "/>", " src=again>", " >"});
  }

  std::string fragment() {
    static const Texts kFragments{"<!--",
                                  "-->",
                                  "--!>",
                                  "<!-->",
                                  "-",
                                  "<",
                                  ">",
                                  "</",
                                  "<!",
                                  "<?",
                                  "\"",
                                  "'",
                                  "=",
                                  " ",
                                  "x",
                                  "<![CDATA[",
                                  "]]>",
                                  "<script>",
                                  "</script>",
                                  "<script ",
                                  "</SCRIPT ",
                                  "</scriptx>",
                                  "<style>",
                                  "</style>",
                                  "<title>",
                                  "</title>",
                                  "<textarea>",
                                  "</textarea>",
                                  "<xmp>",
                                  "</xmp>",
                                  "<iframe>",
                                  "</iframe>",
                                  "<noembed>",
                                  "</noembed>",
                                  "<div>",
                                  "</div>",
                                  "<p>",
                                  "<p a=",
                                  "&lt;",
                                  "&amp",
                                  "<!DOCTYPE x>",
                                  "<script/>",
                                  "</script>",
                                  "-->"};
    return pick(kFragments);
  }

  std::mt19937 random_{1};
  int links_ = 0;
};

}  // namespace

TEST_CASE("the tokenizer agrees with Gumbo on generated pages") {
  PageGenerator generator;
  for (int i = 0; i < 3000; ++i) {
    const std::string html =
        "<body>" + (i % 6 == 0 ? generator.foreign_tree(4, false) : generator.tag_soup());
    INFO(html);
    require_agreement(html);
  }
}

TEST_CASE("the tokenizer agrees with Gumbo on every named character reference") {
  std::size_t count = 0;
  for (std::string_view rest = kCharacterNames; !rest.empty();) {
    std::string_view names = ascii::take_until(rest, ' ');
    for (ascii::take_until(names, '='); !names.empty(); ++count) {
      const std::string reference = '&' + std::string{ascii::take_until(names, ',')};
      require_agreement(fmt::format("<title>.{0}x</title><a href='{0}x {0}= {0}'>", reference));
    }
  }
  CHECK(count == 2231);
}

TEST_CASE("the tokenizer agrees with Gumbo on Debian's manuals") {
  const std::filesystem::path folder =
      GENERATE("/usr/share/doc/python3.11/html", "/usr/share/doc/postgresql-doc-15/html",
               "/usr/share/doc/apache2-doc/manual");
  if (!std::filesystem::exists(folder)) SKIP(folder << " is not installed");
  std::set<std::filesystem::path> pages;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
    if (entry.is_regular_file() && entry.path().extension() == ".html") pages.insert(entry.path());
  }
  std::vector<std::filesystem::path> sample;
  std::ranges::sample(pages, std::back_inserter(sample), 80, std::mt19937{1});
  for (const auto& page : sample) {
    INFO(page);
    require_agreement(decode_body({"text/html"}, test::read_bytes(page)).text);
  }
}

}  // namespace sitekeep::web
