#include "common/web/links/xml_reader.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <memory>

#include "common/web/html/character_references.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

/// expat counts in int, and rereads a token that is split between calls.
constexpr std::size_t kMaxXmlBytes = std::size_t{1} << 29U;

constexpr auto kXmlControls = ascii::ByteSet{"\v\f"}.with_range(0, 8).with_range(14, 31);

void append_xml_escaped(std::string& out, std::string_view characters) {
  static constexpr ascii::ByteSet kMarkup{"&<>\"'"};
  for (const char c : characters) {
    if (kMarkup.has(c)) {
      out += fmt::format("&#{};", static_cast<int>(c));
    } else {
      out += c;
    }
  }
}

/// Mends the faults that generators commonly make, each of which would end the parse.
std::string mend_xml(std::string_view xml) {
  static constexpr ascii::ByteSet kStops{"&<"};
  static constexpr auto kAfterBracket =
      ascii::ByteSet{"/!?_"}.with_range('a', 'z').with_range('A', 'Z');
  std::string out;
  out.reserve(xml.size());
  while (!xml.empty()) {
    std::size_t length = kStops.find(xml, 1);
    if (xml.front() == '&') {
      std::string characters;
      length = read_character_reference(xml, EscapeContext::xml, characters);
      append_xml_escaped(out, length == 0 ? "&" : characters);
      xml.remove_prefix(std::max<std::size_t>(length, 1));
      continue;
    }
    if (const char next = ascii::at(xml, 1);
        xml.front() == '<' && ascii::is_ascii(next) && !kAfterBracket.has(next)) {
      out += "&lt;";
      xml.remove_prefix(1);
      continue;
    }
    if (xml.starts_with("<![CDATA[")) length = std::min(xml.find("]]>"), xml.size());
    if (xml.starts_with("<!--")) length = std::min(xml.find("-->"), xml.size());
    out += xml.substr(0, length);
    xml.remove_prefix(length);
  }
  std::erase_if(out, [](char c) { return kXmlControls.has(c); });
  return out;
}

struct ExpatSession {
  XML_Parser parser;
  XmlEvents& events;
  std::size_t depth = 0;
  bool root_closed = false;
  std::exception_ptr exception;
};

/// Keeps an exception from crossing expat's frames.
template <typename Action>
void in_session(void* user_data, const Action& action) noexcept {
  auto& session = *static_cast<ExpatSession*>(user_data);
  if (session.exception) return;
  try {
    action(session);
  } catch (...) {
    session.exception = std::current_exception();
    XML_StopParser(session.parser, XML_FALSE);
  }
}

void on_xml_start(void* user_data, const char* name, const char** attributes) {
  in_session(user_data, [&](ExpatSession& session) {
    const std::string_view qualified = name;
    ++session.depth;
    session.events.open(qualified.substr(qualified.rfind(':') + 1),
                        XmlAttributes{qualified, attributes});
  });
}

void on_xml_end(void* user_data, const char*) {
  in_session(user_data, [](ExpatSession& session) {
    session.root_closed = --session.depth == 0;
    session.events.close();
  });
}

void on_xml_text(void* user_data, const char* text, int length) {
  in_session(user_data, [&](ExpatSession& session) {
    session.events.text({text, static_cast<std::size_t>(length)});
  });
}

}  // namespace

std::string_view XmlAttributes::get(std::string_view name) const {
  for (const char* const* pair = pairs_; *pair != nullptr; pair += 2) {
    if (name == pair[0]) return pair[1];
  }
  return {};
}

std::vector<std::pair<std::string_view, std::string_view>> XmlAttributes::all() const {
  std::vector<std::pair<std::string_view, std::string_view>> pairs;
  for (const char* const* pair = pairs_; *pair != nullptr; pair += 2)
    pairs.emplace_back(pair[0], pair[1]);
  return pairs;
}

std::string read_xml(std::string_view xml, XmlEvents& events) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{
      XML_ParserCreate("UTF-8"), XML_ParserFree};
  if (!parser) throw std::bad_alloc{};
  ExpatSession session{parser.get(), events};
  XML_SetUserData(parser.get(), &session);
  XML_SetElementHandler(parser.get(), on_xml_start, on_xml_end);
  XML_SetCharacterDataHandler(parser.get(), on_xml_text);

  const std::string mended = mend_xml(xml);
  XML_Parse(parser.get(), mended.data(), static_cast<int>(std::min(mended.size(), kMaxXmlBytes)),
            XML_TRUE);
  if (session.exception) std::rethrow_exception(session.exception);
  if (session.root_closed) return {};

  const XML_Error error = XML_GetErrorCode(parser.get());
  if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
      error == XML_ERROR_UNCLOSED_CDATA_SECTION) {
    return "the XML is cut short, so its last entries may be missing";
  }
  return fmt::format("the XML is faulty in line {} of its root element ({}); the rest was not read",
                     XML_GetCurrentLineNumber(parser.get()), XML_ErrorString(error));
}

}  // namespace sitekeep::web
