#include "common/content/outline/script_values.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "common/content/structured_text.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

namespace ascii = web::ascii;

constexpr auto kWordBytes = ascii::kAlnum.with("_$").with_range(0x80, 0xFF);

std::string joined_name(const std::string& outer, std::string_view key) {
  constexpr std::size_t kLongestName = 200;
  if (key.empty() || outer.size() > kLongestName) return outer;
  return (outer.empty() ? "" : outer + '.').append(key);
}

/// With its escapes decoded if they are JSON's, and otherwise as it is written.
std::string unquoted(std::string_view literal) {
  const auto inside = literal.substr(1, literal.size() - 2);
  if (inside.find('\\') == std::string_view::npos) return std::string{inside};
  const auto json = nlohmann::json::parse('"' + std::string{inside} + '"', nullptr, false);
  return json.is_string() ? json.get<std::string>() : std::string{inside};
}

class ScriptSplitter {
 public:
  ScriptSplitter(std::string_view source, const std::string& name, int depth,
                 std::vector<Spot>& spots)
      : source_{source}, depth_{depth}, spots_{spots}, open_{name} {}

  void run() {
    constexpr std::size_t kMostValues = 200'000;
    while (skip_space_and_comments() && spots_.size() < kMostValues) take_token();
    code_ += source_.substr(at_);
    has_code_ |= at_ < source_.size();
    end_code();
  }

 private:
  /// Returns whether anything is left.
  bool skip_space_and_comments() {
    while (true) {
      const auto from = std::exchange(at_, ascii::kSpace.skip(source_, at_));
      const auto rest = source_.substr(at_);
      const bool begins_line =
          from == 0 || source_.substr(from, at_ - from).find('\n') != std::string_view::npos;
      if (!begins_line || !(rest.starts_with("//") || rest.starts_with("/*"))) return !rest.empty();
      const auto end = rest.starts_with("//") ? rest.find('\n') : rest.find("*/");
      at_ = end == std::string_view::npos ? source_.size() : at_ + end + (rest[1] == '*' ? 2 : 0);
    }
  }

  /// Where the string that begins here ends, or nothing more than its quote if it does not.
  [[nodiscard]] std::size_t end_of_string() {
    const char quote = source_[at_];
    auto end = std::max(at_, unclosed_until_) + 1;
    for (; at_ >= unclosed_until_ && end < source_.size(); ++end) {
      if (source_[end] == quote) return end + 1;
      if (source_[end] == '\n' && quote != '`') break;
      if (source_[end] == '\\') ++end;
    }
    if (at_ >= unclosed_until_) unclosed_until_ = end;
    return at_ + 1;
  }

  void take_token() {
    static constexpr auto kNumberBytes = kWordBytes.with(".");
    const char first = source_[at_];
    const bool is_quote = first == '"' || first == '\'' || first == '`';
    const bool is_number =
        ascii::is_digit(first) || (first == '-' && ascii::is_digit(ascii::at(source_, at_ + 1)));
    auto end = at_ + 1;
    if (is_quote) end = end_of_string();
    if (is_number || kWordBytes.has(first))
      end = (is_number ? kNumberBytes : kWordBytes).skip(source_, end);
    const auto token = source_.substr(at_, end - at_);
    const bool is_string = is_quote && token.size() > 1;
    const bool may_be_key = last_ == '{' || last_ == ',';
    at_ = end;
    if ((is_string || kWordBytes.has(first)) && may_be_key &&
        ascii::at(source_, ascii::kSpace.skip(source_, end)) == ':') {
      end_code();
      key_ = is_string ? unquoted(token) : token;
    } else if (is_string) {
      add_string(unquoted(token));
    } else if (is_number || token == "true" || token == "false" || token == "null") {
      add_value(std::string{token});
    } else {
      add_code(token);
    }
    last_ = token.back();
  }

  void add_code(std::string_view token) {
    constexpr std::size_t kDeepest = 1000;
    const char first = token.front();
    if (first == '{' || first == '[') {
      if (open_.size() < kDeepest) open_.push_back(joined_name(open_.back(), key_));
      key_.clear();
    } else if (first == '}' || first == ']') {
      if ((last_ == '{' || last_ == '[') && !has_code_) add_value("(empty)");
      if (open_.size() > 1) open_.pop_back();
      key_.clear();
    } else if (first == ',' || first == ';') {
      end_key();
    } else if (first != ':') {
      has_code_ = true;
      if (first == '=' && !last_word_.empty()) key_ = last_word_;
    }
    last_word_ = kWordBytes.has(first) ? token : "";
    if (!code_.empty() && kWordBytes.has(code_.back()) && kWordBytes.has(first)) code_ += ' ';
    code_ += token;
  }

  void add_string(std::string text) {
    constexpr int kDeepest = 2;
    if (depth_ == kDeepest || text.find("\":") == std::string::npos) {
      add_value(std::move(text));
      return;
    }
    end_code();
    ScriptSplitter{text, joined_name(open_.back(), key_), depth_ + 1, spots_}.run();
  }

  void add_value(std::string value) {
    end_code();
    spots_.push_back({.kind = Spot::Kind::data,
                      .lead = joined_name(open_.back(), key_),
                      .value = std::move(value)});
  }

  /// A key whose value is code goes with that code.
  void end_key() {
    if (!key_.empty()) end_code();
    key_.clear();
  }

  void end_code() {
    if (has_code_) {
      spots_.push_back({.kind = Spot::Kind::code,
                        .lead = joined_name(open_.back(), key_),
                        .value = std::move(code_)});
    }
    code_.clear();
    has_code_ = false;
  }

  std::string_view source_;
  int depth_;
  std::vector<Spot>& spots_;
  std::vector<std::string> open_;  ///< The name of each open object or array.
  std::size_t at_ = 0;
  std::size_t unclosed_until_ = 0;  ///< Quotes before this begin no string.
  char last_ = '\0';
  std::string_view last_word_;
  std::string key_;
  std::string code_;
  bool has_code_ = false;  ///< Whether `code_` holds more than the punctuation of JSON.
};

}  // namespace

std::vector<Spot> script_values(std::string_view source, const std::string& name) {
  source = ascii::trim(source);
  const auto sorted =
      source.starts_with('{') || source.starts_with('[') ? json_lines(source) : std::nullopt;
  std::vector<Spot> spots;
  ScriptSplitter{sorted ? std::string_view{*sorted} : source, name, 0, spots}.run();
  return spots;
}

}  // namespace sitekeep::content
