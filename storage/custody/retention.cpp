#include "storage/custody/retention.hpp"

#include <re2/re2.h>

#include <charconv>
#include <memory>

#include "common/base/text.hpp"

namespace sitekeep::storage {
namespace {

std::string without_percents(std::string_view url) {
  std::string plain;
  for (std::size_t at = 0; at < url.size(); ++at) {
    unsigned char byte = 0;
    const auto digits = url.substr(at + 1, 2);
    const bool escaped =
        url[at] == '%' &&
        std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr ==
            digits.data() + 2;
    plain += escaped ? static_cast<char>(byte) : url[at];
    if (escaped) at += 2;
  }
  return valid_utf8(plain);
}

}  // namespace

InForce::InForce(const Ledger& ledger) {
  for (const auto& entry : ledger.entries) {
    if (entry.action == action::kRetain) retention = &entry;
    if (entry.action == action::kHold) holds.push_back(&entry);
    if (entry.action == action::kRelease)
      std::erase_if(holds, [&](const auto* hold) { return hold->name == entry.name; });
  }
}

bool InForce::retains(const CaptureInfo& capture, Timestamp now) const {
  return retention != nullptr && capture.finished_at >= start_of_period(*retention, now);
}

std::vector<const LedgerEntry*> InForce::holds_on(const CaptureInfo& capture) const {
  auto covering = holds;
  if (site_time(capture).empty()) return covering;
  std::erase_if(covering, [&](const auto* hold) {
    return capture.finished_at < hold->from || (!hold->to.empty() && capture.started_at > hold->to);
  });
  return covering;
}

std::string start_of_period(const LedgerEntry& retention, Timestamp now) {
  namespace chrono = std::chrono;
  const auto today = floor<chrono::days>(now);
  auto day = chrono::year_month_day{today} - chrono::months{retention.months};
  if (!day.ok()) day = day.year() / day.month() / chrono::last;
  return format_time(chrono::sys_days{day} - chrono::days{retention.days} + (now - today));
}

std::string period_in_words(const LedgerEntry& retention) {
  const auto count = [](int number, std::string_view unit) {
    return format_count(static_cast<std::uint64_t>(number), unit);
  };
  if (retention.months == 0) return count(retention.days, "day");
  return retention.months % 12 == 0 ? count(retention.months / 12, "year")
                                    : count(retention.months, "month");
}

bool holds_url(const LedgerEntry& hold, const std::string& url) {
  thread_local std::unique_ptr<RE2> pattern;  // It is asked for every line of a manifest.
  if (!pattern || pattern->pattern() != hold.url)
    pattern = std::make_unique<RE2>(hold.url, RE2::Quiet);
  if (!pattern->ok())
    throw std::invalid_argument{"--url is no regular expression: " + pattern->error()};
  return RE2::PartialMatch(url, *pattern) || RE2::PartialMatch(without_percents(url), *pattern);
}

}  // namespace sitekeep::storage
