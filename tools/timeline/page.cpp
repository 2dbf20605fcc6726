#include "page.hpp"

#include <string_view>

#include "page_template.hpp"

namespace manygpu::timeline {
namespace {

// Only a '<' can end a script element or change how it is parsed, and JSON has it only in strings.
std::string safe_in_script(const std::string& json) {
  std::string safe;
  for (const char character : json) {
    if (character == '<') {
      safe += "\\u003c";
    } else {
      safe += character;
    }
  }
  return safe;
}

}  // namespace

std::string page_showing(const std::string& job_json) {
  constexpr std::string_view gap = "{{job}}";
  std::string page = page_template;
  page.replace(page.find(gap), gap.size(), safe_in_script(job_json));
  return page;
}

}  // namespace manygpu::timeline
