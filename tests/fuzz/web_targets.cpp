#include <algorithm>

#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/content/phrase/searched_text.hpp"
#include "common/web/html/html_tokenizer.hpp"
#include "common/web/links/css_references.hpp"
#include "common/web/links/header_values.hpp"
#include "common/web/links/page_references.hpp"
#include "common/web/links/scan.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/site/login_form.hpp"
#include "common/web/site/robots.hpp"
#include "common/web/site/sitemap.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"
#include "tests/fuzz/targets.hpp"

namespace sitekeep::fuzz {
namespace {

web::Url base_url() { return *web::Url::parse("http://a.test/a/b?c"); }

void check_parsed_url(const web::Url& url) {
  expect(std::ranges::all_of(url.href(), [](char c) { return c > ' ' && c < 0x7F; }),
         "a URL is printable ASCII");
  expect(web::Url::parse(url.href()) == url, "a URL parses to itself");
  const web::Url canonical = url.canonical();
  expect(canonical.canonical() == canonical, "a canonical URL stays as it is");
  expect(canonical.href() == url.origin().append(canonical.path()).append(canonical.query()),
         "a canonical URL is the same origin, a path and a query");
}

void check_links(const std::vector<web::Link>& links) {
  for (const web::Link& link : links) check_parsed_url(link.url);
}

void check_scan(const std::string& essence, std::string_view input) {
  const web::Scan found = web::scan(base_url(), {essence}, input);
  check_links(found.links);
  expect(is_valid_utf8(found.title) && found.title.size() <= 300, "a title is short UTF-8");
}

void check_spans(const std::vector<web::Reference>& references, std::string_view input) {
  std::size_t end = 0;
  for (const web::Reference& reference : references) {
    expect(end <= reference.begin && reference.begin <= reference.end, "spans are in order");
    end = reference.end;
  }
  expect(end <= input.size(), "spans lie in the input");
}

void check_url(std::string_view input) {
  const web::Url base = base_url();
  for (const auto& url : {web::Url::parse(input), web::Url::parse(input, &base, "ISO-2022-JP"),
                          web::Url::parse_header_value(input, base)}) {
    if (url) check_parsed_url(*url);
  }
}

void check_markup(std::string_view input) {
  for (const auto syntax : {web::MarkupSyntax::html, web::MarkupSyntax::xml}) {
    std::string joined;
    web::HtmlTokenizer tokenizer{input, syntax};
    while (const web::HtmlToken* token = tokenizer.next()) joined += token->source;
    expect(joined == input, "the tokens make up the input");
  }
  check_scan("text/html", input);
  expect(is_valid_utf8(content::read_words({"text/html"}, input).text), "visible text is UTF-8");
  expect(is_valid_utf8(content::read_for_search({"text/html"}, input).data), "data is UTF-8");
}

void check_css(std::string_view input) {
  std::vector<web::Reference> references;
  web::find_css_references(input, references);
  check_spans(references, input);
  check_scan("text/css", input);
}

void check_charset(std::string_view input) {
  const std::string label{web::ascii::take_until(input, ' ')};
  const auto [text, charset] = web::decode_body({"text/html", label}, input);
  expect(is_valid_utf8(text), "decoded text is UTF-8");
  expect(text.empty() || !web::encode_text(text, charset).empty(), "encoding drops no text");
}

void check_header_values(std::string_view input) {
  check_links(web::parse_link_header(input, base_url()));
  expect(web::parse_refresh(input) != "", "a refresh target is not empty");
  const std::string name = web::offered_filename(input);
  expect(is_valid_utf8(name) && name.find_first_of("/\\\r\n") == std::string::npos,
         "an offered name is one line of UTF-8 without a folder");
  const std::string_view content_type = web::ascii::take_until(input, '\n');
  expect(!web::compute_media_type(content_type, input).essence.empty(), "a body has a type");
}

void check_robots(std::string_view input) {
  const web::Url base = base_url();
  const web::Url url = web::Url::parse(web::ascii::take_until(input, '\n'), &base).value_or(base);
  const auto robots = web::Robots::parse(input, "sitekeep");
  expect(is_valid_utf8(robots.forbidding_rule(url).value_or("")), "a rule is shown as UTF-8");
  expect(robots.crawl_delay().count() >= 0, "a delay is not negative");
}

void check_login_form(std::string_view input) {
  const auto form = web::find_login_form(base_url(), {"text/html"}, input);
  if (!form) return;
  expect(std::ranges::count(form->fields, form->password_field, &web::Field::name) > 0,
         "the password field is sent");
  const auto pairs = static_cast<std::size_t>(
      std::ranges::count(web::encode_form(form->fields, form->charset), '='));
  expect(pairs == form->fields.size(), "each field is one pair");
}

}  // namespace

std::vector<Target> web_targets() {
  return {
      {"url",
       check_url,
       {"https://u:p@bücher.test:8/a/../%2e/b;jsessionid=1?PHPSESSID=1&あ#f", "//[1::2.3.4.5]/",
        "\\\\0x7f.1/..;zenid=1"}},
      {"markup",
       check_markup,
       {"<!doctype html><meta charset=utf-8><title>&eacute;</title><base href=/s/><!-- c -->"
        "<img srcset='a 1x,b (c)' data-bg=d.png style='e:url(&quot;f&quot;)'><style>@import "
        "'g'</style>"
        "<script><!--<script></script>--></script><iframe srcdoc='&lt;a href=&#x68;>'></iframe>",
        "<?xml-stylesheet href='s'?><svg><style><![CDATA[a{b:url(c)}]]></style><foreignObject><p>"
        "</svg><math><mi/></math><meta http-equiv=refresh content='0;url=x'><template></template>"
        R"(<script type=importmap>{"imports":{"a/":"/b/"}}</script><script>import "a/c"</script>)"}},
      {"css",
       check_css,
       {"@charset \"gbk\";@import 'a';/*c*/b{c:url( d\\29 ) image-set(\"e\\\n\" type('f') 1x)}"}},
      {"javascript",
       [](std::string_view input) { check_scan("text/javascript", input); },
       {R"(import a from "./\u{61}\x62"; /*c*/ `${import('/d')}`; if (e) /[/]/; // f)"
        "\nnew URL('g', import.meta.url)"}},
      {"json",
       [](std::string_view input) { check_scan("application/json", input); },
       {R"({"start_url":"/","icons":[{"src":"i"}]})",
        R"({"version":"jsonfeed.org","items":[{"url":"u","attachments":[{"url":"a"}]}]})"}},
      {"sitemap",
       [](std::string_view input) { check_links(web::parse_sitemap(input, base_url()).links); },
       {"<?xml version='1.0' "
        "encoding='gbk'?><urlset><url><loc><![CDATA[/a]]>&amp;</loc></url></urlset>",
        "<feed xml:base='b/'><!--c--><link href='d'/><image><url>e</url></image></feed>",
        "http://a.test/\n"}},
      {"charset",
       check_charset,
       {"sjis \x95\x5C", "iso-2022-jp \x1B$B$\"\x1B(B", "gbk \x94\x39\xFC\x36", "big5 \xB3\x5C",
        "euc-kr \xC7\xD1", "euc-jp \x8F\xB0\xA1", "utf-16 \x3D\xD8\x01\xDE", "iso-8859-16 \xBA",
        " <meta http-equiv=content-type content='a;charset=\"koi8\"'>"}},
      {"header_values",
       check_header_values,
       {R"(</a,b>; rel="preload"; title="\",", <c>)", "0; url='a'",
        "attachment; filename*=UTF-8''%C3%BC; filename=\"a/b\"",
        "text/html;charset=\"a\", */*\nwOFF\1", "\n\xFF\xFB\x90"}},
      {"robots",
       check_robots,
       {"/a%2fb.c\nUser-agent: *\nDisallow: /*%2F*.c$\nAllow: /a\nCrawl-delay: 1.5\nSitemap: s "
        "#c"}},
      {"login_form",
       check_login_form,
       {"<form id=f accept-charset=gbk><input name=u><input type=password name=p><fieldset "
        "disabled>"
        "</fieldset><select name=s multiple><optgroup><option selected>a</select><textarea "
        "name=t>\n"
        "</textarea><input type=radio name=r checked></form><button form=f formaction=x>"}},
  };
}

}  // namespace sitekeep::fuzz
