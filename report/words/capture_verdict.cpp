#include "report/words/capture_verdict.hpp"

#include <fmt/format.h>

#include "common/web/mime/media_type.hpp"
#include "report/contents/entry_kinds.hpp"

namespace sitekeep::report {

void HttpErrorCounts::add(const storage::ManifestEntry& entry) {
  if (entry.state != storage::State::http_error) return;
  if (entry.gap) {
    ++gaps;
  } else if (is_own_try(entry)) {
    ++own_tries;
  } else if (entry.status == 404 || entry.status == 410) {
    ++(entry.unlinked ? unlinked : broken);
  } else {
    ++others;
  }
}

void VerdictFacts::add(const storage::ManifestEntry& entry) {
  http_errors.add(entry);
  if (!entry.variant.empty() || entry.url.ends_with("/robots.txt")) return;
  if (entry.state == storage::State::stored) {
    const auto kind = kind_of(entry);
    has_script_file |= web::is_javascript(entry.media_type);
    if (entry.offsite && kind == "page") ++foreign_pages;
    if (!entry.offsite && (kind == "page" || kind == "document")) ++own_pages;
    return;
  }
  if (entry.reason == Reason::not_sampled) ++not_sampled;
  if (entry.reason != Reason::robots && entry.reason != Reason::excluded &&
      entry.reason != Reason::too_deep && entry.reason != Reason::other_host)
    return;
  if (!entry.offsite) {
    ++kept_out;
  } else if (const auto kind = kind_of(entry);
             kind == "document" || entry.reason == Reason::other_host) {
    ++(kind == "page" ? pages_elsewhere : files_elsewhere);
  }
}

std::string describe_browser_check(const storage::CaptureInfo& info, const Words& words) {
  const auto check = info.browser_check.value_or(storage::BrowserCheck{});
  if (check.checked == 0) return {};
  if (check.drawn.empty() && check.rendered > 0) return words.count("check_all", check.rendered);
  const auto opened = words.count("check_opened", check.checked,
                                  {{"kinds", words.count("check_kinds", check.kinds)}});
  if (check.rendered == 0)
    return check.unchecked > 0 ? opened : opened + ' ' + words.say("check_nothing_more");
  return opened + ' ' +
         words.count("check_drawn", check.rendered_kinds,
                     {{"rendered", words.count("check_rendered", check.rendered)}});
}

std::string describe_http_errors(const HttpErrorCounts& errors, const Words& words) {
  std::vector<std::string> sentences;
  const auto count = [&](std::string_view key, std::uint64_t urls) {
    if (urls > 0) sentences.push_back(words.count(key, urls));
  };
  count("errors_broken", errors.broken);
  count("errors_unlinked", errors.unlinked);
  count("errors_others", errors.others);
  return fmt::to_string(fmt::join(sentences, " "));
}

CaptureVerdict judge_capture(const storage::CaptureInfo& info, const VerdictFacts& facts,
                             const Words& words) {
  CaptureVerdict verdict{.code = "complete", .tone = "good"};
  auto& all = verdict.reservations;
  const auto say = [&](std::string_view code, std::uint64_t count = 0) {
    all.push_back({code, count, words.count(fmt::format("verdict_{}_detail", code), count)});
  };
  const auto count = [&](std::string_view code, std::uint64_t urls) {
    if (urls > 0) say(code, urls);
  };
  if (!info.incomplete_reason.empty()) all.push_back({"incomplete", 0, info.incomplete_reason});
  count("gaps", info.counts.gaps);
  const bool is_bad = !all.empty();
  if (info.is_partial) {
    say("partial");
  } else if (!info.imported) {
    if (facts.own_pages == 0 && facts.foreign_pages > 0) say("moved");
    if (facts.own_pages <= info.seeds.size() && facts.kept_out == 0)
      count("elsewhere", facts.pages_elsewhere);
  }
  if (!info.imported) {
    if (const auto& check = info.browser_check; check && check->unchecked > 0) {
      say("unchecked", check->unchecked);
      all.back().text += ' ' + words.say("unchecked_" + check->cause);
    } else if (!check && facts.has_script_file &&
               info.settings_json.find(R"("render":true)") == std::string::npos) {
      all.push_back({"unchecked", 0, words.say("unchecked_before")});
    }
    count("not_sampled", facts.not_sampled);
    count("limited", facts.kept_out);
    count("files_elsewhere", facts.files_elsewhere);
  }
  count("offsite", info.counts.offsite_gaps);
  if (info.imported) say("imported");

  if (!all.empty()) {
    verdict.code = all.front().code;
    verdict.tone = is_bad ? "bad" : "note";
  }
  verdict.headline = words.say(fmt::format("verdict_{}", verdict.code));
  return verdict;
}

}  // namespace sitekeep::report
