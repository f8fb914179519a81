#!/usr/bin/env bash
# fuzz.sh [SECONDS]: fuzzes the key readers under the address and undefined-behaviour sanitizers.
# Needs clang with libFuzzer, fmt and nlohmann/json:
#   sudo apt-get install clang libclang-rt-dev libfmt-dev nlohmann-json3-dev
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/../../scripts/common.sh"
mkdir -p "$build/fuzz/corpus"
cd "$build/fuzz"

clang++ -std=c++20 -O1 -g -Wall -Wextra -Werror -D_GLIBCXX_ASSERTIONS -iquote "$root" \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  "$root"/program/{advise/keyfile,text}/*.cpp "$root/tests/keyfile/fuzz.cpp" -lfmt -o fuzz

# One seed for each format. The first byte picks the options.
printf '\xc1\xef\xbb\xbfsep=;\nTitle\n# note\nname;key\r\n"a\n""b";7,0\n\nc;-1.5e+19\n' >corpus/csv
printf '\x00# key\n1.000\n7.0e0\n1,234,567\n' >corpus/text
printf '\x02\xff\xfe1\0\r\0\n\0\x3d\xd8\x00\xde' >corpus/utf16
printf '\x99\x00\x3c\x00\x40' >corpus/raw
printf '\x01\x93NUMPY\x01\x00\x34\x00%s12345678' \
  "{'descr':'<u2','fortran_order':True,'shape':(2,2), }" >corpus/npy

./fuzz corpus -max_total_time="${1:-600}" -max_len=2048 -timeout=10 -print_final_stats=1
