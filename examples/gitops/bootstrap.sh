#!/bin/sh
# Makes three clusters' credentials, once. The keys stay in private/, and the certificates go beside the values.
set -eu
cd "$(dirname "$0")"
mkdir -p private

for cluster in dev prod edge; do
  set -- -f all-clusters.yaml -f "clusters/$cluster/values.yaml"
  linkerd-render credentials "$@" --out "private/$cluster.yaml"
  linkerd-render credentials certificates "$@" -f "private/$cluster.yaml" > "clusters/$cluster/certificates.yaml"
done
