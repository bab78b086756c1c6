#include "common/web/site/sitemap.hpp"

#include "common/web/links/xml_links.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

void add_listed_urls(std::string_view text, const Url& url, LinkCollector& links) {
  static constexpr ascii::ByteSet kLineEnds{"\r\n"};
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = kLineEnds.find(text, begin);
    const std::string_view line = ascii::trim(text.substr(begin, end - begin));
    if (ascii::starts_with(line, "http://") || ascii::starts_with(line, "https://")) {
      links.add(line, url, LinkKind::page);
    }
    begin = end + 1;
  }
}

}  // namespace

Sitemap parse_sitemap(std::string_view bytes, const Url& url, bool keep_session_ids) {
  const bool too_large = bytes.size() > kMaxSitemapBytes;
  const std::string text = decode_body({"application/xml"}, bytes.substr(0, kMaxSitemapBytes)).text;
  LinkCollector links{text.size(), keep_session_ids};
  std::string problem;
  if (const auto list = find_link_list(text)) {
    problem = add_xml_links(*list, url, links);
  } else if (!ascii::trim(text).starts_with('<')) {
    const std::size_t end = too_large ? text.find_last_of("\r\n") + 1 : text.size();
    add_listed_urls(std::string_view{text}.substr(0, end), url, links);
  } else {
    return {};
  }
  if (too_large) problem = "the sitemap is larger than 50 MiB; the rest was not read";
  if (problem.empty()) problem = links.problem();
  return {std::move(links).take(), std::move(problem)};
}

}  // namespace sitekeep::web
