# shellcheck shell=bash
# The toolkit, the driver, and what the GPUs can do.
: "${work:?}"

nvcc=${CUDACXX:-nvcc}
probes=tools/doctor/probes

examine_toolkit() {
  local version mend="put the bin folder of a CUDA Toolkit 12 or 13 on the PATH, or load its module"
  section "CUDA Toolkit"
  if ! has_program "$nvcc"; then
    finding absent nvcc "$nvcc is not on the PATH" "$mend. The simulator needs none"
  elif ! attempt nvcc "$nvcc" --version; then
    finding FAILED nvcc "$(said_by nvcc)" "$mend"
  elif grep -q simcc "$work/nvcc.log"; then
    finding absent nvcc "$nvcc is the simulator's" "$mend. The simulator needs none"
  elif version=$(sed -n 's/.*release \([0-9.]*\).*/\1/p' "$work/nvcc.log") && ! at_least 12 "$version"; then
    finding FAILED nvcc "CUDA $version is older than 12" "$mend"
  elif ! works cuda; then
    finding skipped nvcc "CUDA $version was not tried, because of the above: $(obstacle_to cuda)"
  elif ! build inventory "$nvcc" "$probes/inventory.cu"; then
    finding FAILED nvcc "CUDA $version compiles nothing: $(said_by inventory.build)" \
      "a toolkit refuses a g++ that is newer than it knows. Load an older one, or a newer toolkit"
  else
    finding ok nvcc "CUDA $version"
    return
  fi
  rule_out "no toolkit" cuda
}

