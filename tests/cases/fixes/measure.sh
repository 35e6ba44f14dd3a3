#!/bin/sh
# Measures every fix of every case here on a GPU, exactly as `warpscope fix` prints it.
#   measure.sh patch WARPSCOPE FOLDER   writes each case before and after; needs no GPU
#   measure.sh run FOLDER               builds them with nvcc, and prints CSV
set -eu

patch_all() {
  here=$(dirname "$0")
  mkdir -p "$2"
  cp "$here/measure.cpp" "$0" "$2"
  for case in "$here"/*.cu; do
    for number in 1 2 3; do
      name=$2/$(basename "$case" .cu).$number
      "$1" fix "$case" --gpu h100 --number $number >"$name.patch" 2>"$name.txt" || true
      if [ -s "$name.patch" ]; then
        cp "$case" "$name.before"
        patch -s -o "$name.after" "$case" "$name.patch"
      fi
    done
  done
}

run_all() {
  cd "$1"
  for before in *.before; do
    for size in $(sed -n 's|^// Sizes: ||p' "$before"); do echo "${before%.before} $size"; done
  done >builds
  # shellcheck disable=SC2016
  xargs -P "$(nproc)" -L 1 sh -c 'nvcc -O3 -std=c++17 -arch=native -x cu -DSIZE=$1 \
    -DBEFORE=\"$0.before\" -DAFTER=\"$0.after\" measure.cpp -o $0.$1 || true' <builds
  echo "fix,size,shift,words_written,words_different,microseconds_before,microseconds_after"
  while read -r name size; do
    shifts=0
    if grep -q '% 16 == 0' "$name.after"; then shifts="0 4"; fi
    for shift in $shifts; do echo "$name,$size,$shift,$("./$name.$size" "$shift")"; done
  done <builds
}

case $1 in
  patch) patch_all "$2" "$3" ;;
  run) run_all "$2" ;;
esac
