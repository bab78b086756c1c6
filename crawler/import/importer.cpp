#include "crawler/import/importer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "common/base/error.hpp"
#include "common/base/programs.hpp"
#include "common/base/text.hpp"
#include "crawler/import/erasure_risk.hpp"
#include "crawler/import/input_copy.hpp"
#include "crawler/import/readers/formats.hpp"
#include "crawler/import/readers/readers.hpp"
#include "crawler/import/registration.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::ingest {
namespace {

namespace fs = std::filesystem;

/// A folder in tmp/, laid out as an archive, that is gone when the import ends.
struct Staging : storage::Archive {
  explicit Staging(const storage::Archive& archive) : Archive{archive.tmp() / "sitekeep-import"} {
    fs::remove_all(root());
  }
  ~Staging() {
    std::error_code left_for_the_next;
    fs::remove_all(root(), left_for_the_next);
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
};

/// Of a folder of WARCs, only those at its top are read.
void note_unread_files(const Input& input, const std::vector<std::string>& read,
                       Collector& collector) {
  auto unread = input.names();
  std::erase_if(unread, [&](const auto& name) { return std::ranges::binary_search(read, name); });
  if (unread.empty()) return;
  const auto others = std::ranges::stable_partition(unread, [](const std::string& name) {
    const auto dotted = to_lower(name) + ".";
    return std::ranges::any_of(std::array{".warc.", ".arc.", ".wacz."}, [&](const char* ending) {
      return dotted.find(ending) != std::string::npos &&
             dotted.find(".sha256") == std::string::npos && !dotted.ends_with(".done.");
    });
  });
  const auto sentence =
      fmt::format("Only the WARCs at the top of the folder were read, and not {}, such as {}.",
                  format_count(unread.size(), "other file"), valid_utf8(unread.front()));
  collector.warn(sentence);
  if (others.begin() != unread.begin()) collector.collected.info.incomplete_reason = sentence;
}

class Import {
 public:
  Import(const storage::Writer& writer, const fs::path& path, const ImportSettings& settings,
         Attempt& attempt)
      : writer_{writer}, path_{path}, settings_{settings}, attempt_{attempt} {
    crawl_.scope.keep_session_ids = settings.keep_session_ids;
    crawl_.limits.max_decoded_size = settings.max_decoded_size;
    facts_ = {.at = attempt.at, .name = valid_utf8(path.filename().string())};
  }

  void run() {
    const auto id = archive_.free_id(attempt_.at);
    make_folders(staging_.capture(id));
    Collector collector{staging_, id, crawl_, settings_.progress};
    const auto reading = is_directory(path_) ? read_folder(path_, collector) : read_file(collector);
    attempt_.note(Step::complete, reading.complete);
    attempt_.note(Step::check, reading.check);
    collector.sync();
    collector.collected.info.id = id;
    enter(convert(collector), std::move(collector.collected.info));
  }

  /// Where a failure of our own machine is noted.
  Step step = Step::copy;

 private:
  void identified(Format format) {
    attempt_.format = facts_.format = to_string(format);
    attempt_.note(Step::identify, fmt::format("it is {}", describe(format)));
    step = Step::convert;
  }

  void require_unchanged() {
    if (input_stamp(path_) == attempt_.stamp) return;
    throw BadInput{Step::complete,
                   "it changed while it was read, so it is still being written; import it again "
                   "when it is finished"};
  }

  void note_copy(std::string phrase) {
    attempt_.sha256 = facts_.sha256;
    if (check_side_file(path_, side_digest_)) phrase += ", and it matches the .sha256 file";
    attempt_.note(Step::copy, phrase);
  }

  Reading read_file(Collector& collector) {
    const auto copy = staging_.root() / "input";
    copy_input(snapshot_, path_, copy, facts_, settings_.progress);
    side_digest_ = facts_.sha256;
    require_unchanged();
    note_copy(
        fmt::format("it has {} with the SHA-256 {}", format_size(facts_.size), facts_.sha256));
    const auto file = File::open_to_read(copy);
    std::string start(8192, '\0');
    start.resize(file.read_at(0, start.data(), start.size()));
    const auto kind = identify_file(start);
    if (kind == FileKind::wget_log) return read_folder(path_.parent_path(), collector);
    if (kind == FileKind::warc) {
      identified(Format::warc);
      return read_warcs({{"", [&](const auto& sink) { file.read_all(sink); }}}, snapshot_,
                        collector);
    }
    Input input{reading_input([&] { return open_zip(copy); })};
    return read_files(input, identify_files(input), copy, collector);
  }

