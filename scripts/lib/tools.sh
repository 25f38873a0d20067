# shellcheck shell=bash
# Sourced by the scripts. Each `need_*` puts a tool on PATH, and first installs it into the cache where it is missing.

TRUNK_VERSION=0.21.14
BINARYEN_VERSION=121
CONDA_RUST_VERSION=1.96.0
NODE_VERSION=22
KUBECTL_VERSION=1.34.3
WASM_TARGET=wasm32-unknown-unknown

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${DUMPSCOPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dumpscope}
mkdir -p "$CACHE"
cd "$ROOT" || exit

say() { printf '==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }
give_up() {
  printf 'Cannot install %s. Run this, then try again:\n  %s\n' "$1" "$2" >&2
  exit 1
}

# Runs a command for at most $1 seconds. macOS has no `timeout`, and rustup hangs where it has no network.
within() { perl -e 'alarm shift; exec @ARGV' "$@"; }

# Installs conda-forge packages into the cache folder $1. Fails where there is no conda client.
from_conda() {
  local prefix=$CACHE/$1 client
  shift
  if [ ! -e "$prefix/.complete" ]; then
    client=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    say "Installing $* from conda-forge (once; under a minute)"
    rm -rf "$prefix"
    "$client" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return 1
    touch "$prefix/.complete"
  fi
  PATH=$prefix/bin:$PATH
}

# Builds version $2 of the crate $1 into the cache. $3 says how long that takes, and the rest goes to cargo.
# A crate's own lock file may name versions that were withdrawn, so only the failure of a second try is shown.
from_cargo() {
  local prefix=$CACHE/$1-$2
  if [ ! -d "$prefix/bin" ]; then
    say "Building $1 $2 (once; $3)"
    local install=(env CARGO_PROFILE_DEV_DEBUG=false cargo install "$1" --version "$2" --quiet --debug --root "$prefix" "${@:4}")
    (cd "$CACHE" && { "${install[@]}" --locked 2>/dev/null || PATH=$PATH:$prefix/bin "${install[@]}"; }) || return 1
  fi
  PATH=$prefix/bin:$PATH
}

has_wasm_target() { have rustc && [ -d "$(rustc --print target-libdir --target $WASM_TARGET)" ]; }

need_rust() {
  has_wasm_target && return
  local conda=rust-$CONDA_RUST_VERSION
  if [ ! -e "$CACHE/$conda/.complete" ] && have rustup; then
    say "Adding the $WASM_TARGET target (once; some seconds)"
    within 90 rustup target add $WASM_TARGET && return
  fi
  from_conda $conda rust=$CONDA_RUST_VERSION rust-std-$WASM_TARGET=$CONDA_RUST_VERSION ||
    give_up "Rust's wasm target" "rustup target add $WASM_TARGET    # rustup comes from https://rustup.rs"
}

need_linters() {
  cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 && return
  within 180 rustup component add rustfmt clippy || give_up "rustfmt and clippy" "rustup component add rustfmt clippy"
}

need_node() {
  have node && have npm && node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' && return
  from_conda node-$NODE_VERSION nodejs=$NODE_VERSION ||
    give_up "Node.js 20 or later" "brew install node    # or: sudo apt-get install nodejs npm"
}

# The packages live in the cache; the checkout gets a link to them, which is how Node finds them.
need_node_packages() {
  need_node
  local folder
  folder=$CACHE/node-packages-$(cksum <package-lock.json | cut -d' ' -f1)
  if [ ! -e "$folder/.complete" ]; then
    say "Installing Node packages (once; some seconds)"
    mkdir -p "$folder"
    cp package.json package-lock.json "$folder"
    (cd "$folder" && npm ci --no-audit --no-fund --ignore-scripts >&2) || give_up "the Node packages" "npm ci"
    touch "$folder/.complete"
  fi
  [ -d node_modules ] && [ ! -L node_modules ] || ln -sfn "$folder/node_modules" node_modules
  PATH=$ROOT/node_modules/.bin:$PATH
}

need_wasm_bindgen() {
  local version
  version=$(awk -F'"' '$2 == "wasm-bindgen" && /^name/ { getline; print $2 }' Cargo.lock)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] && have wasm-bindgen-test-runner && return
  # Its default feature is TLS, which takes half of the time to build, and serves only browsers on other machines.
  from_cargo wasm-bindgen-cli "$version" "about a minute" --no-default-features ||
    give_up wasm-bindgen "cargo install wasm-bindgen-cli --version $version"
}

need_trunk() {
  [ "$(trunk --version 2>/dev/null)" = "trunk $TRUNK_VERSION" ] && return
  from_conda trunk-$TRUNK_VERSION-conda trunk=$TRUNK_VERSION || from_cargo trunk $TRUNK_VERSION "about five minutes" ||
    give_up Trunk "cargo install --locked trunk --version $TRUNK_VERSION"
}

