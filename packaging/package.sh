#!/usr/bin/env bash
# Builds the packages into dist/. Run it through `make package`.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022
packaging/system-packages.sh gcc-mingw-w64-x86-64 imagemagick zip dpkg-dev

work=.build/package
linux=$work/linux windows=$work/windows shared=$work/shared
rm -rf $work
mkdir -p $linux $windows $shared $work/dist

tags=${TOKENIZER:+tokenizers}
flags=(-trimpath -tags "$tags" -ldflags "-s -w -extldflags '-L \"$PWD/.build\"'")
go build "${flags[@]}" -o $linux/ ./app/...
go build "${flags[@]}" -o $work/ ./packaging/manual ./packaging/notices
version=$($linux/radlabel-cli --version)

models=()
if [ -n "${MODEL:-}" ]; then
	name=$(basename "$MODEL" .radmodel)
	[ "$name" != compact ] || { echo 'compact is the name of the built-in model, which every package has.' >&2 && exit 1; }
	models=(-model "$shared/models/$name.radmodel" -model-licence "${MODEL_LICENCE:-}")
	mkdir $shared/models
	$linux/radlabel-cli model export "$MODEL" -o "${models[1]}"
fi
$work/manual . $shared/manual
cp LICENSE $shared/LICENSE.txt
$work/notices "${models[@]}" -os linux -crate "${TOKENIZER:+.build/tokenizers}" >$linux/NOTICES.txt
$work/notices "${models[@]}" -os windows >$windows/NOTICES.txt

packaging/windows/build.sh $windows "$version"
if grep -lF -e "$PWD/" -e "$(go env GOMODCACHE)/" -e "${CARGO_HOME:-$HOME/.cargo}/" $linux/radlabel* $windows/*.exe; then
	echo 'Those programs hold paths of this computer.' >&2
	exit 1
fi
cp -r $shared/. $linux
cp -r $shared/. $windows
packaging/linux/complete.sh $linux
packaging/checksums.sh $windows

packaging/linux/deb.sh $linux "$version" $work/dist
tar -C $work --owner 0 --group 0 --numeric-owner --sort name --transform "s/^linux/radlabel-$version/" \
	-czf "$work/dist/radlabel-$version-linux-$(go env GOARCH).tar.gz" linux
mv $windows "$work/RadLabel-$version"
(cd $work && zip -qrX "dist/radlabel-$version-windows-amd64.zip" "RadLabel-$version")
packaging/checksums.sh $work/dist

rm -rf dist
mv $work/dist dist
rm -rf $work
ls -lh dist
