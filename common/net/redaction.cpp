#include "common/net/redaction.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "common/base/codec.hpp"
#include "common/content/secret_files.hpp"
#include "common/net/request_headers.hpp"
#include "common/net/secrets.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::net {

namespace {

constexpr std::string_view kRedacted = content::kHiddenSecret;
constexpr std::string_view kMalformedLine = "malformed-line";
// These bound the search that a server can cause by setting cookies.
constexpr std::size_t kMostSeenTokens = 64;
constexpr std::size_t kMostHeldTokens = 256;

/// Linear, unlike string_view::find.
std::size_t find_bytes(std::string_view text, std::string_view wanted, std::size_t from = 0) {
  if (from >= text.size()) return std::string_view::npos;
  const void* found = memmem(text.data() + from, text.size() - from, wanted.data(), wanted.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

/// Secrets that overlap become one "[redacted]", so that no end of either shows.
std::string hide_secrets(std::string_view text, const std::vector<std::string>& secrets) {
  std::vector<std::pair<std::size_t, std::size_t>> spans;
  for (const auto& secret : secrets) {
    for (auto at = find_bytes(text, secret); at != std::string_view::npos;
         at = find_bytes(text, secret, at + secret.size())) {
      spans.emplace_back(at, at + secret.size());
    }
  }
  std::ranges::sort(spans);
  std::string result;
  std::size_t done = 0;
  for (const auto& [begin, end] : spans) {
    if (begin >= done) result.append(text.substr(done, begin - done)).append(kRedacted);
    done = std::max(done, end);
  }
  return result.append(text.substr(done));
}

/// Keeps the white space around it.
std::string hide_value(std::string_view text) {
  const auto value = web::ascii::trim(text);
  if (value.empty()) return std::string{text};
  return std::string{text}.replace(web::ascii::kSpace.skip(text), value.size(), kRedacted);
}

std::string hide_cookie(std::string_view pair) {
  const auto value = pair.find('=') + 1;  // 0 for a nameless cookie.
  return std::string{pair.substr(0, value)} + hide_value(pair.substr(value));
}

std::string hide_sent_cookies(std::string_view pairs) {
  std::string result;
  while (true) {
    const auto end = pairs.find(';');
    result += hide_cookie(pairs.substr(0, end));
    if (end == std::string_view::npos) return result;
    result += ';';
    pairs.remove_prefix(end + 1);
  }
}

/// Some servers join several cookies with commas; a comma also stands in an Expires date.
std::string hide_set_cookies(std::string_view text) {
  std::string result;
  while (true) {
    const auto attributes = web::ascii::find(text, ';');
    result += hide_cookie(text.substr(0, attributes));
    auto comma = text.find(',', attributes);
    while (comma != std::string_view::npos &&
           web::ascii::at(text, text.find_first_of("=;,", comma + 1)) != '=') {
      comma = text.find(',', comma + 1);
    }
    if (comma == std::string_view::npos) return result.append(text.substr(attributes));
    result += text.substr(attributes, comma + 1 - attributes);
    text.remove_prefix(comma + 1);
  }
}

/// Removes from `rest`, and returns, one field with its folded lines and its line end.
std::string_view take_field(std::string_view& rest) {
  std::size_t end = 0;
  do {
    end = std::min(web::ascii::find(rest, '\n', end) + 1, rest.size());
  } while (web::ascii::at(rest, end) == ' ' || web::ascii::at(rest, end) == '\t');
  const auto field = rest.substr(0, end);
  rest.remove_prefix(end);
  return field;
}

/// Readers need such a name as it is, even if a password happens to be "Encoding". Whatever else
/// stands before a colon may be any text, such as a token.
bool is_plain_name(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return web::ascii::is_alpha(c) || c == '-'; });
}

std::string hide_in_field(std::string_view name, std::string_view value, bool is_users,
                          const std::vector<std::string>& secrets) {
  using web::ascii::is_one_of;
  if (web::ascii::equals(name, "cookie")) return hide_sent_cookies(value);
  if (is_one_of(name, {"set-cookie", "set-cookie2"})) {
    return hide_secrets(hide_set_cookies(value), secrets);
  }
  const auto ends_with = [&](std::string_view end) { return web::ascii::ends_with(name, end); };
  if (is_users || ends_with("authorization") || ends_with("authentication-info") ||
      ends_with("auth-token") || ends_with("access-token")) {
    return hide_value(value);
  }
  // Readers need these as they are, even if a password happens to be "chunked".
  if (is_one_of(name, {"host", "content-length", "content-type", "content-encoding",
                       "transfer-encoding"})) {
    return std::string{value};
  }
  return hide_secrets(value, secrets);
}

/// As much of the body as can be decoded, up to the size that is searched as one file.
std::string decoded_start(const Spool& body, const std::string& coding) {
  std::string decoded;
  try {
    ContentDecoder decoder{coding, [&](std::string_view piece) {
                             if (decoded.append(piece).size() > content::kLargestRedacted)
                               throw DecodeError{"too large"};
                           }};
    body.read_all([&](std::string_view piece) { decoder.write(piece); });
    decoder.finish();
  } catch (const DecodeError&) {
    return decoded;
  }
  return decoded;
}

bool body_holds(const content::SecretSearch& secrets, const Spool& body,
                const std::string& coding) {
  if (secrets.empty()) return false;
  if (!coding.empty() && file_holds_secret(secrets, decoded_start(body, coding))) return true;
  if (const auto whole = body.in_memory()) return file_holds_secret(secrets, *whole);
  if (body.size() <= content::kLargestRedacted)
    return file_holds_secret(secrets, body.read(0, body.size()));
  constexpr std::size_t kWindow = 1U << 20U;
  constexpr std::size_t kOverlap = 1U << 15U;
  for (std::uint64_t offset = 0; offset < body.size(); offset += kWindow) {
    if (!secrets.find_in(body.read(offset, kWindow + kOverlap)).empty()) return true;
  }
  return false;
}

}  // namespace

