# NCCL for the simulator.

add_simulated_library(nccl)
