#!/usr/bin/env bash
# Has the binary $1 approve and sign project/, and keeps what it stored as format-N/.
set -euo pipefail
goldpath=$(realpath "$1")
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CI
cp -r "$here/project" "$work"
cd "$work/project"
awk '/^[^#]/ {print "cases/" $1 ".yaml"}' "$here/outgrown.txt" | xargs rm -f

# The keys are thrown away: a test that needs to sign adds its own.
signer() {
  ssh-keygen -q -t "$2" -N '' -C '' -f "../$1"
  echo "$1@example.com $(cut -d ' ' -f 1,2 "../$1.pub")" >> snapshots/allowed_signers
}
mkdir snapshots
signer first ed25519
git init -q -b main
git add -A
git -c user.name=test -c user.email=test@example.com commit -qm signers
signer second rsa
"$goldpath" sign allowed_signers --base main --key ../first --yes

cp cases/output-csv.yaml cases/retired.yaml
"$goldpath" run || [ $? = 1 ]
"$goldpath" accept 'fk-*' ik --key ../second --reason model-approved
"$goldpath" accept --all --key ../first --reason model-approved
rm cases/retired.yaml
"$goldpath" sign retired --key ../first --yes
"$goldpath" run --ci

format=$(sed -n 's/^goldpath snapshot, format //p' snapshots/ik.snap)
# Fails if it is there already: what a format stored is never replaced.
mkdir "$here/format-$format"
cp -r snapshots/. "$here/format-$format"
