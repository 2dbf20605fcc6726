# What is particular to lesson 20's solution.

if(NOT MANYGPU_BACKEND STREQUAL "sim")
  return()
endif()

set(small --size 10007 --repeat 1)
manygpu_test_solution(20_hip.shared_gpu ARGS --devices 0,0 STATUS 77
                      PRINTS "2 ranks would share GPU 0, but a multi-device launch can use each GPU only once")
manygpu_test_solution(20_hip.more_ranks_than_gpus ENV MANYGPU_SIM=gpus=3 ARGS --gpus 4 STATUS 77
                      PRINTS "would share GPU 0.*of which there are 3")
manygpu_test_solution(20_hip.beyond_memory ENV MANYGPU_SIM=memory=1G ARGS --gpus 2 --size 4G
                      STATUS 2 PRINTS "not enough memory on GPU 0")
manygpu_test_solution(20_hip.some_gpus ARGS --devices 5,2,7 ${small} PRINTS "sum +50065021$")
manygpu_test_solution(20_hip.hidden_gpus ENV ROCR_VISIBLE_DEVICES=6,1 ARGS ${small} PRINTS "devices .0,1., ")

# All other machines have 32 lanes.
foreach(machine pcie dgx-1)
  foreach(size 1 257 10007)
    manygpu_test_solution(20_hip.${machine}.size_${size} ENV MANYGPU_SIM=machine=${machine},seed=${size}
                          ARGS --size ${size} --repeat 1 LABELS full)
  endforeach()
endforeach()
