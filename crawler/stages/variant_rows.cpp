#include "crawler/stages/variant_rows.hpp"

#include <utility>

#include "crawler/rules/wants.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {

std::optional<web::Url> as_web_address(std::string_view address) {
  if (!address.starts_with("ws")) return web::Url::parse(address);
  return web::Url::parse(std::string{"http"}.append(address.substr(2)));
}

std::shared_ptr<Job> job_for(storage::FrontierItem row) {
  const auto [address, variant] = storage::split_key(row.url);
  auto job = std::make_shared<Job>(
      Job{.url = as_web_address(address).value(), .variant = std::string{variant}});
  job->item = std::move(row);
  return job;
}

VariantRows::VariantRows(const Limits& limits, storage::Frontier& frontier, Dispatcher& dispatcher,
                         Settle settle)
    : limits_{limits}, frontier_{frontier}, dispatcher_{dispatcher}, settle_{std::move(settle)} {}

storage::FrontierItem VariantRows::enter(std::string_view url, std::string_view variant,
                                         std::string_view queue, const Admission::Lead& lead) {
  storage::FrontierItem row{.url = storage::entry_key(url, variant),
                            .origin = std::string{queue},
                            .via = lead.via,
                            .wants = want::kVariant,
                            .depth = lead.depth};
  if (auto known = frontier_.find(row.url)) return *std::move(known);
  frontier_.add(row);
  dispatcher_.note_pending(row.origin);
  return row;
}

storage::FrontierItem VariantRows::admit(std::string_view url, std::string_view variant,
                                         std::string_view queue, const Admission::Lead& lead) {
  if (auto known = frontier_.find(storage::entry_key(url, variant))) return *std::move(known);
  auto row = enter(url, variant, queue, lead);
  if (std::cmp_greater(url.size(), limits_.max_url_length)) {
    settle(row, storage::skipped_entry(row.url, Reason::url_too_long,
                                       "its address is longer than --max-url-length"));
  } else if (lead.depth > limits_.max_depth) {
    settle(row, storage::skipped_entry(row.url, Reason::max_depth, "it lies beyond --max-depth"));
  } else if (++admitted_ > limits_.max_urls) {
    settle(row, storage::skipped_entry(row.url, Reason::max_urls,
                                       "the limit of --max-urls was reached"));
  } else {
    return row;
  }
  return frontier_.find(row.url).value();
}

void VariantRows::settle(Outcome& outcome) {
  const auto& row = outcome.job->item;
  if (!row.pending()) dispatcher_.note_pending(std::string{kBrowserQueue});
  std::tie(outcome.entry.url, outcome.entry.variant) = storage::split_key(row.url);
  settle_(outcome);
}

void VariantRows::settle(const storage::FrontierItem& row, storage::ManifestEntry entry) {
  Outcome outcome{.job = job_for(row), .entry = std::move(entry)};
  settle(outcome);
}

}  // namespace sitekeep::crawl
