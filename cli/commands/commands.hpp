#pragma once

#include "cli/options/command.hpp"

namespace sitekeep::cli {

[[nodiscard]] Command capture_command(const CommandTable& commands);
[[nodiscard]] Command init_command();
[[nodiscard]] Command check_command(const CommandTable& commands);
[[nodiscard]] Command schedule_command(const CommandTable& commands);
[[nodiscard]] Command report_command();
[[nodiscard]] Command verify_command(const CommandTable& commands);
[[nodiscard]] Command diff_command();
[[nodiscard]] Command changes_command();
[[nodiscard]] Command exhibit_command(const CommandTable& commands);
[[nodiscard]] Command audit_command(const CommandTable& commands);
[[nodiscard]] Command restore_command();
[[nodiscard]] Command replicate_command();
[[nodiscard]] Command erase_command();
[[nodiscard]] Command expire_command();
[[nodiscard]] Command log_command(const CommandTable& commands);
[[nodiscard]] Command review_command();
[[nodiscard]] Command hold_command();
[[nodiscard]] Command retain_command(const CommandTable& commands);
[[nodiscard]] Command list_command();
[[nodiscard]] Command history_command();
[[nodiscard]] Command cat_command();
[[nodiscard]] Command score_command();
[[nodiscard]] Command search_command(const CommandTable& commands);
[[nodiscard]] Command serve_command(const CommandTable& commands);
[[nodiscard]] Command import_command();
[[nodiscard]] Command deliver_command();
[[nodiscard]] Command notify_command();
[[nodiscard]] Command status_command(const CommandTable& commands);

}  // namespace sitekeep::cli
