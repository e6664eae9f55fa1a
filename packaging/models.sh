#!/usr/bin/env bash
# Trains the embedded model from its seed. Run it through `make models KIM=path/to/kim_train.csv`.
# It downloads the base, and if it is stopped it goes on from where it was. docs/model-card.md describes the result.
set -euo pipefail
kim=$1
work=.build/models
mkdir -p "$work"

# With rules, the whole text is read, so the model does not depend on the embedded sectioner.
train() {
	bin/radlabel-cli train "$kim" --corpus builtin --preset full --seed 1 --method rules \
		--label-columns true_abnormal,true_acute_stroke,true_damage,true_mass,true_vascular,true_fazekas \
		--credit 'Kim et al., PLOS ONE 2019, doi:10.1371/journal.pone.0212778 (CC BY), model-labelled' "$@"
}

[ -e "$work/first.radmodel" ] || train --base sentence-transformers/all-MiniLM-L6-v2 -o "$work/first.radmodel"
[ -e "$work/second.radmodel" ] || train --base "$work/first.radmodel" --tokens 6000000 -o "$work/second.radmodel"
train --base "$work/second.radmodel" --tokens 4000000 -o "$work/compact.radmodel"
mv "$work/compact.radmodel" resources/models/
rm "$work/first.radmodel" "$work/second.radmodel"
