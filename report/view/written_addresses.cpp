#include "report/view/written_addresses.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "common/web/html/character_references.hpp"
#include "common/web/text/ascii.hpp"
#include "report/html/escaping.hpp"

namespace sitekeep::report {
namespace {

constexpr std::string_view kSelectorByAddress = R"((?i)\[\s*(href|src)(\s*[~|^$*]?=))";

const RE2& printed_address() {
  static const RE2 kPrinted{R"((?i)attr\(\s*(href|src)([\s,)]))"};
  return kPrinted;
}

bool holds_in_any_case(std::string_view text, std::string_view lowered) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (web::ascii::lower(text[at]) == lowered.front() &&
        web::ascii::starts_with(text.substr(at), lowered))
      return true;
  }
  return false;
}

}  // namespace

std::string WrittenAddress::as_attribute() const {
  std::string address;
  web::append_unescaped(address, value, web::EscapeContext::attribute);
  std::string markup;
  append_attribute(markup, attribute, address);
  return markup;
}

void ask_for_written_addresses(std::string& css) {
  static const RE2 kSelector{std::string{kSelectorByAddress}};
  RE2::GlobalReplace(&css, kSelector, R"([data-was-\1\2)");
  RE2::GlobalReplace(&css, printed_address(), R"(attr(data-was-\1\2)");
}

void AskedAddresses::add_those_of(std::string_view css) {
  // Whichever way a selector compares, an address that it matches holds the start of its value.
  static const RE2 kSelector{std::string{kSelectorByAddress} +
                             R"(\s*(?-i:["']([\w !#$%(-/:;=?@]*)|([\w-]*)))"};
  re2::StringPiece rest{css.data(), css.size()};
  has_all_ = has_all_ || RE2::PartialMatch(rest, printed_address());
  std::string quoted;
  std::string bare;
  while (!has_all_ && RE2::FindAndConsume(&rest, kSelector, nullptr, nullptr, &quoted, &bare))
    add_part(web::ascii::lowered(quoted.empty() ? bare : quoted));
}

void AskedAddresses::add(const AskedAddresses& others) {
  has_all_ |= others.has_all_;
  for (const auto& part : others.parts_) add_part(part);
}

void AskedAddresses::add_part(const std::string& part) {
  constexpr std::size_t kMostParts = 16;  // Looking for more would cost more than it saves.
  has_all_ |= part.empty() || parts_.size() == kMostParts;
  if (!has_all_) parts_.insert(part);
}

bool AskedAddresses::has(const WrittenAddress& address) const {
  if (has_all_ || parts_.empty()) return has_all_;
  // A character reference may stand for any part.
  return address.value.find('&') != std::string_view::npos ||
         std::ranges::any_of(
             parts_, [&](const auto& part) { return holds_in_any_case(address.value, part); });
}

}  // namespace sitekeep::report
