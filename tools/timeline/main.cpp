#include <filesystem>
#include <iostream>
#include <string>
#include <system_error>
#include <vector>

#include "files.hpp"
#include "job.hpp"
#include "page.hpp"
#include "trace_reader.hpp"

namespace {

constexpr int bad_input = 2;

constexpr char usage[] = R"(usage: manygpu-timeline TRACE.json OUT.html
Turns a trace from the ManyGPU simulator into one HTML page that works offline.
Given the trace of any process of a job (run.json, run.1.json, ...), it draws all the processes.
example: MANYGPU_SIM=trace=run.json ./program && manygpu-timeline run.json run.html
)";

void say(const std::string& words) { std::cerr << "manygpu-timeline: " << words << '\n'; }

int refuse(const std::string& reason) {
  say(reason);
  return bad_input;
}

int convert(const std::string& trace, const std::string& page) {
  using namespace manygpu::timeline;
  try {
    const Job job = read_job(trace);
    for (const std::filesystem::path& file : job.files) {
      std::error_code ignored;
      if (std::filesystem::equivalent(file, page, ignored)) {
        return refuse("the page would overwrite the trace " + file.string());
      }
    }
    write_file(page, page_showing(job.json()));
    for (const std::string& gap : job.gaps) say(gap);
    return 0;
  } catch (const BadTrace& error) {
    return refuse(error.what() + std::string("\nMANYGPU_SIM=trace=FILE writes a new trace."));
  } catch (const std::system_error& error) {
    return refuse(error.what());
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2) return convert(words[0], words[1]);
  const bool asked = words.size() == 1 && (words[0] == "--help" || words[0] == "-h");
  (asked ? std::cout : std::cerr) << usage;
  return asked ? 0 : bad_input;
}
