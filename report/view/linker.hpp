#pragma once

#include <memory_resource>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>

#include "common/web/html/html_token.hpp"
#include "report/view/resolver.hpp"

namespace sitekeep::report {

/// The largest file that gets a viewing copy.
inline constexpr std::size_t kMaxViewedBytes = std::size_t{32} << 20U;

/// The copy would take too much time or memory.
struct TooLargeToView : std::runtime_error {
  TooLargeToView() : std::runtime_error{"too large for a viewing copy"} {}
};

/// What the documents of one viewing copy share: the file itself, and each srcdoc or data: URL.
struct CopyState {
  const Resolver& site;
  const storage::ManifestEntry& entry;
  /// Bytes of work that are left, so that a small file cannot ask for a huge copy.
  std::size_t budget = (std::size_t{16} << 20U) + 16 * std::min(entry.size, kMaxViewedBytes / 4);
  /// One element for each link that leads to nothing captured.
  std::string notes;
  std::unordered_map<std::string, std::size_t> note_numbers;
  std::size_t missing_styles = 0;
  std::vector<const storage::ManifestEntry*> films;  ///< Each time that one is named: its playlist.

  /// Throws TooLargeToView.
  void spend(std::size_t bytes);
};

/// A style sheet that a document uses: a stored file, or else the text of a <style>.
struct UsedSheet {
  const storage::ManifestEntry* file = nullptr;
  std::string css;
  std::string media;
  bool applies = true;  ///< Not if it is an alternative, or stands in a template.
};

/// Turns each address in one document into one that the Resolver gives. No result holds a
/// character that could end an attribute or a CSS url(). An empty one means: leave it out.
class Linker {
 public:
  Linker(CopyState& state, web::Url base, std::string_view charset);

  /// For a document inside this one. Nothing if they are nested too deep.
  [[nodiscard]] std::optional<Linker> nested() const;
  void set_base(std::string_view href);

  /// Where a click leads: to a captured file, or to a note in this page.
  [[nodiscard]] std::string link(std::string_view text);
  void append_link(std::string& out, std::string_view text);
  /// An image, font, sound or imported style sheet.
  [[nodiscard]] std::string resource(std::string_view text);
  /// The source of a <track>. It becomes a data: URL, since no browser takes captions from a file.
  [[nodiscard]] std::string captions(std::string_view text);
  /// What the address leads to, or null.
  [[nodiscard]] const storage::ManifestEntry* stored_file(std::string_view text) {
    return find(text).stored;
  }
  /// The playlist of a captured film, or null.
  [[nodiscard]] const storage::ManifestEntry* film(std::string_view text);
  /// What to show in the place of another host's player that the tag frames; or an empty text.
  [[nodiscard]] std::string foreign_player(const web::HtmlToken& tag);
  [[nodiscard]] std::string style_sheet(std::string_view text);
  /// As resource(), but a small image becomes a data: URL: no browser takes a mask from a file.
  [[nodiscard]] std::string mask(std::string_view text);
  /// A document to show inside this one. With `explain`, one that was not captured gets a note.
  [[nodiscard]] std::string frame(std::string_view text, bool explain);
  /// The target of <use>. No browser takes that from another file, so it is added to sprites().
  [[nodiscard]] std::string symbol(std::string_view text);
  /// SVG elements that the document must hold.
  [[nodiscard]] const std::string& sprites() const { return sprites_; }

  CopyState& state;
  std::vector<UsedSheet> sheets;  ///< In the document's order.
  /// Goes before each id, in a sprite that will become part of a page.
  std::string id_prefix;
  /// Whether the document is an SVG file, which has no notes and takes in no other file.
  bool in_drawing = false;

 private:
  [[nodiscard]] LinkGoal find(std::string_view text, Need need = Need::content);
  /// For the links of a page that a browser drew: to the answer to a form, or to a route.
  [[nodiscard]] std::optional<std::string> rendered_link(std::string_view text);
  [[nodiscard]] std::string link_target(std::string_view text);
  [[nodiscard]] std::string local(std::string_view fragment) const;
  [[nodiscard]] std::string note(std::string_view text, const LinkGoal& goal);
  [[nodiscard]] std::string notice_page(std::string_view key, std::string_view text,
                                        std::string_view why_not, std::string_view name = {});
  [[nodiscard]] std::string data_url(std::string_view text);
  void take_from_sprite(const Drawing& sprite, const std::string& prefix, std::string id);

  web::Url base_;
  std::string charset_;
  unsigned depth_ = 0;
  /// What link() gave for each address up to its "#". Most links of a page are repeats.
  struct KnownLinks {
    std::pmr::monotonic_buffer_resource texts;
    std::pmr::unordered_map<std::string_view, std::string_view> targets{&texts};
  };
  std::unique_ptr<KnownLinks> links_;
  std::map<std::string, std::shared_ptr<const Drawing>> used_sprites_;
  std::set<std::string> taken_ids_;
  std::string sprites_;
};

/// A copy that lasts as long as `memory`.
[[nodiscard]] std::string_view kept_in(std::pmr::monotonic_buffer_resource& memory,
                                       std::string_view text);

/// The start of the id of each note.
inline constexpr std::string_view kNoteId = "sitekeep-note-";

}  // namespace sitekeep::report
