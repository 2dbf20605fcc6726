#include "driver/targets.hpp"

#include <charconv>

#include "errors.hpp"
#include "text.hpp"

namespace simcc {
namespace {

constexpr int simulated_capability = 90;
constexpr int oldest_capability = known_capabilities.front();

bool suits_every_gpu(std::string_view name) {
  return is_one_of(name, {"native", "all", "all-major"});
}

bool is_virtual(std::string_view name) { return starts_with(name, "compute_"); }

// 90 for sm_90, compute_90 and sm_90a; 0 for a name with no such number.
int capability_of(std::string_view name) {
  const std::size_t underscore = name.find('_');
  if (underscore == std::string_view::npos) return 0;
  int number = 0;
  std::from_chars(name.data() + underscore + 1, name.data() + name.size(), number);
  return number > 0 && number < 1000 ? number : 0;
}

int require_capability(const std::string& name) {
  if (const int capability = capability_of(name)) return capability;
  throw Refusal(concat("'", name, "' is not a GPU architecture; try sm_90"));
}

std::string macro_listing(const char* macro, const std::set<int>& capabilities) {
  std::string list;
  for (const int capability : capabilities) {
    list += concat(list.empty() ? "" : ",", std::to_string(capability));
  }
  return concat("-D", macro, "=", list.empty() ? "0" : list);
}

// Releases of CUDA 13 differ in the architectures from sm_100 on, so any of those is taken.
std::optional<std::string> objection_to(const std::string& name) {
  const int capability = capability_of(name);
  if (capability > 0 && capability < oldest_capability) {
    return concat("CUDA 13 removed the architecture ", name, "; the oldest is sm_75");
  }
  const std::set<int> known(known_capabilities.begin(), known_capabilities.end());
  const bool named_well = is_virtual(name) || starts_with(name, "sm_") || starts_with(name, "lto_");
  if (named_well && (known.count(capability) > 0 || capability >= 100)) return std::nullopt;
  return concat("CUDA 13 has no architecture ", name);
}

}  // namespace

void Targets::set_arch(const std::string& name) {
  if (!suits_every_gpu(name)) newest_ = std::max(newest_, require_capability(name));
  from_arch_and_code_.arch = name;
}

void Targets::add_code(const std::string& list) {
  from_arch_and_code_.codes = from_arch_and_code_.codes + split(list, ",[]\"\\");
}

void Targets::add_gencode(const std::string& specification) {
  if (suits_every_gpu(specification)) return set_arch(specification);
  newest_ = std::max(newest_, require_capability(specification));
  Generation& generation = from_gencode_.emplace_back();
  for (const std::string& item : split(specification, ",[]\"\\ ")) {
    const std::string name = item.substr(item.find('=') + 1);
    if (starts_with(item, "arch=")) {
      generation.arch = name;
    } else if (!name.empty()) {
      generation.codes.push_back(name);
    }
  }
}

int Targets::cuda_arch() const { return 10 * (newest_ > 0 ? newest_ : simulated_capability); }

// Without -code, -arch=sm_90 stands for binary code and PTX, and -arch=compute_90 for PTX.
std::vector<Targets::Generation> Targets::generations() const {
  std::vector<Generation> all = from_gencode_;
  const auto& [arch, codes] = from_arch_and_code_;
  if (!codes.empty()) {
    all.push_back(from_arch_and_code_);
  } else if (capability_of(arch) > 0) {
    const std::string ptx = "compute" + arch.substr(arch.find('_'));
    all.push_back({ptx, {arch, ptx}});
  }
  return all;
}

std::set<int> Targets::capabilities() const {
  std::set<int> named;
  for (const Generation& generation : generations()) named.insert(capability_of(generation.arch));
  return named;
}

Arguments Targets::macros() const {
  if (suits_every_gpu(from_arch_and_code_.arch)) return {};
  std::set<int> binary;
  std::set<int> ptx;
  for (const Generation& generation : generations()) {
    for (const std::string& code : generation.codes) {
      if (const int capability = capability_of(code)) {
        (is_virtual(code) ? ptx : binary).insert(capability);
      }
    }
  }
  if (binary.empty() && ptx.empty()) return {};
  return {macro_listing("__MANYGPU_SASS__", binary), macro_listing("__MANYGPU_PTX__", ptx)};
}

bool Targets::are_specific() const {
  const std::vector<Generation> all = generations();
  return std::any_of(all.begin(), all.end(), [](const Generation& generation) {
    return generation.arch.find_last_not_of("af") + 1 < generation.arch.size();
  });
}

std::optional<std::string> Targets::objection() const {
  for (const auto& [arch, codes] : generations()) {
    if (codes.empty()) return "-gencode needs both arch= and code=";
    if (!is_virtual(arch)) {
      return "code for a GPU is made from a virtual architecture, as in -gencode "
             "arch=compute_90,code=sm_90";
    }
    for (const std::string& name : codes + Arguments{arch}) {
      if (auto objection = objection_to(name)) return objection;
      if (capability_of(name) < capability_of(arch)) {
        return concat("code for ", name, " cannot be made from the newer ", arch);
      }
    }
  }
  return std::nullopt;
}

}  // namespace simcc
