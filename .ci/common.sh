# What every check starts with. Each `need_` function does nothing if its tools are already there.
# shellcheck shell=bash
set -euo pipefail

status=0
trap '(($? == 0)) && exit "$status"' EXIT

# Shows and runs a command. If it fails, the check goes on and fails at its end.
step() {
    local start=$SECONDS
    echo "--- $*"
    "$@" || { status=1; echo "FAILED: $*"; }
    echo "--- $((SECONDS - start)) s"
}

# Prints how many modules a check takes: this many, or all in a full run.
sample() {
    if [[ -n $FULL ]]; then echo 1000000; else echo "$1"; fi
}

# Prints the pattern of the operations that a check takes: this one, or any in a full run.
operations() {
    if [[ -n $FULL ]]; then echo .; else echo "$1"; fi
}

need_packages() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# LLVM 22, ptxas and the emulators, on PATH.
need_oracles() {
    "$SHARED/oracles/install" "$ORACLES"
}

# Real kernels as LLVM IR, in $CORPUS/nvptx and $CORPUS/amdgpu.
need_corpus() {
    "$SHARED/corpus/build" "$CORPUS"
}

# The release build, at $TDFORGE.
need_tdforge() {
    cargo build --release --locked
}

# The AMDGPU kernels as their front ends write them for another processor, in $CORPUS-PROCESSOR/amdgpu.
need_corpus_for() {
    "$SHARED/corpus/build" "$CORPUS-$1" --amdgpu-cpu "$1"
}
