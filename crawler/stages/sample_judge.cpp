#include "crawler/stages/sample_judge.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "common/base/parallel.hpp"

namespace sitekeep::crawl {
namespace {

std::string kind_of(const Sample& sample) {
  return shown_pattern(pattern_of(sample.outcome.entry.url));
}

}  // namespace

void SampleJudge::read(const std::vector<Sample*>& samples) {
  std::vector<Sample*> unread;
  for (auto* sample : samples) {
    if (sample->blocks) continue;
    sample->blocks.emplace();
    const auto& entry = sample->outcome.entry;
    std::ignore = held_.holdings();
    if (web::is_html(entry.media_type) || held_.read_simpler_files(entry)) unread.push_back(sample);
  }
  for_each_parallel(unread.size(), [&](std::size_t i) {
    unread[i]->blocks = held_.read(unread[i]->outcome.entry);
  });
  for (const auto* sample : unread) note_dated_lines(*sample);
}

void SampleJudge::note_dated_lines(const Sample& sample) {
  const auto [common, is_first] = dated_lines_.try_emplace(kind_of(sample));
  if (!is_first && common->second.empty()) return;
  std::set<std::string> dated;
  for (const auto& line : sample.blocks.value().lines) {
    auto undated = without_dates(line);
    if (undated != line && (is_first || common->second.contains(undated)))
      dated.insert(std::move(undated));
  }
  common->second = std::move(dated);
}

bool SampleJudge::is_empty_calendar(const Sample& sample,
                                    const std::vector<std::string_view>& lines) {
  static const RE2 kYear{R"(=(19|2\d)\d\d([-/.]?\d\d?){0,2}([&;]|$))"};
  const auto& common = dated_lines_[kind_of(sample)];
  return !lines.empty() && RE2::PartialMatch(sample.outcome.entry.url, kYear) &&
         std::ranges::all_of(lines, [&](std::string_view line) {
           const auto undated = without_dates(line);
           return common.contains(undated) && held_.holdings().has_undated(undated);
         });
}

SampleJudge::Finding SampleJudge::judge(const Sample& sample) {
  const auto& entry = sample.outcome.entry;
  const auto& holdings = held_.holdings();
  const auto& blocks = sample.blocks.value();
  const bool is_page = web::is_html(entry.media_type);
  const bool is_copy = holdings.has_bytes(entry.sha256);
  const auto lines = is_copy ? std::vector<std::string_view>{} : holdings.news_in(blocks);
  const bool is_calendar = is_page && is_empty_calendar(sample, lines);
  if (lines.size() > kMostNoise && is_page && !is_calendar) return {lines.size()};
  // The same bytes may lead elsewhere under another address.
  const auto others = count_new_links(sample) + (sample.has_new_picture ? 1 : 0);
  if (is_copy || others > 0) return {others + lines.size()};
  if (blocks.lines.empty()) return {1};

  const CarriedQuery query{sample.outcome.job->url};
  const bool is_feed =
      !is_page && web::is_xml(entry.media_type) && !sample.outcome.body.links.empty();
  if (is_feed && holdings.are_retold(lines)) return {};
  if (!is_page || is_calendar || query.is_state_of(sample.outcome.body.links)) {
    if (!is_calendar && !holdings.are_captions(lines, query)) return {lines.size()};
    // Counters move on, so a view that added nothing last night would seem to add one tonight.
    return {sample.is_derived || sample.was_left_out ? 0 : lines.size(), true};
  }
  // A page that is no list can say something new in known lines: this route has that price.
  const bool is_new_as_a_whole = !sample.is_derived && !steadiness_[kind_of(sample)].varies &&
                                 !holdings.has_as_a_whole(blocks);
  return {lines.size() + (is_new_as_a_whole ? 1 : 0)};
}

bool SampleJudge::needs_second_answer(const Sample& sample) {
  constexpr std::size_t kAskedOfPattern = 3;
  if (sample.is_asked_again || !came_from_network(sample.outcome.entry)) return false;
  auto& [asked, varies] = steadiness_[kind_of(sample)];
  if (asked >= kAskedOfPattern && !varies) return false;
  const auto news = judge(sample).news;
  if (news == 0 || news > kMostNoise) return false;
  ++asked;
  return true;
}

void SampleJudge::take_second_answer(Sample& sample, const Outcome& second) {
  const auto& first = sample.outcome;
  if (second.entry.state != storage::State::stored || second.entry.sha256 == first.entry.sha256 ||
      second.entry.status != first.entry.status)
    return;
  auto& varies = steadiness_[kind_of(sample)].varies;
  auto& holdings = held_.holdings();
  if (sample.blocks.value().lines.empty()) {
    // A picture that is drawn anew each time, such as a captcha, is no content.
    if (!first.entry.media_type.starts_with("image/")) return;
    holdings.add_bytes(first.entry.sha256);
    varies = true;
    return;
  }
  varies |= holdings.learn_noise(sample.blocks.value(), held_.read(second.entry));
  for (const auto& link : first.body.links) {
    if (!looks_like_document(link.url) || link.kind == web::LinkKind::asset)
      sample.passing_links.insert(link.url.href());
  }
  for (const auto& link : second.body.links) sample.passing_links.erase(link.url.href());
  varies |= !sample.passing_links.empty();
}

std::size_t SampleJudge::count_new_links(const Sample& sample) const {
  const auto& links = sample.outcome.body.links;
  const CarriedQuery query{sample.outcome.job->url};
  return static_cast<std::size_t>(std::ranges::count_if(links, [&](const web::Link& link) {
    const bool has_own_trial = link.kind == web::LinkKind::asset
                                   ? !link.url.query().empty()
                                   : query.is_varied_by(link.url) && views_.is_doubtful(link.url);
    return !has_own_trial && !scope_.leads_away(link) &&
           !sample.passing_links.contains(link.url.href()) && !frontier_.find(link.url.href()) &&
           !views_.leaves_out(link, links);
  }));
}

std::vector<web::Url> SampleJudge::unknown_pictures(const Sample& sample) const {
  const auto& page = sample.outcome.job->url;
  std::vector<web::Url> pictures;
  for (const auto& link : sample.outcome.body.links) {
    const auto& url = link.url;
    if (link.kind != web::LinkKind::asset || url.query().empty()) continue;
    // A view may have a style of its own, and another host's counter names the page.
    if (url.path().ends_with(".css") || url.path().ends_with(".js") ||
        (!scope_.is_site_host(url) && url.query().find(page.hostname()) != std::string::npos))
      continue;
    const auto known = frontier_.find(url.href());
    if ((!known || !known->line) && scope_.check(link, 0) == Verdict::asset &&
        !views_.leaves_out(link, sample.outcome.body.links))
      pictures.push_back(url);
  }
  return pictures;
}

}  // namespace sitekeep::crawl
