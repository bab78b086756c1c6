#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "storage/derived/derived.hpp"
#include "storage/record/database.hpp"

namespace sitekeep::storage {

/// The words of each distinct text, and what each URL held in each capture. However captures came
/// and went, it answers as an index would that was built afresh. Not thread-safe. Throws as
/// Database does.
///
/// A *file* is what a URL held: some bytes, and the way to read them. A *run* says that a URL held
/// one file in every capture from one to another. Results count the captures from 1.
class SearchIndex {
 public:
  /// What a capture says of one URL.
  struct Line {
    std::string key;
    std::string file;  ///< A digest. Empty if the URL was gone, or held no text.
    std::uint64_t size = 0;
    bool is_from_cache = false;
  };
  /// A file that has to be read.
  struct Wanted {
    std::int64_t id = 0;
    std::string file;
    std::uint64_t size = 0;
  };
  struct Reading {
    /// Words with spaces between them.
    [[nodiscard]] static Reading of_words(std::string_view title, std::string_view body,
                                          std::string_view data);

    std::string words;          ///< Empty if there are none.
    std::string digest;         ///< Of `words`.
    std::string packed;         ///< The same, deflated.
    std::string unread;         ///< Why the file could not be read.
    std::string reader;         ///< The version of the other program that read it, if one did.
    std::string partly_unread;  ///< Why `words` may not be all that it says.
  };
  /// As a `reader`, it has every search try the file again.
  static constexpr std::string_view kReadAgain = "again";

  struct Place {
    std::string key;
    std::string capture_id;
  };
  /// A URL held one text from capture `first` to `last`. `next` is the first to say otherwise, or
  /// 0.
  struct Span {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::int64_t next = 0;
    std::int64_t text = 0;
  };
  /// What the index lacks of one capture. Each is a list with spaces between its items.
  struct Omissions {
    std::string kinds;  ///< Of the stored files that are not searched.
    std::string gaps;   ///< The first few URLs that the capture failed to store.
  };
  struct Unread {
    std::string key;
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::string reason;
    bool is_partly = false;
  };

  /// The archive's own index. `derived` must outlive it. Throws DamageError if the index is
  /// damaged, or is from another build or from before an erasure. Whatever has to write throws
  /// StorageError if Derived::publish() does not allow it.
  explicit SearchIndex(const Derived& derived);
  /// A private index in a nameless file, which begins as a copy of the archive's if `copies` and if
  /// that can be used.
  [[nodiscard]] static SearchIndex make_private(const Derived& derived, bool copies);
  [[nodiscard]] bool is_shared() const { return derived_ != nullptr; }
  /// Whether it is from this build, and knows of the snapshot's last erasure.
  [[nodiscard]] bool suits(const Snapshot& snapshot);

  /// Until end_reading() or write(), no other process changes what is read.
  void begin_reading() { database_.run_script("BEGIN"); }
  void end_reading() { database_.commit(); }
  /// Makes the changes in one transaction.
  void write(const std::function<void()>& changes);

  /// Each as name_of() gives it, or with more behind that.
  [[nodiscard]] std::vector<std::string> captures();
  [[nodiscard]] static std::string name_of(const CaptureInfo& capture);
  void add_capture(std::string_view name);
  /// These three are for the capture that was added last.
  void set_omissions(const Omissions& omissions);
  void add_line(const Line& line);
  /// For what cannot be read at all. `reason` is a phrase.
  void add_unreadable(std::string_view key, std::string_view reason);

  /// Visits the files after `id` that were never read, or by another than `reader`, for as long as
  /// `visit` returns true.
  void each_wanted(std::int64_t id, std::string_view reader,
                   const std::function<bool(const Wanted&)>& visit);
  /// Where to find the file's bytes, the newest first.
  [[nodiscard]] std::vector<Place> places_of(const std::string& file, std::int64_t most);
  [[nodiscard]] bool has_reading(const std::string& file, const Reading& reading);
  void set_reading(const std::string& file, const Reading& reading);

  /// Their files stay until drop_unused(), since captures that come next may hold them too.
  void drop_captures(const std::function<bool(const std::string&)>& goes);
  /// Whether drop_unused() is due. Until then, ranks may differ from those of a new index.
  [[nodiscard]] bool has_unused();
  void drop_unused();
  /// Drops the captures that have expired, and leaves no byte of them in the file.
  void forget_expired();

  // `match` is a query of FTS5.

  /// The same query, for the titles and bodies alone.
  [[nodiscard]] static std::string outside_data(std::string_view match);

  /// Visits each URL that ever held a matching text, with all its spans in their order.
  void each_url_matching(
      std::string_view match,
      const std::function<void(const std::string&, const std::vector<Span>&)>& visit);
  /// Sorted.
  [[nodiscard]] std::vector<std::int64_t> texts_matching(std::string_view match);
  /// By text. The best is the lowest.
  [[nodiscard]] std::map<std::int64_t, double> ranks(std::string_view match);
  /// Visits the key of each URL that ever held a text.
  void each_url(const std::function<void(std::string_view)>& visit);
  /// For each capture, in order.
  [[nodiscard]] std::vector<Omissions> omissions();
  /// Each run of a file that was not read, or only in part; by URL and reason, the newest first.
  [[nodiscard]] std::vector<Unread> unread();

 private:
  SearchIndex(const Derived* derived, Database database)
      : derived_{derived}, database_{std::move(database)} {}

  void create_tables(const Snapshot& snapshot);
  void publish(const std::function<void()>& step);
  void add_run(std::string_view key, std::int64_t file, bool is_from_cache);
  /// A capture keeps its number in the tables when others go. This gives its place among them.
  [[nodiscard]] std::function<std::int64_t(std::int64_t)> places_of_numbers();
  /// Runs `sql` with the id, the title, the body and the data of each text that `select` gives.
  void change_words(const char* select, const char* sql);

  const Derived* derived_;  ///< Null if the index is private.
  Database database_;
  std::int64_t number_ = 0;  ///< Of the capture that is being added. The one before has one less.
};

}  // namespace sitekeep::storage
