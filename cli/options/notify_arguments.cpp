#include "cli/options/notify_arguments.hpp"

namespace sitekeep::cli {

std::vector<Option> notify_options(NotifyArguments& arguments, std::string help) {
  return {
      secret(
          {"notify", "URL",
           std::move(help) +
               ". The address is slack+https://... or teams+https://... for a chat, "
               "smtp://USER:PASSWORD@HOST:PORT/?to=A,B for mail (or smtps://, and the login and "
               "the port may be left out), or a plain https://... for a program, which gets JSON",
           &arguments.addresses}),
      {"public-url", "URL",
       "The address of your reading room. Each message then links to it. The reading room is what "
       "`sitekeep serve` opens",
       &arguments.public_url}};
}

std::vector<Option> all_notify_options(NotifyArguments& arguments, std::string help) {
  auto options = notify_options(arguments, std::move(help));
  options.push_back({"language", "CODE", "The language of the messages: en or ko",
                     Choice{&arguments.language, {"en", "ko"}}});
  options.push_back(
      {"ca-file", "FILE",
       "Also trust the certificate authorities in this file. It is in PEM format, and is needed "
       "for an https server whose certificate your own organisation has issued",
       &arguments.ca_file});
  return options;
}

}  // namespace sitekeep::cli
