// NVSHMEM for host code, which the simulator's nvshmem.h serves too.
#pragma once

#include "nvshmem.h"
