// The host thread that is in a library's LockedCall.
#pragma once

#include "api/call.hpp"

namespace manygpu::sim {

inline HostThread& caller() { return *locals.thread; }

inline Side library_side(const char* action) {
  return {action, machine().sites.of_caller(caller().stack_top), caller().actor.activity,
          caller().library_call};
}

}  // namespace manygpu::sim
