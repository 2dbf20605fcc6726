// Puts a job into the HTML page that draws it.
#pragma once

#include <string>

namespace manygpu::timeline {

std::string page_showing(const std::string& job_json);

}  // namespace manygpu::timeline
