#include "report/pack/reuse/site_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "common/base/digest.hpp"

namespace sitekeep::report {
namespace {

constexpr Question kOnContent = 1;

std::uint64_t short_digest(std::string_view facts) {
  Hasher hasher;
  hasher.update(facts);
  std::uint64_t digest = 0;
  std::memcpy(&digest, hasher.raw().data(), sizeof digest);
  return digest;
}

/// Whatever report/view reads of another file's line must be here, or among its content.
std::string facts_of_place(const BagResolver& site, const storage::ManifestEntry& entry) {
  const auto unjoined = site.unjoined_films.find(entry.url);
  const auto* known = site.last_version(entry.url);
  const auto last = known != nullptr ? *known : LastVersion{};
  return fmt::format(
      "{}\n{}\n{} {} {} {}\n{}\n{}\n{}\n{}\n{}\n{}\n{} {} {}\n{}", entry.url, entry.variant,
      to_string(entry.state), entry.state == storage::State::stored ? 0 : entry.status,
      to_string(entry.reason), entry.gap, entry.location, entry.path, entry.media_type, entry.film,
      entry.film_sha256, unjoined == site.unjoined_films.end() ? "" : unjoined->second, last.time,
      last.capture, last.url, entry.message);
}

}  // namespace

Question question_on(std::string_view url, Need need) {
  const auto number = static_cast<Question>(std::hash<std::string_view>{}(url)) & ~kOnContent;
  return need == Need::content ? number | kOnContent : number;
}

Question question_on_capture_time() { return question_on("", Need::place); }

SiteFacts::SiteFacts(const BagResolver& site, const std::vector<storage::ManifestEntry>& entries) {
  answers_.reserve(entries.size() + 1);
  answers_.push_back({question_on_capture_time(), short_digest(site.capture_time())});
  for (const auto& entry : entries) {
    const auto place = short_digest(facts_of_place(site, entry));
    answers_.push_back({question_on(entry.url, Need::place), place,
                        short_digest(fmt::format("{} {} {} {}\n{}", place, entry.sha256, entry.size,
                                                 entry.charset, entry.title))});
  }
  std::ranges::stable_sort(answers_, {}, &Answers::question);
}

std::string SiteFacts::digest_of_answers(std::span<const Question> questions) const {
  std::vector<std::uint64_t> found;
  found.reserve(questions.size());
  for (const auto question : questions) {
    const auto on_place = question & ~kOnContent;
    for (auto each = std::ranges::lower_bound(answers_, on_place, {}, &Answers::question);
         each != answers_.end() && each->question == on_place; ++each)
      found.push_back(question == on_place ? each->place : each->content);
  }
  Hasher hasher;
  hasher.update({reinterpret_cast<const char*>(found.data()), found.size() * sizeof found.front()});
  return hasher.raw();
}

}  // namespace sitekeep::report
