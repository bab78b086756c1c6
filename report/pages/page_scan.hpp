#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "common/content/document.hpp"
#include "report/contents/document_texts.hpp"
#include "report/pages/page_links.hpp"
#include "report/pages/page_writer.hpp"
#include "report/pages/text_files.hpp"
#include "report/view/resolver.hpp"

namespace sitekeep::report {

/// The pages that refer to something.
struct Holders {
  static constexpr std::size_t kMostNamed = 100;

  std::uint64_t count = 0;
  std::vector<std::size_t> named;  ///< The first ones, by their numbers in the manifest.
};

struct PageScan {
  std::map<std::string, Holders> broken;  ///< By the URL that is linked to.
  std::map<std::string, Holders> mixed;   ///< By the URL that is loaded.
  std::map<std::string, Holders> hosts;   ///< By the third party's host.
  std::map<std::string, Holders> embeds;  ///< By the URL of another host's player.
  std::map<std::string, std::string> embed_titles;
  /// For each text file, the number in the manifest from which it counts.
  std::vector<std::size_t> text_starts;
  /// The last version of a URL that is gone.
  struct Gone {
    std::string title;
    std::string path;  ///< That opens it.
  };
  std::map<std::size_t, Gone> gone;  ///< By the number in the manifest.
  /// Why a document, or a part of it, is not searched.
  struct Unread {
    std::string why;
    bool is_partly = false;
  };
  std::map<std::size_t, Unread> unread;  ///< By that number too.
};

/// Takes each stored page, style sheet and text as it is packed. Gives their words, and gathers
/// what their links show.
class PageScanner {
 public:
  /// Entries, by their numbers in the manifest, that one thread takes in turn.
  struct Batch {
    std::vector<std::size_t> entries;
    std::optional<std::size_t> text_file;
    std::vector<storage::DerivedRow> rows;  ///< For end() to keep.

    /// In its text file.
    [[nodiscard]] std::size_t place_of(std::size_t number) const {
      return number - entries.front();
    }
  };
  /// What add_again() needs to know of an entry.
  struct Remarks {
    PageScan::Unread unread;
    bool has_players = false;
  };
  struct Scanned {
    content::Document document;  ///< For a person to read.
    std::string text;            ///< For the text file.
    Remarks remarks;
    bool is_lasting = true;  ///< Not if a reader has failed in a way that may not happen again.
  };

  /// The arguments must outlive the scanner.
  PageScanner(const PageWriter& writer, const Resolver& site);

  /// Whether add() needs the entry's bytes.
  [[nodiscard]] static bool reads(const storage::ManifestEntry& entry);
  /// Every entry once, so ordered that all cores end together. Where a batch ends depends on the
  /// entries near it, so most batches are those of the night before.
  [[nodiscard]] std::vector<Batch> batches();

  // Any thread may call the next five, each with a batch of its own.
  /// `page` is what the making of the entry's copy has read, if anything.
  [[nodiscard]] Scanned add(Batch& batch, std::size_t number, std::string_view body,
                            const PageReader& page);
  /// In place of add(), for bytes that it was given before. False, with nothing done, if their
  /// links are no longer known.
  [[nodiscard]] bool add_again(std::size_t number, const Remarks& remarks);
  void end(const Batch& batch) { links_.keep(batch.rows); }
  /// Only what add() gives for a person to read.
  [[nodiscard]] content::Document document_in(const storage::ManifestEntry& entry,
                                              std::string_view body);
  /// An earlier version is searched if its URL is gone.
  content::Document add_earlier(const storage::ManifestEntry& earlier, std::string_view body);

  /// Adds the text file of the earlier versions to the bag.
  [[nodiscard]] PageScan finish();

 private:
  void add_own_host(std::string_view address);
  [[nodiscard]] bool shows_links(const storage::ManifestEntry& entry) const;
  void note_unread(std::size_t number, const PageScan::Unread& unread);
  void note_links(std::size_t number, const PageLinks& found);

  const PageWriter& writer_;
  const Resolver& site_;
  const std::vector<storage::ManifestEntry>& entries_;
  LinkSource links_{writer_.snapshot, writer_.contents.info};
  DocumentTexts texts_{writer_.snapshot};
  std::set<std::string, std::less<>> own_hosts_;
  std::unordered_set<std::string_view> dead_ends_;
  std::mutex mutex_;
  PageScan found_;
  PlacedTexts gone_;
};

/// The entry, and each one that its redirects lead to. Ends before one would be repeated.
[[nodiscard]] std::vector<const storage::ManifestEntry*> redirect_chain(const PageWriter& writer,
                                                                        std::size_t number);

/// Whether the server said that nothing is there.
[[nodiscard]] bool is_gone(const storage::ManifestEntry& entry);

}  // namespace sitekeep::report
