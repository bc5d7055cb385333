#!/bin/sh
# unpack_debian_library.sh FOLDER: unpacks CPython 3.15's library there, from a newer suite of the Debian archive that
# this machine uses. It installs nothing, and needs no root. APT checks the suite's signature and the packages' hashes.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial

private_apt() {
    apt-get -qq -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)" "$@"
}

# Another of the machine's sources may fail, which does not matter here.
private_apt update || true
archive=$(private_apt indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
[ -n "$archive" ] || { echo "Debian's archive is not among APT's sources, or cannot be reached" >&2 && exit 1; }

echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive forky main" >sources.list
for action in update "download libpython3.15-minimal libpython3.15-stdlib"; do
    private_apt -o "Dir::Etc::sourcelist=$work/sources.list" -o Dir::Etc::sourceparts=- $action
done
for package in ./*.deb; do dpkg-deb --extract "$package" root; done
rm -rf "$1" "$1.part"
cp -r root/usr/lib/python3.15 "$1.part"
mv "$1.part" "$1"
