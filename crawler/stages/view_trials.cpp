#include "crawler/stages/view_trials.hpp"

#include <fmt/format.h>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/web/url/parameters.hpp"
#include "crawler/rules/wants.hpp"

namespace sitekeep::crawl {

bool ViewTrials::keep(Outcome& outcome) {
  const auto& item = outcome.job->item;
  if (item.line != nullptr) return false;
  if ((item.wants & want::kTrial) != 0 && (round_.take_evidence(outcome) || take_sample(outcome)))
    return true;
  held_.note(outcome.entry);
  return false;
}

bool ViewTrials::take_sample(Outcome& outcome) {
  const auto& job = *outcome.job;
  const auto& entry = outcome.entry;
  const auto wants = job.item.wants & ~want::kTrial;
  if (wants != want::kPage && wants != want::kProbe) return false;
  if (entry.state == storage::State::redirect) {
    take_redirect(outcome);
    return false;
  }
  if (entry.state != storage::State::stored ||
      (entry.gap && entry.reason != Reason::script_links)) {
    note(job, false);
    return false;
  }
  const auto released = released_.find(job.item.url);
  const bool is_derived =
      released == released_.end() ? job.item.second_hand : released->second.is_derived;
  const bool is_page = web::is_html(entry.media_type);
  const bool is_drawn = is_page && hooks_.is_drawn(outcome);
  // A file is a part of the stored page that links to it, even if another page has the same one.
  if (is_page ? is_drawn && !is_far_view(outcome, is_derived) : !job.item.second_hand) {
    note(job, true);
    return false;
  }
  // A rule that asks for nofollow takes noindex too.
  if (auto ruling = outcome.body.hints.noindex
                        ? views_.leaves_out({job.url, web::LinkKind::page, true}, {})
                        : std::nullopt) {
    note(job, false);
    mark_duplicate(outcome);
    outcome.entry = std::move(ruling->entry);
    return false;
  }
  const bool was_left_out = left_out_before(job.item.url).has_value();
  round_.add(
      {.outcome = std::move(outcome), .is_derived = is_derived, .was_left_out = was_left_out});
  return true;
}

void ViewTrials::take_redirect(const Outcome& outcome) {
  const auto& item = outcome.job->item;
  const auto target = frontier_url(outcome.entry.location);
  const auto known = frontier_.find(target.href());
  const bool is_new = !known || (known->wants == 0 && views_.is_doubtful(target));
  const auto released = released_.find(item.url);
  if (!is_new || views_.leaves_out({target}, {}) || looks_like_login(target)) {
    // A sample that added nothing counts only if it was asked for.
    if (!is_carried_redirect(outcome.entry)) note(*outcome.job, false);
  } else if (released != released_.end() && views_.is_doubtful(target) &&
             scope_.check({target}, item.depth) == Verdict::page &&
             !capture_.index().latest(target.href())) {
    released_.emplace(target.href(), released->second);
    admission_.want_url(target, want::kPage | want::kTrial,
                        {.via = item.url,
                         .depth = item.depth,
                         .hops = item.hops + 1,
                         .setter = item.setter,
                         .second_hand = item.second_hand});
  } else {
    note(*outcome.job, true);
  }
}

void ViewTrials::conclude(Sample& sample, const SampleJudge::Finding& finding) {
  auto& outcome = sample.outcome;
  const auto& page = outcome.job->url;
  auto& links = outcome.body.links;
  // The browser may have opened a page of its kind since it came.
  const bool is_drawn = web::is_html(outcome.entry.media_type) && hooks_.is_drawn(outcome);
  const bool is_kept = finding.news > 0 || (is_drawn && !is_far_view(outcome, sample.is_derived));
  if (is_kept) {
    held_.holdings().add(sample.blocks.value(), false);
    held_.holdings().add_bytes(outcome.entry.sha256);
  } else {  // Its further views may still add something, as the second page of a filter does.
    const auto beside = links;
    std::erase_if(links, [&](const web::Link& link) {
      return link.kind == web::LinkKind::asset || !views_.is_doubtful(link.url) ||
             views_.leaves_out(link, beside);
    });
  }
  for (const auto& link : links) {
    if (!is_kept || (finding.has_only_captions && link.url.path() == page.path()))
      outcome.body.second_hand_links.insert(link.url.href());
  }
  note(*outcome.job, is_kept);
  hooks_.follow(outcome);
  if (!is_kept) mark_duplicate(outcome);
  if (!is_kept && is_drawn) {
    outcome.entry.reason = Reason::not_sampled;
    outcome.entry.message =
        "It was not rendered, since it only sorts or filters a list that was rendered at another "
        "address.";
    outcome.entry.downloaded_at = capture_.run().info.started_at;
  }
  hooks_.settle(outcome);
}

void ViewTrials::note(const Job& job, bool added_something) {
  const auto& item = job.item;
  const auto released = released_.find(item.url);
  sampling_.note(released == released_.end() ? Sampling::Candidate{item.url, item.second_hand}
                                             : released->second,
                 added_something);
  if (added_something) keep_way_to(item.url);
}

/// The pages through which alone content was found are stored after all. So a reader can get
/// there, and the next capture finds it linked.
void ViewTrials::keep_way_to(const std::string& url) {
  std::set<std::string> passed;
  for (auto item = frontier_.find(url);
       item && item->second_hand && passed.insert(item->via).second;) {
    item = frontier_.find(item->via);
    if (!item || item->pending() || !item->line || item->entry().reason != Reason::duplicate)
      continue;
    item->wants &= ~want::kTrial;
    frontier_.update(*item);
    admission_.fetch_again(*item);
    sampling_.note({item->url, item->second_hand}, true);
  }
}

bool ViewTrials::next() {
  if (round_.is_open()) {
    round_.advance([this](Sample& sample, const auto& finding) { conclude(sample, finding); });
    return true;
  }
  // A sample is judged against all that is fetched without a trial.
  if (take_in_held() || release_round()) return true;
  list_rest();
  return false;
}

bool ViewTrials::take_in_held() {
  constexpr std::int64_t kAtOnce = 2000;
  const auto items = frontier_.take_held(kAtOnce);
  for (const auto& item : items) {
    const auto url = frontier_url(item.url);
    // What was stored once is watched, since it is a change if it loses what it had.
    if (!views_.is_doubtful(url) || (!item.second_hand && looks_like_document(url)) ||
        capture_.index().latest(item.url)) {
      admission_.release(item, 0);
    } else {
      sampling_.add({item.url, item.second_hand || is_combination(item.url)},
                    left_out_before(item.url).value_or(""));
    }
  }
  return !items.empty();
}

bool ViewTrials::release_round() {
  released_.clear();
  const auto candidates = sampling_.draw();
  for (const auto& candidate : candidates) {
    const auto item = frontier_.find(candidate.url);
    if (!item || !item->held()) continue;
    released_.emplace(candidate.url, candidate);
    admission_.release(*item, want::kTrial);
  }
  return !candidates.empty();
}

void ViewTrials::list_rest() {
  sampling_.give_up([&](const std::string& url, std::size_t run) {
    auto item = frontier_.find(url);
    if (!item || !item->held()) return;
    auto entry = storage::skipped_entry(
        url, Reason::not_sampled,
        fmt::format("it was not fetched, since a sample of {} like it added nothing",
                    format_count(run, "URL")));
    entry.pattern = shown_pattern(pattern_of(url));
    entry.downloaded_at = left_out_before(url).value_or("");
    frontier_.settle(*item, {entry});
  });
}

/// Whether two of its parameters are each known without the other, as two filters are.
bool ViewTrials::is_combination(const std::string& url) {
  constexpr std::size_t kMostParameters = 20;
  const auto parameters = web::parameters_of(url);
  if (parameters.size() < 2 || parameters.size() > kMostParameters) return false;
  return std::ranges::count_if(parameters, [&](const web::Parameter& dropped) {
           const auto is_it = [&](const web::Parameter& each) {
             return each.written.data() == dropped.written.data();
           };
           return frontier_.find(web::without_parameters(url, is_it)).has_value();
         }) >= 2;
}

/// The server's own sorting and filtering have no end, so not all of that can be rendered.
bool ViewTrials::is_far_view(const Outcome& page, bool is_derived) {
  return (is_derived || is_view_of_view(page.job->item)) &&
         CarriedQuery{page.job->url}.is_state_of(page.body.links);
}

/// Whether the two pages before it on its way have its path, and a query too.
bool ViewTrials::is_view_of_view(const storage::FrontierItem& item) {
  const auto start = std::string{web::without_query(item.url)} + '?';
  const auto before = item.via.starts_with(start) ? frontier_.find(item.via) : std::nullopt;
  return before && before->via.starts_with(start);
}

std::optional<std::string> ViewTrials::left_out_before(const std::string& url) {
  if (!left_out_before_) {
    auto& times = left_out_before_.emplace();
    const auto* last = capture_.snapshot().capture(capture_.index().last_crawl());
    try {
      if (last == nullptr) return std::nullopt;
      capture_.snapshot().each_entry(*last, [&](const storage::ManifestEntry& entry) {
        if (entry.reason == Reason::not_sampled || is_carried_redirect(entry)) {
          times.emplace(entry.url, entry.downloaded_at);
        } else if (entry.state != storage::State::stored &&
                   entry.url.find('?') != std::string::npos) {
          times.emplace(entry.url, entry.fetched_at.empty() ? "" : last->started_at);
        }
      });
    } catch (const DamageError&) {
      times.clear();  // The turns begin anew.
    }
  }
  const auto known = left_out_before_->find(url);
  return known == left_out_before_->end() ? std::nullopt : std::optional{known->second};
}

}  // namespace sitekeep::crawl
