#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string_view>

#include "cli/options/command.hpp"

namespace sitekeep::cli {

/// Writes to standard output, as it is. If that is a pipe whose reader has gone, as `head` does,
/// the text is dropped, so that the command finishes its work and exits with its true result.
/// Throws StorageError for any other failure, such as a full disk.
void print_text(std::string_view text);

/// Whether the reader of standard output has gone, so that a long listing may as well end.
[[nodiscard]] bool is_output_unread();

/// Writes one line to standard output, with anything that a terminal would act on escaped.
void print_line(std::string_view line);

/// Writes the object as one line of standard output.
void print_json(const nlohmann::ordered_json& object);

/// Says why the command failed: on standard error, and with `json` also as one object with `error`
/// and `exit` on standard output. Failing to say it is ignored.
void print_failure(std::string_view message, Exit exit, bool json);

}  // namespace sitekeep::cli
