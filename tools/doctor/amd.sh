# shellcheck shell=bash
# What a lesson in HIP takes on real GPUs: AMD's compiler, and a GPU of theirs.
: "${work:?}"

examine_amd() {
  section "AMD's GPUs, for lesson 20 under BACKEND=hip"
  attempt_within $((120 + TIME_LIMIT)) amd tools/find_amd_gpus.sh "$work"
  case $(status_of amd) in
    0 | 1) finding ok hipcc "it compiles a small program" ;;&
    0) finding ok "AMD GPUs" "architecture $(said_by amd)" ;;
    1)
      finding absent "AMD GPUs" "$(said_by amd)" \
        "see whether rocminfo lists one. On a cluster, run make doctor inside a job. The simulator needs none"
      rule_out "no AMD GPU" hip
      ;;
    *)
      finding absent hipcc "$(said_by amd)" "$(hipcc_advice). The simulator needs none"
      rule_out "no hipcc" hip
      ;;
  esac
}