struct Redactor::Tokens {
  std::mutex mutex;
  content::SecretSearch seen;  ///< In a head.
  content::SecretSearch held;  ///< Sent with a body that held a secret, or held by an earlier one.
};

Redactor::Redactor(const Credentials& credentials, const std::vector<std::string>& other_secrets,
                   std::string_view site_names)
    : secrets_{secrets_in(credentials)},
      site_names_{site_names},
      tokens_{std::make_shared<Tokens>()} {
  for (const auto& secret : other_secrets) add_secret(secrets_, secret);
  for (const auto& secret : secrets_) {
    if (!names_site(secret)) search_.add(secret);
  }
  for (const auto& line : credentials.headers) {
    own_fields_.push_back(web::ascii::lowered(split_header_line(line).name));
  }
}

bool Redactor::names_site(std::string_view text) const {
  return site_names_.find(web::percent_decode(text)) != std::string::npos;
}

RedactedHead Redactor::redact(std::string_view head, std::string_view request_head) const {
  auto secrets = secrets_;
  add_cookie_tokens(secrets, head);
  add_cookie_tokens(secrets, request_head);
  const bool is_response = web::ascii::starts_with(head, "http/");

  const auto start_line = head.substr(0, web::ascii::find(head, '\n') + 1);
  RedactedHead result{.head = std::string{start_line}};
  for (auto rest = head.substr(start_line.size()); !rest.empty();) {
    const auto field = take_field(rest);
    const auto label = field.substr(0, field.find(':') + 1);
    const auto name = web::ascii::trim(label.substr(0, label.find(':')));
    const auto value = field.substr(label.size());
    const auto is_named = [&](const auto& other) { return equal_ignoring_case(other, name); };
    const bool is_users =
        std::ranges::any_of(own_fields_, is_named) && !(is_response && is_ordinary_field(name));

    const auto hidden = search_.hide(hide_in_field(name, value, is_users, secrets));
    const auto shown_label =
        is_plain_name(name) ? std::string{label} : search_.hide(hide_secrets(label, secrets));
    const auto shown = shown_label + hidden;
    result.head += shown;
    const auto noted = split_header_line(shown_label).name.empty() ? kMalformedLine : name;
    const auto is_noted = [&](const auto& other) { return equal_ignoring_case(other, noted); };
    if (shown != field && std::ranges::none_of(result.fields, is_noted))
      result.fields.emplace_back(noted);
  }
  return result;
}

std::string Redactor::redact_text(std::string_view text) const {
  return search_.hide(hide_secrets(text, secrets_));
}

bool Redactor::finds_secret(const Spool& body, std::string_view request_head,
                            std::string_view response_head, const std::string& coding) const {
  std::vector<std::string> tokens;
  add_cookie_tokens(tokens, request_head);
  add_cookie_tokens(tokens, response_head);
  std::erase_if(tokens, [&](const auto& token) { return names_site(token); });
  auto secrets = known_secrets();
  for (const auto& token : tokens) secrets.add(token);
  const bool holds = body_holds(secrets, body, coding);

  const std::scoped_lock lock{tokens_->mutex};
  auto& kept = holds ? tokens_->held : tokens_->seen;
  for (const auto& token : tokens) kept.add(token);
  kept.keep_newest(holds ? kMostHeldTokens : kMostSeenTokens);
  return holds;
}

content::SecretSearch Redactor::known_secrets() const {
  auto secrets = search_;
  const std::scoped_lock lock{tokens_->mutex};
  secrets.add_all(tokens_->seen);
  secrets.add_all(tokens_->held);
  return secrets;
}

void Redactor::remember(std::string_view secret) const {
  const std::scoped_lock lock{tokens_->mutex};
  tokens_->held.add(secret);
  tokens_->held.keep_newest(kMostHeldTokens);
}

}  // namespace sitekeep::net
