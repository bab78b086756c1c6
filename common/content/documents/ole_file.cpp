#include "common/content/documents/ole_file.hpp"

#include <libolecf.h>

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "common/content/documents/document_child.hpp"

namespace sitekeep::content {
namespace {

using OleItem = std::shared_ptr<libolecf_item_t>;

void require_sound(bool sound) {
  if (!sound) throw Unreadable{ReaderExit::broken};
}

OleItem own_item(libolecf_item_t* item) {
  return {item, [](libolecf_item_t* owned) { libolecf_item_free(&owned, nullptr); }};
}

std::string name_of_item(const OleItem& item) {
  std::array<char, 256> name{};
  require_sound(libolecf_item_get_utf8_name(item.get(),
                                            reinterpret_cast<std::uint8_t*>(name.data()),
                                            name.size(), nullptr) == 1);
  return name.data();
}

std::string bytes_of_item(const OleItem& item) {
  std::uint32_t size = 0;
  require_sound(libolecf_item_get_size(item.get(), &size, nullptr) == 1);
  std::string bytes(size, '\0');
  require_sound(size == 0 || libolecf_stream_read_buffer(
                                 item.get(), reinterpret_cast<std::uint8_t*>(bytes.data()), size,
                                 nullptr) == size);
  return bytes;
}

}  // namespace

OleStreams read_ole_file(const char* path) {
  libolecf_file_t* raw = nullptr;
  require_sound(libolecf_file_initialize(&raw, nullptr) == 1);
  const std::shared_ptr<libolecf_file_t> file{
      raw, [](libolecf_file_t* owned) { libolecf_file_free(&owned, nullptr); }};
  libolecf_item_t* root = nullptr;
  require_sound(libolecf_file_open(raw, path, LIBOLECF_OPEN_READ, nullptr) == 1 &&
                libolecf_file_get_root_item(raw, &root, nullptr) == 1);
  OleStreams streams;
  std::vector<std::pair<std::string, OleItem>> folders{{"", own_item(root)}};
  while (!folders.empty()) {
    const auto [prefix, folder] = std::move(folders.back());
    folders.pop_back();
    int count = 0;
    require_sound(libolecf_item_get_number_of_sub_items(folder.get(), &count, nullptr) == 1);
    for (int index = 0; index < count; ++index) {
      libolecf_item_t* found = nullptr;
      require_sound(libolecf_item_get_sub_item(folder.get(), index, &found, nullptr) == 1);
      const auto item = own_item(found);
      const auto name = prefix + name_of_item(item);
      std::uint8_t type = 0;
      require_sound(libolecf_item_get_type(found, &type, nullptr) == 1);
      if (type == LIBOLECF_ITEM_TYPE_STREAM) {
        require_sound(streams.emplace(name, bytes_of_item(item)).second);
      } else {
        folders.emplace_back(name + '/', item);
      }
    }
  }
  return streams;
}

std::string_view take_bytes(std::string_view& bytes, std::size_t size) {
  require_sound(size <= bytes.size());
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

std::uint32_t take_number(std::string_view& bytes, std::size_t size) {
  std::uint32_t number = 0;
  for (unsigned shift = 0; const unsigned char byte : take_bytes(bytes, size))
    number |= std::uint32_t{byte} << std::exchange(shift, shift + 8);
  return number;
}

}  // namespace sitekeep::content
