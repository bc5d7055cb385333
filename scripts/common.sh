# shellcheck shell=sh
# What the scripts share. It is sourced, with $root set to the repository. Nothing here writes to stdout or reads stdin,
# which belong to the program that is about to run.

fail() {
    echo "fathom: $*" >&2
    exit 1
}

# packages_for TASK...
packages_for() {
    for task in "$@"; do sed -n "s/^$task //p" "$root/scripts/packages.txt"; done
}

# install_packages TASK...: installs what is missing. Where it cannot, CMake names the libraries that it lacks.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        for tool in c++ cmake ninja; do
            command -v $tool >/dev/null ||
                fail "$tool is missing. Install your system's form of these Debian packages:" $(packages_for "$@")
        done
        return
    fi
    missing=
    for package in $(packages_for "$@"); do
        dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null | grep -q '^ii' || missing="$missing $package"
    done
    # A release with a newer Python has no package of 3.11. The build then finds or downloads the library.
    if [ -e /usr/bin/python3 ] && [ ! -e /usr/bin/python3.11 ]; then
        missing=$(echo "$missing" | sed 's/ libpython3.11-stdlib//')
    fi
    [ -n "$missing" ] || return 0

    as_root=
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || fail "as root, run: apt-get install$missing"
        as_root=sudo
    fi
    echo "fathom: installing$missing" >&2
    $as_root apt-get -qq update </dev/null >&2 || true
    apt-cache show libpython3.11-stdlib >/dev/null 2>&1 || missing=$(echo "$missing" | sed 's/ libpython3.11-stdlib//')
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends $missing </dev/null >&2 ||
        fail "could not install$missing"
}

# Takes a millisecond or two. A folder is newer when a file has been added to it or removed.
is_built() {
    [ -x "$root/build/fathom" ] && [ -e "$root/build/built" ] &&
        [ -z "$(cd "$root" && find src include lib training cmake CMakeLists.txt CMakePresets.json -newer build/built -print -quit)" ]
}

# build_release TARGET...: several callers may come at once, and then wait for the first.
build_release() (
    cd "$root" && mkdir -p build || exit
    exec 9>build/lock </dev/null
    flock 9
    touch build/building
    [ -e build/fathom ] || echo "fathom: building, which takes a few minutes the first time" >&2
    if { [ -e build/build.ninja ] || cmake --preset release; } >build/log 2>&1 &&
        cmake --build build --parallel "$(nproc)" --target fathom fathom_embedding "$@" >>build/log 2>&1; then
        mv build/building build/built
    else
        tail -n 40 build/log >&2
        fail "the build failed; its log is $root/build/log"
    fi
)

ensure_built() {
    is_built && return
    install_packages build
    build_release
}
