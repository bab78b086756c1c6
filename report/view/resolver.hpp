#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/content/phrase/mapped_text.hpp"
#include "common/web/url/url.hpp"
#include "report/view/made_once.hpp"
#include "report/words/words.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::report {

/// A harmless copy of an SVG file.
struct Drawing {
  std::string text;
  /// Of a sprite: the offset and length in `text` of each element with an id, and of each <style>.
  std::map<std::string, std::pair<std::size_t, std::size_t>, std::less<>> parts;
  std::vector<std::pair<std::size_t, std::size_t>> styles;

  [[nodiscard]] std::size_t bytes() const { return text.size(); }
};

/// The last version that the archive has of a URL that is not stored now.
struct LastVersion {
  std::string time;
  std::string capture;
  std::string url;  ///< Of its viewing copy, or empty if that is not at hand.
};

class SheetRules;
/// What style sheets say, by their content. Any number of resolvers may share one.
using SheetCache = MadeOnce<SheetRules>;

/// What a copy takes from a file that it refers to.
enum class Need {
  place,    ///< Only where it lies, and what kind of file it is.
  content,  ///< Also its bytes, digest, size or title.
};

/// Gives the places of some words in a text. They are in order, and do not overlap.
using WordFinder = std::function<std::vector<content::TextSpan>(std::string_view text)>;

/// Where an address leads, after redirects.
struct LinkGoal {
  const storage::ManifestEntry* stored = nullptr;
  std::string fragment;  ///< With its "#", or empty.
  /// Sentences, unless stored; and also if what is stored is a login in place of what was asked
  /// for.
  std::string why_not;
  const LastVersion* last = nullptr;  ///< Of the first address on the way that has one.
};

/// Why a capture has no version of the line's URL, as a sentence.
[[nodiscard]] std::string why_not_stored(const storage::ManifestEntry& entry, const Words& words);

/// A film as one file that a browser plays.
struct FilmCopy {
  std::string url;
  std::string why_not;  ///< Sentences, if there is no `url`.
};

/// Where an address leads in a viewing copy. The rewriter knows nothing else of where files lie.
/// The addresses that it gives are relative to a viewing copy, and safe in an attribute or a CSS
/// url(). Any thread may call.
class Resolver {
 public:
  explicit Resolver(Words words) : words_{std::move(words)} {}
  virtual ~Resolver() = default;

  /// What the capture says of the plain GET of a canonical URL, or null.
  [[nodiscard]] virtual const storage::ManifestEntry* listed(std::string_view url) const = 0;
  /// The stored variant of a URL, or null. A route's `url` has its fragment.
  [[nodiscard]] virtual const storage::ManifestEntry* variant(std::string_view url,
                                                              std::string_view name) const = 0;
  [[nodiscard]] virtual std::string read(const storage::ManifestEntry& entry) const = 0;
  /// `extension` is "html", "css" or "svg".
  [[nodiscard]] virtual std::string copy_url(const storage::ManifestEntry& entry,
                                             std::string_view extension) const = 0;
  /// Of the exact bytes.
  [[nodiscard]] virtual std::string original_url(const storage::ManifestEntry& entry) const = 0;
  /// Of a film that has a transcript.
  [[nodiscard]] virtual FilmCopy joined_film(const storage::ManifestEntry& playlist) const = 0;
  /// Where a link leads without a look at its goal, since that is found out on a click; or nothing.
  /// It may hold "&".
  [[nodiscard]] virtual std::string unchecked_link(const web::Url& /*url*/) const { return {}; }
  /// Of the banner's style sheet.
  [[nodiscard]] virtual std::string style_url() const = 0;
  // These two give markup: the links that the banner starts with, and where the exact bytes are.
  [[nodiscard]] virtual std::string own_links(const storage::ManifestEntry& entry) const = 0;
  [[nodiscard]] virtual std::string whereabouts(const storage::ManifestEntry& entry) const = 0;
  /// Markup for what a reader must know of this copy, in a row of the banner; or nothing.
  [[nodiscard]] virtual std::string remarks(const storage::ManifestEntry& /*entry*/) const {
    return {};
  }
  /// When the capture began, for the notes on what it lacks; or nothing.
  [[nodiscard]] virtual std::string capture_time() const { return {}; }
  [[nodiscard]] virtual const LastVersion* last_version(std::string_view /*url*/) const {
    return nullptr;
  }
  /// Whether the entry's copy takes its times from a date sheet, and so is the same each night.
  [[nodiscard]] virtual bool has_date_sheet(const storage::ManifestEntry& /*entry*/) const {
    return false;
  }
  /// The message for a URL that listed() does not know.
  [[nodiscard]] virtual std::string_view unlisted_key() const { return "view_never_requested"; }

  [[nodiscard]] const Words& words() const { return words_; }
  /// Follows redirects, and prefers a page as it was rendered.
  [[nodiscard]] LinkGoal find(web::Url url, Need need = Need::content) const {
    return follow(std::move(url), need);
  }
  /// Of any film.
  [[nodiscard]] FilmCopy film_copy(const storage::ManifestEntry& playlist) const;
  /// What a link opens: a page, except for a style sheet.
  [[nodiscard]] std::string opening_url(const storage::ManifestEntry& entry) const;

  /// What `make` gave for this key.
  [[nodiscard]] virtual std::shared_ptr<const Drawing> drawing(
      const std::string& key, const std::function<Drawing()>& make) const {
    return drawings_.get(key, make);
  }

  std::shared_ptr<const SheetCache> sheet_rules = std::make_shared<SheetCache>();
  /// If it is set, a copy marks what this finds. Set it before any copy is made.
  WordFinder marked_words;

 protected:
  [[nodiscard]] virtual LinkGoal follow(web::Url url, Need need) const;
  /// Markup for a link that leaves any frame.
  [[nodiscard]] static std::string top_link(std::string_view url, std::string_view label);

 private:
  /// The line that stands for the URL, be that with its session id or its clock taken out.
  [[nodiscard]] const storage::ManifestEntry* line_of(const web::Url& url) const;

  Words words_;
  MadeOnce<Drawing> drawings_;
};

}  // namespace sitekeep::report
