#include "report/pages/findings.hpp"

#include <algorithm>
#include <set>

#include "report/pages/certificates.hpp"
#include "report/view/view_paths.hpp"
#include "report/words/display.hpp"
#include "report/words/recorded_text.hpp"

namespace sitekeep::report {
namespace {

Item::Link link_for(const storage::ManifestEntry& entry) {
  return {readable_url(entry.url), opening_path(entry)};
}

Item item_with_holders(const PageWriter& writer, const std::string& name, const Holders& holders) {
  Item::Group group{writer.words.count("holders", holders.count)};
  for (const auto number : holders.named) {
    group.members.push_back(link_for(writer.contents.entries[number]));
  }
  if (const auto more = holders.count - holders.named.size(); more > 0) {
    group.members.push_back({writer.words.count("and_more", more)});
  }
  return {.name = {readable_url(name)}, .groups = {std::move(group)}};
}

/// What the most pages refer to comes first. `finish` may add to each item.
PagedList holder_list(const PageWriter& writer, const std::string& name,
                      const std::map<std::string, Holders>& found,
                      std::function<void(const std::string&, Item&)> finish = {}) {
  std::vector<const std::pair<const std::string, Holders>*> order;
  order.reserve(found.size());
  for (const auto& finding : found) order.push_back(&finding);
  std::ranges::stable_sort(order, std::greater{}, [](auto* each) { return each->second.count; });
  return {name,
          writer.words.say("list_" + name),
          found.size(),
          [&writer, order = std::move(order), finish = std::move(finish)](std::size_t index) {
            const auto& [target, holders] = *order[index];
            auto item = item_with_holders(writer, target, holders);
            if (finish) finish(target, item);
            return item;
          },
          10,
          100};
}

PagedList broken_links(const PageWriter& writer, const PageScan& scan) {
  return holder_list(writer, "broken", scan.broken, [&writer](const auto& url, Item& item) {
    const auto number = writer.find(url);
    if (!number) return;
    const auto& end = *redirect_chain(writer, *number).back();
    item.tag = std::to_string(end.status);
    item.tone = "note";
    if (end.url == url) return;
    item.details = {writer.words.say("row_leads_to", {{"url", readable_url(end.url)}})};
  });
}

/// The addresses after the first, with one that is not in the manifest or closes a loop.
std::vector<Item::Link> redirect_steps(const PageWriter& writer, std::size_t number) {
  const auto chain = redirect_chain(writer, number);
  std::vector<Item::Link> steps(chain.size() - 1);
  std::transform(chain.begin() + 1, chain.end(), steps.begin(),
                 [](const auto* entry) { return link_for(*entry); });
  if (!chain.back()->location.empty()) steps.push_back({readable_url(chain.back()->location)});
  return steps;
}

PagedList redirect_chains(const PageWriter& writer) {
  const auto& entries = writer.contents.entries;
  std::set<std::string_view> targets;
  for (const auto& entry : entries) targets.insert(entry.location);
  std::vector<std::size_t> starts;
  for (std::size_t number = 0; number < entries.size(); ++number) {
    const auto& entry = entries[number];
    if (entry.state != storage::State::redirect || targets.contains(entry.url)) continue;
    if (redirect_steps(writer, number).size() > 1) starts.push_back(number);
  }
  return {"redirects", writer.words.say("list_redirects"), starts.size(),
          [&writer, starts](std::size_t index) {
            auto item = item_for(writer.contents.entries[starts[index]]);
            for (const auto* entry : redirect_chain(writer, starts[index])) {
              if (is_carried_redirect(*entry))
                item.details.push_back(readable_url(entry->url) + ": " +
                                       note_on_carrying(*entry, writer.words));
            }
            auto steps = redirect_steps(writer, starts[index]);
            item.groups.push_back(
                {writer.words.count("redirect_steps", steps.size()), std::move(steps)});
            return item;
          },
          10};
}

/// The soonest to expire comes first.
std::vector<Item> certificate_items(const PageWriter& writer) {
  constexpr std::chrono::days kSoon{30};
  const auto& info = writer.contents.info;
  const auto captured = parse_time(info.finished_at).value_or(Timestamp{});
  std::multimap<Timestamp, Item> by_expiry;
  for (const auto& [origin, facts] : info.hosts) {
    if (facts.certificates.empty()) continue;
    const auto certificate = read_certificate(facts.certificates.front());
    Item item{.name = {origin}, .details = describe(certificate, writer.words)};
    const auto expiry = certificate ? certificate->not_after : Timestamp{};
    const auto left = floor<std::chrono::days>(expiry - captured);
    if (expiry >= captured) {
      item.tag = writer.words.count("certificate_days", static_cast<std::uint64_t>(left.count()));
      item.tone = left < kSoon ? "note" : "good";
    } else if (certificate) {
      item.tag = writer.words.say("certificate_expired");
      item.tone = "bad";
    }
    by_expiry.emplace(expiry, std::move(item));
  }
  std::vector<Item> items;
  items.reserve(by_expiry.size());
  for (auto& dated : by_expiry) items.push_back(std::move(dated.second));
  return items;
}

}  // namespace

Findings list_findings(const PageWriter& writer, const PageScan& scan) {
  Findings findings{{broken_links(writer, scan), redirect_chains(writer),
                     holder_list(writer, "mixed", scan.mixed),
                     holder_list(writer, "hosts", scan.hosts)}};
  if (!scan.embeds.empty()) {
    findings.lists.insert(
        findings.lists.begin(),
        holder_list(writer, "embeds", scan.embeds, [&scan](const auto& url, Item& item) {
          item.text = scan.embed_titles.at(url);
        }));
  }
  for (const auto& list : findings.lists) findings.count += list.size;
  const auto certificates = certificate_items(writer);
  for (const auto& item : certificates) findings.count += item.tone == "good" ? 0 : 1;
  findings.lists.push_back({"certificates", writer.words.say("list_certificates"),
                            certificates.size(),
                            [certificates](std::size_t index) { return certificates[index]; }, 10});
  return findings;
}

}  // namespace sitekeep::report
