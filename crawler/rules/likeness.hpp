#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/content/document.hpp"

namespace sitekeep::crawl {

/// A page's text, as far as it shows whether another page says more.
struct Wording {
  Wording() = default;
  explicit Wording(const content::Document& page);
  void add(const Wording& other);

  std::set<std::string> lines;  ///< The title is one.
  std::set<std::string> words;
};

/// One fetched URL of a pattern that is on trial.
struct Sample {
  Wording own;
  Wording base;   ///< Of the page without one of its parameters, or that it calls canonical.
  Wording known;  ///< Of that, and of the other stored pages that it could repeat.
  bool has_new_links = false;
  bool calls_other_canonical = false;
  bool combines_known = false;  ///< Two of its parameters are each known without the other.
  bool marked = false;          ///< By noindex, or by nofollow on every link.
  bool offers_more = false;     ///< It links to its own path with other parameters.
};

enum class Likeness {
  news,  ///< It has content or links of its own.
  part,  ///< It selects from what is known, as a filtered list does.
  copy,  ///< It is its base again.
  view,  ///< It adds nothing, and the site's own signs say that its whole pattern will not.
};

/// For each sample of one pattern. In doubt, `news`: a lost page is worse than a stored copy.
[[nodiscard]] std::vector<Likeness> judge_samples(const std::vector<Sample>& samples);

}  // namespace sitekeep::crawl