  /// Each file is hashed as it is copied into the WARC.
  Reading read_folder(const fs::path& folder, Collector& collector) {
    Input input{reading_input([&] { return open_folder(folder); })};
    const auto found = folder == path_ ? identify_files(input)
                                       : Identified{Format::wget, {path_.filename().string()}};
    auto reading = read_files(input, found, folder, collector);
    // Our own writing would count as a change.
    if (!archive_.root().string().append("/").starts_with(canonical(folder).string() + "/")) {
      require_unchanged();
    }
    const auto digested = input.digest();
    facts_.sha256 = digested.sha256;
    facts_.size = digested.size;
    note_copy(fmt::format("{} of {} were read, whose list has the SHA-256 {}",
                          format_count(input.count_read(), "file"), format_size(facts_.size),
                          facts_.sha256));
    return reading;
  }

  Reading read_files(Input& input, const Identified& found, const fs::path& place,
                     Collector& collector) {
    identified(found.format);
    if (found.format == Format::report || input.has("sitekeep/capture.json")) {
      const auto problem = reading_input([&] { return settings_.check_report(place); });
      if (!problem.empty()) throw BadInput{Step::check, problem};
    }
    switch (found.format) {
      case Format::wacz:
        return read_wacz(input, snapshot_, collector);
      case Format::report:
        return read_report(input, found.names.front(), collector);
      case Format::legacy:
        if (!is_directory(place))
          throw BadInput{Step::identify, "it is a zipped cache; unpack it first"};
        return read_legacy_cache(input, place, settings_.keep_session_ids, collector);
      case Format::httrack:
        return read_httrack(input, collector);
      case Format::wget:
        return read_wget_mirror(input, found.names, collector);
      case Format::warc:
        break;
    }
    std::vector<NamedWarc> warcs;
    warcs.reserve(found.names.size());
    for (const auto& name : found.names) {
      warcs.push_back({name, [&input, name](const auto& sink) { input.read(name, sink); }});
    }
    note_unread_files(input, found.names, collector);
    return read_warcs(warcs, snapshot_, collector);
  }

  std::vector<ImportedVisit> convert(Collector& collector) {
    auto& collected = collector.collected;
    if (collected.entries.empty()) {
      attempt_.warnings = collected.info.warnings;
      throw BadInput{Step::convert, "it holds no answer from an http or https address"};
    }
    auto visits = divide_into_visits(std::move(collected.entries), std::move(collected.unadopted));
    if (!collected.info.started_at.empty() && !collected.info.finished_at.empty()) {
      visits.back().started_at = collected.info.started_at;
      visits.back().finished_at = collected.info.finished_at;
    }
    storage::Counts counts;
    std::uint64_t unadopted = 0;
    for (const auto& visit : visits) {
      for (const auto& entry : visit.entries) counts.add(entry);
      unadopted += visit.unadopted.size();
    }
    attempt_.note(
        Step::convert,
        fmt::format("{} in {}: {} stored, {}, and {} kept but not used as the content of any URL",
                    format_count(counts.urls, "URL"), format_count(visits.size(), "visit"),
                    format_count(counts.stored),
                    format_count(counts.gaps + counts.offsite_gaps, "gap"),
                    format_count(unadopted, "file")));
    return visits;
  }

