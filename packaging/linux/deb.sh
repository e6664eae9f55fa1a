#!/usr/bin/env bash
# Usage: deb.sh FOLDER VERSION OUTDIR
# Makes a Debian package of a folder that complete.sh has completed.
set -euo pipefail
folder=$1 version=$2 out=$(realpath "$3")
work=$folder.deb
root=$work/debian/radlabel

DESTDIR=$root "$folder/install.sh" /usr
install -D -m 644 "$folder/NOTICES.txt" "$root/usr/share/doc/radlabel/copyright"
ln -s ../../../lib/radlabel/manual "$root/usr/share/doc/radlabel/manual"

cd "$work"
mkdir debian/radlabel/DEBIAN
touch debian/control # dpkg-shlibdeps wants both
linked=$(dpkg-shlibdeps -O debian/radlabel/usr/lib/radlabel/radlabel{,-cli})
cd debian/radlabel
size=$(du -sk usr | cut -f 1)
find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums
# The libraries after the linked ones are loaded while the program runs, so dpkg-shlibdeps cannot see them.
cat >DEBIAN/control <<END
Package: radlabel
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: RadLabel <maintainers@radlabel.invalid>
Installed-Size: $size
Depends: ${linked#shlibs:Depends=}, libgl1, libxcursor1, libxi6, libxinerama1, libxrandr2
Recommends: libgl1-mesa-dri, desktop-file-utils, shared-mime-info, xdg-utils, zenity | kdialog | x11-utils
Section: science
Priority: optional
Description: label radiology reports for research, offline
 RadLabel reads a spreadsheet of head CT and MRI reports and labels each one,
 in a window or from the command line. It is not a medical device.
END
dpkg-deb --root-owner-group -Zgzip --build . "$out" >/dev/null
