#!/usr/bin/env bash
# usage: doctor.sh CASE
# make doctor where nothing is built, and things are missing.
# shellcheck source=tests/site/harness.sh
source "$(dirname "$0")/harness.sh"

toy_lessons 01_toy 02_mpi
sed -i 's/"core": true,/&\r\n  "needs": [\n"cooperative", "mpi"\n],/' lessons/02_mpi/check.json
export CUDACXX=no-nvcc MPICXX=no-mpicxx

test_no_toolkit() {
  expect 0 make doctor
  says "ok OpenMP .*absent nvcc no-nvcc is not on the PATH To fix: put the bin folder"
  says "01_toy yes no: no toolkit 02_mpi no: no MPI no: no toolkit The simulator works"
}

test_projects_hunts_and_a_bad_check() {
  local name
  for name in first second; do manygpu new $name --kind project; done
  for name in late lost slow; do manygpu new $name --kind hunt; done
  sed -i '1s/^/\xef\xbb\xbf/; s/"title"/"needs": ["mpi"], &/; s/$/\r/' lessons/hunts/lost/check.json
  echo '{"version": 3,' >lessons/01_toy/check.json
  expect 0 make doctor
  says "01_toy no: bad check.json no: no toolkit 02_mpi no: no MPI"
  says "projects yes no: no toolkit first second hunts yes not needed late slow hunts no: no MPI not needed lost"
}

# usage: lesson_with NAME KEYS
lesson_with() { toy_lessons "$1" && sed -i "s/\"title\"/$2, &/" "lessons/$1/check.json"; }

lessons_with_libraries() {
  lesson_with 03_ring '"optional_libraries": ["nccl"]'
  lesson_with 04_blas '"libraries": ["cublas"], "optional_libraries": ["nccl"]'
  lesson_with 05_puts '"libraries": ["nvshmem"], "needs": ["mpi"]'
}

test_no_blas_for_the_simulator() {
  lessons_with_libraries
  stand_in g++ <<END
[[ " \$* " =~ \ -l(\$HIDDEN)\  ]] && exit 1
exec '$(command -v g++)' "\$@"
END
  expect 0 env CXX=g++ HIDDEN='openblas|blas' make doctor
  says "absent BLAS the simulator's cuBLAS needs one.*03_ring yes .*04_blas no: no BLAS"
}

# Its programs succeed, but it cannot build or run those that match $UNBUILT or $REFUSING.
# shellcheck disable=SC2016 # The stand-ins expand these.
test_libraries_on_gpus() {
  lessons_with_libraries
  stand_in no-nvcc <<'END'
[[ $1 == --* ]] && printf 'release 13.0,\ncompute_90\n' && exit
program=${*: -1}
[[ $program =~ /($UNBUILT)$ ]] && echo "fatal error: no header" && exit 1
echo "$*" >>nvcc.log
printf '#!/bin/sh\nprintf "driver 13.0\\ntoolkit 13.0\\ngpu 90 H100\\n"\n' >"$program"
[[ $program =~ /($REFUSING)$ ]] && echo 'echo "cannot run here: it says no"; exit 77' >>"$program"
chmod +x "$program"
END
  cp stand-ins/no-{nvcc,mpicxx}
  stand_in mpirun <<<'exec "${@:3}"'
  expect 0 env UNBUILT='nccl|nvshmem' REFUSING=cuda_aware make doctor
  says "ok cuBLAS .*absent NCCL it is optional.* 15, 17 and 18 .*absent CUDA-aware MPI it says no To fix: it is optional"
  says "absent NVSHMEM only lesson 19 needs it: fatal error: no header To fix: .*NVSHMEM_HOME"
  says "03_ring yes yes, with no NCCL 04_blas [^_]* yes, with no NCCL 05_puts yes no: no NVSHMEM"
  mkdir -p nvshmem/{include,lib}
  expect 0 env UNBUILT=cublas REFUSING=none NVSHMEM_HOME=nvshmem make doctor
  says "FAILED cuBLAS .*ok NCCL .*ok CUDA-aware MPI .*ok NVSHMEM "
  says "03_ring yes yes 04_blas [^_]* no: no cuBLAS 05_puts yes yes"
  grep -q -- "-Invshmem/include -Lnvshmem/lib .*nvshmem.cu" nvcc.log || fail "NVSHMEM_HOME is not used"
}

