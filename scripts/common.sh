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
    [ -n "$missing" ] || return 0

    as_root=
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || fail "as root, run: apt-get install$missing"
        as_root=sudo
    fi
    echo "fathom: installing$missing" >&2
    $as_root apt-get -qq update </dev/null >&2 || true
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends $missing </dev/null >&2 ||
        fail "could not install$missing"
}

# Takes a millisecond or two. A folder is newer when a file has been added to it or removed.
is_built() {
    [ -x "$root/build/fathom" ] && [ -e "$root/build/built" ] &&
        [ -z "$(cd "$root" && find src include lib training cmake CMakeLists.txt CMakePresets.json -newer build/built -print -quit)" ]
}

# show_progress LOG SECONDS: tells how far Ninja's log has come, until its input is closed. A terminal gets one line that
# changes, and anything else a new line after so many seconds. It goes by the clock, since one step can take minutes.
show_progress() {
    seconds=0
    until timeout 1 cat || [ $? != 124 ]; do
        seconds=$((seconds + 1))
        steps=$(sed -n 's|^\[\([0-9]*\)/\([0-9]*\)\] .*|, \1 of \2 steps done|p' "$1" | tail -n 1)
        if [ -t 2 ]; then
            printf '\rfathom: building for %d s%s\033[K' "$seconds" "$steps" >&2
        elif [ $((seconds % $2)) = 0 ]; then
            echo "fathom: building for $seconds s$steps" >&2
        fi
    done
    [ ! -t 2 ] || [ "$seconds" = 0 ] || printf '\r\033[K' >&2
}

# build_release TARGET...: several callers may come at once, and then wait for the first.
build_release() (
    cd "$root" && mkdir -p build || exit
    exec 9>build/lock </dev/null
    flock --nonblock 9 || { echo "fathom: waiting for another build, whose log is $PWD/build/log" >&2 && flock 9; }
    touch build/building
    export NINJA_STATUS='[%f/%t] '
    [ -e build/fathom ] || echo "fathom: building, which takes a few minutes the first time" >&2
    # The pipe stays open, as descriptor 3, for as long as the build lasts. Success shows in the stamp.
    {
        exec 3>&1 >build/log 2>&1
        { [ -e build/build.ninja ] || cmake --preset release 3>&-; } &&
            cmake --build build --parallel "$(nproc)" --target fathom fathom_embedding "$@" 3>&- &&
            mv build/building build/built
    } | show_progress build/log "${FATHOM_PROGRESS_SECONDS:-30}"
    if [ -e build/building ]; then
        tail -n 40 build/log >&2
        fail "the build failed; its log is $root/build/log"
    fi
)

ensure_built() {
    is_built && return
    install_packages build
    build_release
}
