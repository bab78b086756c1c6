#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/content/outline/outline_reader.hpp"
#include "common/content/outline/style_rules.hpp"
#include "report/changes/spots/pairing.hpp"
#include "report/changes/stored_files.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// An element whose tag, classes, id or style differ in a way that may change how it looks.
struct Restyled {
  Spot before;
  Spot after;
  Fingerprint column;
};

/// Tells a class that a style sheet acts on from one that does nothing. Any thread may call.
///
/// A tag, a class or an id counts if one of the page's style sheets acts on it. An id that is made
/// of plain words always counts, since a link may lead to it. So does such a class on a page with
/// scripts, since a script may style it. Tags that hide or shrink their content, such as <details>
/// and <small>, count too, but others such as <b> do not. A class whose rules are the same under a
/// new name is noise in the page, though its style sheet is still listed as changed.
class Styling {
 public:
  /// The arguments must outlive the object.
  Styling(const storage::Snapshot& snapshot, content::OutlineReader& reader,
          const StoredFiles& files)
      : snapshot_{snapshot}, reader_{reader}, files_{files} {}

  /// Looks at the elements around each pair. If one of a page's style sheets is not stored, every
  /// class and id counts.
  [[nodiscard]] std::vector<Restyled> compare(const Outline& before, const Outline& after,
                                              const std::vector<SpotPair>& pairs);

 private:
  struct Sheet {
    content::StyleRules rules;
    std::vector<std::string> imports;
  };
  /// All that styles one page.
  struct Sheets {
    std::vector<std::shared_ptr<const Sheet>> known;
    bool are_all_known = true;

    [[nodiscard]] std::uint64_t effect_of(const std::string& name) const;
  };

  [[nodiscard]] static std::shared_ptr<const Sheet> sheet_of(const Outline& outline);
  [[nodiscard]] std::shared_ptr<const Sheet> stored_sheet(StoredFiles::Side side,
                                                          const std::string& url);
  [[nodiscard]] Sheets sheets_of(const Outline& page, StoredFiles::Side side);
  [[nodiscard]] static std::vector<std::uint64_t> looks_of(const Outline& page, const Sheets& own,
                                                           const Sheets& other);

  const storage::Snapshot& snapshot_;
  content::OutlineReader& reader_;
  const StoredFiles& files_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Sheet>> sheets_;  ///< By address and digest.
};

}  // namespace sitekeep::report
