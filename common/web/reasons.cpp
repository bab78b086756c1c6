#include "common/web/reasons.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "common/base/text.hpp"

namespace sitekeep {
namespace {

struct ReasonRow {
  Reason reason;
  std::string_view code;
  bool gap;
  std::string_view meaning;
};

constexpr auto kReasons = std::to_array<ReasonRow>({
    {Reason::none, "", false, ""},
    {Reason::redirect, "redirect", false, "It redirects to another address"},
    {Reason::http_status, "http_status", true, "The server answered with an error"},
    {Reason::unrequested_status, "unrequested_status", true,
     "The server did not send the whole file"},
    {Reason::bad_redirect, "bad_redirect", true,
     "It redirects to something that is not a web address"},
    {Reason::redirect_loop, "redirect_loop", true, "Its redirects go round in a circle"},
    {Reason::too_many_redirects, "too_many_redirects", true, "It lies behind too many redirects"},
    {Reason::dns, "dns", true, "The host's name could not be looked up"},
    {Reason::connect, "connect", true, "The server could not be reached"},
    {Reason::proxy, "proxy", true, "The proxy failed"},
    {Reason::tls_handshake, "tls_handshake", true, "No encrypted connection could be made"},
    {Reason::tls_certificate, "tls_certificate", true, "The server's certificate was not trusted"},
    {Reason::timeout, "timeout", true, "The server took too long"},
    {Reason::connection_lost, "connection_lost", true, "The connection was lost"},
    {Reason::cut_body, "cut_body", true, "The file broke off before its end"},
    {Reason::bad_response, "bad_response", true, "The server's answer could not be understood"},
    {Reason::bad_encoding, "bad_encoding", true, "The compressed answer could not be unpacked"},
    {Reason::digest_mismatch, "digest_mismatch", true,
     "The file did not match the server's own checksum"},
    {Reason::too_large, "too_large", true, "The file is larger than the limit"},
    {Reason::private_address, "private_address", true, "It lies on a private network"},
    {Reason::login_required, "login_required", true, "The site showed a login in its place"},
    {Reason::excluded, "excluded", false, "It matches --exclude"},
    {Reason::logout, "logout", false, "Following it could end the login"},
    {Reason::other_host, "other_host", false, "It is on another host"},
    {Reason::outside_folder, "outside_folder", false,
     "It is a page outside the folder where the capture started"},
    {Reason::too_deep, "too_deep", false, "It is more links away than --depth"},
    {Reason::robots, "robots", false, "The site's robots.txt forbids it"},
    {Reason::robots_unreachable, "robots_unreachable", true,
     "The site's robots.txt could not be read"},
    {Reason::trap, "trap", true, "It looks like one of an endless series of links"},
    {Reason::url_too_long, "url_too_long", true, "The address is longer than the limit"},
    {Reason::max_depth, "max_depth", true, "The limit on link depth was reached"},
    {Reason::max_urls, "max_urls", true, "The limit on URLs was reached"},
    {Reason::max_time, "max_time", true, "The time limit was reached"},
    {Reason::max_bytes, "max_bytes", true, "The limit on total size was reached"},
    {Reason::interrupted, "interrupted", true, "The capture was interrupted"},
    {Reason::not_reached, "not_reached", true, "The page that led to it could not be read"},
    {Reason::not_scanned, "not_scanned", true, "Stored, but too large to be read for links"},
    {Reason::bad_sitemap, "bad_sitemap", true,
     "Stored, but the sitemap could not be read to its end"},
    {Reason::render_failed, "render_failed", true, "The browser could not show the page"},
    {Reason::render_incomplete, "render_incomplete", true,
     "Stored, but the awaited content never appeared"},
    {Reason::not_capturable, "not_capturable", false,
     "A script asked for something that cannot be captured"},
    {Reason::missing, "missing", true, "The cache has no such file"},
    {Reason::outside, "outside", true, "The file lies outside the cache's pages"},
    {Reason::fingerprinted, "fingerprinted", true,
     "The cache file's name does not fit its URL, or its record has no SHA-256"},
    {Reason::bad_record, "bad_record", true, "The cache's record of it is faulty"},
    {Reason::shared, "shared", true, "More than one URL claims this file"},
    {Reason::ambiguous, "ambiguous", true, "Its URL claims more than one file"},
    {Reason::unlisted, "unlisted", false, "The cache does not say which URL it belongs to"},
    {Reason::mismatch, "mismatch", true, "It does not match its recorded size or digest"},
    {Reason::rewritten, "rewritten", true, "The mirror holds only a copy with rewritten links"},
    {Reason::no_original, "no_original", true,
     "It refers to an earlier copy that was not imported"},
    {Reason::not_get, "not_get", false, "It answered a form or script, not a plain request"},
    {Reason::no_address, "no_address", false, "It has no web address"},
    {Reason::other_version, "other_version", false,
     "The same URL gave another answer during this visit"},
    {Reason::unused, "unused", false, "This capture did not need it"},
    {Reason::view, "view", false,
     "It is a view or a tool of the site's software, and no content of its own"},
    {Reason::duplicate, "duplicate", false, "It was fetched, and adds no content and no links"},
    {Reason::not_sampled, "not_sampled", false,
     "It was not fetched, since a sample of similar addresses added nothing"},
    {Reason::notice, "notice", true, "The site gave one notice in place of many pages"},
    {Reason::script_links, "script_links", true,
     "Stored, but only a script knows where some of its links lead"},
    {Reason::leaves_scope, "leaves_scope", true,
     "It redirects to a page outside the folder where the capture started"},
    {Reason::tls_outdated, "tls_outdated", true, "The server's encryption is outdated"},
    {Reason::erased, "erased", false, "It was erased from the archive"},
    {Reason::secret, "secret", false, "It holds a password, token or cookie of the crawl"},
    {Reason::post_not_followed, "post_not_followed", true,
     "A click leads there by a POST, which was not sent"},
    {Reason::not_the_file, "not_the_file", true, "The site gave a page in place of the file"},
    {Reason::bot_challenge, "bot_challenge", true,
     "The site gave a challenge for bots in its place"},
    {Reason::wall, "wall", true, "The site asks for consent, an age or payment before it shows it"},
    {Reason::viewer, "viewer", true, "A viewer or player is stored, but not what it shows"},
    {Reason::empty_shell, "empty_shell", true, "Stored, but empty until a script fills it"},
    {Reason::forwards, "forwards", true,
     "Stored, but it only forwards to a page that is not captured"},
    {Reason::step_failed, "step_failed", true, "A step of a journey could not be made"},
    {Reason::live_stream, "live_stream", true, "It is a live stream, which has no end to capture"},
    {Reason::drm, "drm", true, "The film is locked by digital rights management (DRM)"},
    {Reason::film_incomplete, "film_incomplete", true,
     "The playlist is stored, but not the whole film"},
    {Reason::unknown, "unknown", true,
     "A later version of sitekeep gave a reason that this one does not know"},
});
static_assert(kReasons.size() == static_cast<std::size_t>(Reason::unknown) + 1 &&
              std::ranges::adjacent_find(kReasons, std::greater_equal{}, &ReasonRow::reason) ==
                  kReasons.end());

const ReasonRow& row_of(Reason reason) { return kReasons.at(static_cast<std::size_t>(reason)); }

}  // namespace

std::string_view to_string(Reason reason) { return row_of(reason).code; }
bool is_gap(Reason reason) { return row_of(reason).gap; }
std::string_view meaning_of(Reason reason) { return row_of(reason).meaning; }

Reason parse_reason(std::string_view code) {
  const auto* found = std::ranges::find(kReasons, code, &ReasonRow::code);
  return found == kReasons.end() ? Reason::unknown : found->reason;
}

std::string as_sentence(std::string_view phrase) {
  std::string sentence{phrase};
  if (sentence.empty()) return sentence;
  // A host or file name at the start keeps its spelling.
  if (phrase.substr(0, phrase.find(' ')).find_first_of(".:") == std::string_view::npos) {
    sentence[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence[0])));
  }
  return sentence.ends_with('.') ? sentence : sentence + ".";
}

std::string as_phrase(std::string_view sentence) {
  std::string phrase{trim(sentence, ".")};
  if (phrase.size() > 1 && std::isupper(static_cast<unsigned char>(phrase[1])) == 0) {
    phrase[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(phrase[0])));
  }
  return phrase;
}

}  // namespace sitekeep
