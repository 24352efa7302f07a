#!/bin/sh
# Writes clusters/*/rendered, from files that are all in git. With --check it only reports what is out of date.
set -u
cd "$(dirname "$0")" || exit
status=0

render() {
  folder=clusters/$1
  shift
  linkerd-render render -f all-clusters.yaml -f "$folder/values.yaml" -f "$folder/certificates.yaml" \
    --out "$folder/rendered" "$@" || status=1
}

render dev --secrets omit "$@"
render prod --preset ha --sync-waves "$@"
render edge --secrets omit "$@"
# seal.sh makes this one's certificates.
if [ -f clusters/staging/certificates.yaml ]; then render staging --secrets omit --flux flux-system "$@"; fi
exit $status