# Its probe prints $AMD_GPUS, and fails if there is none.
# shellcheck disable=SC2016 # The stand-ins expand these.
test_amd() {
  lesson_with 03_hip '"language": "hip"'
  expect 0 make doctor
  says "absent hipcc no-hipcc is not on the PATH To fix: .*apt-get install hipcc.*03_hip yes no: no hipcc"
  expect 2 make build BACKEND=hip
  says "BACKEND=hip needs AMD's compiler, but no-hipcc is not on the PATH. To fix"
  stand_in no-hipcc <<'END'
[[ $2 == --version ]] && echo "$VERSION" && exit
printf '#!/bin/sh\nprintf "%%s\\n" $AMD_GPUS | grep .\n' >"${*: -1}" && chmod +x "${*: -1}"
END
  expect 0 env VERSION=simcc make doctor
  says "absent hipcc this hipcc is the simulator's"
  expect 0 make doctor
  says "ok hipcc .*absent AMD GPUs no AMD GPU answers.*03_hip yes no: no AMD GPU"
  expect 0 env AMD_GPUS='gfx942:sramecc+:xnack- gfx90a gfx942' make doctor
  says "ok AMD GPUs architecture gfx90a;gfx942 .*01_toy yes no: no toolkit .*03_hip yes yes"
}

test_no_compiler() {
  expect 1 env CXX=no-compiler tools/doctor.sh
  says "absent compiler .* apt-get install g\+\+.*01_toy no: no compiler .*Neither back end works"
}

test_old_and_hanging_tools() {
  stand_in g++ <<<'echo 9'
  stand_in cmake <<<'trap "" TERM; sleep 100'
  stand_in no-nvcc <<<'echo "release 11.8, V11.8.89"'
  expect 1 env CXX=g++ TIME_LIMIT=1 tools/doctor.sh
  says "g\+\+ 9 is older than 11.*cmake does not answer: it was stopped after 1 s"
  says "CUDA 11.8 is older than 12.*no list of the lessons that will run, since CMake is needed"
}

test_bad_site_file() {
  printf 'version = 1\ngpus = many\n' >site.conf
  expect 2 make doctor
  says "FAILED site file site.conf:2: gpus takes.*ok compiler.*ok packages"
  says "The simulator works without it: export MANYGPU_SITE=none"
  never_says "skipped simulator"
}

test_away_from_the_cluster() {
  printf 'version = 1\nmodules = no-such-module\n' >site.conf
  expect 2 make doctor
  says "FAILED modules site.conf:2: .*export MANYGPU_SITE=none Tools.*The simulator works without it"
  expect 0 make doctor MANYGPU_SITE=none
}

# A toolkit whose every program prints $INVENTORY, and whose kernels do not run.
# shellcheck disable=SC2016 # The stand-in expands these.
test_toolkit_against_driver_and_gpu() {
  stand_in no-nvcc <<'END'
[[ $1 == --* ]] && printf 'release 13.0,\ncompute_75\ncompute_90\n' && exit
program=${*: -1}
echo '#!/bin/sh' >"$program" && chmod +x "$program"
if [[ $program == */inventory ]]; then
  echo 'printf "$INVENTORY"' >>"$program"
else
  echo 'echo "error: no kernel image"; exit 1' >>"$program"
fi
END
  expect 0 env INVENTORY='driver 12.4\ntoolkit 13.0\n' make doctor
  says "FAILED driver it supports CUDA up to 12.4, and the toolkit is 13.0 To fix: use a toolkit of CUDA 12"
  expect 0 env INVENTORY='driver 13.1\ntoolkit 13.0\ngpu 70 V100\ngpu 70 V100\n' make doctor
  says "ok driver .*does not know the architecture 70 of V100.*FAILED kernel no kernel image"
  says "architecture = 70.*01_toy yes no: no kernel runs"
}

"test_$1"
