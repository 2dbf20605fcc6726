#include "places/sites.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <filesystem>

#include "support/text.hpp"

// The linker's marks for the start of this library and the end of its code.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];
extern "C" [[gnu::visibility("hidden")]] const char __etext[];

namespace manygpu::sim {
namespace {

bool is_own_code(std::uintptr_t address) {
  return address >= address_of(__ehdr_start) && address < address_of(__etext);
}

// Code of another process stands in a stack as an address that no program has: this bit, then the
// number of its file, then its offset.
constexpr std::uintptr_t strangers_bit = std::uintptr_t{1} << 63;
constexpr int offset_bits = 48;

struct Unwinding {
  CallStack stack{};
  std::size_t depth = 0;
  bool past_the_handler = false;
  std::uintptr_t wanted_caller = 0;
  bool has_wanted_caller = false;
};

_Unwind_Reason_Code note_frame(_Unwind_Context* context, void* data) {
  Unwinding& found = *static_cast<Unwinding*>(data);
  int interrupted = 0;
  const std::uintptr_t code = _Unwind_GetIPInfo(context, &interrupted);
  found.past_the_handler = found.past_the_handler || interrupted != 0;
  if (found.depth > 0 && _Unwind_GetRegionStart(context) == found.wanted_caller)
    found.has_wanted_caller = true;
  // A stack holds return addresses, which lie just behind their instructions.
  if (found.past_the_handler && !is_own_code(code)) found.stack[found.depth++] = code + interrupted;
  return found.depth < found.stack.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

CallStack Sites::walk(std::uintptr_t stack_top) {
  CallStack stack{};
  std::size_t depth = 0;
  const auto* frame = static_cast<const Frame*>(__builtin_frame_address(0));
  while (depth < stack.size()) {
    if (!is_own_code(frame->return_address)) {
      stack[depth++] = frame->return_address;
    } else if (depth > 0) {
      break;  // The simulator called the user: this is the start of a kernel or of a thread.
    }
    if (!frame->has_caller(stack_top)) break;
    frame = frame->caller;
  }
  return stack;
}

// A signal may come in the middle of a prologue, where only the unwind tables know the caller.
Site Sites::of_signal() {
  Unwinding found;
  _Unwind_Backtrace(note_frame, &found);
  return intern(found.stack);
}

bool Sites::signal_is_below(std::uintptr_t function) {
  Unwinding found{.wanted_caller = function};
  _Unwind_Backtrace(note_frame, &found);
  return found.has_wanted_caller || found.depth == found.stack.size();
}

Site Sites::intern(const CallStack& stack) {
  if (const auto known = by_stack_.find(stack); known != by_stack_.end()) return known->second;
  if (stacks_.size() >> site_bits != 0) return 0;
  stacks_.push_back(stack);
  return by_stack_[stack] = static_cast<Site>(stacks_.size() - 1);
}

Site Sites::of_caller(std::uintptr_t stack_top) { return intern(walk(stack_top)); }

Site Sites::of_access(std::uintptr_t code, std::uintptr_t stack_top) {
  // A struct's copy is announced from within its constructor, but put down to that one's caller.
  const CallStack calls = walk(stack_top);
  const auto* own = std::find(calls.begin(), calls.end(), code);
  CallStack stack{code};
  if (own != calls.end()) {
    std::copy(own, calls.end(), stack.begin());
  } else {
    std::copy(calls.begin(), calls.end() - 1, stack.begin() + 1);
  }
  return intern(stack);
}

Site Sites::without_innermost(Site site) {
  CallStack outer{};
  std::copy(stacks_[site].begin() + 1, stacks_[site].end(), outer.begin());
  return intern(outer);
}

std::optional<Code> Sites::code_at(std::uintptr_t address) const {
  if (address >= strangers_bit) {
    return Code{strangers_files_[(address - strangers_bit) >> offset_bits],
                address % (std::uintptr_t{1} << offset_bits)};
  }
  Dl_info info;
  link_map* module = nullptr;
  if (dladdr1(pointer_to(address), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0)
    return std::nullopt;
  const bool is_program = *module->l_name == '\0';
  return Code{is_program ? text("/proc/", getpid(), "/exe") : module->l_name,
              address - module->l_addr};
}

std::vector<Code> Sites::calls_of(Site site) const {
  std::vector<Code> calls;
  for (const std::uintptr_t address : stacks_[site]) {
    std::optional<Code> call = address != 0 ? code_at(address) : std::nullopt;
    if (!call) continue;
    // This process may have gone by the time that the other needs the file.
    std::error_code deleted;
    const std::string lasting = std::filesystem::canonical(call->file, deleted);
    calls.push_back({deleted ? call->file : lasting, call->offset});
  }
  return calls;
}

Site Sites::of_calls(const std::vector<Code>& calls) {
  CallStack stack{};
  std::ranges::transform(calls, stack.begin(), [this](const Code& call) {
    auto file = std::ranges::find(strangers_files_, call.file);
    if (file == strangers_files_.end()) file = strangers_files_.insert(file, call.file);
    const auto number = static_cast<std::uintptr_t>(file - strangers_files_.begin());
    return strangers_bit | number << offset_bits | call.offset;
  });
  return intern(stack);
}

Site Sites::look_up(std::uintptr_t code, std::uintptr_t stack_top) {
  const auto [entry, is_new] = by_instruction_.try_emplace(code);
  if (is_new) entry->second = of_access(code, stack_top);
  return entry->second;
}

}  // namespace manygpu::sim
