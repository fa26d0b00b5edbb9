#!/usr/bin/env bash
# build.sh WAY ROOT BUILD: builds and runs an outside project that gets opsem by that way.
set -euo pipefail
way=$1
root=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

configure_opsem() { cmake -S "$root" -B "$work/opsem" -G Ninja -DOPSEM_BUILD_CLI=OFF -DOPSEM_BUILD_TESTS=OFF; }
compile() { "$CXX" -std=c++17 "$@" "$root/docs/examples/typed_call.cpp" -o "$work/consumer"; }

case $way in
  find_package | pkg-config)
    configure_opsem
    cmake --install "$work/opsem" --prefix "$work/installed"
    mv "$work/installed" "$work/moved"
    ;;
  compiled) cmake --install "$3" --prefix "$work/moved" ;;
  cpack)
    configure_opsem
    (cd "$work/opsem" && cpack)
    mkdir "$work/moved"
    tar -xzf "$work"/opsem/opsem-*.tar.gz -C "$work/moved" --strip-components=1
    ;;
  FetchContent) # from the files as they are, whether or not they are committed
    git init --quiet --initial-branch=main "$work/repository"
    cp -R "$root"/{CMakeLists.txt,include,tools} "$work/repository"
    git -C "$work/repository" add .
    git -C "$work/repository" -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m copy
    ;;
esac

case $way in
  include_path) compile -I "$root/include" ;;
  pkg-config)
    flags=$(PKG_CONFIG_PATH=$work/moved/share/pkgconfig pkg-config --cflags opsem)
    read -ra flags_list <<<"$flags"
    compile "${flags_list[@]}"
    ;;
  *)
    cmake -S "$root/tests/consumer/project" -B "$work/build" -G Ninja -DWAY="$way" \
      -DCMAKE_PREFIX_PATH="$work/moved" -DREPOSITORY="file://$work/repository" -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$work"
    cmake --build "$work/build"
    ;;
esac
"$work/consumer"