# Fills `flags` with those for ARCH, or else for the usable GPUs, as the lessons get them.
architecture_flags() {
  local number wanted=${ARCH:-}
  if [[ -z $wanted ]] && attempt_within $((120 + TIME_LIMIT)) usable tools/find_architectures.sh "$work"; then
    wanted=$(tail -n 1 "$work/usable.log")
  fi
  flags=()
  while read -r number; do
    flags+=("-gencode=arch=compute_$number,code=[sm_$number,compute_$number]")
  done < <(grep -woE '[0-9]{2,3}[af]?' <<<"$wanted")
  ((${#flags[@]} > 0)) || flags=(-arch=native)
}

# usage: folder_flags FOLDER...
# Fills `folders` with the flags for libraries that lie outside the compiler's own paths.
folder_flags() {
  local root library
  folders=()
  for root in "$@"; do
    [[ -d $root/include ]] && folders+=("-I$root/include")
    for library in "$root"/lib{,64}; do
      [[ -d $library ]] && folders+=("-L$library" "-Xlinker=-rpath=$library")
    done
  done
}

# Fills `folders` for the places in which cmake/cluster.cmake looks for NVSHMEM.
nvshmem_flags() {
  local library major
  major=$(sed -n 's/.*release \([0-9]*\).*/\1/p' "$work/nvcc.log")
  folder_flags ${NVSHMEM_HOME:+"$NVSHMEM_HOME"} ${CONDA_PREFIX:+"$CONDA_PREFIX"}
  for library in /usr/{lib/*,lib64}/nvshmem/"$major"; do
    [[ ! -d $library ]] || folders+=("-I/usr/include/nvshmem_$major" "-L$library" "-Xlinker=-rpath=$library")
  done
}

build_gpu_probes() {
  local flags folders toolkit
  works cuda || return 0
  # Where no GPU answers, that is all there is to know.
  gpus_are_elsewhere || attempt inventory "$work/inventory" || return 0
  attempt architectures "$nvcc" --list-gpu-arch
  attempt toolkit tools/find_toolkit.sh
  toolkit=$(head -n 1 "$work/toolkit.log")

  architecture_flags
  flags+=(-std=c++17 -I. -Xcompiler=-fopenmp)
  build_in_background gpus "$nvcc" "${flags[@]}" "$probes/gpus.cu"
  folder_flags "$toolkit/extras/CUPTI" "$toolkit"
  build_in_background counters "$nvcc" "${flags[@]}" "${folders[@]}" "$probes/counters.cu"
  build_in_background cufft "$nvcc" "${flags[@]}" "${folders[@]}" "$probes/cufft.cu" -lcufft
  build_in_background cublas "$nvcc" "${flags[@]}" "${folders[@]}" "$probes/cublas.cu" -lcublas
  folder_flags ${NCCL_ROOT:+"$NCCL_ROOT"} ${NCCL_HOME:+"$NCCL_HOME"} ${NCCL_DIR:+"$NCCL_DIR"} \
    ${CONDA_PREFIX:+"$CONDA_PREFIX"} "$toolkit"
  build_in_background nccl "$nvcc" "${flags[@]}" "${folders[@]}" "$probes/nccl.cu" -l:libnccl.so.2

  has_program "${MPICXX:-mpicxx}" || return 0
  flags+=(-ccbin "${MPICXX:-mpicxx}")
  build_in_background cuda_aware "$nvcc" "${flags[@]}" "$probes/cuda_aware.cu"
  nvshmem_flags
  build_in_background nvshmem "$nvcc" "${flags[@]}" "${folders[@]}" "$probes/nvshmem.cu" \
    -rdc=true -Xlinker=--disable-new-dtags -l:libnvshmem_host.so.3 -lnvshmem_device
}

# usage: in_inventory driver|toolkit|gpu
in_inventory() { sed -n "s/^$1 //p" "$work/inventory.log"; }

examine_driver() {
  local driver toolkit
  driver=$(in_inventory driver) toolkit=$(in_inventory toolkit)
  if [[ -z $driver ]]; then
    finding FAILED driver "$(said_by inventory)" "see whether nvidia-smi answers"
  elif [[ $driver == 0.0 ]]; then
    finding absent driver "there is no NVIDIA driver" \
      "install one. On a cluster's login node, write a site file: docs/cluster.md"
  elif ((${driver%.*} < ${toolkit%.*})); then
    finding FAILED driver "it supports CUDA up to $driver, and the toolkit is $toolkit" \
      "use a toolkit of CUDA ${driver%.*}, if that is 12 or later, or update the driver"
  else
    finding ok driver "it supports CUDA $driver, which is enough for the toolkit's $toolkit"
    return
  fi
  return 1
}

examine_inventory() {
  local count capability name
  if ! succeeded inventory; then
    finding absent GPUs "$(said_by inventory)" \
      "see whether nvidia-smi lists one, and whether CUDA_VISIBLE_DEVICES hides it"
    return 1
  fi
  while read -r count capability name; do
    if grep -qx "compute_$capability" "$work/architectures.log"; then
      finding ok GPUs "$count of $name, architecture $capability"
    else
      finding warning GPUs "this toolkit does not know the architecture $capability of $name" \
        "programs leave out a GPU that is too old. Use CUDA 12 for those below 75, and the newest toolkit for new ones"
    fi
  done < <(in_inventory gpu | sort | uniq -c)
}

examine_kernel() {
  local present
  present=$(in_inventory gpu | cut -d ' ' -f 1 | sort -u | paste -sd ' ')
  report_probe kernel kernel "compile for these GPUs, with ARCH=\"${present// /;}\" or the site \
file's \"architecture = $present\". If they are busy, see nvidia-smi" gpus
}

examine_managed_memory() {
  if [[ -e $work/managed.skipped ]]; then
    finding skipped "managed memory" "MANYGPU_SKIP forbids it, so none was allocated"
    rule_out "MANYGPU_SKIP" "cuda managed"
  elif ! report_probe managed "managed memory" \
    "set MANYGPU_SKIP=managed, and do those lessons on the simulator" gpus; then
    rule_out "no managed memory" "cuda managed"
  fi
}

examine_abilities() {
  report_probe peers "peer links" "an IOMMU or PCIe ACS is the usual cause. Have it turned off, or \
leave one GPU of each such pair out, with CUDA_VISIBLE_DEVICES" gpus ||
    rule_out "on one GPU only" "cuda peers"
  report_probe cooperative "cooperative launch" "do those lessons on the simulator" gpus ||
    rule_out "no cooperative launch" "cuda cooperative"
  examine_managed_memory
  report_probe counters counters "they need CUPTI from CUDA 12.6 Update 2 or later, and for users other \
than root the driver's option NVreg_RestrictProfilingToAdminUsers=0" ||
    rule_out "no counters" "cuda counters"
}

examine_libraries() {
  report_probe cufft cuFFT "install the toolkit's libcufft-dev" || rule_out "no cuFFT" "cuda cufft"
  report_probe cublas cuBLAS "install the toolkit's libcublas-dev" || rule_out "no cuBLAS" "cuda cublas"
  if succeeded nccl.build; then
    report_probe nccl NCCL "use an NCCL that was built for this toolkit" && return
  else
    finding absent NCCL "it is optional: without it, lesson 14 talks by MPI, and lessons 15, 17 and 18 \
by a ring of copies" \
      "load its module, or name its folder in NCCL_ROOT"
  fi
  rule_out "no NCCL" "cuda nccl"
}

# What takes both MPI and a GPU.
examine_mpi_on_gpus() {
  works cuda && works "cuda mpi" || return 0
  report_probe cuda_aware "CUDA-aware MPI" "it is optional, and only lesson 14's --transport \
cuda-aware needs it. Load an MPI module that was built with CUDA"
  if succeeded nvshmem.build; then
    report_probe nvshmem NVSHMEM "use an NVSHMEM that was built for this toolkit and this MPI. It needs \
peer access or InfiniBand between the GPUs. NVSHMEM_DEBUG=INFO prints details" && return
  else
    finding absent NVSHMEM "only lesson 19 needs it: $(said_by nvshmem.build)" \
      "load its module, or name its folder in NVSHMEM_HOME. conda-forge has libnvshmem-static"
  fi
  rule_out "no NVSHMEM" "cuda nvshmem"
}

examine_gpus() {
  works cuda || return 0
  section GPUs
  if [[ -z $(status_of inventory) ]]; then
    finding skipped GPUs "no job started on a compute node"
    rule_out "no job" cuda
  elif ! examine_driver || ! examine_inventory; then
    rule_out "no GPU" cuda
  elif ! examine_kernel; then
    rule_out "no kernel runs" cuda
  else
    examine_abilities
    examine_libraries
  fi
}