need_wasm_opt() {
  wasm-opt --version 2>/dev/null | grep -q "version $BINARYEN_VERSION" && return
  from_conda binaryen-$BINARYEN_VERSION binaryen=$BINARYEN_VERSION && return
  local prefix=$CACHE/binaryen-$BINARYEN_VERSION-npm
  [ -x "$prefix/node_modules/.bin/wasm-opt" ] ||
    npm install --no-audit --no-fund --prefix "$prefix" binaryen@$BINARYEN_VERSION.0.0 >&2 ||
    give_up wasm-opt "npm install --global binaryen@$BINARYEN_VERSION.0.0"
  PATH=$prefix/node_modules/.bin:$PATH
}

need_build_tools() {
  need_rust
  need_node_packages
  need_trunk
  need_wasm_opt
  need_wasm_bindgen
}

say_what_is_compiled() {
  if [ -d "${CARGO_TARGET_DIR:-target}/$WASM_TARGET/worker" ]; then
    say "Compiling what has changed (some seconds where nothing has, else up to five minutes)"
  else
    say "Compiling the page and its worker (about seven minutes on two cores; the last crate takes the longest)"
  fi
}

# The tests compare what kubectl prints, so they take this version whichever the machine has.
need_kubectl() {
  from_conda kubectl-$KUBECTL_VERSION-conda kubernetes-client=$KUBECTL_VERSION && return
  local folder=$CACHE/kubectl-$KUBECTL_VERSION/bin url
  if [ ! -x "$folder/kubectl" ]; then
    say "Fetching kubectl $KUBECTL_VERSION"
    url=https://dl.k8s.io/release/v$KUBECTL_VERSION/bin/$(uname -s | tr '[:upper:]' '[:lower:]')
    url=$url/$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')/kubectl
    mkdir -p "$folder"
    curl -fsSL -o "$folder/fetched" "$url" &&
      echo "$(curl -fsSL "$url.sha256")  $folder/fetched" | shasum -a 256 --check --status ||
      give_up "kubectl $KUBECTL_VERSION" "curl -fLo $folder/kubectl $url && chmod +x $folder/kubectl"
    chmod +x "$folder/fetched"
    mv "$folder/fetched" "$folder/kubectl"
  fi
  PATH=$folder:$PATH
}

find_browser() {
  CHROMIUM=${CHROMIUM:-$(command -v google-chrome || command -v chromium || command -v chromium-browser || true)}
  CHROMEDRIVER=${CHROMEDRIVER:-$(command -v chromedriver || true)}
  [ -n "$CHROMIUM" ] && [ -n "$CHROMEDRIVER" ]
}

# Sets CHROMIUM and CHROMEDRIVER: the system's pair, else Debian's (as root), else Chrome for Testing in the cache.
need_browser() {
  export CHROMIUM CHROMEDRIVER
  find_browser && return
  if have apt-get && [ "$(id -u)" = 0 ]; then
    say "Installing Chromium and its driver (once; about a minute)"
    apt-get update -qq >&2 && apt-get install -y -qq chromium chromium-driver >&2 && find_browser && return
  fi
  local version=141.0.7390.122 fetch=(npx --yes @puppeteer/browsers@2.10.12 install --path "$CACHE/chrome" --format '{{path}}')
  say "Fetching Chrome for Testing $version"
  CHROMIUM=$("${fetch[@]}" chrome@$version) && CHROMEDRIVER=$("${fetch[@]}" chromedriver@$version) && return
  give_up "Chromium and its driver" \
    "sudo apt-get install chromium chromium-driver    # macOS: brew install --cask chromium chromedriver"
}

# Ubuntu's `firefox` may be a script that only tells how to install it.
find_firefox() {
  local candidate
  for candidate in "${FIREFOX:-}" firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox; do
    have "$candidate" && "$candidate" --version >/dev/null 2>&1 && FIREFOX=$(command -v "$candidate") && return
  done
  return 1
}

# Sets FIREFOX: the system's, else Debian's (as root), else conda-forge's or Mozilla's own in the cache.
need_firefox() {
  export FIREFOX
  find_firefox && return
  if have apt-get && [ "$(id -u)" = 0 ]; then
    say "Installing Firefox"
    apt-get update -qq >&2 && apt-get install -y -qq --no-install-recommends firefox-esr >&2 && find_firefox && return
  fi
  # In a subshell, since its folder on PATH would hide the machine's own tools.
  FIREFOX=$CACHE/firefox-conda/bin/firefox
  (from_conda firefox-conda firefox gtk3 alsa-lib) && find_firefox && return
  say "Fetching Firefox"
  FIREFOX=$(npx --yes @puppeteer/browsers@2.10.12 install --path "$CACHE/firefox" --format '{{path}}' firefox@stable) &&
    find_firefox && return
  give_up Firefox "sudo apt-get install firefox-esr    # macOS: brew install --cask firefox; or set FIREFOX to its path"
}

need_lnav() {
  have lnav && return
  if have apt-get && [ "$(id -u)" = 0 ]; then
    say "Installing lnav"
    apt-get update -qq >&2 && apt-get install -y -qq lnav >&2 && return
  fi
  give_up lnav "sudo apt-get install lnav    # macOS: brew install lnav"
}
