#!/bin/bash
# Takes the place of Bazel's JavaBuilder, which is only to be had as a download: gives its arguments to the real javac.
set -e
declare -A given
for argument; do
  [[ $argument == @* ]] && mapfile -t words <"${argument#@}" || words=("$argument")
  for word in "${words[@]}"; do
    if [[ $word == --* ]]; then option=$word; else given[$option]+=${given[$option]:+ }$word; fi
  done
done
classes=$(mktemp -d)
trap 'rm -r "$classes"' EXIT
processing=-proc:none
[[ ${given[--processors]} ]] && processing="-processor ${given[--processors]// /,} -processorpath ${given[--processorpath]// /:}"
tools/jvm/bin/javac -J-XX:TieredStopAtLevel=1 -d "$classes" -cp "$classes:${given[--classpath]// /:}" $processing ${given[--sources]}
tools/jvm/bin/jar -J-XX:TieredStopAtLevel=1 --create --file "${given[--output]}" -C "$classes" .
for archive in ${given[--generated_sources_output]} ${given[--native_header_output]}; do cp "${given[--output]}" "$archive"; done
touch ${given[--output_deps_proto]} ${given[--output_manifest_proto]}