  void enter(std::vector<ImportedVisit> visits, storage::CaptureInfo info) {
    step = Step::enter;
    std::vector<std::string> holders;
    std::erase_if(visits, [&](const ImportedVisit& visit) {
      settings_.progress.advance();
      const auto found = captures_holding(snapshot_, visit);
      holders.insert(holders.end(), found.begin(), found.end());
      return !found.empty();
    });
    if (visits.empty()) {
      attempt_.outcome = Attempt::Outcome::duplicate;
      attempt_.captures = holders;
      attempt_.note(Step::enter,
                    fmt::format("nothing was added: the archive has the same content in {}",
                                fmt::join(holders, ", ")));
      return;
    }
    const auto erasures = erasures_at_risk(snapshot_, visits);
    if (!erasures.empty() && !settings_.despite_erasure) {
      throw BadInput{
          Step::enter,
          fmt::format("it could bring back what was erased by {}. sitekeep can only leave out "
                      "erased addresses. It cannot recognise erased words, or an erased page with "
                      "another address or none. `sitekeep log` shows the reason for each erasure. "
                      "If you know what "
                      "was erased, import this with --despite-erasure, and then remove it with "
                      "`sitekeep erase --containing WORDS`",
                      erasures)};
    }
    // A visit that had ended before the file grew is still whole.
    std::erase_if(facts_.supersedes,
                  [&](const auto& id) { return std::ranges::count(holders, id) > 0; });
    facts_.software = std::exchange(info.software, software_name());
    info.operator_name = settings_.operator_name;
    info.imported = facts_;
    note_registered(
        register_visits(writer_, staging_, info, std::move(visits), settings_.progress));
    if (erasures.empty()) return;
    attempt_.warnings.push_back(
        fmt::format("This import may have brought back what was erased by {}. Run `sitekeep "
                    "erase --containing WORDS` again, before you replicate or hand out anything.",
                    erasures));
  }

  void note_registered(const Registered& registered) {
    attempt_.outcome = Attempt::Outcome::imported;
    attempt_.supersedes = facts_.supersedes;
    for (const auto& capture : registered.captures) {
      attempt_.captures.push_back(capture.id);
      attempt_.gaps += capture.counts.gaps + (capture.incomplete_reason.empty() ? 0 : 1);
    }
    attempt_.warnings = registered.captures.back().warnings;
    std::ranges::copy(registered.warnings, std::back_inserter(attempt_.warnings));
    auto phrase =
        fmt::format("it is now capture{} {}, and has the newest version of {}",
                    attempt_.captures.size() > 1 ? "s" : "", fmt::join(attempt_.captures, ", "),
                    format_count(registered.newest_files, "URL"));
    if (!facts_.supersedes.empty()) {
      phrase += fmt::format("; it supersedes {}, which was imported when the file was shorter",
                            fmt::join(facts_.supersedes, ", "));
    }
    if (!registered.unfinished.empty()) {
      ++attempt_.gaps;
      phrase +=
          fmt::format("; import it again to bring pages/ up to date ({})", registered.unfinished);
    }
    attempt_.note(Step::enter, phrase);
  }

  const storage::Writer& writer_;
  const storage::Archive& archive_ = writer_.archive();
  storage::Snapshot snapshot_{archive_};
  const fs::path& path_;
  const ImportSettings& settings_;
  Attempt& attempt_;
  Staging staging_{archive_};
  crawl::Settings crawl_;
  storage::ImportFacts facts_;
  std::string side_digest_;  ///< What a .sha256 file would be about.
};

}  // namespace

fs::path input_path(const fs::path& path) {
  const auto whole = absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

Attempt import_path(const storage::Archive& archive, const fs::path& given,
                    const ImportSettings& settings) {
  const auto path = input_path(given);
  if (std::error_code error; !is_regular_file(path, error) && !is_directory(path, error)) {
    throw std::invalid_argument{fmt::format("{} is not a file or folder", given.string())};
  }
  const storage::Writer writer{archive, "import"};
  prepare_for_import(writer);

  Attempt attempt{
      .at = format_time(current_time()), .input = path.string(), .stamp = input_stamp(path)};
  std::optional<Import> job{std::in_place, writer, path, settings, attempt};
  try {
    job->run();
  } catch (const BadInput& error) {
    attempt.note(error.step, error.what(), false);
  } catch (const std::logic_error& error) {
    attempt.note(job->step, error.what(), false);
  } catch (const StorageError& error) {
    attempt.note(job->step, error.what(), false);
    attempt.stamp.clear();
    job.reset();  // On a full disk, this frees the room to say so.
    save_attempt(writer, attempt);
    throw;
  }
  job.reset();
  try {
    save_attempt(writer, attempt);
  } catch (const StorageError& error) {
    attempt.warnings.push_back(
        fmt::format("This attempt is not noted in imports/: {}", error.what()));
  }
  return attempt;
}

}  // namespace sitekeep::ingest
