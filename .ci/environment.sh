# shellcheck shell=bash
# Sourced by the scripts beside it: moves to the project's root, and makes and activates .venv.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
  echo "$0: $*" >&2
  exit 2
}

have() {
  command -v "$1" >/dev/null
}

make_venv() {
  local python
  for python in ${PYTHON:+"$PYTHON"} python3 python python3.{14,13,12,11}; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      "$python" -m venv --clear .venv ||
        fail "Python could not make .venv. On Debian and Ubuntu, install python3-venv."
      return
    fi
  done
  fail "Python 3.11 or newer is needed. Install it, or name it in the variable PYTHON."
}

pip_install() {
  echo "Installing $*"
  python -m pip install --quiet --disable-pip-version-check "$@"
}

have npm || fail "npm is needed to fetch the page's runtime. Install Node.js 20 or newer."
.venv/bin/python -m pip --version >/dev/null 2>&1 || make_venv
export PATH="$PWD/.venv/bin:$PATH"
