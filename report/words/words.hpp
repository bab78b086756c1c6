#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "common/web/reasons.hpp"

namespace sitekeep::report {

/// The messages of one language, from report/words/messages. Any thread may call.
///
/// en.json and ko.json have the same keys. The Korean was written by a language model. A sentence
/// from a capture's record that has no translation, such as a rare failure, stays in English.
class Words {
 public:
  using Messages = std::map<std::string, std::string, std::less<>>;
  using Values = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  /// Throws std::invalid_argument unless `language` is "en" or "ko".
  explicit Words(std::string_view language);

  /// The message with each {name} filled in. An unknown key stands for itself.
  [[nodiscard]] std::string say(std::string_view key, Values values = {}) const;
  /// The same, with `count` for {n}. For 1, KEY_one is preferred.
  [[nodiscard]] std::string count(std::string_view key, std::uint64_t count,
                                  Values values = {}) const;
  /// What a reason means. For http_status, `status` may say more.
  [[nodiscard]] std::string reason(Reason reason, int status = 0) const;

  [[nodiscard]] const Messages& all() const { return messages_; }

 private:
  Messages messages_;
};

}  // namespace sitekeep::report
