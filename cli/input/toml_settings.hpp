#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::cli {

/// One `key = value` of a settings file.
struct Setting {
  std::string key;
  std::uint32_t line = 0;
  std::vector<std::string> values;  ///< As they would be typed after a flag.
  bool is_list = false;
};

/// In the order of their lines. Throws std::invalid_argument, starting with "line N: ".
[[nodiscard]] std::vector<Setting> parse_settings(std::string_view toml);

/// The quoted texts that follow `key =`, in a file that need not be valid TOML.
[[nodiscard]] std::vector<std::string> salvage_texts(std::string_view toml, std::string_view key);

}  // namespace sitekeep::cli
