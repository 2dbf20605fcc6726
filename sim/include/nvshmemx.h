// NVSHMEM's extensions, which the simulator's nvshmem.h has already.
#pragma once

#include "nvshmem.h"
