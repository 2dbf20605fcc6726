# The simulator's counts are exact. Each rank has 10,000 floats, and each of its blocks stores one
# double, after 8 stores to shared memory and 8 loads from it.
foreach(count blocks=32 warps=256 loads=10000 loads_per_warp=39.06 loaded_bytes=40000 stores=32
        stored_bytes=256 shared_accesses=512)
  string(REPLACE "=" ";" count ${count})
  list(POP_FRONT count metric value)
  manygpu_test_solution(05_counters.counts.${metric} ARGS ${small} --metrics sim__${metric}
                        PRINTS "^ +sim__${metric} +${value}$")
endforeach()
manygpu_test_solution(05_counters.counts.unchecked ENV MANYGPU_SIM=check=off,seed=5
                      ARGS ${small} PRINTS "sim__loads +10000$")
manygpu_test_solution(05_counters.counts.shared_gpu ENV MANYGPU_SIM=gpus=1
                      ARGS ${small} --json PRINTS "rank1.sim__loads\": 10000,")
manygpu_test_solution(05_counters.blocks ARGS ${small} --blocks 5 PRINTS "sim__warps +40$")

manygpu_test_solution(05_counters.list ARGS --list-metrics PRINTS "^sim__modelled_cycles +the cost")
manygpu_test_solution(05_counters.unknown_metric ARGS --metrics sim__warps,sim__laods
                      STATUS 2 PRINTS "\"sim__laods\". the nearest are sim__loads,")
manygpu_test_solution(05_counters.metric_of_a_gpu ARGS --metrics DRAM__bytes_read.sum
                      STATUS 2 PRINTS "no hardware metrics.* closest in meaning is sim__loaded_bytes")
manygpu_test_solution(05_counters.metric_without_counterpart ARGS --metrics lts__t_sectors.sum
                      STATUS 2 PRINTS "only its own, named sim__.. --list-metrics")
manygpu_test_solution(05_counters.no_papi ARGS --source papi
                      STATUS 77 PRINTS "PAPI reads only real GPUs")
