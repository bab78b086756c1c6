#include "report/pages/text_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

#include "common/base/json.hpp"
#include "common/web/text/ascii.hpp"
#include "report/contents/layout.hpp"
#include "report/pages/json_text.hpp"

namespace sitekeep::report {
namespace {

constexpr std::string_view kTextFileStart = "sitekeepData(";
constexpr std::string_view kTextFileEnd = ");\n";

void append_number(std::string& out, std::size_t number) {
  const fmt::format_int digits{number};
  out.append(digits.data(), digits.size());
}

void append_quoted(std::string& out, std::string_view line) {
  static constexpr auto kEscaped =
      web::ascii::ByteSet{"\"\\<"}.with_range(0, 0x1F).with_range(0x80, 0xFF);
  if (kEscaped.find(line) < line.size()) {
    out += script_json(line);
  } else {
    out.append(1, '"').append(line) += '"';
  }
}

}  // namespace

std::string text_file_path(std::size_t number) {
  return fmt::format("{}text-{}.js", kIndexFolder, number);
}

// Each text is an array: its place, and then its lines.
std::string encode_text_file(const PlacedTexts& texts) {
  constexpr std::size_t kUsualLines = 8192;
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::string_view, std::size_t> numbers{kUsualLines, &memory};
  auto file = std::string{kTextFileStart} + '[';
  for (const auto& [place, whole] : texts) {
    append_number(file += file.ends_with('[') ? "[" : ",\n[", place);
    const std::string_view text = whole;
    for (std::size_t begin = 0; begin <= text.size();) {
      const auto line = text.substr(begin, web::ascii::find(text, '\n', begin) - begin);
      begin += line.size() + 1;
      const auto [known, is_new] = numbers.try_emplace(line, numbers.size());
      file += ',';
      is_new ? append_quoted(file, line) : append_number(file, known->second);
    }
    file += ']';
  }
  return file.append("]").append(kTextFileEnd);
}

PlacedTexts decode_text_file(std::string_view file) {
  file.remove_prefix(std::min(file.size(), kTextFileStart.size()));
  file.remove_suffix(std::min(file.size(), kTextFileEnd.size()));
  return read_json_line(file, [](const nlohmann::json& all) {
    PlacedTexts texts;
    std::vector<std::string_view> lines;
    for (const auto& parts : all) {
      auto& text = texts.emplace_back(parts.at(0).get<std::size_t>(), "").second;
      for (std::size_t at = 1; at < parts.size(); ++at) {
        if (parts[at].is_string()) lines.emplace_back(parts[at].get_ref<const std::string&>());
        const auto number = parts[at].is_string() ? lines.size() - 1 : parts[at].get<std::size_t>();
        if (number >= lines.size()) throw std::invalid_argument{"it names a line that it lacks"};
        text.append(at == 1 ? "" : "\n").append(lines[number]);
      }
    }
    return texts;
  });
}

}  // namespace sitekeep::report
