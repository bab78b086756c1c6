#pragma once

#include <string>
#include <string_view>

namespace sitekeep::content {

enum class Detail {
  words,  ///< What a visitor reads.
  data,   ///< Also the values in scripts, in controls, and in attributes that are meant to be read.
};

struct PageWords {
  std::string title;
  std::string text;  ///< A line for each block. White space is not collapsed yet.
  std::string data;  ///< A line for each value.
};

/// By the tokenizer, in linear time.
[[nodiscard]] PageWords words_of_page(std::string_view html, Detail detail);

/// The strings and numbers in JSON or in a script, each on a line, and the keys that are words.
[[nodiscard]] std::string words_of_data(std::string_view source);

}  // namespace sitekeep::content
