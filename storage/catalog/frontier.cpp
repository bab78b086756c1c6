#include "storage/catalog/frontier.hpp"

#include <algorithm>
#include <utility>

#include "common/base/timestamp.hpp"
#include "storage/catalog/entry_row.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::storage {
namespace {

#define SELECT_ITEM                                                                     \
  "SELECT id, url, origin, via, wants, depth, hops, charset, turn, sets_cookie, line, " \
  "dead_letter, setter, nofollow "                                                      \
  "FROM frontier "

FrontierItem read_item(const Row& row) {
  const auto line = row.text(10);
  return {.id = row.integer(0),
          .url = std::string{row.text(1)},
          .origin = std::string{row.text(2)},
          .via = std::string{row.text(3)},
          .wants = static_cast<unsigned>(row.integer(4)),
          .depth = static_cast<int>(row.integer(5)),
          .hops = static_cast<int>(row.integer(6)),
          .referrer_charset = std::string{row.text(7)},
          .turn = row.integer(8),
          .sets_cookie = row.integer(9) != 0,
          .line = line.empty() ? nullptr : std::make_shared<const ManifestEntry>(from_row(line)),
          .setter = std::string{row.text(12)},
          .second_hand = row.integer(13) != 0};
}

}  // namespace

ManifestEntry FrontierItem::entry() const {
  if (!line) throw_damaged_catalog();
  return *line;
}

Frontier::Frontier(Database& catalog)
    : catalog_{catalog},
      last_turn_{catalog.integer("SELECT max(turn) FROM frontier WHERE turn > 0")} {}

std::optional<FrontierItem> Frontier::find(std::string_view url) {
  std::optional<FrontierItem> item;
  catalog_.query(SELECT_ITEM "WHERE url = ?", {url},
                 [&](const Row& row) { item = read_item(row); });
  return item;
}

FrontierItem Frontier::at(std::int64_t id) {
  FrontierItem item;
  catalog_.query(SELECT_ITEM "WHERE id = ?", {id}, [&](const Row& row) { item = read_item(row); });
  return item;
}

void Frontier::add(FrontierItem& item) {
  item.turn = ++last_turn_;
  catalog_.change(
      "INSERT INTO frontier (url, origin, via, wants, depth, hops, charset, turn, setter, "
      "nofollow) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {item.url, item.origin, item.via, item.wants, item.depth, item.hops, item.referrer_charset,
       item.turn, item.setter, std::int64_t{item.second_hand}});
  item.id = catalog_.integer("SELECT last_insert_rowid()");
}

void Frontier::update(const FrontierItem& item) {
  catalog_.change(
      "UPDATE frontier SET via = ?, wants = ?, depth = ?, setter = ?, nofollow = ? WHERE id = ?",
      {item.via, item.wants, item.depth, item.setter, std::int64_t{item.second_hand}, item.id});
}

void Frontier::requeue(FrontierItem& item) {
  item.turn = ++last_turn_;
  catalog_.change(
      "UPDATE frontier SET turn = ?, hops = ?, line = ?, setter = ?, state = max(state, -1) WHERE "
      "id = ?",
      {item.turn, item.hops, item.line ? to_row(*item.line) : "", item.setter, item.id});
}

void Frontier::settle(FrontierItem& item, const Settlement& settlement) {
  item.turn = 0;
  item.line = std::make_shared<const ManifestEntry>(settlement.entry);
  catalog_.change(
      "UPDATE frontier SET turn = 0, state = ?, warc_end = ?, sets_cookie = ?, line = ?, "
      "dead_letter = ? WHERE id = ?",
      {static_cast<std::int64_t>(settlement.entry.state),
       static_cast<std::int64_t>(settlement.warc_end), std::int64_t{settlement.sets_cookie},
       to_row(*item.line), settlement.dead_letter, item.id});
  catalog_.query("SELECT wants, depth FROM frontier WHERE id = ?", {item.id}, [&](const Row& row) {
    item.wants = static_cast<unsigned>(row.integer(0));
    item.depth = static_cast<int>(row.integer(1));
  });
}

std::vector<FrontierItem> Frontier::pending(std::string_view origin, std::int64_t after,
                                            std::int64_t count) {
  std::vector<FrontierItem> items;
  // SQLite uses the partial index only if its condition is spelt out, and takes the first bound.
  catalog_.query(SELECT_ITEM "WHERE origin = ? AND turn > ? AND turn > 0 ORDER BY turn LIMIT ?",
                 {origin, after, count}, [&](const Row& row) { items.push_back(read_item(row)); });
  return items;
}

void Frontier::hold(const FrontierItem& item) {
  catalog_.change("UPDATE frontier SET turn = 0, state = -2, line = '' WHERE id = ?", {item.id});
}

std::vector<FrontierItem> Frontier::take_held(std::int64_t count) {
  // A held URL has the state -2, and -3 once it is taken.
  if (!std::exchange(has_taken_held_, true))
    catalog_.change("UPDATE frontier SET state = -2 WHERE state = -3");
  std::vector<FrontierItem> items;
  catalog_.query(SELECT_ITEM "INDEXED BY held WHERE state = -2 ORDER BY url LIMIT ?", {count},
                 [&](const Row& row) { items.push_back(read_item(row)); });
  for (const auto& item : items)
    catalog_.change("UPDATE frontier SET state = -3 WHERE id = ?", {item.id});
  return items;
}

