#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sitekeep::cli {

/// A number of bytes, typed as "5000", "500k" or "2 GB".
struct ByteCount {
  std::uint64_t* bytes;
};

/// One of a few words.
struct Choice {
  std::string* word;
  std::vector<std::string> words;
};

/// A whole number within bounds.
struct Number {
  std::int64_t* value;
  std::int64_t least = 0;
  std::int64_t most = INT64_MAX;
};

/// One setting, described once for the command line, --help and the settings file. The target's
/// first value is the default. A duration is typed as seconds ("0.5") or with a unit ("2h").
struct Option {
  using Target = std::variant<bool*, std::string*, std::filesystem::path*, Number, ByteCount,
                              Choice, std::chrono::milliseconds*, std::vector<std::string>*>;

  std::string name;        ///< Without dashes.
  std::string value_name;  ///< As "FILE"; empty for a switch.
  /// Sentences, without the last full stop. The first must do by itself, on one line of --help. A
  /// default that the target's value does not show follows in words, as " [the newest]".
  std::string help;
  Target target;
  bool positional = false;
  std::string group = "Options";
  /// Set if the value may be "env:NAME" or "file:PATH": to what comes between a name and such a
  /// value, as ":" in "USER:SECRET", or to an empty text.
  std::optional<std::string> secret_after;
  bool in_settings = true;
};

/// `option`, which a settings file cannot set: there its name means another command's.
[[nodiscard]] inline Option typed_only(Option option) {
  option.in_settings = false;
  return option;
}

/// `option`, declared to hold a secret.
[[nodiscard]] inline Option secret(Option option, std::string after = "") {
  option.secret_after = std::move(after);
  return option;
}

/// Reads `text` into the option's target; a list gains one item. A switch takes true, false, yes,
/// no, on or off. Throws std::invalid_argument, whose message says what was expected, and reads on
/// from the option's name: "expects a whole number, not 'many'".
void assign(const Option& option, std::string_view text);

/// The target's value as a person would type it. Empty for a switch, a list, nothing and zero.
[[nodiscard]] std::string value_text(const Option& option);

/// Where the SECRET starts in a value of this option: "USER:SECRET" has it after the colon.
[[nodiscard]] std::size_t secret_start(const Option& option, std::string_view value);

}  // namespace sitekeep::cli
