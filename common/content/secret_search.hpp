#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/phrase/mapped_text.hpp"

namespace sitekeep::content {

/// What stands in a redacted copy or address where a secret stood.
inline constexpr std::string_view kHiddenSecret = "[redacted]";

/// Passwords, keys and tokens, to find in text of any charset that extends ASCII: in the escapes of
/// HTML, URLs, JavaScript and CSS, in Base64, and across inline tags. Unlike a Phrase, a secret
/// matches only letter for letter. One that is a plain word or a number matches only as a whole
/// word, and not as a name in markup or code. Copies are cheap, and any thread may read one.
class SecretSearch {
 public:
  /// Does nothing if the secret is so short that it would match innocent text.
  void add(std::string_view secret);
  void add_all(const SecretSearch& others);
  /// Forgets all but the secrets that were added last.
  void keep_newest(std::size_t count);
  [[nodiscard]] bool empty() const { return secrets_.empty(); }

  /// In order. Secrets that overlap give one span, so that no end of either shows.
  [[nodiscard]] std::vector<TextSpan> find_in(std::string_view text) const;
  /// The text with `mark` for each span of find_in().
  [[nodiscard]] std::string hide(std::string_view text,
                                 std::string_view mark = kHiddenSecret) const;

 private:
  struct Secret {
    std::string text;
    std::vector<std::string> spellings;
    bool is_plain_word = false;
  };

  [[nodiscard]] std::vector<TextSpan> find_as_written(std::string_view text) const;
  [[nodiscard]] std::vector<TextSpan> find_across_tags(std::string_view text) const;

  std::vector<std::shared_ptr<const Secret>> secrets_;
};

}  // namespace sitekeep::content
