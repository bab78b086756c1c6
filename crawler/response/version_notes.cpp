#include "crawler/response/version_notes.hpp"

#include <algorithm>

#include "common/web/text/ascii.hpp"

namespace sitekeep::crawl {
namespace {

void append_fields(std::string& out, const HeaderFields& head,
                   std::initializer_list<std::string_view> names) {
  for (const auto& [name, value] : head.fields) {
    if (web::ascii::is_one_of(name, names)) out.append(name).append("\n").append(value) += '\n';
  }
  out += '\n';
}

HeaderFields take_fields(std::string_view& bytes) {
  HeaderFields head;
  for (auto name = web::ascii::take_until(bytes, '\n'); !name.empty();
       name = web::ascii::take_until(bytes, '\n'))
    head.fields.push_back({std::string{name}, std::string{web::ascii::take_until(bytes, '\n')}});
  return head;
}

}  // namespace

std::string encode_notes(const VersionNotes& notes) {
  auto out = notes.context + '\n';
  append_fields(out, notes.record.warc,
                {"warc-record-id", "warc-target-uri", "warc-date", "warc-payload-digest"});
  append_fields(out, notes.record.http,
                {"content-encoding", "content-type", "content-disposition", "link", "refresh",
                 "vary", "x-content-type-options"});
  for (const bool flag : {notes.hints.noindex, notes.is_sitemap, notes.are_links_as_scanned})
    out += flag ? '1' : '0';
  out.append(notes.hints.canonical) += '\n';
  out += notes.scripts.kind;
  for (const auto& slot : notes.scripts.slots) out += ' ' + slot;
  out += '\n';
  // Each link names how much it shares with the one before.
  std::string_view last;
  for (const auto& [url, kind, nofollow] : notes.links) {
    const std::string_view href = url.href();
    const auto shared = std::ranges::mismatch(last.substr(0, 255), href).in2 - href.begin();
    out += static_cast<char>(2 * static_cast<int>(kind) + (nofollow ? 1 : 0));
    out += static_cast<char>(shared);
    out.append(href.substr(static_cast<std::size_t>(shared))) += '\n';
    last = href;
  }
  return out;
}

VersionNotes decode_notes(std::string_view bytes) {
  VersionNotes notes{std::string{web::ascii::take_until(bytes, '\n')}};
  notes.record.warc = take_fields(bytes);
  notes.record.http = take_fields(bytes);
  const auto line = web::ascii::take_until(bytes, '\n');
  notes.hints = {line.at(0) == '1', std::string{line.substr(3)}};
  notes.is_sitemap = line.at(1) == '1';
  notes.are_links_as_scanned = line.at(2) == '1';
  auto scripts = web::ascii::take_until(bytes, '\n');
  notes.scripts.kind = web::ascii::take_until(scripts, ' ');
  while (!scripts.empty()) notes.scripts.slots.emplace(web::ascii::take_until(scripts, ' '));
  notes.links.reserve(static_cast<std::size_t>(std::ranges::count(bytes, '\n')));
  for (std::string href; !bytes.empty();) {
    const int kind = static_cast<unsigned char>(bytes.at(0));
    href.resize(static_cast<unsigned char>(bytes.at(1)));
    bytes.remove_prefix(2);
    href += web::ascii::take_until(bytes, '\n');
    notes.links.push_back(
        {web::Url::restore(href), static_cast<web::LinkKind>(kind / 2), kind % 2 == 1});
  }
  return notes;
}

}  // namespace sitekeep::crawl
