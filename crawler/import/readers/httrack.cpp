// HTTrack rewrites the pages in its mirror, and keeps the server's bytes in hts-cache/new.zip. What
// it knows of each URL stands as raw text in the extra field of the entry's local header. libzip
// does not hand that out, so the entries are walked here.

#include <fmt/format.h>
#include <libdeflate.h>

#include <map>

#include "common/base/decompressors.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/cache/tables/table_reader.hpp"
#include "crawler/import/readers/local_time.hpp"
#include "crawler/import/readers/readers.hpp"

namespace sitekeep::ingest {
namespace {

constexpr std::size_t kLocalHeaderBytes = 30;

std::uint32_t little_endian(std::string_view bytes, std::size_t at, std::size_t count) {
  std::uint32_t value = 0;
  while (count-- > 0) value = value << 8U | static_cast<unsigned char>(bytes[at + count]);
  return value;
}

struct CacheEntry {
  std::string name;
  HeaderFields fields;
  Spool body;
};

class HttrackReader {
 public:
  HttrackReader(Input& input, Collector& collector)
      : input_{input},
        collector_{collector},
        cache_{input.read_into(std::string{kHttrackCache}, collector.new_spool())} {}

  Reading read() {
    read_start();
    read_times();
    while (cache_.read(offset_, 4) == "PK\3\4") take(next_entry());
    const auto after = cache_.read(offset_, 4);
    if (after != "PK\1\2" && after != "PK\5\6") refuse_as_cut();
    read_errors();
    if (input_.has("hts-cache/old.zip")) {
      collector_.warn(
          "hts-cache/old.zip holds HTTrack's run before this one, and is not imported.");
    }
    return {fmt::format("its cache ends after {}", format_count(count_, "URL")),
            "every entry of the cache matches its CRC"};
  }

 private:
  [[noreturn]] void refuse_as_cut() const {
    throw BadInput{Step::complete,
                   fmt::format("{} breaks off after {}: HTTrack is still running, or was killed",
                               kHttrackCache, format_count(count_, "URL"))};
  }

  std::string text_or_empty(const std::string& name) {
    return input_.has(name) ? input_.text(name) : "";
  }

  void read_start() {
    constexpr std::string_view kLabel = "File generated automatically on ";
    const auto text = text_or_empty("hts-cache/doit.log");
    const auto at = text.find(kLabel);
    if (at == std::string::npos) return;
    start_text_ = text.substr(at + kLabel.size(), 25);
    start_ = parse_local_time(start_text_, "%a, %d %b %Y %H:%M:%S");
    if (start_) collector_.warn(std::string{kLocalTimeWarning});
  }

  /// new.txt has each URL's time of day.
  void read_times() {
    const auto text = text_or_empty("hts-cache/new.txt");
    auto last = start_;
    std::chrono::days passed{0};
    for (std::string_view rest = text; !rest.empty();) {
      const auto cells = split(take_line(rest), '\t');
      if (cells.size() < 8) continue;
      std::optional<Timestamp> time;
      if (start_) {
        time = parse_local_time(start_text_.substr(0, 17) + std::string{cells[0]},
                                "%a, %d %b %Y %H:%M:%S");
      }
      if (time) {
        if (*time + passed < *last - std::chrono::hours{2}) ++passed;
        last = time = *time + passed;
      }
      // `httrack --continue` takes a URL from its cache without asking the server.
      logged_[web::percent_decode(cells[7])] = cells[2] == "------" ? std::nullopt : time;
    }
  }

  /// A download that broke off is in neither the cache nor new.txt.
  void read_errors() {
    const auto text = text_or_empty("hts-log.txt");
    collector_.collected.info.software =
        text.starts_with("HTTrack") ? text.substr(0, text.find_first_of("+ \n")) : "HTTrack";
    if (!text.empty() && text.find(" mirror complete in ") == std::string::npos) {
      collector_.collected.info.incomplete_reason =
          "HTTrack's log does not say that the mirror is complete.";
    }
    for (std::string_view rest = text; !rest.empty();) {
      const auto line = take_line(rest);
      const auto code = line.find("\" (-");
      const auto link = line.find(" at link ", code);
      if (link == std::string_view::npos) continue;
      const auto from = line.rfind(" (from ");
      const std::string address{line.substr(link + 9, from - link - 9)};
      const auto url = collector_.address(with_scheme(address));
      const auto quote = line.find('"');
      if (!url) continue;
      collector_.add_gap(*url, "", Reason::connection_lost,
                         fmt::format("HTTrack could not get it: {}",
                                     cut_text(line.substr(quote + 1, code - quote - 1), 200)));
    }
  }

