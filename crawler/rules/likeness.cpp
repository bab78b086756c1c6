#include "crawler/rules/likeness.hpp"

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::crawl {
namespace {

using Texts = std::set<std::string>;

Texts without(const Texts& texts, const Texts& others) {
  Texts rest;
  std::ranges::set_difference(texts, others, std::inserter(rest, rest.end()));
  return rest;
}

/// The share of `whole` that `part` has too.
double coverage(const Texts& part, const Texts& whole) {
  if (whole.empty()) return 0;
  return 1 - static_cast<double>(without(whole, part).size()) / static_cast<double>(whole.size());
}

bool has_digit(const std::string& word) { return web::ascii::kDigits.find(word) < word.size(); }

/// The few new words that all samples share, as "Cancel reply": they are the view's own.
Texts common_additions(const std::vector<Sample>& samples) {
  constexpr std::size_t kMostWords = 40;
  if (samples.size() < 2) return {};
  auto common = without(samples.front().own.words, samples.front().known.words);
  for (const auto& sample : samples) common = without(common, without(common, sample.own.words));
  return common.size() <= kMostWords ? common : Texts{};
}

Likeness judge(const Sample& sample, const Texts& common) {
  constexpr std::size_t kMostNewNumbers = 3;  // As in "4 of 12", or a clock.
  if (sample.has_new_links || sample.base.words.empty()) return Likeness::news;
  const auto new_words = without(sample.own.words, sample.known.words);
  const auto own_words = without(new_words, common);
  const bool only_counts =
      own_words.size() <= kMostNewNumbers && std::ranges::all_of(own_words, has_digit);
  const bool shows_base = coverage(sample.own.words, sample.base.words) >= 0.8;
  if ((sample.combines_known && only_counts) ||
      (shows_base && sample.calls_other_canonical && own_words.empty()))
    return Likeness::view;
  if (shows_base && sample.marked && own_words.empty()) return Likeness::copy;
  if (without(sample.own.lines, sample.known.lines).empty() &&
      coverage(sample.own.lines, sample.base.lines) >= 0.8)
    return Likeness::copy;
  return only_counts && sample.offers_more ? Likeness::part : Likeness::news;
}

}  // namespace

Wording::Wording(const content::Document& page) {
  const auto text = to_lower(page.title + '\n' + page.text);
  for (const auto line : split(text, '\n')) {
    if (!line.empty()) lines.emplace(line);
    for (const auto written : split(line, ' ')) {
      if (const auto word = trim(written, ".,:;!?()[]\"'"); !word.empty()) words.emplace(word);
    }
  }
}

void Wording::add(const Wording& other) {
  lines.insert(other.lines.begin(), other.lines.end());
  words.insert(other.words.begin(), other.words.end());
}

std::vector<Likeness> judge_samples(const std::vector<Sample>& samples) {
  const auto common = common_additions(samples);
  std::vector<Likeness> judged(samples.size());
  std::ranges::transform(samples, judged.begin(),
                         [&](const Sample& sample) { return judge(sample, common); });
  return judged;
}

}  // namespace sitekeep::crawl
