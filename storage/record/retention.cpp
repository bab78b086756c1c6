#include "storage/record/retention.hpp"

#include <re2/re2.h>

#include <memory>

#include "common/base/text.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::storage {
namespace {

std::string without_percents(std::string_view url) { return valid_utf8(web::percent_decode(url)); }

}  // namespace

InForce::InForce(const Ledger& ledger) {
  for (const auto& entry : ledger.entries) {
    if (entry.as<action::Retain>()) retention = &entry;
    if (entry.as<action::Hold>()) holds.push_back(&entry);
    if (const auto* release = entry.as<action::Release>())
      std::erase(holds, hold_named(release->name));
  }
}

const LedgerEntry* InForce::hold_named(std::string_view name) const {
  const auto found = std::ranges::find(
      holds, name,
      [](const LedgerEntry* entry) -> std::string_view { return entry->as<action::Hold>()->name; });
  return found == holds.end() ? nullptr : *found;
}

bool InForce::retains(const CaptureInfo& capture, Timestamp now) const {
  return retention != nullptr && capture.finished_at >= start_of_period(*period(), now);
}

std::vector<const LedgerEntry*> InForce::holds_on(const CaptureInfo& capture) const {
  auto covering = holds;
  std::erase_if(covering, [&](const LedgerEntry* entry) {
    return !is_within_dates(capture, *entry->as<action::Hold>());
  });
  return covering;
}

bool is_within_dates(const CaptureInfo& capture, const action::Hold& hold) {
  // One whose capture.json is damaged has no end.
  return site_time(capture).empty() || capture.finished_at.empty() ||
         (capture.finished_at >= hold.from && (hold.to.empty() || capture.started_at <= hold.to));
}

std::string start_of_period(const action::Retain& period, Timestamp now) {
  namespace chrono = std::chrono;
  const auto today = floor<chrono::days>(now);
  auto day = chrono::year_month_day{today} - chrono::months{period.months};
  if (!day.ok()) day = day.year() / day.month() / chrono::last;
  return format_time(chrono::sys_days{day} - chrono::days{period.days} + (now - today));
}

std::string period_in_words(const action::Retain& period) {
  const auto count = [](int number, std::string_view unit) {
    return format_count(static_cast<std::uint64_t>(number), unit);
  };
  if (period.months == 0) return count(period.days, "day");
  return period.months % 12 == 0 ? count(period.months / 12, "year")
                                 : count(period.months, "month");
}

HeldUrls::HeldUrls(const action::Hold& hold)
    : pieces_{without_percents(hold.url)}, pattern_{std::make_unique<RE2>(hold.url, RE2::Quiet)} {
  // A browser's address bar may show a fragment, a session id, or a host in another form.
  const auto plain = hold.url.substr(0, hold.url.find('#'));
  if (plain.starts_with('/')) pieces_.push_back(without_percents(plain));
  if (const auto url = web::Url::parse(plain))
    pieces_.push_back(without_percents(url->canonical().href()));
}

HeldUrls::~HeldUrls() = default;
HeldUrls::HeldUrls(HeldUrls&&) noexcept = default;

bool HeldUrls::contains(const std::string& url) const {
  if (pattern_->pattern().empty()) return true;
  const auto plain = without_percents(url);
  const auto is_piece = [&](const std::string& piece) {
    return plain.find(piece) != std::string::npos;
  };
  return std::ranges::any_of(pieces_, is_piece) ||
         (pattern_->ok() &&
          (RE2::PartialMatch(url, *pattern_) || RE2::PartialMatch(plain, *pattern_)));
}

std::string HeldUrls::pattern_fault() const { return pattern_->error(); }

}  // namespace sitekeep::storage
