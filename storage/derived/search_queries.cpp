#include <algorithm>

#include "storage/derived/search_index.hpp"

// What a SearchIndex is asked.

namespace sitekeep::storage {
namespace {

/// Takes the runs of one URL in their order, without those that could not be read: of such a
/// version nobody knows whether it holds a phrase.
void extend_spans(std::vector<SearchIndex::Span>& spans, SearchIndex::Span run, bool from_cache) {
  if (from_cache) {  // A copy from a cache says nothing of the site, once the URL is known.
    if (!spans.empty()) return;
    run.last = run.first;
  }
  const bool is_open = !spans.empty() && spans.back().next == 0;
  if (is_open && spans.back().text == run.text) {
    spans.back().last = run.last;
    return;
  }
  if (is_open) spans.back().next = run.first;
  if (run.text != 0) spans.push_back(run);
}

}  // namespace

std::function<std::int64_t(std::int64_t)> SearchIndex::places_of_numbers() {
  std::vector<std::int64_t> numbers;
  database_.query("SELECT number FROM captures ORDER BY number", {},
                  [&](const Row& row) { numbers.push_back(row.integer(0)); });
  return [numbers = std::move(numbers)](std::int64_t number) {
    return std::ranges::upper_bound(numbers, number) - numbers.begin();
  };
}

void SearchIndex::each_wanted(std::int64_t id, std::string_view reader,
                              const std::function<bool(const Wanted&)>& visit) {
  for (bool goes_on = true; goes_on;) {
    std::vector<Wanted> some;
    // SQLite uses a partial index only if its condition is spelt out.
    database_.query(
        "SELECT id, digest, size FROM files INDEXED BY files_with_reader "
        "WHERE reader != '' AND reader != ? AND id > ? AND "
        "EXISTS (SELECT 1 FROM runs WHERE file = id) ORDER BY id LIMIT 500",
        {reader, id}, [&](const Row& row) {
          id = row.integer(0);
          some.push_back(
              {id, std::string{row.text(1)}, static_cast<std::uint64_t>(row.integer(2))});
        });
    goes_on = !some.empty() && std::ranges::all_of(some, visit);
  }
}

std::vector<SearchIndex::Place> SearchIndex::places_of(const std::string& file, std::int64_t most) {
  std::vector<Place> places;
  database_.query(
      "SELECT key, substr(name, 1, instr(name, ' ') - 1) FROM files "
      "CROSS JOIN runs ON file = files.id CROSS JOIN urls ON urls.id = url "
      "CROSS JOIN captures ON number = last WHERE digest = ? ORDER BY last DESC, key LIMIT ?",
      {file, most}, [&](const Row& row) {
        places.push_back({std::string{row.text(0)}, std::string{row.text(1)}});
      });
  return places;
}

std::string SearchIndex::outside_data(std::string_view match) {
  return "{title body} : (" + std::string{match} + ')';
}

void SearchIndex::each_url_matching(
    std::string_view match,
    const std::function<void(const std::string&, const std::vector<Span>&)>& visit) {
  const auto place_of = places_of_numbers();
  std::vector<Span> spans;
  database_.query(
      "SELECT id, key FROM urls WHERE id IN (SELECT url FROM words CROSS JOIN files ON "
      "text = words.rowid CROSS JOIN runs ON file = files.id WHERE words MATCH ?)",
      {match}, [&](const Row& url) {
        spans.clear();
        database_.query(
            "SELECT first, last, text, from_cache FROM runs LEFT JOIN files ON files.id = file "
            "WHERE url = ? AND (file = 0 OR unread = '') ORDER BY first",
            {url.integer(0)}, [&](const Row& run) {
              extend_spans(spans,
                           {place_of(run.integer(0)), place_of(run.integer(1)), 0, run.integer(2)},
                           run.integer(3) != 0);
            });
        visit(std::string{url.text(1)}, spans);
      });
}

std::vector<std::int64_t> SearchIndex::texts_matching(std::string_view match) {
  std::vector<std::int64_t> texts;
  database_.query("SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid", {match},
                  [&](const Row& row) { texts.push_back(row.integer(0)); });
  return texts;
}

std::map<std::int64_t, double> SearchIndex::ranks(std::string_view match) {
  std::map<std::int64_t, double> ranks;
  database_.query("SELECT rowid, bm25(words, 50, 1, 0.2) FROM words WHERE words MATCH ?", {match},
                  [&](const Row& row) { ranks[row.integer(0)] = row.real(1); });
  return ranks;
}

std::vector<SearchIndex::Omissions> SearchIndex::omissions() {
  std::vector<Omissions> all;
  database_.query("SELECT left_out, gaps FROM captures ORDER BY number", {}, [&](const Row& row) {
    all.push_back({std::string{row.text(0)}, std::string{row.text(1)}});
  });
  return all;
}

std::vector<SearchIndex::Unread> SearchIndex::unread() {
  const auto place_of = places_of_numbers();
  std::vector<Unread> files;
  database_.query(
      "SELECT key, first, last, iif(unread = '', partly_unread, unread) AS reason, unread = '' "
      "FROM files INDEXED BY unread_files "
      "CROSS JOIN runs ON file = files.id CROSS JOIN urls ON urls.id = url "
      "WHERE unread != '' OR partly_unread != '' ORDER BY key, reason, last DESC",
      {}, [&](const Row& row) {
        files.push_back({std::string{row.text(0)}, place_of(row.integer(1)),
                         place_of(row.integer(2)), std::string{row.text(3)}, row.integer(4) != 0});
      });
  return files;
}

}  // namespace sitekeep::storage