std::vector<FrontierItem> Frontier::stored_at(const std::string& bare, std::int64_t count) {
  std::vector<FrontierItem> items;
  catalog_.query(SELECT_ITEM
                 "WHERE (url = ?1 OR (url >= ?1 || '?' AND url < ?1 || '@')) AND state = ?2 AND "
                 "turn = 0 ORDER BY url LIMIT ?3",
                 {bare, static_cast<std::int64_t>(State::stored), count},
                 [&](const Row& row) { items.push_back(read_item(row)); });
  return items;
}

std::vector<std::string> Frontier::pending_origins() {
  std::vector<std::string> origins;
  catalog_.query("SELECT DISTINCT origin FROM frontier WHERE turn > 0", {},
                 [&](const Row& row) { origins.emplace_back(row.text(0)); });
  return origins;
}

std::uint64_t Frontier::count_pending() {
  return static_cast<std::uint64_t>(
      catalog_.integer("SELECT count(*) FROM frontier WHERE turn > 0"));
}

std::uint64_t Frontier::count_wanted(unsigned wants) {
  return static_cast<std::uint64_t>(
      catalog_.integer("SELECT count(*) FROM frontier WHERE wants & ? != 0", {wants}));
}

void Frontier::each_settled(State state, const Visit& visit) {
  for (std::int64_t after = 0;;) {
    std::vector<FrontierItem> items;
    catalog_.query(SELECT_ITEM "WHERE id > ? AND turn = 0 AND state = ? ORDER BY id LIMIT 500",
                   {after, static_cast<std::int64_t>(state)},
                   [&](const Row& row) { items.push_back(read_item(row)); });
    if (items.empty()) return;
    for (const auto& item : items) visit(item);
    after = items.back().id;
  }
}

void Frontier::each_sorted(
    const std::function<void(const FrontierItem&, std::string_view)>& visit) {
  catalog_.query(SELECT_ITEM "ORDER BY url", {},
                 [&](const Row& row) { visit(read_item(row), row.text(11)); });
}

void Frontier::forget_beyond(std::uint64_t warc_size) {
  catalog_.change(
      "UPDATE frontier SET turn = ? + id, warc_end = 0, line = '', dead_letter = '' "
      "WHERE warc_end > ?",
      {last_turn_, static_cast<std::int64_t>(warc_size)});
  last_turn_ += catalog_.integer("SELECT max(id) FROM frontier");
  catalog_.change("DELETE FROM robots");
}

void Frontier::save_robots(std::string_view origin, std::string_view url, std::string_view text) {
  catalog_.change("REPLACE INTO robots VALUES (?, ?, ?)", {origin, url, text});
}

void Frontier::each_robots(
    const std::function<void(std::string_view, std::string_view, std::string_view)>& visit) {
  catalog_.query("SELECT origin, url, text FROM robots", {},
                 [&](const Row& row) { visit(row.text(0), row.text(1), row.text(2)); });
}

void Frontier::note_host(const std::string& origin, const std::string& address,
                         const std::vector<std::string>& certificates) {
  constexpr std::size_t kAddressesPerHost = 16;
  const auto noted = origin + " " + address;
  if (std::exchange(last_noted_host_, noted) == noted && certificates.empty()) return;
  HostFacts facts;
  catalog_.query("SELECT line FROM hosts WHERE origin = ?", {origin},
                 [&](const Row& row) { facts = parse_host_line(row.text(0)).second; });
  if (facts.addresses.size() < kAddressesPerHost &&
      std::ranges::count(facts.addresses, address) == 0) {
    facts.addresses.push_back(address);
  } else if (certificates.empty()) {
    return;
  }
  if (facts.certificates.empty()) facts.certificates = certificates;
  catalog_.change("INSERT INTO hosts VALUES (?1, ?2) ON CONFLICT (origin) DO UPDATE SET line = ?2",
                  {origin, to_json_line(origin, facts)});
}

void Frontier::each_host(const std::function<void(std::string_view)>& visit) {
  catalog_.query("SELECT line FROM hosts ORDER BY rowid", {},
                 [&](const Row& row) { visit(row.text(0)); });
}

void Frontier::save_wait(std::string_view address, std::string_view until) {
  catalog_.change("REPLACE INTO waits VALUES (?, ?)", {address, until});
}

Frontier::Waits Frontier::waits() {
  Waits waits;
  catalog_.query("SELECT address, until FROM waits WHERE until > ?", {format_time(current_time())},
                 [&](const Row& row) { waits.emplace(row.text(0), row.text(1)); });
  return waits;
}

bool Frontier::has_waited() { return catalog_.integer("SELECT count(*) FROM waits") > 0; }

void Frontier::clear() {
  catalog_.change("DELETE FROM waits WHERE until <= ?",
                  {format_time(current_time() - std::chrono::days{30})});
  catalog_.change("DELETE FROM hosts");
  catalog_.change("DELETE FROM frontier");
  catalog_.change("DELETE FROM robots");
}

#undef SELECT_ITEM

}  // namespace sitekeep::storage