  static std::string with_scheme(const std::string& address) {
    return address.starts_with("https://") || address.starts_with("http://") ||
                   address.starts_with("ftp://")
               ? address
               : "http://" + address;
  }

  CacheEntry next_entry() {
    const auto header = cache_.read(offset_, kLocalHeaderBytes);
    if (header.size() < kLocalHeaderBytes) refuse_as_cut();
    const auto name_size = little_endian(header, 26, 2);
    const auto extra_size = little_endian(header, 28, 2);
    const auto start = offset_ + kLocalHeaderBytes + name_size + extra_size;
    const auto end = start + little_endian(header, 18, 4);
    if (end > cache_.size()) refuse_as_cut();
    CacheEntry entry{cache_.read(offset_ + kLocalHeaderBytes, name_size),
                     HeaderFields::parse(cache_.read(start - extra_size, extra_size)),
                     collector_.new_spool()};
    const auto size = little_endian(header, 22, 4);
    std::uint32_t crc = 0;
    const ByteSink keep = [&](std::string_view piece) {
      if (entry.body.size() + piece.size() > size) throw DecodeError{"it is too long"};
      if (!piece.empty()) crc = libdeflate_crc32(crc, piece.data(), piece.size());
      entry.body.append(piece);
    };
    try {
      const auto inflater = Decompressor::make(Compression::raw_deflate);
      for (offset_ = start; offset_ < end;) {
        const auto piece = cache_.read(offset_, std::min<std::uint64_t>(end - offset_, 1U << 20U));
        offset_ += piece.size();
        std::string_view rest = piece;
        if (little_endian(header, 8, 2) == 0) {
          keep(rest);
        } else if (inflater->write(rest, keep)) {
          offset_ = end;
        }
      }
      if (crc != little_endian(header, 14, 4)) throw DecodeError{"its CRC does not match"};
    } catch (const DecodeError& error) {
      throw BadInput{Step::check, fmt::format("the cache's entry for {} is damaged: {}", entry.name,
                                              error.what())};
    }
    ++count_;
    return entry;
  }

  void take(CacheEntry entry) {
    const auto& fields = entry.fields;
    const auto name = with_scheme(entry.name);
    const auto logged = logged_.find(web::percent_decode(name));
    const auto url = collector_.address(name);
    if (!url) {
      collector_.warn(fmt::format("{} is not a web address, and is left out.", name));
      return;
    }
    const auto time = collector_.date(logged != logged_.end() ? logged->second : start_);
    const int status =
        HeaderFields{"HTTP/1.1 " + std::string{fields.first("X-StatusCode")}}.status();
    if (status != 200) {
      collector_.collected.entries.push_back(
          collector_.describe_status(*url, time, status, fields.first("Location")));
      return;
    }
    if (fields.first("X-In-Cache") == "0" && !load_saved_file(entry, *url, time)) return;
    std::string type{fields.first("Content-Type")};
    if (const auto charset = fields.first("X-Charset"); !charset.empty()) {
      type += fmt::format("; charset={}", charset);
    }
    collector_.add_file(*url, time, type, entry.body);
  }

  /// What HTTrack does not rewrite, it keeps only in the mirror.
  bool load_saved_file(CacheEntry& entry, const web::Url& url, const std::string& time) {
    std::string_view saved = entry.fields.first("X-Save");
    // Older versions write the project's own path before it.
    while (!saved.empty() && !input_.has(saved)) web::ascii::take_until(saved, '/');
    if (saved.empty()) {
      if (entry.fields.first("X-Size") == "0") return true;
      collector_.add_gap(url, time, Reason::missing, "its file is not in the mirror");
      return false;
    }
    const std::string path{saved};
    entry.body = input_.read_into(path, collector_.new_spool());
    if (std::to_string(entry.body.size()) == entry.fields.first("X-Size")) return true;
    const auto message = fmt::format("{} does not have the size that HTTrack recorded.", path);
    collector_.add_gap(url, time, Reason::mismatch, message);
    collector_.add_unadopted(
        {.path = path, .url = url.href(), .reason = Reason::mismatch, .message = message},
        entry.body);
    return false;
  }

  Input& input_;
  Collector& collector_;
  Spool cache_;
  std::uint64_t offset_ = 0;
  std::uint64_t count_ = 0;
  std::string start_text_;
  std::optional<Timestamp> start_;
  std::map<std::string, std::optional<Timestamp>> logged_;  ///< By the percent-decoded URL.
};

}  // namespace

Reading read_httrack(Input& input, Collector& collector) {
  return HttrackReader{input, collector}.read();
}

}  // namespace sitekeep::ingest
