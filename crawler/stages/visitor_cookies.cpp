#include "crawler/stages/visitor_cookies.hpp"

#include <re2/re2.h>

#include "common/base/text.hpp"
#include "crawler/rules/scope.hpp"
#include "crawler/rules/wants.hpp"

namespace sitekeep::crawl {
namespace {

/// For a site that counts its pages in a cookie. Past this, a way keeps the cookies that it has.
constexpr std::size_t kMostJars = 20'000;

std::string_view cookie_value(std::string_view line) { return line.substr(line.rfind('\t') + 1); }

bool looks_like_session(std::string_view line) {
  static const RE2 kToken{"[A-Za-z0-9_+/=%-]{16}"};
  static const RE2 kName{R"((?i)\t([^\t]*(sess|trail|recent|visited|viewed)[^\t]*|sid)\t[^\t]*$)"};
  return RE2::PartialMatch(std::string{cookie_value(line)}, kToken) ||
         RE2::PartialMatch(std::string{line}, kName);
}

}  // namespace

/// A line's fields are: domain, subdomains, path, secure, expiry, name and value.
std::string cookie_key(std::string_view line) {
  const auto fields = split(line, '\t');
  return std::string{fields.at(0)}.append(fields.at(2)).append(" ").append(fields.at(5));
}

void VisitorCookies::resume(const std::vector<web::Url>& seeds) {
  for (const auto& seed : seeds) {
    const auto item = frontier_.find(seed.href());
    if (item && item->sets_cookie) seed_setter_ = item->url;
  }
}

void VisitorCookies::prepare(Job& job) {
  if (job.item.setter.empty() && (job.item.wants & want::kSeed) == 0)
    job.item.setter = seed_setter_;
  const bool plain_page =
      (job.item.wants & ~want::kTrial) == want::kPage || job.item.wants == want::kStoredBefore;
  const bool withholds = plain_page && job.item.hops == 0 && !looks_like_document(job.url) &&
                         !may_be_document(job.url, true);
  job.cookies.clear();
  for (const auto& [key, cookie] : jar_of(job.item.setter).cookies) {
    job.withholds_session |= withholds && cookie.is_session;
    if (!withholds || !cookie.is_session) job.cookies.push_back(cookie.line);
  }
}

bool VisitorCookies::needs_session(const Outcome& outcome) {
  constexpr std::size_t kLongestRefusal = 1000;
  static const RE2 kComplaint{"(?i)cookie|session|쿠키|세션"};
  auto& job = *outcome.job;
  const auto& entry = outcome.entry;
  if (!job.withholds_session || entry.status == 0 || job.item.line != nullptr ||
      entry.reason == Reason::bot_challenge)
    return false;
  if (entry.state == storage::State::stored) {
    if (!web::is_html(entry.media_type)) return false;
    const auto text = examiner_.read_words(entry).text;
    if (text.size() > kLongestRefusal ||
        (!outcome.body.links.empty() && !RE2::PartialMatch(text, kComplaint)))
      return false;
  }
  job.withholds_session = false;
  job.cookies = all_from(job.item.setter);
  return true;
}

std::vector<std::string> VisitorCookies::all_from(const std::string& setter) {
  std::vector<std::string> lines;
  for (const auto& [key, cookie] : jar_of(setter.empty() ? seed_setter_ : setter).cookies)
    lines.push_back(cookie.line);
  return lines;
}

VisitorCookies::Jar VisitorCookies::jar_after(const Job& job, const std::vector<std::string>& lines,
                                              bool redirected) {
  const auto& old = jar_of(job.item.setter);
  const bool is_seed = (job.item.wants & want::kSeed) != 0;
  Jar jar{.are_own = old.are_own};
  for (const auto& [key, cookie] : old.cookies) {
    if (job.withholds_session && cookie.is_session) jar.cookies.emplace(key, cookie);
  }
  for (const auto& line : lines) {
    const auto key = cookie_key(line);
    if (const auto known = old.cookies.find(key);
        known != old.cookies.end() && cookie_value(known->second.line) == cookie_value(line)) {
      jar.cookies.insert(*known);
      continue;
    }
    // What a gate or a consent link sets is there to be sent.
    const bool is_session = looks_like_session(line) && (is_seed || !redirected);
    jar.are_own |=
        jar.cookies.emplace(key, Cookie{line, is_session}).second && !is_session && !is_seed;
  }
  return jar;
}

void VisitorCookies::take(const Outcome& outcome) {
  auto& job = *outcome.job;
  if (!outcome.exchange.cookies || jars_.size() >= kMostJars) return;
  if (!outcome.body.scripts.kind.empty() && after_pages_.size() < kMostJars)
    after_pages_[job.item.url] = *outcome.exchange.cookies;
  auto jar =
      jar_after(job, *outcome.exchange.cookies, outcome.entry.state == storage::State::redirect);
  if (jar.cookies == jar_of(job.item.setter).cookies) return;
  jars_[job.item.url] = std::move(jar);
  job.item.setter = job.item.url;
  if ((job.item.wants & want::kSeed) != 0) seed_setter_ = job.item.url;
}

std::vector<std::string> VisitorCookies::after_reading(const storage::FrontierItem& page) {
  const auto own = after_pages_.find(page.url);
  return own == after_pages_.end() ? all_from(page.setter) : own->second;
}

bool VisitorCookies::are_own(const std::string& setter) const {
  const auto jar = jars_.find(setter);
  return jar != jars_.end() && jar->second.are_own;
}

const VisitorCookies::Jar& VisitorCookies::jar_of(const std::string& setter) {
  const auto [known, is_new] = jars_.try_emplace(setter);
  const auto item = is_new ? frontier_.find(setter) : std::nullopt;
  if (!item) return known->second;
  Job job{.item = *item, .url = frontier_url(setter)};
  for (const auto& [key, cookie] : jar_of(item->setter).cookies) job.cookies.push_back(cookie.line);
  const auto exchange = pipeline_.fetch_now({.url = job.url, .cookies = job.cookies});
  return known->second =
             jar_after(job, exchange.cookies.value_or(job.cookies), exchange.status / 100 == 3);
}

}  // namespace sitekeep::crawl
